// How a real number is stored: the one table that the library, its reports and the tools decide by.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>

namespace clfft {

/// With the values of clfftStorage. Native is the precision of the arithmetic.
enum class Encoding { Native, Half, Int8, UInt8, Int16, UInt16, Int32, UInt32 };

struct EncodingRow {
  Encoding value = Encoding::Native;
  std::string_view name;  ///< in descriptions, case names and tuning files; Native has none
  std::string_view type;  ///< in OpenCL C
  int bytes = 0;          ///< 0 for Native, whose size is that of the precision
  bool isInteger = false;
  bool isUnsigned = false;
};

inline constexpr auto kEncodings = std::to_array<EncodingRow>({
    {Encoding::Native, "", "clfft_real"},
    {Encoding::Half, "half", "half", 2},
    {Encoding::Int8, "int8", "char", 1, true},
    {Encoding::UInt8, "uint8", "uchar", 1, true, true},
    {Encoding::Int16, "int16", "short", 2, true},
    {Encoding::UInt16, "uint16", "ushort", 2, true, true},
    {Encoding::Int32, "int32", "int", 4, true},
    {Encoding::UInt32, "uint32", "uint", 4, true, true},
});

constexpr const EncodingRow& rowOf(Encoding encoding) {
  return kEncodings.at(static_cast<std::size_t>(encoding));
}

static_assert(std::all_of(kEncodings.begin(), kEncodings.end(),
                          [](const EncodingRow& row) { return &row == &rowOf(row.value); }),
              "each row is at the index of its value");

}  // namespace clfft
