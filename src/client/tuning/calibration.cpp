#include "client/tuning/calibration.hpp"

#include <functional>
#include <iostream>

#include "client/common/device_choice.hpp"
#include "client/common/session.hpp"
#include "client/common/text_output.hpp"
#include "report/numbers.hpp"
#include "tools/plan.hpp"
#include "tools/stopwatch.hpp"

namespace clfft::client {
namespace {

/// The library gives 0 for what it did not find.
std::string measureOr(double value, double unit, const char* words, const char* otherwise) {
  return value > 0 ? fixed(value / unit, value < 10 * unit ? 2 : 1) + words : otherwise;
}

}  // namespace

void runCalibration(const Options& options) {
  cl_device_id device = chooseDevice(options.device);
  beginReport(options, device);
  std::cout.flush();
  const ClientSession session(device);
  clfftCalibration found{};
  const double seconds =
      tools::secondsFor([&] { tools::require(clfftCalibrateDevice(session.queue(), &found)); });
  const char* const operations = " G multiply-adds/s";
  std::cout << "Memory:     " << fixed(found.memoryBytesPerSecond / 1e9, 1) << " GB/s"
            << "\nCache:      "
            << measureOr(static_cast<double>(found.cacheBytes), 1 << 20, " MiB", "none showed")
            << "\nLaunch:     " << fixed(found.launchSeconds * 1e6, 1) << " us"
            << "\nSingle:     " << measureOr(found.singleOpsPerSecond, 1e9, operations, "none")
            << "\nDouble:     " << measureOr(found.doubleOpsPerSecond, 1e9, operations, "none")
            << "\nLocal:      "
            << measureOr(static_cast<double>(found.localBytes), 1 << 10, " KiB for a work-group",
                         "as reported")
            << "\nPlans:      "
            << (found.changesPlans != 0 ? "will use this"
                                        : "stay as they are, as the library knows this device")
            << "\nSaved in:   " << tools::textFrom(std::bind_front(clfftGetTuningPath, device))
            << ", after " << fixed(seconds, 1) << " s\n";
}

}  // namespace clfft::client
