#include "runtime/tuning_file.hpp"

#include <algorithm>

#include "clFFT.h"
#include "model/text.hpp"
#include "opencl/error.hpp"
#include "runtime/system.hpp"

namespace clfft {
namespace {

constexpr std::uint64_t kLargestFile = std::uint64_t{64} << 20;
constexpr std::size_t kMostComplaints = 10;

/// The name that the library gives the device's file: only letters, digits and underscores.
std::string usualPath(const DeviceFacts& device, const Environment& environment) {
  if (environment.tuningDirectory.empty()) return "";
  std::string name;
  for (const char c : device.name.substr(0, 200)) {
    const bool plain = (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z');
    name += plain ? c : '_';
  }
  return concat(environment.tuningDirectory, "/", name, ".tuning");
}

/// Those of the usual file and of one with the device's exact name that exist, or else the usual.
std::vector<std::string> pathsFor(const DeviceFacts& device, const Environment& environment) {
  const std::string usual = usualPath(device, environment);
  std::string name = device.name;
  name.erase(name.find_last_not_of(' ') + 1).erase(0, name.find_first_not_of(' '));
  const std::string exact = concat(environment.tuningDirectory, "/", name, ".tuning");
  if (usual.empty() || exact == usual || !fileExists(exact)) return {usual};
  return fileExists(usual) ? std::vector{usual, exact} : std::vector{exact};
}

}  // namespace

TuningFile::TuningFile(const DeviceFacts& device, const Environment& environment)
    : paths_(pathsFor(device, environment)),
      contents_(readFile(paths_.front(), kLargestFile)),
      table_(contents_.value_or(""), device.name, environment.style) {}

std::string TuningFile::pathFor(const DeviceFacts& device, const Environment& environment) {
  return pathsFor(device, environment).front();
}

std::optional<std::string> TuningFile::refusal() const {
  if (!contents_ && fileExists(paths_.front())) return "it cannot be read, or is over 64 MiB";
  return table_.refusal();
}

std::vector<std::string> TuningFile::complaints() const {
  const std::string& path = paths_.front();
  std::vector<std::string> all;
  if (paths_.size() > 1)
    all.push_back(concat("ignoring ", paths_.back(), ", because ", path, " exists too"));
  if (const auto reason = refusal())
    all.push_back(concat("ignoring ", path, ", because ", *reason));
  const std::vector<std::string>& lines = table_.complaints();
  for (std::size_t i = 0; i < std::min(lines.size(), kMostComplaints); ++i)
    all.push_back(concat("skipping a line of ", path, ", because ", lines[i]));
  if (lines.size() > kMostComplaints)
    all.push_back(concat("skipping ", lines.size() - kMostComplaints, " more lines"));
  return all;
}

void TuningFile::requireReplaceable() const {
  if (paths_.front().empty())
    throw Error(CLFFT_FILE_CREATE_FAILURE,
                "there is no folder for tuning files: set CLFFT_TUNING_PATH");
  if (const auto reason = refusal()) {
    throw Error(CLFFT_FILE_CREATE_FAILURE,
                concat("leaving ", paths_.front(), " alone, because ", *reason));
  }
}

void TuningFile::update(const DeviceFacts& device, const Environment& environment,
                        const std::function<void(TuningTable&)>& change) {
  // Folders that link to one file share its lock.
  const FileLock lock(followLinks(pathFor(device, environment)) + ".lock");
  TuningFile file(device, environment);
  file.requireReplaceable();
  change(file.table_);
  if (!updateFile(file.paths_.front(), file.table_.text()))
    throw Error(CLFFT_FILE_CREATE_FAILURE, concat("cannot write ", file.paths_.front()));
}

}  // namespace clfft
