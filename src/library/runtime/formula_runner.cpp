#include "runtime/formula_runner.hpp"

#include <algorithm>

#include "clFFT.h"
#include "model/collisions.hpp"
#include "model/text.hpp"
#include "runtime/leases.hpp"

namespace clfft {
namespace {

bool areAlike(const FormulaArray& a, const FormulaArray& b) {
  return a.layout == b.layout && a.encoding == b.encoding &&
         a.inMemory().shape == b.inMemory().shape;
}

}  // namespace

FormulaRunner::FormulaRunner(Formula formula, Precision precision,
                             const std::vector<std::string>& names,
                             std::shared_ptr<Compiler> compiler,
                             std::shared_ptr<const Environment> environment)
    : formula_(std::move(formula)),
      precision_(precision),
      compiler_(std::move(compiler)),
      environment_(std::move(environment)),
      scratchLimit_(compiler_->facts().largestBuffer) {
  if (precision == Precision::Double && !compiler_->facts().hasDouble)
    throw Error(CLFFT_DEVICE_NO_DOUBLE,
                concat(compiler_->facts().name, " has no double precision"));
  for (const FormulaArray& array : formula_.arrays) {
    const std::string name = concat("\"", names[needs_.size()], "\"");
    needs_.push_back(needsOf(array.inMemory(), precision, concat("the ", name),
                             array.isOutput ? Side::Out : Side::In));
    compiler_->device().requireBuffer(array.inMemory().bytes(precision), CLFFT_INVALID_BUFFER_SIZE,
                                      concat(name, " takes"));
  }
}

FormulaRunner::Variant FormulaRunner::apart() const {
  Variant variant{.scratchLimit = scratchLimit_};
  for (const FormulaArray& array : formula_.arrays) variant.buffers.push_back(array.buffer);
  return variant;
}

Region FormulaRunner::regionOfArray(std::size_t id, const Memory& memory) const {
  const Region region =
      regionOf(memory.planes.front(), memory.start, needs_[id], compiler_->device().context());
  const auto refuse = [&](std::string_view fault) {
    throw Error(CLFFT_INVALID_MEM_OBJECT, concat(needs_[id].name, " buffer ", fault));
  };
  if (!region.readable) refuse("is write-only, but a formula reads even its outputs");
  if (!region.writable && formula_.arrays[id].isOutput) refuse("is read-only");
  if (!region.aligned)
    refuse(concat("is in host memory that is not aligned to ", needs_[id].alignment, " bytes"));
  return region;
}

void FormulaRunner::requireApart(std::size_t a, std::size_t b,
                                 std::span<const Region> regions) const {
  // Outputs that interleave are one more axis.
  const Count elementBytes = needs_[a].scalarBytes * needs_[a].scalarsPerStride;
  const Count distance = std::abs(regions[a].start - regions[b].start);
  std::vector<Axis> axes = formula_.arrays[a].inMemory().axes();
  axes.push_back({.length = 2, .out = distance / elementBytes});
  if (areAlike(formula_.arrays[a], formula_.arrays[b]) && distance % elementBytes == 0 &&
      !outputCollides(axes))
    return;
  throw Error(CLFFT_INVALID_MEM_OBJECT, concat(needs_[a].name, " buffer overlaps ", needs_[b].name,
                                               " buffer, and both are outputs"));
}

FormulaRunner::Variant FormulaRunner::variantFor(std::span<const Memory> arrays) const {
  std::vector<Region> regions;
  for (const Memory& memory : arrays) regions.push_back(regionOfArray(regions.size(), memory));
  Variant variant = apart();
  for (std::size_t out = 0; out < regions.size(); ++out) {
    const FormulaArray& output = formula_.arrays[out];
    for (std::size_t id = 0; id < regions.size() && output.isOutput; ++id) {
      const FormulaArray& other = formula_.arrays[id];
      if (id == out || !regions[id].overlaps(regions[out])) continue;
      if (other.isOutput) {
        requireApart(out, id, regions);
      } else if (regions[id].start == regions[out].start && areAlike(other, output) &&
                 other.isPlain() && output.isPlain()) {
        variant.buffers[id] = output.buffer;
      } else {
        variant.overlap = Overlap::Arbitrary;
      }
    }
  }
  if (variant.overlap != Overlap::None) variant.buffers = apart().buffers;
  variant.startsOdd = std::any_of(arrays.begin(), arrays.end(),
                                  [](const Memory& memory) { return memory.start % 2 != 0; });
  return variant;
}

Executor& FormulaRunner::executorFor(const Variant& variant) {
  auto found = executors_.find(variant);
  if (found == executors_.end()) {
    Formula formula = formula_;
    for (std::size_t id = 0; id < formula.arrays.size(); ++id)
      formula.arrays[id].buffer = variant.buffers[id];
    const Request request{programOf(std::move(formula), precision_),
                          {.overlap = variant.overlap,
                           .mayStartOdd = variant.startsOdd,
                           .scratchLimit = variant.scratchLimit}};
    found = executors_.emplace(variant, compiler_->routineFor(request, *environment_)).first;
    if (environment_->logs)
      environment_->log(
          concat("formula on ", compiler_->facts().name, ": ", describe(*found->second.routine())));
  }
  latest_ = found->second.routine();
  return found->second;
}

void FormulaRunner::prepare(std::span<const Memory> arrays) {
  const auto isMissing = [](const Memory& memory) { return memory.planes.front() == nullptr; };
  executorFor(std::any_of(arrays.begin(), arrays.end(), isMissing) ? apart() : variantFor(arrays));
}

std::shared_ptr<const Routine> FormulaRunner::enqueue(Run run, cl_event* done,
                                                      std::vector<EventHandle>* each) {
  Variant variant = variantFor(run.arrays);
  run.overwritesInput = variant.overlap != Overlap::None || variant.buffers != apart().buffers;
  const auto output = std::find_if(formula_.arrays.begin(), formula_.arrays.end(),
                                   [](const FormulaArray& array) { return array.isOutput; });
  run[Buffer::Output] = std::as_const(run)[output->buffer];  // so that scratch leaves room for it

  Leases leases(*compiler_);
  Executor& executor =
      leases.lendScratch(scratch_, run, scratchLimit_, [&](Count limit) -> Executor& {
        variant.scratchLimit = limit;
        return executorFor(variant);
      });
  leases.lendCounters(counters_, run, *executor.routine());
  if (!leases.areShared()) {
    executor.enqueue(run, done, each);
    return executor.routine();
  }

  const std::vector<cl_event> wait = leases.waitListFor(run);
  run.wait = wait;
  EventHandle last;
  executor.enqueue(run, last.receive(), each);
  leases.endWith(last.get());
  if (done != nullptr) *done = last.detach();
  return executor.routine();
}

std::uint64_t FormulaRunner::heldBytes() const {
  KernelSet kernels;
  for (const auto& [variant, executor] : executors_) executor.routine()->listKernels(kernels);
  return tableBytesOf(kernels) + scratch_.heldBytes() + counters_.heldBytes();
}

}  // namespace clfft
