#include "nufft/user_nufft.hpp"

#include <cmath>

#include "api/library.hpp"
#include "model/text.hpp"
#include "report/numbers.hpp"

namespace clfft {
namespace {

void requireWithinLimits(const nufft::Specification& specification) {
  const auto& [precision, kind, dimensions, lengths, tolerance] = specification;
  for (std::size_t axis = 0; axis < lengths.size(); ++axis) {
    if (lengths[axis] == 0)
      throw Error(CLFFT_INVALID_ARG_VALUE, concat("the ", nth(axis), " length is 0"));
  }
  if (product(lengths) > nufft::kMostCells) {
    throw Error(CLFFT_INVALID_BUFFER_SIZE,
                concat("the lengths ", join(lengths, " x "), " need a grid of more than ",
                       nufft::kMostCells, " cells"));
  }
  const std::string given = concat("a tolerance of ", significant(tolerance, 3));
  if (!(tolerance > 0 && tolerance < 1))
    throw Error(CLFFT_INVALID_ARG_VALUE, concat(given, " does not lie between 0 and 1"));
  // The margin is for a tolerance that has been a float.
  const bool isSingle = precision == Precision::Single;
  if (tolerance >= (isSingle ? 1e-6 : 1e-13) * 0.999) return;
  throw Error(CLFFT_INVALID_ARG_VALUE,
              concat(given, " is out of reach: the data is in ",
                     isSingle ? "single precision, which allows 1e-6 at best"
                              : "double precision, which allows 1e-13 at best"));
}

}  // namespace

UserNufft::UserNufft(cl_context context, nufft::Specification specification)
    : context_(retainContext(context)), specification_(std::move(specification)) {
  requireWithinLimits(specification_);
  const auto& [precision, kind, dimensions, lengths, tolerance] = specification_;
  if (kind == CLFFT_NUFFT_CELLS) window_ = nufft::givenGrid(lengths, precision, tolerance).window;
}

void UserNufft::requireModes(std::string_view what) const {
  if (specification_.kind == CLFFT_NUFFT_MODES) return;
  throw Error(CLFFT_INVALID_OPERATION,
              concat("only a plan for modes, of types 1 and 2, has ", what));
}

nufft::Engine& UserNufft::engineWithPoints() {
  if (engine_ && engine_->hasPoints()) return *engine_;
  throw Error(CLFFT_INVALID_OPERATION, "the plan has no points: set them first");
}

void UserNufft::requireOwnDevice(cl_command_queue queue) const {
  if (deviceOf(queue, context_.get()) == engine_->workshop().device().id()) return;
  throw Error(CLFFT_DEVICE_MISMATCH, "the plan has its points on another device than the queue's");
}

void UserNufft::setSign(int sign) {
  if (sign != 1 && sign != -1)
    throw Error(CLFFT_INVALID_ARG_VALUE, concat("the sign must be 1 or -1, not ", sign));
  const std::lock_guard lock(mutex_);
  conventions_.sign = sign;
}

void UserNufft::setOrder(clfftModeOrder order) {
  requireModes("an order of modes");
  const std::lock_guard lock(mutex_);
  conventions_.order = order;
}

void UserNufft::observe(Observer observer) {
  const std::lock_guard lock(mutex_);
  observer_ = observer;
}

void UserNufft::setPoints(cl_command_queue queue, std::span<const cl_event> wait,
                          const clfftPoints& points, const clfftPoints* frequencies) {
  if ((frequencies != nullptr) != (specification_.kind == CLFFT_NUFFT_FREQUENCIES)) {
    throw Error(CLFFT_INVALID_ARG_VALUE,
                frequencies != nullptr ? "only a plan of CLFFT_NUFFT_FREQUENCIES takes frequencies"
                                       : "a plan of CLFFT_NUFFT_FREQUENCIES needs frequencies");
  }
  const auto checked = [&](const clfftPoints& given, std::string_view name) {
    return nufft::checkedCoordinates(given, name, specification_.dimensions,
                                     specification_.precision, context_.get());
  };
  nufft::Coordinates first = checked(points, "point");
  std::optional<nufft::Coordinates> second;
  if (frequencies != nullptr) second = checked(*frequencies, "frequency");

  cl_device_id device = deviceOf(queue, context_.get());
  const std::lock_guard lock(mutex_);
  std::unique_ptr<nufft::Engine> fresh;
  if (engine_) {
    requireOwnDevice(queue);
  } else {
    fresh = std::make_unique<nufft::Engine>(specification_, context_.get(), device);
  }
  nufft::Commands commands(queue, wait);
  (fresh ? fresh : engine_)->setPoints(std::move(first), std::move(second), commands);
  if (fresh) engine_ = std::move(fresh);
}

void UserNufft::setWeights(cl_command_queue queue, std::span<const cl_event> wait, cl_mem weights,
                           Count offset) {
  requireModes("weights");
  const std::lock_guard lock(mutex_);
  nufft::Engine& engine = engineWithPoints();
  requireOwnDevice(queue);
  if (weights != nullptr && engine.pointCount() > 0) {
    Array array{.shape = {{engine.pointCount(), 1}}};
    array.view.format.layout = Layout::Real;
    nufft::checkedRegion(weights, offset, array, specification_.precision, "weights", Side::In,
                         context_.get());
  }
  nufft::Commands commands(queue, wait);
  engine.setWeights(weights, offset, commands);
}

void UserNufft::checkBuffers(const nufft::Work& work) const {
  const auto regionOn = [&](Side side, nufft::Vectors given, const char* name) {
    const Count length = engine_->lengthOf(work.operation, side);
    if (length == 0) return Region();
    const Array array{.shape = {{length, 1}, {work.vectors, length}}};
    return nufft::checkedRegion(given.buffer, given.offset, array, specification_.precision, name,
                                side, context_.get());
  };
  const Region input = regionOn(Side::In, work.input, "input");
  const Region output = regionOn(Side::Out, work.output, "output");
  if (input.overlaps(output))
    throw Error(CLFFT_INVALID_MEM_OBJECT, "the output buffer overlaps the input buffer");
  if (specification_.kind == CLFFT_NUFFT_CELLS && work.operation == CLFFT_NUFFT_FROM_POINTS &&
      !output.readable)
    throw Error(CLFFT_INVALID_MEM_OBJECT,
                "output buffer is write-only, but spreading adds to its cells");
}

Subject UserNufft::subjectOf(const nufft::Work& work) const {
  const auto& [precision, kind, dimensions, lengths, tolerance] = specification_;
  constexpr std::array kKinds{"modes", "frequencies", "cells"};
  constexpr std::array kOperations{"to-points", "from-points", "normal"};
  Subject subject;
  subject.formula = concat("nufft:", kOperations.at(work.operation - 1),
                           precision == Precision::Single ? ":s:" : ":d:", kKinds.at(kind - 1), "=",
                           lengths.empty() ? concat(dimensions, "D") : join(lengths, "x"),
                           ":vectors=", work.vectors);
  return subject;
}

void UserNufft::enqueue(nufft::Work work, cl_command_queue queue, std::span<const cl_event> wait,
                        cl_event* done) {
  if (work.operation == CLFFT_NUFFT_NORMAL) requireModes("a normal operator");
  if (work.vectors == 0) throw Error(CLFFT_INVALID_ARG_VALUE, "the number of vectors is 0");
  std::unique_lock lock(mutex_);
  nufft::Engine& engine = engineWithPoints();
  requireOwnDevice(queue);
  checkBuffers(work);
  work.conventions = conventions_;
  const double start = hostSeconds();
  engine.prepare(work, queue);

  const nufft::Workshop& workshop = engine.workshop();
  Probe* probe = nullptr;
  std::optional<Span> bake;
  if (!workshop.environment->profile.isEmpty() && !engine.isEmpty()) {
    const auto [entry, isNew] = probes_.try_emplace({work.operation, work.vectors});
    if (isNew) {
      bake = {start, hostSeconds() - start};
      entry->second =
          Probe::attach(Library::instance().profilerFor(workshop.environment->profile),
                        subjectOf(work), workshop.device(), {.traits = workshop.traits});
    }
    probe = entry->second.get();
  }
  const Observer observer = observer_;
  std::vector<EventHandle> events;
  std::vector<EventHandle>* each =
      observer.function != nullptr || probe != nullptr ? &events : nullptr;
  const Probe::Enqueue enqueue = [&](const auto&... arguments) {
    return engine.enqueue(work, arguments...);
  };
  const Run run{.queue = queue, .wait = wait};
  const std::shared_ptr<const Routine> routine =
      probe != nullptr ? probe->time(enqueue, run, done, each) : enqueue(run, done, each);
  if (probe != nullptr && bake) {
    KernelSet kernels;
    routine->listKernels(kernels);
    probe->recordBake(kernels, routine->scratchBytes, *bake);
  }
  lock.unlock();
  if (routine) observer.tell(*routine, events);
}

double UserNufft::correction(double frequency) const {
  if (!window_)
    throw Error(CLFFT_INVALID_OPERATION,
                "only a plan for cells, which spreads and interpolates alone, has a correction");
  if (std::abs(frequency) <= 0.25) return window_->correction(frequency);
  throw Error(CLFFT_INVALID_ARG_VALUE, "the frequency must lie from -1/4 to 1/4 cycles a cell");
}

std::string UserNufft::description() {
  const std::lock_guard lock(mutex_);
  return engineWithPoints().describe();
}

std::uint64_t UserNufft::heldBytes() {
  const std::lock_guard lock(mutex_);
  return engine_ ? static_cast<std::uint64_t>(engine_->heldBytes()) : 0;
}

}  // namespace clfft
