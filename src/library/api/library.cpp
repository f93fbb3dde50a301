#include "api/library.hpp"

#include <array>
#include <cstdlib>

#include "model/text.hpp"

namespace clfft {
namespace {

/// A compiler holds its context, so this bounds how long a context outlives its plans.
constexpr CacheBound kRecentCompilers{.values = 4};

Error unknownHandle(size_t handle, std::string_view what) {
  return {CLFFT_INVALID_PLAN, concat("no ", what, " has the handle ", handle,
                                     ": it was never created, or has been destroyed")};
}

}  // namespace

Library::Library() noexcept : compilers_(kRecentCompilers), channels_(kRecentCompilers) {}

Library& Library::instance() noexcept {
  alignas(Library) static std::array<std::byte, sizeof(Library)> storage;
  static auto* const library = new (storage.data()) Library;
  return *library;
}

void Library::setUp(bool dumpKernels) {
  auto environment = std::make_shared<Environment>(Environment::read());
  environment->dumpsKernels = dumpKernels;
  const std::lock_guard lock(mutex_);
  environment_ = std::move(environment);
}

void Library::tearDown() {
  decltype(plans_) plans;
  decltype(formulas_) formulas;
  decltype(nuffts_) nuffts;
  {
    const std::lock_guard lock(mutex_);
    plans.swap(plans_);
    formulas.swap(formulas_);
    nuffts.swap(nuffts_);
    environment_.reset();
  }
  plans.clear();
  formulas.clear();
  nuffts.clear();
  forgetCompilers();
  channels_.clear();
  forgetKernelsInUse();
  if (const std::shared_ptr<Profiler> profiler = ownProfiler()) profiler->tearDown();
}

std::shared_ptr<const Environment> Library::environment() {
  const std::lock_guard lock(mutex_);
  if (!environment_) environment_ = std::make_shared<const Environment>(Environment::read());
  return environment_;
}

template <class Object>
std::size_t Library::addTo(Table<Object>& table, const std::shared_ptr<Object>& object) {
  const std::lock_guard lock(mutex_);
  table.emplace(lastHandle_ + 1, object);
  return ++lastHandle_;
}

template <class Object>
std::shared_ptr<Object> Library::findIn(const Table<Object>& table, std::size_t handle,
                                        const char* what) {
  const std::lock_guard lock(mutex_);
  const auto found = table.find(handle);
  if (found == table.end()) throw unknownHandle(handle, what);
  return found->second;
}

template <class Object>
void Library::removeFrom(Table<Object>& table, std::size_t handle, const char* what) {
  typename Table<Object>::node_type removed;
  const std::lock_guard lock(mutex_);
  removed = table.extract(handle);
  if (removed.empty()) throw unknownHandle(handle, what);
}

clfftPlanHandle Library::add(const std::shared_ptr<UserPlan>& plan) {
  return addTo(plans_, plan);
}

std::shared_ptr<UserPlan> Library::find(clfftPlanHandle handle) {
  return findIn(plans_, handle, "plan");
}

void Library::remove(clfftPlanHandle handle) {
  removeFrom(plans_, handle, "plan");
}

clfftFormulaHandle Library::add(const std::shared_ptr<UserFormula>& formula) {
  return addTo(formulas_, formula);
}

std::shared_ptr<UserFormula> Library::findFormula(clfftFormulaHandle handle) {
  return findIn(formulas_, handle, "formula");
}

void Library::removeFormula(clfftFormulaHandle handle) {
  removeFrom(formulas_, handle, "formula");
}

std::size_t Library::add(const std::shared_ptr<UserNufft>& nufft) {
  return addTo(nuffts_, nufft);
}

std::shared_ptr<UserNufft> Library::findNufft(std::size_t handle) {
  return findIn(nuffts_, handle, "non-uniform FFT");
}

void Library::removeNufft(std::size_t handle) {
  removeFrom(nuffts_, handle, "non-uniform FFT");
}

std::shared_ptr<Compiler> Library::compilerFor(cl_context context, cl_device_id device,
                                               KernelStyle style) {
  return compilers_.get({context, device, style},
                        [&] { return std::make_shared<Compiler>(context, device, style); });
}

std::shared_ptr<Channels> Library::channelsFor(cl_context context, cl_device_id device) {
  return channels_.get({context, device, KernelStyle()},
                       [&] { return std::make_shared<Channels>(context, device); });
}

std::shared_ptr<Profiler> Library::ownProfiler() {
  const std::unique_lock lock = lockPatiently(profilerMutex_);
  return lock && profiler_ && !profiler_->isInherited() ? profiler_ : nullptr;
}

std::shared_ptr<Profiler> Library::profilerFor(const ProfileRequest& request) {
  std::shared_ptr<Profiler> previous;
  const std::lock_guard lock(profilerMutex_);
  if (profiler_ && !profiler_->isInherited()) {
    if (profiler_->request() == request) return profiler_;
    profiler_->finish();
  }
  // The driver is loaded by now, so this handler runs before the driver's own.
  if (!profiler_ && std::atexit(finishProfile) != 0) throw std::bad_alloc();
  previous = std::exchange(profiler_, std::make_shared<Profiler>(request));
  return profiler_;
}

void Library::finishProfile() noexcept {
  try {
    if (const std::shared_ptr<Profiler> profiler = instance().ownProfiler()) profiler->finish();
  } catch (const std::exception& error) {
    printMessage(error.what());
  }
}

}  // namespace clfft
