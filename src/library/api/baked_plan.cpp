#include "api/baked_plan.hpp"

#include "api/compat/routines.hpp"
#include "api/idle_callbacks.hpp"
#include "api/library.hpp"
#include "api/to_problem.hpp"
#include "model/text.hpp"
#include "runtime/system.hpp"
#include "runtime/tuner.hpp"

namespace clfft {

namespace {

/// A part of the settings' problem has one only if it has their whole batch.
std::optional<Count> longerBatchOf(const Problem& problem, const Settings& settings) {
  const bool isShorter = settings.batch < settings.batchThatRan && !problem.loops.empty() &&
                         problem.loops.front().length == saturated(settings.batch);
  return isShorter ? std::optional(saturated(settings.batchThatRan)) : std::nullopt;
}

}  // namespace

BakedPlan::BakedPlan(const Settings& settings, cl_context context, cl_device_id device)
    : BakedPlan(toProblem(settings), settings.location == CLFFT_INPLACE, settings, context,
                device) {}

BakedPlan::BakedPlan(Problem problem, bool inPlace, const Settings& settings, cl_context context,
                     cl_device_id device)
    : problem_(std::move(problem)),
      inPlace_(inPlace),
      device_(device),
      environment_(Library::instance().environment()),
      compiler_(Library::instance().compilerFor(context, device, environment_->style)),
      runner_(std::make_unique<Runner>(routeOf(problem_), usualDemands(settings), compiler_,
                                       environment_)) {
  if (routine().spectrum)
    filter_ = std::make_unique<BakedFilter>(problem_, routine(), compiler_, environment_);
  loadWeights(settings.allWeights());
}

Runner::Route BakedPlan::routeOf(const Problem& problem) const {
  requireDeviceCanRun(problem, compiler_->device());
  return {{programOf(problem), "input", inPlace_ ? "in-place" : "output",
           compiler_->device().context()},
          [this, problem](const Demands& demands) {
            return routineWithCallbacks(*compiler_, problem, demands, *environment_);
          }};
}

Demands BakedPlan::usualDemands(const Settings& settings) const {
  // Many programs keep the parameters of both callbacks in one buffer.
  const Planes& data = settings.pre.data.planes;
  const bool hasAccessor = problem_.hasAccessor(Side::In) || problem_.hasAccessor(Side::Out);
  return {.overlap = inPlace_ ? Overlap::SameStart : Overlap::None,
          .mayStartOdd = inPlace_ && problem_.kind() != Kind::Complex,
          .avoidScratch = environment_->avoidScratch,
          .rowsWithoutScratch = kRowsWithoutScratch,
          .callbacksShareMemory =
              hasAccessor && data.front() != nullptr && data == settings.post.data.planes,
          .effort = settings.effort.value_or(Effort::Full),
          .longerBatch = longerBatchOf(problem_, settings)};
}

void BakedPlan::takeFilterOf(BakedPlan& other) {
  if (!other.filter_) return;
  if (routine().spectrum != other.routine().spectrum) {
    Demands demands = runner_->bakedDemands();
    demands.spectrum = other.routine().spectrum;
    runner_ = std::make_unique<Runner>(routeOf(problem_), demands, compiler_, environment_);
  }
  filter_ = std::move(other.filter_);
}

KernelSet BakedPlan::kernels() const {
  KernelSet all;
  runner_->listKernels(all);
  if (filter_) filter_->listKernels(all);
  return all;
}

std::uint64_t BakedPlan::heldBytes() const {
  return tableBytesOf(kernels()) + weightBytes_ + runner_->bufferBytes() +
         (filter_ ? filter_->bufferBytes() : 0);
}

void BakedPlan::loadWeights(std::vector<double> weights) {
  if (weights.empty()) return;
  std::vector<float> rounded;
  std::span<std::byte> bytes = std::as_writable_bytes(std::span(weights));
  if (problem().precision == Precision::Single) {
    for (const double weight : weights) rounded.push_back(static_cast<float>(weight));
    bytes = std::as_writable_bytes(std::span(rounded));
  }
  weights_ =
      createBuffer(compiler_->device().context(), bytes.size(), bytes.data(), CL_MEM_READ_ONLY);
  weightBytes_ = bytes.size();
}

void BakedPlan::report(std::size_t handle) const {
  if (environment_->logs) {
    std::string text =
        concat("plan ", handle, " on ", compiler_->facts().name, ": ", describe(routine()));
    text.pop_back();
    environment_->log(text);
  }
  if (!environment_->dumpsKernels) return;
  std::size_t number = 0;
  for (const Launch& launch : routine().launches) {
    const std::string path = concat("clfft.kernel.", launch.name == "copy" ? "Copy" : "Stockham",
                                    handle, ++number == 1 ? "" : concat("_", number), ".cl");
    if (!writeFile(path, generateKernel(launch).text)) {
      environment_->log(concat("cannot write ", path));
    }
  }
}

void BakedPlan::profileAs(CaseName name, double start) {
  const Span bake{start, hostSeconds() - start};
  const std::shared_ptr<Profiler> profiler = Library::instance().profilerFor(environment_->profile);
  Subject subject{.name = std::move(name), .problem = problem_, .inPlace = inPlace_};
  probe_ = Probe::attach(profiler, subject, compiler_->device(), routine());
  if (!probe_) return;
  probe_->recordBake(kernels(), routine().scratchBytes, bake);
  subject.preparesFilter = true;
  if (filter_) filterProbe_ = Probe::attach(profiler, subject, compiler_->device(), routine());
}

void BakedPlan::tune() const {
  clfft::tune(*compiler_, {programOf(withIdleCallbacks(problem_)), runner_->bakedDemands()},
              *environment_);
  Library::instance().forgetCompilers();
}

std::shared_ptr<const Routine> BakedPlan::enqueue(Run run, cl_event* done,
                                                  std::vector<EventHandle>* each) {
  run[Buffer::Weights] = {{weights_.get()}};
  const bool notesEnd = filter_ && filter_->spectra().lendTo(run);
  if (run.isAdjoint && !runner_->hasAdjoint()) {
    requireAdjoint(problem_);
    runner_->setAdjoint(routeOf(adjointOf(problem_)));
  }
  if (!notesEnd) return enqueueTimed(*runner_, probe_.get(), run, done, each);
  EventHandle last;
  auto ran = enqueueTimed(*runner_, probe_.get(), run, last.receive(), each);
  filter_->spectra().noteReader(last.get());
  if (done != nullptr) *done = last.detach();
  return ran;
}

void BakedPlan::enqueueFilter(FilterForm form, const Run& run, cl_event* done) {
  EventHandle ready = filter_->replace(form, run, filterProbe_.get());
  if (done != nullptr) *done = ready.detach();
}

}  // namespace clfft
