// A library that stands between a program and the OpenCL loader. It reports invented devices,
// makes chosen calls fail, and keeps account of every object. Tests link it ahead of the loader;
// other programs get it through LD_PRELOAD, and are steered by these variables:
//   SHIM_BUILD_OPTIONS=TEXT    added to the options of every build
//   SHIM_DRIVER_VERSION=TEXT   what devices report
//   SHIM_FAIL_CALL=N           the N-th call fails
//   SHIM_ONE_CALL_AT_A_TIME=1  threads take turns in the driver, for one that is not thread-safe
//   SHIM_REPORT=FILE           at exit, the tally is written there as lines of "name value"
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "opencl/error.hpp"

#pragma GCC visibility push(default)
namespace shim {

/// What every device claims to be. An unset member is left to the driver.
struct Disguise {
  std::optional<cl_device_type> type;
  std::optional<size_t> groupSize;
  std::optional<cl_ulong> localBytes;
  std::optional<cl_uint> floatLanes;
  std::optional<cl_uint> computeUnits;
  std::optional<cl_ulong> cacheBytes;
  std::optional<cl_ulong> memoryBytes;
  std::optional<size_t> kernelGroupSize;        ///< what built kernels allow; larger launches fail
  std::optional<cl_ulong> buildableLocalBytes;  ///< kernels that take more cannot be created
  std::optional<cl_uint> nvidiaMajor;           ///< also makes vendor and platform NVIDIA's
  std::optional<std::string> platform;          ///< its name and its vendor
  std::optional<std::string> driverVersion;
  std::string buildOptions;                     ///< added to those of every build
  std::map<cl_device_info, std::string> texts;  ///< any other answers, by query
  std::map<cl_device_info, cl_uint> numbers;    ///< likewise
  std::map<cl_device_info, size_t> sizes;       ///< likewise
  /// A buffer fails at its first use if it exceeds this, together with those already copied from.
  std::optional<size_t> room;
  bool withoutDouble = false;
  bool refusesBinaries = false;
  bool refusesEventCallbacks = false;
  bool refusesBarriers = false;  ///< source with a barrier fails to build
  bool dropsFills = false;    ///< as after a failed event; and a new buffer holds ones, not zeros
  bool skipsKernels = false;  ///< launches succeed and compute nothing
};

struct Tally {
  size_t calls = 0;  ///< other than releases
  size_t releases = 0;
  size_t failures = 0;  ///< injected
  size_t sourceBuilds = 0;
  size_t binaryBuilds = 0;
  size_t registerLimits = 0;  ///< builds with -cl-nv-maxrregcount
  size_t launches = 0;        ///< but for those on no data, which only make a driver load a kernel
  size_t argumentsSet = 0;
  size_t bufferBytes = 0;  ///< ever allocated
  size_t liveBufferBytes = 0;
  size_t eventsCreated = 0;
  size_t liveEvents = 0;
  size_t mostLiveEvents = 0;
  size_t liveObjects = 0;
  size_t misuses = 0;  ///< releases of an unknown object, or of one before its dependents
};

void disguise(const Disguise& disguise);

/// For this thread alone, devices report this limit on one buffer; 0 for their own. If it is
/// `enforced`, they refuse a larger buffer, unless it comes with the host's data.
void limitBuffers(size_t bytes, bool enforced = true);

/// For this thread alone, a buffer of this size or more fails at its first use; 0 for none.
void refuseFrom(size_t bytes);

/// Makes the n-th call from now fail, counting from 1; 0 for none. Releases never fail.
void failCall(size_t n);

/// Makes the n-th clEnqueueWriteBuffer from now fail, counting from 1; 0 for none.
void failWrite(size_t n);

Tally tally();

/// How many references to an object the program and its libraries hold.
size_t references(const void* object);

/// The source of every program built since the last call.
std::vector<std::string> takeSources();

/// Runs before each build from source, on the building thread.
void onBuild(void (*hook)());

/// Whether this thread is inside an OpenCL call.
bool insideDriver() noexcept;

}  // namespace shim
#pragma GCC visibility pop
