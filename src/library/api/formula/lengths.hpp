// Works out a formula's lengths from those that the user gave, and checks that they agree.
#pragma once

#include <optional>
#include <vector>

#include "api/formula/parser.hpp"

namespace clfft {

/// What the user said about an array.
struct GivenArray {
  Encoding encoding = Encoding::Native;
  std::optional<std::vector<Count>> lengths;
  std::optional<std::vector<Count>> strides;

  bool operator==(const GivenArray&) const = default;
};

struct GivenLengths {
  std::vector<Count> lengths;  ///< for each axis; 0 if it is not given
  std::vector<GivenArray> arrays;

  bool operator==(const GivenLengths&) const = default;
};

/// The formula with its lengths and extents. Throws an Error that names what is missing or wrong.
Formula withLengths(const ParsedFormula& parsed, const GivenLengths& given);

}  // namespace clfft
