#include "runtime/tuning_file.hpp"

#include "model/text.hpp"
#include "opencl/error.hpp"
#include "runtime/posix.hpp"

namespace clfft {
namespace {

constexpr cl_int kFileCreateFailure = 4100;  // CLFFT_FILE_CREATE_FAILURE
constexpr std::uint64_t kLargestFile = std::uint64_t{64} << 20;

std::string pathFor(const DeviceFacts& device, const Environment& environment) {
  if (environment.tuningDirectory.empty()) return "";
  std::string name;
  for (const char c : device.name.substr(0, 200)) {
    const bool plain = (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z');
    name += plain ? c : '_';
  }
  return concat(environment.tuningDirectory, "/", name, ".tuning");
}

}  // namespace

TuningFile::TuningFile(const DeviceFacts& device, const Environment& environment)
    : environment_(environment),
      path_(pathFor(device, environment)),
      contents_(readFile(path_, kLargestFile)),
      table_(contents_.value_or(""), device.name) {
  if (table_.refusal()) environment.log(concat("ignoring ", path_, ": ", *table_.refusal()));
}

std::optional<Schedule> TuningFile::find(const Pass& pass, const DeviceTraits& device) {
  std::optional<Schedule> schedule = table_.find(pass, device);
  for (; logged_ < table_.complaints().size(); ++logged_) {
    environment_.log(
        concat("skipping a line of ", path_, ", because ", table_.complaints()[logged_]));
  }
  return schedule;
}

void TuningFile::requireReplaceable() const {
  if (path_.empty())
    throw Error(kFileCreateFailure, "there is no folder for tuning files: set CLFFT_TUNING_PATH");
  if (table_.refusal() || (!contents_ && fileExists(path_))) {
    throw Error(kFileCreateFailure, concat("leaving ", path_, " alone, because ",
                                           table_.refusal().value_or("it cannot be read")));
  }
}

void TuningFile::save() const {
  requireReplaceable();
  if (!writePrivateFile(path_, table_.text()))
    throw Error(kFileCreateFailure, concat("cannot write ", path_));
}

}  // namespace clfft
