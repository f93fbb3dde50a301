#include "runtime/environment.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdio>

#include "model/text.hpp"
#include "runtime/system.hpp"

namespace clfft {
namespace {

constexpr std::uint32_t kDefaultCacheMebibytes = 256;

std::string valueOf(const char* name) {
  return environmentVariable(name).value_or("");
}

/// `set NAME=1 && program` on Windows leaves a blank behind, and `set NAME="1"` the quotes.
std::string without(const char* ends, std::string text) {
  text.erase(text.find_last_not_of(ends) + 1);
  return text.erase(0, text.find_first_not_of(ends));
}

/// A value that is not a file's name: in lower case, and without blanks or quotes around it.
std::string wordOf(const char* name) {
  std::string word = without(" \t\r\n\"'", valueOf(name));
  for (char& c : word) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return word;
}

bool isOff(const char* name) {
  constexpr std::array kWords{"",   "0", "off",  "false",   "f",
                              "no", "n", "none", "disable", "disabled"};
  return std::count(kWords.begin(), kWords.end(), wordOf(name)) > 0;
}

bool isOn(const char* name) {
  constexpr std::array kWords{"1", "on", "true", "t", "yes", "y", "enable", "enabled"};
  return std::count(kWords.begin(), kWords.end(), wordOf(name)) > 0;
}

std::string directoryFrom(const char* variable, Keeping keeping) {
  const std::string path = valueOf(variable);
  return path.empty() ? userFolder(keeping) : path;
}

std::uint64_t readCacheBytes(const Environment& environment) {
  const std::string text = wordOf("CLFFT_CACHE_MIB");
  if (!text.empty() && isOff("CLFFT_CACHE_MIB")) return 0;
  const char* const last = text.data() + text.size();
  std::uint32_t mebibytes = 0;
  const auto [end, error] = std::from_chars(text.data(), last, mebibytes);
  if (error != std::errc() || end != last) {
    if (!text.empty()) {
      environment.log(concat("ignoring CLFFT_CACHE_MIB=", text, ": expected a whole number"));
    }
    mebibytes = kDefaultCacheMebibytes;
  }
  return std::uint64_t{mebibytes} << 20;
}

KernelStyle readStyle(const Environment& environment) {
  const std::string text = wordOf("CLFFT_KERNELS");
  if (text == "portable") return KernelStyle::Portable;
  if (text == "plain") return KernelStyle::Plain;
  if (!text.empty() && text != "fastest") {
    environment.log(
        concat("ignoring CLFFT_KERNELS=", text, ": expected fastest, portable or plain"));
  }
  return KernelStyle::Fastest;
}

Effort readEffort(const Environment& environment) {
  const std::string text = wordOf("CLFFT_EFFORT");
  if (text == "quick") return Effort::Quick;
  if (!text.empty() && text != "full")
    environment.log(concat("ignoring CLFFT_EFFORT=", text, ": expected full or quick"));
  return Effort::Full;
}

/// Empty if the value only says on or off.
std::string fileFrom(const char* name) {
  return isOn(name) || isOff(name) ? "" : without(" \t\r", valueOf(name));
}

ProfileRequest readProfileRequest() {
  return {.prints = isOn("CLFFT_PROFILE"),
          .summaryFile = fileFrom("CLFFT_PROFILE"),
          .traceFile = isOn("CLFFT_TRACE") ? "clfft-trace-%p.json" : fileFrom("CLFFT_TRACE")};
}

}  // namespace

Environment Environment::read() {
  Environment environment;
  environment.logs = !isOff("CLFFT_LOG");
  // As in clFFT, any value counts.
  environment.avoidScratch = environmentVariable("CLFFT_REQUEST_LIB_NOMEMALLOC").has_value();
  environment.profile = readProfileRequest();
  environment.style = readStyle(environment);
  environment.effort = readEffort(environment);
  environment.cacheBytes = readCacheBytes(environment);
  if (environment.cacheBytes > 0) {
    environment.cacheDirectory = directoryFrom("CLFFT_CACHE_PATH", Keeping::Cache);
  }
  environment.tuningDirectory = directoryFrom("CLFFT_TUNING_PATH", Keeping::Tuning);
  return environment;
}

void Environment::log(std::string_view message) const noexcept {
  if (logs) printMessage(message);
}

void printMessage(std::string_view message, const char* preface) noexcept {
  // One call, so that lines from different threads stay whole. A failure has nowhere to go.
  static_cast<void>(std::fprintf(stderr, "clFFT: %s%.*s\n", preface,
                                 static_cast<int>(message.size()), message.data()));
}

}  // namespace clfft
