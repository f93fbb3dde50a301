#pragma once

#include <cstring>

namespace clfft::test {

/// Calls a function with an enum argument of any value, as a C program can.
template <class Enum>
struct RawEnum {
  explicit RawEnum(int number) { std::memcpy(&value, &number, sizeof value); }

  // NOLINTNEXTLINE(*-explicit-*): it stands in for the enum
  __attribute__((no_sanitize("enum"))) operator Enum() const { return value; }

  Enum value{};
};

}  // namespace clfft::test
