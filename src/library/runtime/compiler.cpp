#include "runtime/compiler.hpp"

#include <algorithm>
#include <future>

#include "model/text.hpp"
#include "plan/tuning/tuned_choice.hpp"
#include "runtime/sha256.hpp"
#include "runtime/trials.hpp"
#include "runtime/tuning_file.hpp"

namespace clfft {
namespace {

/// Kernels live for as long as a routine that uses them.
constexpr CacheBound kRecentRoutines{.values = 64, .bytes = std::size_t{64} << 20};

void requireMemory(const Device& device, Count bytes, std::string_view purpose) {
  device.requireBuffer(bytes, CL_MEM_OBJECT_ALLOCATION_FAILURE,
                       concat("for its ", purpose, " the plan needs"));
}

Choice planOrThrow(const Request& request, const DeviceTraits& traits, TuningTable& tuning) {
  if (std::optional<Choice> plan = tunedChoice(request, traits, tuning)) return std::move(*plan);
  Count asked = 0;
  for (const Array& array : request.program.arrays)
    asked += array.view.format.accessor ? array.view.format.accessor->localBytes : 0;
  throw Error(CL_OUT_OF_RESOURCES,
              concat("no kernel fits in ", traits.limits.localBytes,
                     " bytes of local memory, of which callbacks ask for ", asked));
}

/// What to try after a refusal: no fused passes, then the reported limits, then half the local
/// memory, then plain kernels.
DeviceTraits fallbackFor(DeviceTraits traits, const DeviceTraits& portable) {
  if (std::exchange(traits.fusionCacheBytes, 0) > 0) return traits;
  if (traits.limits.localBytes > portable.limits.localBytes) return portable;
  const Count half = portable.limits.localBytes / 2;
  return std::exchange(traits.limits.localBytes, half) > half ? traits : plainTraits(traits);
}

}  // namespace

Compiler::Compiler(cl_context context, cl_device_id device, KernelStyle style)
    : device_(std::make_shared<const Device>(context, device)),
      style_(style),
      portable_(portableTraits(facts())),
      kernels_({}),
      routines_(kRecentRoutines) {}

std::shared_ptr<const Routine> Compiler::routineFor(const Request& request,
                                                    const Environment& environment) {
  const auto make = [&] { return std::make_shared<const Routine>(compile(request, environment)); };
  try {
    return routines_.get(request, make);
  } catch (const Error& error) {
    if (error.status() != CL_MEM_OBJECT_ALLOCATION_FAILURE || !dropIdleRoutines()) throw;
  }
  return routines_.get(request, make);
}

Routine Compiler::compile(const Request& request, const Environment& environment) {
  DeviceTraits traits = style_ == KernelStyle::Fastest ? fastestTraits(facts()) : portable_;
  if (style_ == KernelStyle::Plain) traits = plainTraits(traits);
  std::exception_ptr firstRefusal;
  for (;;) {
    try {
      if (std::optional<Routine> routine = attempt(request, traits, environment)) {
        return std::move(*routine);
      }
    } catch (const Error& error) {
      // Drivers refuse a kernel that is too much for them in any of these ways. But user code that
      // fails to build within the reported limits is wrong, and simpler kernels would not help it.
      const bool mayBeWrong =
          error.status() == CL_BUILD_PROGRAM_FAILURE && !userCodeOf(request.program).empty();
      const bool refused = error.status() == CL_OUT_OF_RESOURCES ||
                           error.status() == CL_INVALID_KERNEL ||
                           error.status() == CL_BUILD_PROGRAM_FAILURE;
      if (!refused || (mayBeWrong && traits.limits.localBytes <= portable_.limits.localBytes))
        throw;
      if (!firstRefusal) firstRefusal = std::current_exception();
      const DeviceTraits tried =
          std::exchange(traits, mayBeWrong ? portable_ : fallbackFor(traits, portable_));
      if (traits == tried) std::rethrow_exception(firstRefusal);
      environment.log(concat("planning again with simpler kernels, because ", error.what()));
    }
  }
}

std::optional<Routine> Compiler::attempt(const Request& request, DeviceTraits& traits,
                                         const Environment& environment) {
  TuningFile tuning(facts(), environment);
  const auto [cut, plan, launches] = planOrThrow(request, traits, tuning.table());
  requireMemory(device(), plan.scratchBytes, "scratch");
  const Count spectrumBytes = plan.spectrum ? plan.spectrum->bytes(request.program.precision) : 0;
  requireMemory(device(), spectrumBytes, "filter spectrum");

  Routine routine{.launches = buildAll(launches.plans, traits, environment),
                  .scratchBytes = static_cast<std::size_t>(plan.scratchBytes),
                  .traits = traits,
                  .spectrum = plan.spectrum,
                  .spectrumBytes = static_cast<std::size_t>(spectrumBytes),
                  .tuningComplaints = tuning.complaints()};
  if (routine.launches.empty()) return std::nullopt;
  return routine;
}

std::vector<Launch> Compiler::buildAll(const std::vector<LaunchPlan>& plans, DeviceTraits& traits,
                                       const Environment& environment) {
  // The first kernel is built on this thread, while the others may each have their own.
  std::vector<DeviceTraits> allowed(plans.size(), traits);
  const std::vector<std::size_t> originals = originalsOf(plans);
  std::vector<std::future<std::optional<Launch>>> builds(plans.size());
  for (std::size_t i = 0; i < plans.size(); ++i) {
    if (originals[i] != i) continue;
    const auto policy = i > 0 && buildsInParallel(facts())
                            ? std::launch::async | std::launch::deferred
                            : std::launch::deferred;
    builds[i] = std::async(policy, [&, i] { return build(plans[i], allowed[i], environment); });
  }

  std::vector<Launch> launches;
  for (std::size_t i = 0; i < plans.size(); ++i) {
    std::optional<Launch> launch = originals[i] == i ? builds[i].get() : launches[originals[i]];
    if (!launch) {
      traits = allowed[i];
      return {};
    }
    launch->passes = plans[i].passes;
    launches.push_back(std::move(*launch));
  }
  return launches;
}

std::optional<Launch> Compiler::build(LaunchPlan plan, DeviceTraits& traits,
                                      const Environment& environment) {
  if (plan.groupsWait() && !mayFuse(environment)) {
    traits.fusionCacheBytes = 0;
    return std::nullopt;
  }
  const KernelSource source = generateKernel(plan);
  const Count threads = groupSize(plan.passes.front().schedule);
  requireMemory(device(), source.tables.bytes(source.precision), "tables");
  const bool unreported =
      threads > portable_.limits.threads || source.localBytes >= portable_.limits.localBytes;
  if (unreported && !mayExceedReportedLimits(environment)) {
    traits.limits = portable_.limits;
    return std::nullopt;
  }

  const auto kernel = kernels_.get(sha256(source.text), [&] {
    return std::make_shared<const BuiltKernel>(device_, source, environment);
  });
  if (!unreported && kernel->reported.threads < threads) {
    traits.limits.threads = std::max<Count>(kernel->reported.threads, 1);
    if (traits.limits.threads == 1) traits = plainTraits(traits);
    return std::nullopt;
  }
  if (kernel->reported.localBytes > std::max(facts().limits.localBytes, traits.limits.localBytes)) {
    throw Error(CL_OUT_OF_RESOURCES, concat("a kernel takes ", kernel->reported.localBytes,
                                            " bytes of local memory, more than the device has"));
  }
  return Launch(std::move(plan), kernel);
}

bool Compiler::mayExceedReportedLimits(const Environment& environment) {
  const std::lock_guard lock(trialMutex_);
  if (!exceedsLimits_)
    exceedsLimits_ = passesLimitsTrial(*device_, fastestTraits(facts()).limits, environment);
  return *exceedsLimits_;
}

bool Compiler::mayFuse(const Environment& environment) {
  const std::lock_guard lock(trialMutex_);
  if (!fuses_) fuses_ = passesFusionTrial(*device_, environment);
  return *fuses_;
}

}  // namespace clfft
