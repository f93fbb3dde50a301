#include "api/formula/user_formula.hpp"

#include <algorithm>

#include "api/arguments.hpp"
#include "api/formula/tokens.hpp"
#include "api/library.hpp"
#include "clFFT.h"
#include "model/text.hpp"

namespace clfft {
namespace {

std::size_t placeAmong(const std::vector<std::string>& names, std::string_view name,
                       std::string_view what) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
  throw Error(CLFFT_INVALID_ARG_VALUE,
              concat("the formula has no ", what, " named ", inQuotes(name),
                     names.empty() ? "" : ", only ", join(names, ", ")));
}

}  // namespace

UserFormula::UserFormula(cl_context context, Precision precision, std::string_view text)
    : context_(retainContext(context)),
      precision_(precision),
      parsed_(parseFormula(text, precision)),
      given_{std::vector<Count>(parsed_.axisNames.size()),
             std::vector<GivenArray>(parsed_.arrayNames.size())},
      scalars_(parsed_.scalarNames.size()),
      buffers_(parsed_.arrayNames.size()) {}

void UserFormula::give(GivenLengths given) {
  if (given == given_) return;
  probe_.reset();
  runner_.reset();
  given_ = std::move(given);
}

void UserFormula::setLength(std::string_view name, Count length) {
  const std::lock_guard lock(mutex_);
  GivenLengths given = given_;
  given.lengths[placeAmong(parsed_.axisNames, name, "axis or size")] = length;
  if (length == 0)
    throw Error(CLFFT_INVALID_ARG_VALUE, concat("the length of ", inQuotes(name), " is 0"));
  give(std::move(given));
}

void UserFormula::setScalar(std::string_view name, double value) {
  const std::lock_guard lock(mutex_);
  scalars_[placeAmong(parsed_.scalarNames, name, "scalar")] = value;
}

void UserFormula::requireDimensions(std::string_view name, std::size_t count) const {
  const FormulaArray& array = parsed_.formula.arrays[placeAmong(parsed_.arrayNames, name, "array")];
  if (count == array.subscripts.size()) return;
  throw Error(CLFFT_INVALID_ARG_VALUE,
              concat(inQuotes(name), " has ", array.subscripts.size(),
                     array.subscripts.size() == 1 ? " subscript" : " subscripts",
                     ", but is given an array of rank ", count));
}

void UserFormula::setArray(std::string_view name, const GivenArray& array) {
  const std::size_t id = placeAmong(parsed_.arrayNames, name, "array");
  const FormulaArray& declared = parsed_.formula.arrays[id];
  if (array.lengths && product(*array.lengths) == 0)
    throw Error(CLFFT_INVALID_ARG_VALUE, concat(inQuotes(name), " has a length of 0"));
  if (declared.isOutput && array.encoding != Encoding::Native)
    throw Error(CLFFT_NOTIMPLEMENTED,
                concat(inQuotes(name), " is an output, and so must have the formula's precision"));
  if (array.encoding == Encoding::Half && precision_ == Precision::Double)
    throw Error(CLFFT_NOTIMPLEMENTED,
                concat(inQuotes(name), " has half storage, which needs single precision"));
  const std::lock_guard lock(mutex_);
  GivenLengths given = given_;
  given.arrays[id] = array;
  give(std::move(given));
}

void UserFormula::setBuffer(std::string_view name, cl_mem buffer, Count offset) {
  const std::size_t id = placeAmong(parsed_.arrayNames, name, "array");
  const std::lock_guard lock(mutex_);
  buffers_[id] = {{buffer},
                  saturatingProduct(offset, scalarsPerStride(parsed_.formula.arrays[id].layout))};
}

FormulaArray UserFormula::array(std::string_view name) {
  const std::size_t id = placeAmong(parsed_.arrayNames, name, "array");
  const std::lock_guard lock(mutex_);
  return withLengths(parsed_, given_).arrays[id];
}

