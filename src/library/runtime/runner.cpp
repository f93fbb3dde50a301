#include "runtime/runner.hpp"

#include <algorithm>
#include <utility>

#include "model/text.hpp"

namespace clfft {
namespace {

bool allAre(bool Region::*property, const Regions& regions) {
  return regions[0].*property && regions[1].*property;
}

/// Whether data waits in the output between passes. In place, that is the input too.
bool worksInOutput(const Routine& routine) {
  return std::any_of(routine.launches.begin(), routine.launches.end(), [](const Launch& launch) {
    return std::any_of(launch.passes.begin(), launch.passes.end(), [](const ScheduledPass& each) {
      return each.pass.source.buffer == Buffer::Output || each.pass.sink.buffer == Buffer::Input;
    });
  });
}

/// Copies between buffers and their stand-ins, which hold each byte at the same offset. `events` is
/// what the copies wait for, and afterwards the end of the last one, which `owner` keeps.
void copyPlanes(cl_command_queue queue, const Regions& regions, const Memory& from,
                const Memory& to, std::vector<cl_event>& events, EventHandle& owner) {
  for (std::size_t i = 0; i < regions.size() && regions.at(i).allocation != nullptr; ++i) {
    const Region& region = regions.at(i);
    const auto offset = static_cast<std::size_t>(region.begin - region.base);
    EventHandle copied;
    check(clEnqueueCopyBuffer(queue, from.planes.at(i), to.planes.at(i), offset, offset,
                              static_cast<std::size_t>(region.end - region.begin),
                              static_cast<cl_uint>(events.size()),
                              events.empty() ? nullptr : events.data(), copied.receive()),
          "clEnqueueCopyBuffer");
    owner = std::move(copied);
    events = {owner.get()};
  }
}

}  // namespace

Runner::Runner(Route forward, Demands usual, std::shared_ptr<Compiler> compiler,
               std::shared_ptr<const Environment> environment)
    : forward_(std::move(forward)),
      demands_(std::move(usual)),
      compiler_(std::move(compiler)),
      environment_(std::move(environment)),
      usual_{{.overlap = demands_.overlap,
              .scratchLimit = compiler_->facts().largestBuffer,
              .callbacksShareMemory = demands_.callbacksShareMemory}},
      baked_(executorWithin(usual_).routine()),
      scratchLimit_(usual_.variant.scratchLimit) {
  demands_.spectrum = baked_->spectrum;
}

Demands Runner::bakedDemands() const {
  Demands demands = demandsOf(usual_.variant);
  demands.spectrum.reset();
  return demands;
}

Demands Runner::demandsOf(const Variant& variant) const {
  Demands demands = demands_;
  demands.overlap = variant.overlap;
  demands.writeOnlyOutput = variant.writeOnlyOutput;
  demands.scratchLimit = variant.scratchLimit;
  demands.callbacksShareMemory = variant.callbacksShareMemory;
  if (demands.spectrum) demands.spectrum->isForAdjoint = variant.isAdjoint;
  return demands;
}

Runner::Detour Runner::detourFor(const RunRegions& regions, bool isAdjoint) const {
  // How a callback uses its buffer is its own affair.
  const auto& [input, output, data] = regions;
  Detour detour{
      .variant = {.overlap = regions.overlap(),
                  .scratchLimit = scratchLimit_,
                  .isAdjoint = isAdjoint},
      .copiesInput = usual_.copiesInput ||
                     (!forward_.checks.hasAccessor(Side::In) &&
                      !(allAre(&Region::readable, input) && allAre(&Region::aligned, input))),
      .copiesOutput = !forward_.checks.hasAccessor(Side::Out) &&
                      !(allAre(&Region::writable, output) && allAre(&Region::aligned, output))};
  Variant& variant = detour.variant;
  if (detour.copiesInput || detour.copiesOutput) variant.overlap = Overlap::None;

  // A routine for one start may also write through the input, and proves each plane free of races
  // alone.
  if (variant.overlap == Overlap::SameStart && demands_.overlap == Overlap::None &&
      (!allAre(&Region::writable, input) || input[0].overlaps(input[1]))) {
    variant.overlap = Overlap::Arbitrary;
  }
  const auto& [preData, postData] = data;
  const bool dataIsOutput = preData.overlapsAny(output) || postData.overlapsAny(output);
  variant.callbacksShareMemory =
      usual_.variant.callbacksShareMemory ||
      ((forward_.checks.hasAccessor(Side::In) || forward_.checks.hasAccessor(Side::Out)) &&
       (dataIsOutput || preData.overlaps(postData) || preData.overlapsAny(input) ||
        postData.overlapsAny(input)));
  // A callback may read in its data what the output held before the run.
  variant.writeOnlyOutput = !detour.copiesOutput &&
                            (dataIsOutput || !allAre(&Region::readable, output)) &&
                            (variant != usual_.variant || worksInOutput(*baked_));
  return detour;
}

Executor& Runner::executorFor(const Variant& variant) {
  if (const auto found = executors_.find(variant); found != executors_.end()) return found->second;
  return executors_.emplace(variant, routeOf(variant.isAdjoint).routineFor(demandsOf(variant)))
      .first->second;
}

Executor& Runner::executorWithin(Detour& detour) {
  Variant& variant = detour.variant;
  try {
    return executorFor(variant);
  } catch (const Error& error) {
    const bool copiesHelp = variant.overlap != Overlap::None || variant.writeOnlyOutput;
    if (error.status() != CL_MEM_OBJECT_ALLOCATION_FAILURE || !copiesHelp) throw;
  }
  detour.copiesInput = detour.copiesInput || variant.overlap != Overlap::None;
  detour.copiesOutput = detour.copiesOutput || variant.writeOnlyOutput;
  variant.overlap = Overlap::None;
  variant.writeOnlyOutput = false;
  return executorFor(variant);
}

void Runner::listKernels(KernelSet& kernels) const {
  for (const auto& [variant, executor] : executors_) executor.routine()->listKernels(kernels);
}

std::uint64_t Runner::bufferBytes() const {
  std::uint64_t bytes = scratch_.heldBytes() + counters_.heldBytes();
  for (const auto& [variant, executor] : executors_) bytes += executor.routine()->stepTableBytes();
  for (const auto* standIns : {&inputStandIns_, &outputStandIns_}) {
    for (const BufferPool& pool : *standIns) bytes += pool.heldBytes();
  }
  return bytes;
}

void Runner::lendStandIns(Side side, const Regions& regions, Run& run, Leases& leases) {
  const bool in = side == Side::In;
  for (std::size_t i = 0; i < regions.size() && regions.at(i).allocation != nullptr; ++i) {
    const auto bytes = static_cast<std::size_t>(regions.at(i).end - regions.at(i).base);
    run[in ? Buffer::Input : Buffer::Output].planes.at(i) =
        leases.lend((in ? inputStandIns_ : outputStandIns_).at(i), run, bytes,
                    in ? "a copy of the input" : "a copy of the output");
  }
}

std::shared_ptr<const Routine> Runner::enqueue(Run run, cl_event* done,
                                               std::vector<EventHandle>* each) {
  const RunRegions regions = routeOf(run.isAdjoint).checks.checkData(run);
  Detour detour = detourFor(regions, run.isAdjoint);
  Executor* executor = &executorWithin(detour);

  run.overwritesInput = regions.overlap() != Overlap::None;
  const Run given = run;
  Leases leases(*compiler_);
  if (detour.copiesInput) lendStandIns(Side::In, regions.input, run, leases);
  if (detour.copiesOutput) lendStandIns(Side::Out, regions.output, run, leases);
  // Beyond the size that was reported, the caller's buffer may hold something else.
  const std::size_t bytes = executor->routine()->scratchBytes;
  if (bytes > baked_->scratchBytes ||
      (bytes > 0 && !forward_.checks.hasUsableScratch(given, regions, bytes))) {
    if (given[Buffer::Scratch].planes.front() != nullptr && !std::exchange(ignoredScratch_, true)) {
      environment_->log(concat("ignoring the given scratch: the run needs ", bytes,
                               " bytes that it can read and write, apart from the data"));
    }
    executor = &leases.lendScratch(scratch_, run, scratchLimit_, [&](Count limit) -> Executor& {
      detour.variant.scratchLimit = limit;
      return executorFor(detour.variant);
    });
  }
  leases.lendCounters(counters_, run, *executor->routine());

  if (!leases.areShared() && !detour.copiesInput && !detour.copiesOutput) {
    executor->enqueue(run, done, each);
    return executor->routine();
  }

  std::vector<cl_event> wait = leases.waitListFor(run);
  EventHandle copied;
  if (detour.copiesInput)
    copyPlanes(run.queue, regions.input, given[Buffer::Input], run[Buffer::Input], wait, copied);
  // The output is copied in as well, so that its gaps come back as they were.
  if (detour.copiesOutput)
    copyPlanes(run.queue, regions.output, given[Buffer::Output], run[Buffer::Output], wait, copied);
  run.wait = wait;
  EventHandle last;
  executor->enqueue(run, last.receive(), each);
  wait = {last.get()};
  if (detour.copiesOutput)
    copyPlanes(run.queue, regions.output, run[Buffer::Output], given[Buffer::Output], wait, last);

  leases.endWith(last.get());
  if (done != nullptr) *done = last.detach();
  return executor->routine();
}

}  // namespace clfft
