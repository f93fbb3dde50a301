#include "shim/ledger.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <utility>

// Present under ThreadSanitizer. It cannot see the driver's own locks, so it is told to ignore what
// happens inside a call. That includes the ledger's lock, which would hide races in the library.
// NOLINTBEGIN(readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {
__attribute__((weak)) void AnnotateIgnoreWritesBegin(const char* file, int line);
__attribute__((weak)) void AnnotateIgnoreWritesEnd(const char* file, int line);
__attribute__((weak)) void AnnotateIgnoreSyncBegin(const char* file, int line);
__attribute__((weak)) void AnnotateIgnoreSyncEnd(const char* file, int line);
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)

namespace shim {
namespace {

int& driverDepth() noexcept {
  thread_local int depth = 0;
  return depth;
}

/// The lock that lets one thread at a time into the driver, if SHIM_ONE_CALL_AT_A_TIME is set.
std::unique_lock<std::mutex> takeTurn() {
  static std::mutex mutex;
  // NOLINTNEXTLINE(concurrency-mt-unsafe)
  static const bool wanted = std::getenv("SHIM_ONE_CALL_AT_A_TIME") != nullptr;
  return wanted && driverDepth() == 0 ? std::unique_lock(mutex) : std::unique_lock<std::mutex>();
}

/// Runs after the destructors of the program and of the libraries that depend on OpenCL.
__attribute__((destructor)) void report() {
  const char* path = std::getenv("SHIM_REPORT");  // NOLINT(concurrency-mt-unsafe)
  if (path == nullptr) return;
  const Tally now = tally();
  std::ofstream(path) << "calls " << now.calls << "\nreleases " << now.releases << "\nfailures "
                      << now.failures << "\nsourceBuilds " << now.sourceBuilds << "\nlaunches "
                      << now.launches << "\neventsCreated " << now.eventsCreated << "\nliveEvents "
                      << now.liveEvents << "\nmostLiveEvents " << now.mostLiveEvents
                      << "\nliveObjects " << now.liveObjects << "\nmisuses " << now.misuses << "\n";
}

}  // namespace

Ledger& Ledger::instance() {
  static Ledger* const ledger = [] {
    const DriverCall call;
    auto* made = new Ledger;
    const char* failing = std::getenv("SHIM_FAIL_CALL");  // NOLINT(concurrency-mt-unsafe)
    if (failing != nullptr) made->failingCall = std::stoul(failing);
    const char* version = std::getenv("SHIM_DRIVER_VERSION");  // NOLINT(concurrency-mt-unsafe)
    if (version != nullptr) made->disguise.driverVersion = version;
    const char* options = std::getenv("SHIM_BUILD_OPTIONS");  // NOLINT(concurrency-mt-unsafe)
    if (options != nullptr) made->buildOptions = options;
    return made;
  }();
  return *ledger;
}

bool Ledger::admit() {
  const std::lock_guard lock(mutex);
  const bool fails = ++tally.calls == failingCall;
  tally.failures += fails ? 1 : 0;
  return !fails;
}

void Ledger::created(const void* object, const void* parent, bool isEvent) {
  if (object == nullptr) return;
  const std::lock_guard lock(mutex);
  // The library may hold an event for longer than the user holds its queue, so an event depends
  // on the queue's context.
  if (const auto queue = objects.find(parent);
      isEvent && queue != objects.end() && queue->second.parent != nullptr) {
    parent = queue->second.parent;
  }
  objects[object] = {.parent = parent, .isEvent = isEvent};
  if (const auto found = objects.find(parent); found != objects.end()) ++found->second.children;
  tally.liveObjects = objects.size();
  if (!isEvent) return;
  ++tally.eventsCreated;
  tally.mostLiveEvents = std::max(tally.mostLiveEvents, ++tally.liveEvents);
}

void Ledger::retained(const void* object) {
  const std::lock_guard lock(mutex);
  if (const auto found = objects.find(object); found != objects.end()) {
    ++found->second.references;
  } else {
    ++tally.misuses;
  }
}

void Ledger::released(const void* object) {
  const std::lock_guard lock(mutex);
  ++tally.releases;
  const auto found = objects.find(object);
  if (found == objects.end()) {
    ++tally.misuses;
    return;
  }
  if (--found->second.references > 0) return;
  tally.misuses += found->second.children > 0 ? 1 : 0;
  tally.liveBufferBytes -= found->second.bytes;
  tally.liveEvents -= found->second.isEvent ? 1 : 0;
  if (const auto parent = objects.find(found->second.parent); parent != objects.end()) {
    --parent->second.children;
  }
  objects.erase(found);
  programSources.erase(object);
  tally.liveObjects = objects.size();
}

DriverCall::DriverCall() noexcept : turn_(takeTurn()) {
  ++driverDepth();
  if (AnnotateIgnoreWritesBegin == nullptr) return;
  AnnotateIgnoreWritesBegin(__FILE__, __LINE__);
  AnnotateIgnoreSyncBegin(__FILE__, __LINE__);
}

DriverCall::~DriverCall() {
  --driverDepth();
  if (AnnotateIgnoreWritesEnd == nullptr) return;
  AnnotateIgnoreSyncEnd(__FILE__, __LINE__);
  AnnotateIgnoreWritesEnd(__FILE__, __LINE__);
}

void disguise(const Disguise& disguise) {
  Ledger::instance().locked([&](Ledger& ledger) { ledger.disguise = disguise; });
}

void failCall(size_t n) {
  Ledger::instance().locked(
      [&](Ledger& ledger) { ledger.failingCall = n == 0 ? 0 : ledger.tally.calls + n; });
}

void failWrite(size_t n) {
  Ledger::instance().locked([&](Ledger& ledger) { ledger.writesUntilFailure = n; });
}

Tally tally() {
  return Ledger::instance().locked([](Ledger& ledger) { return ledger.tally; });
}

size_t references(const void* object) {
  return Ledger::instance().locked([&](Ledger& ledger) -> size_t {
    const auto found = ledger.objects.find(object);
    return found == ledger.objects.end() ? 0 : found->second.references;
  });
}

std::vector<std::string> takeSources() {
  return Ledger::instance().locked(
      [](Ledger& ledger) { return std::exchange(ledger.builtSources, {}); });
}

void onBuild(void (*hook)()) {
  Ledger::instance().locked([&](Ledger& ledger) { ledger.buildHook = hook; });
}

bool insideDriver() noexcept {
  return driverDepth() > 0;
}

}  // namespace shim
