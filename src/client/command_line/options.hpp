// The command line, as values.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tools/transform.hpp"

namespace clfft::client {

enum class Command {
  Run,
  Nufft,
  Help,
  ListDevices,
  Doctor,
  SelfTest,
  Calibrate,
  Precompile,
  ShowCache,
  ClearCache
};

enum class Format { Text, Json, Csv };

struct DeviceChoice {
  cl_device_type type = CL_DEVICE_TYPE_ALL;
  std::optional<size_t> platform;
  std::optional<size_t> device;
};

struct Options {
  Command command = Command::Run;
  Format format = Format::Text;
  DeviceChoice device;

  /// Strides of 0 and, in a sweep, a batch of 0 are still to be worked out.
  tools::Transform transform;
  std::vector<std::vector<size_t>> sweep;
  bool pad = false;          ///< sweep the transform's size and those that it could be padded to
  size_t fillMebibytes = 0;  ///< what a sweep's batch fills; 0 to choose by device

  size_t nufftPoints = 0;
  double tolerance = 0;

  size_t runs = 1;    ///< timed if more than 1
  size_t rounds = 0;  ///< against the yardstick
  bool printVersion = false;
  bool printChosen = false;
  bool dumpKernels = false;
  bool verify = false;
  bool explain = false;
  bool tune = false;
  std::string tracePath;
  std::string plotPath;
  std::string comparePath;
  size_t timeLimitSeconds = 0;
  std::string reportPath;
  std::optional<size_t> selfTestCases;  ///< run only the first so many
};

/// Throws with one line that names what is wrong.
Options parseOptions(const std::vector<std::string>& arguments);

}  // namespace clfft::client