std::unique_ptr<Probe> UserFormula::probeFor(const FormulaRunner& runner, double bakeStart) const {
  const Span bake{bakeStart, hostSeconds() - bakeStart};
  const Formula& formula = runner.formula();
  std::vector<std::string> outputs;
  for (std::size_t id = 0; id < formula.arrays.size(); ++id) {
    if (formula.arrays[id].isOutput) outputs.push_back(parsed_.arrayNames[id]);
  }
  Subject subject{.formula = concat("formula:", join(outputs, ","),
                                    precision_ == Precision::Single ? ":s" : ":d")};
  for (AxisId axis = 0; axis < formula.lengths.size(); ++axis)
    subject.formula += concat(":", parsed_.axisNames[axis], "=", formula.lengths[axis]);

  const Routine& routine = *runner.routine();
  std::unique_ptr<Probe> probe =
      Probe::attach(Library::instance().profilerFor(runner.environment().profile), subject,
                    runner.device(), routine);
  KernelSet kernels;
  routine.listKernels(kernels);
  if (probe) probe->recordBake(kernels, routine.scratchBytes, bake);
  return probe;
}

FormulaRunner& UserFormula::runnerFor(cl_command_queue queue) {
  cl_device_id device = deviceOf(queue, context_.get());
  if (!runner_) {
    const double start = hostSeconds();
    const std::shared_ptr<const Environment> environment = Library::instance().environment();
    auto runner = std::make_unique<FormulaRunner>(
        withLengths(parsed_, given_), precision_, parsed_.arrayNames,
        Library::instance().compilerFor(context_.get(), device, environment->style), environment);
    runner->prepare(buffers_);
    if (!environment->profile.isEmpty()) probe_ = probeFor(*runner, start);
    runner_ = std::move(runner);
  }
  if (runner_->device().id() != device)
    throw Error(CLFFT_DEVICE_MISMATCH, "the formula was baked for another device than the queue's");
  return *runner_;
}

void UserFormula::observe(Observer observer) {
  const std::lock_guard lock(mutex_);
  observer_ = observer;
}

void UserFormula::bake(cl_command_queue queue) {
  const std::lock_guard lock(mutex_);
  runnerFor(queue).prepare(buffers_);
}

void UserFormula::enqueue(cl_command_queue queue, std::span<const cl_event> wait, cl_event* done) {
  std::unique_lock lock(mutex_);
  std::vector<double> scalars;
  for (const std::optional<double>& scalar : scalars_) {
    if (!scalar)
      throw Error(
          CLFFT_INVALID_OPERATION,
          concat("the scalar ", inQuotes(parsed_.scalarNames[scalars.size()]), " has no value"));
    scalars.push_back(*scalar);
  }
  FormulaRunner& runner = runnerFor(queue);
  const Probe::Enqueue enqueue = [&](const auto&... arguments) {
    return runner.enqueue(arguments...);
  };
  const Run run{.queue = queue, .wait = wait, .arrays = buffers_, .scalars = scalars};
  const Observer observer = observer_;
  std::vector<EventHandle> events;
  std::vector<EventHandle>* each = observer.function != nullptr ? &events : nullptr;
  const std::shared_ptr<const Routine> routine =
      probe_ ? probe_->time(enqueue, run, done, each) : enqueue(run, done, each);
  lock.unlock();
  observer.tell(*routine, events);
}

std::string UserFormula::description() {
  const std::lock_guard lock(mutex_);
  if (!runner_) throw Error(CLFFT_INVALID_OPERATION, "the formula is not baked");
  std::vector<std::string> arrays;
  for (const std::string& name : parsed_.arrayNames)
    arrays.push_back(concat(arrays.size() + 1, " ", name));
  return concat(describe(*runner_->routine()), "arrays: ", join(arrays, ", "), "\n");
}

std::uint64_t UserFormula::heldBytes() {
  const std::lock_guard lock(mutex_);
  return runner_ ? runner_->heldBytes() : 0;
}

}  // namespace clfft
