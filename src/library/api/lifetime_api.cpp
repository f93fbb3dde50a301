// The exported functions that concern the library as a whole.
#include "api/boundary.hpp"
#include "api/library.hpp"
#include "model/text.hpp"
#include "opencl/query.hpp"
#include "runtime/calibrator.hpp"
#include "runtime/disk_cache.hpp"
#include "runtime/tuning_file.hpp"

using namespace clfft;

clfftStatus clfftInitSetupData(clfftSetupData* data) {
  return guarded([&] {
    required(data, "the setup data") = {clfftVersionMajor, clfftVersionMinor, clfftVersionPatch, 0};
  });
}

clfftStatus clfftSetup(const clfftSetupData* data) {
  return guarded([&] {
    Library::instance().setUp(data != nullptr && (data->debugFlags & CLFFT_DUMP_PROGRAMS) != 0);
  });
}

clfftStatus clfftTeardown() {
  return guarded([] { Library::instance().tearDown(); });
}

clfftStatus clfftGetVersion(cl_uint* major, cl_uint* minor, cl_uint* patch) {
  return guarded([&] {
    // The header's clfftInitSetupData reports a null pointer through this one.
    std::tie(required(major, "the major version or the setup data"),
             required(minor, "the minor version"), required(patch, "the patch version")) =
        std::tuple(clfftVersionMajor, clfftVersionMinor, clfftVersionPatch);
  });
}

const char* clfftGetLastErrorMessage() {
  return Api::lastError().text();
}

clfftStatus clfftCalibrateDevice(cl_command_queue queue, clfftCalibration* measured) {
  return guarded([&] {
    if (queue == nullptr) throw Error(CLFFT_INVALID_COMMAND_QUEUE, "the queue is null");
    const auto environment = Library::instance().environment();
    const Device device(query<cl_context>(queue, CL_QUEUE_CONTEXT),
                        query<cl_device_id>(queue, CL_QUEUE_DEVICE));
    const Calibration found = calibrate(device, *environment);
    Library::instance().forgetCompilers();
    if (measured == nullptr) return;
    const bool changesPlans = traitsFor(device.facts(), environment->style, found) !=
                              traitsFor(device.facts(), environment->style);
    *measured = {.memoryBytesPerSecond = 1000 * toDouble(found.memoryKilobytesPerSecond),
                 .singleOpsPerSecond = 1000 * toDouble(found.singleKiloOpsPerSecond),
                 .doubleOpsPerSecond = 1000 * toDouble(found.doubleKiloOpsPerSecond),
                 .launchSeconds = 1e-9 * toDouble(found.launchNanoseconds),
                 .cacheBytes = static_cast<cl_ulong>(found.cacheBytes),
                 .localBytes = static_cast<cl_ulong>(found.localBytes),
                 .changesPlans = changesPlans ? 1U : 0U};
  });
}

clfftStatus clfftGetTuningPath(cl_device_id device, size_t capacity, char* text, size_t* needed) {
  return guarded([&] {
    if (device == nullptr) throw Error(CLFFT_INVALID_DEVICE, "the device is NULL");
    returnText(TuningFile::pathFor(queryFacts(device), *Library::instance().environment()),
               capacity, text, needed);
  });
}

clfftStatus clfftGetCachePath(size_t capacity, char* text, size_t* needed) {
  return guarded([&] {
    returnText(Library::instance().environment()->cacheDirectory, capacity, text, needed);
  });
}

clfftStatus clfftGetCacheUsage(cl_ulong* entries, cl_ulong* bytes, cl_ulong* limitBytes) {
  return guarded([&] {
    const auto environment = Library::instance().environment();
    const std::vector<FileStatus> files = DiskCache(*environment).entries();
    cl_ulong total = 0;
    for (const FileStatus& file : files) total += file.bytes;
    if (entries != nullptr) *entries = files.size();
    if (bytes != nullptr) *bytes = total;
    if (limitBytes != nullptr) *limitBytes = environment->cacheBytes;
  });
}

clfftStatus clfftClearCache() {
  return guarded([] {
    const auto environment = Library::instance().environment();
    if (!DiskCache(*environment).clear()) {
      throw Error(CLFFT_FILE_CREATE_FAILURE,
                  concat("cannot remove the entries in ", environment->cacheDirectory));
    }
  });
}
