#include "client/doctor/probe.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <iostream>

#include "client/common/checks.hpp"
#include "report/numbers.hpp"
#include "tools/notation.hpp"
#include "tools/parsing.hpp"

namespace clfft::client {
namespace {

/// Its value is "list", "device N" or "load LIBRARY".
constexpr const char* kProbeVariable = "CLFFT_DOCTOR_PROBE";

/// Drivers print too, so a probe's lines start with this, and then with a Said.
constexpr std::string_view kProbeMark = "clfft-probe ";
enum class Said : char { Device = '=', Activity = '>', Good = '+', Bad = '!', Done = '.' };

void say(Said kind, std::string text = "") {
  std::replace(text.begin(), text.end(), '\n', ' ');
  std::cout << "\n" << kProbeMark << static_cast<char>(kind) << text << std::endl;
}

void loadDriver(const std::string& name) {
  say(Said::Activity, "loading its library");
  void* const library = tools::loadLibrary(name);
  if (library == nullptr)
    return say(Said::Good, "offers no device: its library does not load: " + tools::loadFailure());

  // These two are what the extension cl_khr_icd requires of a driver.
  const auto lookUp = std::bit_cast<void*(CL_API_CALL*)(const char*)>(
      tools::symbolIn(library, "clGetExtensionFunctionAddress"));
  const auto listPlatforms = std::bit_cast<decltype(&clGetPlatformIDs)>(
      lookUp != nullptr ? lookUp("clIcdGetPlatformIDsKHR") : nullptr);
  if (listPlatforms == nullptr)
    return say(Said::Good, "offers no device: its library is not an OpenCL driver");
  say(Said::Activity, "listing its platforms");
  cl_uint platforms = 0;
  if (listPlatforms(0, nullptr, &platforms) != CL_SUCCESS || platforms == 0)
    say(Said::Good, "offers no device: its library loads, but finds no hardware");
}

std::vector<cl_device_id> announceDevices() {
  say(Said::Activity, "listing its platforms and devices");
  std::vector<cl_device_id> devices;
  for (cl_platform_id platform : tools::listPlatforms()) {
    for (cl_device_id device : tools::listDevices(platform)) {
      devices.push_back(device);
      say(Said::Device, tools::deviceName(device));
    }
  }
  return devices;
}

void tryDevice(cl_device_id device) {
  say(Said::Activity, "creating a context");
  const tools::Session session(device);
  std::string errors;
  for (const std::string name : {"c2c:1000:s:9", "r2c:64x34:d:2"}) {
    const tools::Transform transform = tools::parseCase(name);
    if (transform.precision == CLFFT_DOUBLE && !tools::hasDouble(session.device())) continue;
    say(Said::Activity, "compiling " + name);
    Workbench bench(session, transform);
    say(Said::Activity, "running " + name);
    const double error = builtInCheck(bench);
    const std::string figure = scientific(error, 1) + " on " + name;
    if (!isAcceptable(error, transform)) return say(Said::Bad, "computes wrongly: error " + figure);
    errors.append(errors.empty() ? "error " : ", ").append(figure);
  }
  say(Said::Activity, "releasing its objects");
  clfftTeardown();
  say(Said::Good, "works: " + errors);
}

void answerProbe(const std::string& question) try {
  const std::string argument = question.substr(question.find(' ') + 1);
  if (question.starts_with("load ")) return loadDriver(argument);
  const std::vector<cl_device_id> devices = announceDevices();
  if (question.starts_with("device "))
    tryDevice(devices.at(tools::parseCount(argument, kProbeVariable)));
} catch (const std::exception& error) {
  say(Said::Bad, "fails: " + std::string(error.what()));
}

std::string questionOf(const Probe& probe) {
  if (!probe.library.empty()) return "load " + probe.library;
  return probe.device ? "device " + std::to_string(*probe.device) : "list";
}

std::string earlyEnd(const tools::ChildOutcome& outcome, std::chrono::seconds limit) {
  using End = tools::ChildOutcome::End;
  if (outcome.end == End::Crashed) return "crashes (" + outcome.cause + ")";
  if (outcome.end == End::Exited) return "ends the process with status " + outcome.cause;
  return "hangs for over " + std::to_string(limit.count()) + " s";
}

}  // namespace

ProbeResult runProbe(const Probe& probe, std::chrono::seconds limit) {
  tools::Variables variables = probe.variables;
  variables[kProbeVariable] = questionOf(probe);
  variables["CLFFT_CACHE_MIB"] = std::to_string(0);
  const tools::ChildOutcome outcome = tools::runAgain("--doctor", variables, limit);

  ProbeResult result;
  std::map<Said, std::string> said{{Said::Activity, "starting"}};
  for (std::string line : tools::split(outcome.output, "\n")) {
    if (line.ends_with('\r')) line.pop_back();
    if (!line.starts_with(kProbeMark) || line.size() == kProbeMark.size()) continue;
    const auto kind = static_cast<Said>(line[kProbeMark.size()]);
    said[kind] = line.substr(kProbeMark.size() + 1);
    if (kind == Said::Device) result.devices.push_back(said[kind]);
  }
  if (!said.contains(Said::Done))
    said[Said::Bad] = earlyEnd(outcome, limit) + " while " + said[Said::Activity];
  result.faulty = said.contains(Said::Bad);
  result.verdict = said[result.faulty ? Said::Bad : Said::Good];
  return result;
}

void serveProbe() {
  const std::string question = tools::variable(kProbeVariable);
  if (question.empty()) return;
  answerProbe(question);
  say(Said::Done);
  std::_Exit(0);
}

}  // namespace clfft::client
