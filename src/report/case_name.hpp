// Transforms as short text, such as "r2c:64x32:d:10" or "rlconv:640x480:s:1:filter=9x9:origin=4x4".
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "report/axis_kinds.hpp"
#include "storage/encodings.hpp"

namespace clfft {

/// In the order of clfftResultForm.
inline constexpr std::array<std::string_view, 3> kFormNames{"plain", "magnitude", "power"};

struct CaseName {
  std::vector<clfftAxisKind> kinds;  ///< the last stands for all later axes; none means Fourier
  bool realInput = false;
  bool realOutput = false;
  std::vector<size_t> lengths;
  char precision = 's';  ///< or 'd', or 'h' for half storage
  size_t batch = 1;
  // As in clfftAxis. A list that is empty is left out.
  std::vector<size_t> inLengths;
  std::vector<size_t> outLengths;
  std::vector<size_t> filterLengths;
  std::vector<size_t> filterOrigins;
  std::vector<size_t> inStarts;  ///< modulo the length
  std::vector<size_t> outStarts;
  std::vector<size_t> inWeighted;  ///< 1 for an axis with weights
  std::vector<size_t> outWeighted;
  clfftResultForm form = CLFFT_RESULT_PLAIN;
  bool wholeSpectrum = false;         ///< of real samples
  Encoding input = Encoding::Native;  ///< named if it is integers
  bool isQuick = false;               ///< its effort

  /// The first field alone.
  [[nodiscard]] std::string kind() const;
  [[nodiscard]] std::string text() const;
  bool operator==(const CaseName&) const = default;
};

/// Such as "64x32".
std::string lengthsName(const std::vector<size_t>& lengths);

}  // namespace clfft
