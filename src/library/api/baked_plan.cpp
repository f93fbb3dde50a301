#include "api/baked_plan.hpp"

#include "api/library.hpp"
#include "model/text.hpp"
#include "plan/rules/filter_spectrum.hpp"
#include "runtime/system.hpp"
#include "runtime/tuner.hpp"

namespace clfft {
namespace {

Problem withRequestsOf(const Environment& environment, Problem problem) {
  problem.avoidScratch = environment.avoidScratch;
  return problem;
}

/// Throws unless a spectrum of the plan's lengths says what its filter is.
void requireOwnSpectrum(const Problem& problem) {
  for (std::size_t i = 0; i < problem.axes.size(); ++i) {
    const Dimension& axis = problem.axes[i];
    if (axis.basis == Basis::CircularFilter && axis.taps == axis.length && axis.origin == 0)
      continue;
    throw Error(CLFFT_INVALID_OPERATION,
                concat("a filter's spectrum needs circular axes whose filters have their length "
                       "and no origin, which the ",
                       nth(i), " transformed axis is not"));
  }
}

}  // namespace

BakedPlan::BakedPlan(Problem problem, cl_context context, cl_device_id device)
    : device_(device),
      environment_(Library::instance().environment()),
      compiler_(Library::instance().compilerFor(context, device, environment_->style)),
      runner_(withRequestsOf(*environment_, std::move(problem)), compiler_, environment_),
      filters_(compiler_, environment_) {}

std::uint64_t BakedPlan::heldBytes() const {
  KernelSet kernels;
  runner_.listKernels(kernels);
  filters_.listKernels(kernels);
  return tableBytesOf(kernels) + weightBytes_ + runner_.bufferBytes() + filters_.bufferBytes();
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
  Subject subject{.name = std::move(name), .problem = runner_.plannedProblem()};
  probe_ = Probe::attach(profiler, subject, compiler_->device(), routine());
  if (!probe_) return;
  probe_->recordBake(routine(), bake);
  subject.preparesFilter = true;
  if (routine().filter)
    filterProbe_ = Probe::attach(profiler, subject, compiler_->device(), routine());
}

void BakedPlan::tune() const {
  const Problem problem = runner_.plannedProblem();
  if (problem.pre || problem.post) {
    throw Error(CLFFT_NOTIMPLEMENTED,
                "a plan with callbacks cannot be tuned: that would run them on other data");
  }
  clfft::tune(*compiler_, problem, *environment_);
  Library::instance().forgetCompilers();
}

std::shared_ptr<const Routine> BakedPlan::enqueue(Run run, cl_event* done,
                                                  std::vector<EventHandle>* each) {
  run.weights = weights_.get();
  if (!routine().filter || !filters_.lendTo(run))
    return runner_.enqueue(run, probe_.get(), done, each);
  EventHandle last;
  std::shared_ptr<const Routine> ran = runner_.enqueue(run, probe_.get(), last.receive(), each);
  filters_.noteReader(last.get());
  if (done != nullptr) *done = last.detach();
  return ran;
}

void BakedPlan::enqueueFilter(FilterForm form, const Run& run, cl_event* done) {
  if (form == FilterForm::Spectrum) requireOwnSpectrum(problem());
  runner_.checks().checkFilter(problem(), form, run);
  const Preparation& fromTaps = routine().filter.value().preparation;
  EventHandle ready = filters_.prepare(
      form, form == FilterForm::Taps ? std::vector{fromTaps} : spectrumImport(problem(), fromTaps),
      filterProbe_.get(), run);
  if (done != nullptr) *done = ready.detach();
}

}  // namespace clfft
