// The shim's state.
#pragma once

#include <map>
#include <mutex>

#include "shim/shim.hpp"

namespace shim {

struct Ledger {
  struct Object {
    size_t references = 1;
    const void* parent = nullptr;
    size_t children = 0;
    bool isEvent = false;
    size_t bytes = 0;  ///< of a buffer
    bool copied = false;
    bool isIdle = false;  ///< a kernel whose first argument is a null buffer
  };

  /// Never destroyed, because programs under test make calls while they exit.
  static Ledger& instance();

  /// Counts a call, and tells whether it is the one to fail.
  bool admit();
  void created(const void* object, const void* parent, bool isEvent = false);
  void retained(const void* object);
  void released(const void* object);

  template <class Body>
  auto locked(const Body& body) {
    const std::lock_guard lock(mutex);
    return body(*this);
  }

  std::mutex mutex;
  Disguise disguise;
  Tally tally;
  size_t failingCall = 0;
  size_t writesUntilFailure = 0;
  std::string buildOptions;  ///< never changes
  std::map<const void*, Object> objects;
  std::map<const void*, std::string> programSources;
  std::vector<std::string> builtSources;
  void (*buildHook)() = nullptr;
};

/// Marks this thread as inside the driver for as long as it lives.
class DriverCall {
 public:
  DriverCall() noexcept;
  DriverCall(const DriverCall&) = delete;
  DriverCall(DriverCall&&) = delete;
  DriverCall& operator=(const DriverCall&) = delete;
  DriverCall& operator=(DriverCall&&) = delete;
  ~DriverCall();

 private:
  std::unique_lock<std::mutex> turn_;
};

}  // namespace shim
