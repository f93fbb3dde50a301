#include "api/baked_filter.hpp"

#include "api/compat/routines.hpp"
#include "clFFT.h"
#include "model/text.hpp"

namespace clfft {
namespace {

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

BakedFilter::BakedFilter(Problem problem, const Routine& routine,
                         std::shared_ptr<Compiler> compiler,
                         std::shared_ptr<const Environment> environment)
    : problem_(std::move(problem)),
      spectrum_(routine.spectrum.value()),
      compiler_(std::move(compiler)),
      environment_(std::move(environment)),
      fromTaps_(runnerFor(FilterForm::Taps).routine()),
      spectra_(compiler_->device().context(), routine.spectrumBytes) {}

Runner& BakedFilter::runnerFor(FilterForm form) {
  if (const auto found = runners_.find(form); found != runners_.end()) return found->second;
  if (form == FilterForm::Spectrum) requireOwnSpectrum(problem_);
  const Program program = preparationOf(problem_, spectrum_, form);
  Runner::Route route{{program, form == FilterForm::Taps ? "filter" : "spectrum", "output",
                       compiler_->device().context()},
                      [this, program](const Demands& demands) {
                        return compiler_->routineFor({program, demands}, *environment_);
                      }};
  const Demands usual{.rowsWithoutScratch = kRowsWithoutScratch};
  return runners_.try_emplace(form, std::move(route), usual, compiler_, environment_).first->second;
}

EventHandle BakedFilter::replace(FilterForm form, Run run, Probe* probe) {
  Runner& runner = runnerFor(form);
  const bool isFirst = spectra_.isEmpty();
  run.scale = spectrum_.scale();
  EventHandle ready = spectra_.replace(run, [&](const Run& preparation) {
    EventHandle done;
    enqueueTimed(runner, probe, preparation, done.receive(), nullptr);
    return done;
  });
  // Most plans get one filter, and should not keep the scratch that it took.
  if (isFirst) runners_.clear();
  return ready;
}

void BakedFilter::listKernels(KernelSet& kernels) const {
  fromTaps_->listKernels(kernels);
  for (const auto& [form, runner] : runners_) runner.listKernels(kernels);
}

std::uint64_t BakedFilter::bufferBytes() const {
  std::uint64_t bytes = spectra_.bufferBytes();
  for (const auto& [form, runner] : runners_) bytes += runner.bufferBytes();
  return bytes;
}

}  // namespace clfft
