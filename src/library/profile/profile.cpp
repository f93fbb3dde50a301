#include "profile/profile.hpp"

#include <algorithm>
#include <cstdio>

#include "profile/summary.hpp"

namespace clfft {

std::unique_lock<std::mutex> lockPatiently(std::mutex& mutex) {
  std::unique_lock lock(mutex, std::defer_lock);
  for (const double deadline = hostSeconds() + 5; !lock.try_lock() && hostSeconds() < deadline;)
    std::this_thread::yield();
  return lock;
}

Profile::Profile(const ProfileRequest& request)
    : figures_{.process = processNumber()}, prints_(request.prints) {
  if (!request.summaryFile.empty()) summaryFile_.emplace("CLFFT_PROFILE", request.summaryFile);
  if (!request.traceFile.empty()) timeline_.emplace(request.traceFile);
}

std::optional<std::size_t> Profile::enter(Subject subject, const Device& device,
                                          const DeviceTraits& traits) {
  const std::lock_guard lock(mutex_);
  hasNews_ = true;
  subject.device =
      std::find(deviceIds_.begin(), deviceIds_.end(), device.id()) - deviceIds_.begin();
  if (subject.device == deviceIds_.size()) {
    figures_.devices.resize(subject.device + 1, device.facts().name);
    deviceIds_.push_back(device.id());
  }
  std::vector<TransformFigures>& transforms = figures_.transforms;
  for (std::size_t i = 0; i < transforms.size(); ++i) {
    if (transforms[i].subject == subject) return i;
  }
  if (transforms.size() == kMostTransforms) {
    figures_.unlistedBakes += subject.preparesFilter ? 0 : 1;
    return std::nullopt;
  }
  transforms.push_back({.subject = std::move(subject), .traits = traits});
  return transforms.size() - 1;
}

void Profile::addBake(std::size_t transform, const Bake& bake) {
  const std::lock_guard lock(mutex_);
  hasNews_ = true;
  TransformFigures& figures = figures_.transforms.at(transform);
  ++figures.bakes;
  figures.bakeSeconds += bake.span.seconds;
  figures.origins.compiled += bake.origins.compiled;
  figures.origins.diskCache += bake.origins.diskCache;
  figures.origins.memoryCache += bake.origins.memoryCache;
  figures.scratchBytes = std::max(figures.scratchBytes, bake.scratchBytes);
  if (figures.rebakes < figures.discarded) {
    ++figures.rebakes;
    figures.rebakeSeconds += bake.span.seconds;
  }
  if (timeline_) timeline_->addBake(figures.subject.title(), bake);
}

void Profile::addDiscard(std::size_t transform) {
  const std::lock_guard lock(mutex_);
  ++figures_.transforms.at(transform).discarded;
}

void Profile::addCall(std::size_t transform, Span call, std::uint64_t scratchBytes) {
  const std::lock_guard lock(mutex_);
  hasNews_ = true;
  TransformFigures& figures = figures_.transforms.at(transform);
  ++figures.runs;
  figures.hostSeconds += call.seconds;
  figures.scratchBytes = std::max(figures.scratchBytes, scratchBytes);
  if (timeline_) timeline_->addCall(figures.subject.title(), call);
}

void Profile::addTransfer(std::size_t transform, double seconds) {
  const std::lock_guard lock(mutex_);
  figures_.transforms.at(transform).hostSeconds += seconds;
}

void Profile::addRun(const QueuedRun& run, QueueFacts queue, std::span<const Span> kernels) {
  const std::lock_guard lock(mutex_);
  hasNews_ = true;
  TransformFigures& figures = figures_.transforms.at(run.transform);
  double seconds = 0;
  double bytes = 0;
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    const LaunchFacts& launch = run.launches->at(i);
    auto kernel =
        std::find_if(figures.kernels.begin(), figures.kernels.end(),
                     [&](const KernelFigures& known) { return known.label == launch.label; });
    if (kernel == figures.kernels.end()) kernel = figures.kernels.insert(kernel, {launch.label});
    kernel->work.add(kernels[i].seconds, static_cast<double>(launch.bytes));
    seconds += kernels[i].seconds;
    bytes += static_cast<double>(launch.bytes);
  }
  figures.work.add(seconds, bytes);
  if (timeline_) timeline_->addRun(figures.subject.title(), run, queue, kernels);
}

void Profile::forget(QueueFacts queue) {
  const std::lock_guard lock(mutex_);
  if (timeline_) timeline_->forget(queue);
}

void Profile::report() noexcept try {
  const std::unique_lock lock = lockPatiently(mutex_);
  if (!lock || !std::exchange(hasNews_, false)) return;
  if (timeline_) timeline_->complete();
  if (summaryFile_ && summaryFile_->isOpen()) summaryFile_->replaceFrom(0, summaryJson(figures_));
  // One call, so that the reports of several processes stay whole.
  if (prints_) static_cast<void>(std::fputs(summaryText(figures_).c_str(), stderr));
} catch (const std::exception& error) {
  printMessage(error.what(), "cannot report the profile: ");
}

void Profile::close() {
  const std::unique_lock lock = lockPatiently(mutex_);
  if (!lock) return;
  prints_ = false;
  summaryFile_.reset();
  timeline_.reset();
}

}  // namespace clfft
