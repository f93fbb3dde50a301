#include "client/command_line/separate_files.hpp"

#include <boost/algorithm/string/trim.hpp>
#include <functional>

#include "tools/output_file.hpp"
#include "tools/plan.hpp"
#include "tools/system.hpp"

namespace clfft::client {
namespace {

struct NamedFile {
  std::string origin;  ///< a flag or a variable
  std::string path;
};

std::vector<NamedFile> given(std::vector<NamedFile> files) {
  std::erase_if(files, [](const NamedFile& file) { return file.path.empty(); });
  return files;
}

std::vector<NamedFile> outputsOf(const Options& options) {
  return given({{"--trace", options.tracePath},
                {"--plot", options.plotPath},
                {"--report", options.command == Command::SelfTest ? options.reportPath : ""}});
}

void requireSeparate(const NamedFile& first, const NamedFile& second) {
  if (!tools::areOneFile(first.path, second.path)) return;
  throw std::invalid_argument(first.origin + " and " + second.origin + " are the same file, " +
                              second.path + "; give each its own");
}

void requireNotPrintedTo(const NamedFile& file) {
  if (tools::isStandardOutput(file.path)) requireSeparate({"standard output", file.path}, file);
}

}  // namespace

void requireSeparateFiles(const Options& options) {
  // The library sees to it that these two are not one.
  std::vector<NamedFile> earlier =
      given({{"CLFFT_PROFILE", boost::trim_copy(tools::variable("CLFFT_PROFILE"))},
             {"CLFFT_TRACE", boost::trim_copy(tools::variable("CLFFT_TRACE"))}});
  const auto add = [&](const NamedFile& file) {
    for (const NamedFile& other : earlier) requireSeparate(other, file);
    earlier.push_back(file);
  };
  for (const NamedFile& baseline : given({{"--compare", options.comparePath}})) {
    requireNotPrintedTo(baseline);
    for (const NamedFile& output : outputsOf(options)) requireSeparate(baseline, output);
    add(baseline);
  }
  for (const NamedFile& output : outputsOf(options)) {
    // A log can take more text, but results that are to be read again cannot.
    if (options.format != Format::Text) requireNotPrintedTo(output);
    // Several reports can follow one another in a log.
    if (!tools::isBeingWritten(output.path)) add(output);
  }
}

void requireTuningFileSpared(const Options& options, cl_device_id device) {
  for (const NamedFile& output : outputsOf(options)) {
    const std::string path = tools::textFrom(std::bind_front(clfftGetTuningPath, device));
    if (!path.empty()) requireSeparate({"the tuning file", path}, output);
  }
}

}  // namespace clfft::client
