// The two forms of the user's code.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "math/integers.hpp"

namespace clfft {

struct UserCode {
  std::string name;    ///< of the function to call
  std::string source;  ///< OpenCL C, which may share a program with that of other user code

  bool operator==(const UserCode&) const = default;
};

/// Does a view's loads or its stores, and so may reach any part of the buffer. It is clFFT's form
/// of a callback.
struct Accessor : UserCode {
  /// Its offset is a uint.
  static constexpr Count kMostElements = Count{1} << 32;

  Count localBytes = 0;

  /// Nothing else in the kernel reaches its data. Loads from there then need not wait for the
  /// stores of earlier calls.
  bool hasOwnData = false;

  bool operator==(const Accessor&) const = default;
};

/// Gives an element a new value, from its old one and its indices: an indexed callback.
struct ValueFunction : UserCode {
  /// The numbers that it gets with each run.
  static constexpr std::size_t kScalars = 8;

  /// Of the user's axes but the last. The indices are the digits of the element's ordinal:
  ///   i[0] + lengths[0] * (i[1] + lengths[1] * (i[2] + ...))
  std::vector<Count> lengths;

  bool operator==(const ValueFunction&) const = default;
};

using Callback = std::variant<Accessor, ValueFunction>;

inline const UserCode& codeOf(const Callback& callback) {
  return *std::visit([](const UserCode& code) { return &code; }, callback);
}

inline UserCode& codeOf(Callback& callback) {
  return *std::visit([](UserCode& code) { return &code; }, callback);
}

}  // namespace clfft
