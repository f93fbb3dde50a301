// The settings that users give through environment variables.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "model/demands.hpp"
#include "model/device_traits.hpp"

namespace clfft {

/// From CLFFT_PROFILE and CLFFT_TRACE. A name is empty if no file is wanted.
struct ProfileRequest {
  bool prints = false;
  std::string summaryFile;
  std::string traceFile;

  [[nodiscard]] bool isEmpty() const { return *this == ProfileRequest{}; }
  bool operator==(const ProfileRequest&) const = default;
};

struct Environment {
  std::string cacheDirectory;  ///< empty if there is no disk cache
  std::uint64_t cacheBytes = 0;
  std::string tuningDirectory;  ///< empty if there is nowhere to keep tuning files
  KernelStyle style = KernelStyle::Fastest;
  Effort effort = Effort::Full;  ///< of new plans
  bool avoidScratch = false;
  bool logs = false;
  ProfileRequest profile;
  bool dumpsKernels = false;  ///< from clfftSetupData

  /// A malformed value is logged, and its default is used.
  static Environment read();

  /// Prints to stderr if the user asked for that.
  void log(std::string_view message) const noexcept;
};

/// Prints a line to stderr, without allocating.
void printMessage(std::string_view message, const char* preface = "") noexcept;

}  // namespace clfft
