#include "runtime/compiler.hpp"

#include <algorithm>
#include <future>

#include "model/calibration.hpp"
#include "model/outline.hpp"
#include "model/text.hpp"
#include "plan/shorter_batch.hpp"
#include "plan/tuning/tuned_choice.hpp"
#include "runtime/disk_cache.hpp"
#include "runtime/sha256.hpp"

namespace clfft {
namespace {

/// Kernels live for as long as a routine that uses them.
constexpr CacheBound kRecentRoutines{.values = 64, .bytes = std::size_t{64} << 20};

/// But those of quick effort serve the sizes to come.
constexpr CacheBound kRecentSharedKernels{.values = 256, .bytes = std::size_t{32} << 20};
constexpr std::size_t kMostQuickRatings = 1024;

/// Leaves a cache's construction without a value.
struct Declined : std::exception {};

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

std::launch buildPolicy(const DeviceFacts& facts) {
  return buildsInParallel(facts) ? std::launch::async | std::launch::deferred
                                 : std::launch::deferred;
}

/// What to try after a refusal: no fused passes, then portable kernels, then half the local memory,
/// then plain kernels.
DeviceTraits fallbackFor(DeviceTraits traits, const DeviceTraits& portable) {
  if (std::exchange(traits.fusionCacheBytes, 0) > 0) return traits;
  if (traits != traits.withinPromises()) return traits.withinPromises();
  const Count half = portable.limits.localBytes / 2;
  return std::exchange(traits.limits.localBytes, half) > half ? traits : plainTraits(traits);
}

}  // namespace

Compiler::Compiler(cl_context context, cl_device_id device, KernelStyle style)
    : device_(std::make_shared<const Device>(context, device)),
      style_(style),
      portable_(portableTraits(facts())),
      kernels_({}),
      handWritten_(kRecentRoutines),
      sharedKernels_(kRecentSharedKernels),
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

std::shared_ptr<const BuiltKernel> Compiler::kernelFrom(const KernelSource& source,
                                                        const Environment& environment) {
  return handWritten_.get(source.text, [&] {
    return std::make_shared<const BuiltKernel>(device_, source, environment);
  });
}

Routine Compiler::compile(const Request& request, const Environment& environment) {
  TuningFile tuning(facts(), environment);
  DeviceTraits traits = traitsFor(facts(), style_, tuning.table().findCalibration(facts()));
  const bool isCalibrated = traits != traitsFor(facts(), style_);
  std::exception_ptr firstRefusal;
  for (;;) {
    try {
      if (std::optional<Routine> routine = attempt(request, traits, tuning, environment)) {
        routine->isCalibrated = isCalibrated;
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
      const DeviceTraits tried = std::exchange(
          traits, mayBeWrong ? traits.withinPromises() : fallbackFor(traits, portable_));
      if (traits == tried) std::rethrow_exception(firstRefusal);
      environment.log(concat("planning again with simpler kernels, because ", error.what()));
    }
  }
}

Choice Compiler::choose(const Request& request, const DeviceTraits& traits, TuningTable& tuning) {
  if (request.demands.longerBatch) {
    Choice longer = choose(withLongerBatch(request), traits, tuning);
    if (std::optional<Choice> choice = shortened(std::move(longer), request))
      return std::move(*choice);
  }
  if (request.demands.effort == Effort::Quick) {
    const std::lock_guard lock(quickMutex_);
    if (!quickRatings_ || quickRatings_->device() != traits ||
        quickRatings_->size() > kMostQuickRatings)
      quickRatings_.emplace(traits);
    if (std::optional<Choice> choice = quickChoice(request, *quickRatings_))
      return std::move(*choice);
  }
  return planOrThrow(withFullEffort(request), traits, tuning);
}

std::optional<Routine> Compiler::attempt(const Request& request, DeviceTraits& traits,
                                         TuningFile tuning, const Environment& environment) {
  const DiskCache cache(environment);
  const std::string key = blueprintKey(request, traits, tuning.table().text());
  const std::optional<std::string> entry = cache.find(key);
  std::optional<Blueprint> blueprint = entry ? decodeBlueprint(*entry) : std::nullopt;
  const bool isNew = !blueprint;
  if (isNew) {
    Choice choice = choose(request, traits, tuning.table());
    blueprint = {.launches = std::move(choice.launches.plans),
                 .scratchBytes = choice.plan.scratchBytes,
                 .spectrum = std::move(choice.plan.spectrum)};
  }
  requireMemory(device(), blueprint->scratchBytes, "scratch");
  const Count spectrumBytes =
      blueprint->spectrum ? blueprint->spectrum->bytes(request.program.precision) : 0;
  requireMemory(device(), spectrumBytes, "filter spectrum");

  const std::uint64_t compiledBefore = compiled_;
  Routine routine{.launches = buildAll(*blueprint, traits, environment),
                  .scratchBytes = static_cast<std::size_t>(blueprint->scratchBytes),
                  .traits = traits,
                  .spectrum = blueprint->spectrum,
                  .spectrumBytes = static_cast<std::size_t>(spectrumBytes),
                  .tuningComplaints = tuning.complaints()};
  if (routine.launches.empty()) return std::nullopt;
  // Sizes that share their kernels are many, and would fill the cache with blueprints.
  if (isNew && compiled_ != compiledBefore && routine.tuningComplaints.empty())
    cache.store(key, encodeBlueprint(*blueprint));
  return routine;
}

std::vector<Launch> Compiler::buildAll(Blueprint& blueprint, DeviceTraits& traits,
                                       const Environment& environment) {
  // The first kernel is built on this thread, while the others may each have their own.
  const std::vector<LaunchPlan>& plans = blueprint.launches;
  blueprint.sources.resize(plans.size());
  std::vector<DeviceTraits> allowed(plans.size(), traits);
  const std::vector<std::size_t> originals = originalsOf(plans);
  std::vector<std::future<std::shared_ptr<const BuiltKernel>>> builds(plans.size());
  for (std::size_t i = 0; i < plans.size(); ++i) {
    if (originals[i] != i) continue;
    builds[i] = std::async(i > 0 ? buildPolicy(facts()) : std::launch::deferred, [&, i] {
      return kernelFor(plans[i], blueprint.sources[i], allowed[i], environment);
    });
  }
  std::vector<Launch> launches;
  for (std::size_t i = 0; i < plans.size(); ++i) {
    auto kernel = originals[i] == i ? builds[i].get() : launches[originals[i]].kernel;
    if (!kernel) {
      traits = allowed[i];
      return {};
    }
    launches.emplace_back(plans[i], std::move(kernel));
  }
  addStepTables(device(), launches);
  return launches;
}

std::shared_ptr<const BuiltKernel> Compiler::kernelFor(const LaunchPlan& plan,
                                                       std::optional<KernelSource>& source,
                                                       DeviceTraits& traits,
                                                       const Environment& environment) {
  const auto generateAndBuild = [&] {
    if (!source) source = generateKernel(plan);
    return build(plan, *source, traits, environment);
  };
  if (!plan.passes.front().pass.isQuick) return generateAndBuild();
  try {
    return sharedKernels_.get(outlineOf(plan), [&] {
      if (std::shared_ptr<const BuiltKernel> kernel = generateAndBuild()) return kernel;
      throw Declined();
    });
  } catch (const Declined&) {
    return nullptr;
  }
}

std::shared_ptr<const BuiltKernel> Compiler::build(const LaunchPlan& plan,
                                                   const KernelSource& source, DeviceTraits& traits,
                                                   const Environment& environment) {
  const Count threads = groupSize(plan.passes.front().schedule);
  requireMemory(device(), source.tables.bytes(source.precision), "tables");
  const bool unreported =
      threads > portable_.limits.threads || source.localBytes >= portable_.limits.localBytes;

  // Trials hardly ever fail, so where builds can overlap, the kernel does not wait for them.
  const auto policyIf = [&](bool due) {
    return due ? buildPolicy(facts()) : std::launch::deferred;
  };
  auto building = std::async(policyIf(plan.groupsWait() || unreported), [&] {
    return kernels_.get(sha256(source.text), [&] {
      auto kernel = std::make_shared<const BuiltKernel>(device_, source, environment);
      if (!kernel->program.wasCached) ++compiled_;
      return kernel;
    });
  });
  auto exceeds = std::async(policyIf(plan.groupsWait() && unreported), [&] {
    return !unreported ||
           trials_.mayExceedReportedLimits(traits.limits.localBytes, device(), environment);
  });
  if (plan.groupsWait() && !trials_.mayFuse(source.precision, device(), environment)) {
    traits.fusionCacheBytes = 0;
    return nullptr;
  }
  if (!exceeds.get()) {
    traits.limits = portable_.limits;
    return nullptr;
  }
  std::shared_ptr<const BuiltKernel> kernel = building.get();
  if (!unreported && kernel->reported.threads < threads) {
    traits.limits.threads = std::max<Count>(kernel->reported.threads, 1);
    if (traits.limits.threads == 1) traits = plainTraits(traits);
    return nullptr;
  }
  if (kernel->reported.localBytes > std::max(facts().limits.localBytes, traits.limits.localBytes)) {
    throw Error(CL_OUT_OF_RESOURCES, concat("a kernel takes ", kernel->reported.localBytes,
                                            " bytes of local memory, more than the device has"));
  }
  return kernel;
}

}  // namespace clfft
