#include "runtime/executor.hpp"

#include <algorithm>
#include <bit>

#include "model/outline.hpp"
#include "opencl/program.hpp"

namespace clfft {
namespace {

/// Gives one argument of a kernel what its role asks for.
struct Binder {
  cl_kernel kernel;
  cl_uint index;
  std::optional<cl_ulong>& held;
  const Launch& launch;
  const ScheduledPass& scheduled;
  const Run& run;

  // A run's buffers are set every time: a new buffer can have the address of one that was released.
  void operator()(BufferRole role) const {
    setArgument(kernel, index, run[role.buffer].planes.at(static_cast<std::size_t>(role.plane)));
  }

  void operator()(TablesRole /*role*/) const {
    if (!held) setArgument(kernel, index, launch.kernel->tables.buffer.get());
    held = 0;
  }

  void operator()(StepTableRole role) const {
    if (!held) setArgument(kernel, index, launch.stepTables.at(role)->buffer.get());
    held = 0;
  }

  void operator()(PassNumber number) const {
    if (!held) update<cl_ulong>(argumentFor(scheduled.pass, number));
  }

  void operator()(CountRole role) const {
    const Pass& pass = scheduled.pass;
    if (role == CountRole::SourceOffset || role == CountRole::SinkOffset) {
      const View& view = role == CountRole::SourceOffset ? pass.source : pass.sink;
      update<cl_ulong>(view.offset + run[view.buffer].start);
    } else if (role == CountRole::SourceOrdinal || role == CountRole::SinkOrdinal) {
      update<cl_ulong>(role == CountRole::SourceOrdinal ? pass.source.firstOrdinal + run.preOrdinal
                                                        : pass.sink.firstOrdinal + run.postOrdinal);
    } else if (role == CountRole::PreDataOffset || role == CountRole::PostDataOffset) {
      update<cl_ulong>(
          run[role == CountRole::PreDataOffset ? Buffer::PreData : Buffer::PostData].start);
    } else if (role == CountRole::FactorOffset) {
      update<cl_ulong>(findStep<Product>(pass.steps)->offset.value());
    } else if (role == CountRole::Blocks) {
      update<cl_ulong>(pass.blockCount());
    } else if (!held) {
      update<cl_ulong>(role == CountRole::Lines ? pass.lineCount()
                                                : tilesToShare(pass, tilingOf(scheduled.schedule)));
    }
  }

  void operator()(EvaluateRole role) const {
    for (const Step& step : scheduled.pass.steps) {
      const auto* evaluate = std::get_if<Evaluate>(&step);
      if (evaluate == nullptr || evaluate->number != role.step) continue;
      if (role.what == EvaluateRole::What::FirstIndex)
        return update<cl_ulong>(evaluate->firsts[role.index]);
      const Operand& operand = evaluate->operands[role.index];
      update<cl_ulong>(operand.offset + run[operand.buffer].start);
    }
  }

  void operator()(RealRole role) const {
    updateReal(role == RealRole::Scale ? run.scale : run.orientation);
  }

  void operator()(FormulaScalarRole role) const { updateReal(run.scalars[role.scalar]); }

  // Bits tell -0 from 0.
  void updateReal(double value) const {
    if (scheduled.pass.precision == Precision::Double)
      return update(std::bit_cast<cl_ulong>(value));
    update(std::bit_cast<cl_uint>(static_cast<float>(value)));
  }

  void operator()(ScalarsRole role) const {
    const Scalars& scalars = role.side == Side::In ? run.preScalars : run.postScalars;
    if (scheduled.pass.precision == Precision::Double) return setArgument(kernel, index, scalars);
    std::array<float, ValueFunction::kScalars> rounded{};
    std::transform(scalars.begin(), scalars.end(), rounded.begin(),
                   [](double scalar) { return static_cast<float>(scalar); });
    setArgument(kernel, index, rounded);
  }

  /// Sets the argument unless it has that value already.
  template <class Bits>
  void update(Bits value) const {
    if (held == value) return;
    held.reset();
    setArgument(kernel, index, value);
    held = value;
  }
};

void bindArguments(const Launch& launch, cl_kernel kernel, std::span<std::optional<cl_ulong>> held,
                   const Run& run) {
  for (cl_uint i = 0; i < held.size(); ++i) {
    const Binding& binding = launch.kernel->bindings[i];
    std::visit(Binder{kernel, i, held[i], launch, launch.passes[binding.pass], run}, binding.role);
  }
}

}  // namespace

Executor::Executor(std::shared_ptr<const Routine> routine) : routine_(std::move(routine)) {
  for (const Launch& launch : routine_->launches) {
    const BuiltKernel& built = *launch.kernel;
    instances_.push_back({.kernel = createKernel(built.program.handle.get(), built.name),
                          .held = std::vector<std::optional<cl_ulong>>(built.bindings.size())});
  }
}

void Executor::enqueue(const Run& run, cl_event* done, std::vector<EventHandle>* each) {
  const std::vector<Launch>& launches = routine_->launches;
  const bool chained = launches.size() > 1 && !run.isInOrder();
  // Whatever can fail comes first, so that a failure queues as little as possible.
  for (std::size_t i = 0; i < launches.size(); ++i)
    bindArguments(launches[i], instances_[i].kernel.get(), instances_[i].held, run);
  if (each != nullptr) each->reserve(launches.size());

  EventHandle latest;
  for (std::size_t i = 0; i < launches.size(); ++i) {
    const bool last = i + 1 == launches.size();
    const bool needsEvent = each != nullptr || (last ? done != nullptr : chained);
    const EventHandle previous = std::move(latest);
    cl_event previousEvent = previous.get();
    latest = EventHandle();
    try {
      launch(run.queue, instances_[i].kernel.get(), launches[i].globalSize, launches[i].localSize,
             i == 0 ? run.wait : std::span(&previousEvent, chained ? 1 : 0),
             needsEvent ? latest.receive() : nullptr);
    } catch (const Error& error) {
      // These tell callers that they may free memory and run again.
      const bool lacksMemory = error.status() == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                               error.status() == CL_OUT_OF_HOST_MEMORY;
      if (!lacksMemory || i == 0 || !run.overwritesInput) throw;
      throw Error(CL_OUT_OF_RESOURCES,
                  "the device ran out of memory after the run had begun to overwrite its input");
    }
    if (each != nullptr) each->push_back(EventHandle::retain(latest.get()));
  }
  if (done != nullptr) *done = latest.detach();
}

}  // namespace clfft
