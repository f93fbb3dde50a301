// What every exported function does on its way in and out.
#pragma once

#include <cstring>
#include <string_view>

#include "clFFT.ext.h"
#include "opencl/boundary.hpp"

namespace clfft {

FixedMessage& lastError() noexcept;

/// Logs the last error, if the user asked for logs.
void logFailure() noexcept;

template <class Body>
clfftStatus guarded(const Body& body) noexcept {
  const cl_int status = statusOf(body, lastError(), CLFFT_BUGCHECK);
  if (status != CL_SUCCESS) logFailure();
  return static_cast<clfftStatus>(status);
}

/// A C caller may pass any integer as an enum, which C++ must not read as one.
template <class Enum>
int valueOf(const Enum& argument) {
  int value = 0;
  static_assert(sizeof value == sizeof argument);
  std::memcpy(&value, &argument, sizeof value);
  return value;
}

void requirePointer(const void* pointer, std::string_view name);

template <class T>
T& required(T* pointer, std::string_view name) {
  requirePointer(pointer, name);
  return *pointer;
}

/// Refuses a value outside [1, end).
void requireEnumerator(int value, int end, std::string_view name);

/// Returns text the way the clGet...Info functions do.
void returnText(std::string_view value, size_t capacity, char* text, size_t* needed);

}  // namespace clfft
