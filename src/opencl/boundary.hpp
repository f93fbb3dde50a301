// What a function with a C interface does with an exception.
#pragma once

#include <algorithm>
#include <array>
#include <new>
#include <string_view>

#include "opencl/error.hpp"

namespace clfft {

/// A message for thread-local storage. It allocates nothing and has no destructor, so it works
/// when memory is exhausted and while the process exits.
class FixedMessage {
 public:
  void assign(std::string_view text) noexcept {
    *std::copy_n(text.begin(), std::min(text.size(), text_.size() - 1), text_.begin()) = '\0';
  }

  [[nodiscard]] const char* text() const noexcept { return text_.data(); }

 private:
  std::array<char, 8192> text_{};
};

/// Runs `body`, and turns whatever it throws into a status and a message.
template <class Body>
cl_int statusOf(const Body& body, FixedMessage& message, cl_int unexpected) noexcept {
  try {
    body();
    return CL_SUCCESS;
  } catch (const Error& error) {
    message.assign(error.what());
    return error.status();
  } catch (const std::bad_alloc&) {
    message.assign("out of host memory");
    return CL_OUT_OF_HOST_MEMORY;
  } catch (const std::exception& error) {
    message.assign(error.what());
  } catch (...) {
    message.assign("unknown exception");
  }
  return unexpected;
}

}  // namespace clfft
