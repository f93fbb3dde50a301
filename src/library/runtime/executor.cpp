#include "runtime/executor.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>

#include "model/outline.hpp"
#include "opencl/program.hpp"

namespace clfft {
namespace {

/// Gives one argument of a kernel what its role asks for.
struct Binder {
  cl_kernel kernel;
  cl_uint index;
  bool hasTables;
  const Launch& launch;
  const Run& run;

  // A run's buffers are set every time: a new buffer can have the address of one that was released.
  void operator()(BufferRole role) const {
    setArgument(kernel, index, run[role.buffer].planes.at(static_cast<std::size_t>(role.plane)));
  }

  void operator()(TablesRole /*role*/) const {
    if (!hasTables) setArgument(kernel, index, launch.kernel->tables.buffer.get());
  }

  void operator()(StepTableRole role) const {
    if (!hasTables) setArgument(kernel, index, launch.stepTables.at(role)->buffer.get());
  }

  void operator()(ScalarsRole role) const {
    const Scalars& scalars = role.side == Side::In ? run.preScalars : run.postScalars;
    if (launch.passes.front().pass.precision == Precision::Double)
      return setArgument(kernel, index, scalars);
    std::array<float, ValueFunction::kScalars> rounded{};
    std::transform(scalars.begin(), scalars.end(), rounded.begin(),
                   [](double scalar) { return static_cast<float>(scalar); });
    setArgument(kernel, index, rounded);
  }
};

/// A number of one pass, as its kernel takes it.
struct BitsOf {
  const ScheduledPass& scheduled;
  const Run& run;

  cl_ulong operator()(PassNumber number) const { return argumentFor(scheduled.pass, number); }

  cl_ulong operator()(CountRole role) const {
    const Pass& pass = scheduled.pass;
    using enum CountRole;
    // clang-format off
    switch (role) {
      case SourceOffset:   return pass.source.offset + run[pass.source.buffer].start;
      case SinkOffset:     return pass.sink.offset + run[pass.sink.buffer].start;
      case SourceOrdinal:  return pass.source.firstOrdinal + run.preOrdinal;
      case SinkOrdinal:    return pass.sink.firstOrdinal + run.postOrdinal;
      case PreDataOffset:  return run[Buffer::PreData].start;
      case PostDataOffset: return run[Buffer::PostData].start;
      case FactorOffset:   return findStep<Product>(pass.steps)->offset.value();
      case Blocks:         return pass.blockCount();
      case Lines:          return pass.lineCount();
      case Tiles:          break;
    }
    // clang-format on
    return tilesToShare(pass, tilingOf(scheduled.schedule));
  }

  cl_ulong operator()(EvaluateRole role) const {
    for (const Step& step : scheduled.pass.steps) {
      const auto* evaluate = std::get_if<Evaluate>(&step);
      if (evaluate == nullptr || evaluate->number != role.step) continue;
      if (role.what == EvaluateRole::What::FirstIndex) return evaluate->firsts[role.index];
      const Operand& operand = evaluate->operands[role.index];
      return operand.offset + run[operand.buffer].start;
    }
    throw std::logic_error("a kernel takes a number of a step that its pass lacks");
  }

  cl_ulong operator()(RealRole role) const {
    return ofReal(role == RealRole::Scale ? run.scale : run.orientation);
  }

  cl_ulong operator()(FormulaScalarRole role) const { return ofReal(run.scalars[role.scalar]); }

  [[nodiscard]] cl_ulong ofReal(double value) const {
    return scheduled.pass.precision == Precision::Double
               ? std::bit_cast<cl_ulong>(value)
               : std::bit_cast<cl_uint>(static_cast<float>(value));
  }
};

}  // namespace

void Executor::Instance::bind(const Launch& launch, const Run& run) {
  cl_uint index = 0;
  for (const Role& role : launch.kernel->arguments)
    std::visit(Binder{kernel.get(), index++, hasTables, launch, run}, role);
  hasTables = true;
  const auto bitsOf = [&](const Number& number) {
    return std::visit(BitsOf{launch.passes[number.pass], run}, number.role);
  };
  for (std::size_t i = 0; i < vectors.size(); ++i, ++index) {
    const NumberVector vector = vectorOf(launch.kernel->numbers, i, bitsOf);
    if (vectors[i] == vector) continue;
    vectors[i].reset();
    setArgument(kernel.get(), index, vector);
    vectors[i] = vector;
  }
}

Executor::Executor(std::shared_ptr<const Routine> routine) : routine_(std::move(routine)) {
  for (const Launch& launch : routine_->launches) {
    const BuiltKernel& built = *launch.kernel;
    Instance& instance = instances_.emplace_back();
    instance.kernel = createKernel(built.program.handle.get(), built.name);
    instance.vectors.resize(vectorsFor(built.numbers.size()));
  }
}

void Executor::enqueue(const Run& run, cl_event* done, std::vector<EventHandle>* each) {
  const std::vector<Launch>& launches = routine_->launches;
  const bool chained = launches.size() > 1 && !run.isInOrder();
  // Whatever can fail comes first, so that a failure queues as little as possible.
  for (std::size_t i = 0; i < launches.size(); ++i) instances_[i].bind(launches[i], run);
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
