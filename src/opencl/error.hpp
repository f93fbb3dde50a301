// Failures as exceptions that carry a status. They never cross a C interface.
#pragma once

#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

#include <stdexcept>
#include <string>

namespace clfft {

class Error : public std::runtime_error {
 public:
  Error(cl_int status, const std::string& message) : std::runtime_error(message), status_(status) {}

  /// An OpenCL error code or a clfftStatus.
  [[nodiscard]] cl_int status() const noexcept { return status_; }

 private:
  cl_int status_;
};

inline void check(cl_int status, const char* what) {
  if (status != CL_SUCCESS) {
    throw Error(status, std::string(what) + " failed with status " + std::to_string(status));
  }
}

}  // namespace clfft
