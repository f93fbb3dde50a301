#pragma once

#include "clFFT.h"
#include "tools/devices.hpp"

namespace clfft::client {

/// The library keeps a context's kernels until Teardown, and they must go before the context.
class ClientSession : public tools::Session {
 public:
  explicit ClientSession(cl_device_id device) : Session(device, CL_QUEUE_PROFILING_ENABLE) {}
  ClientSession(const ClientSession&) = delete;
  ClientSession(ClientSession&&) = delete;
  ClientSession& operator=(const ClientSession&) = delete;
  ClientSession& operator=(ClientSession&&) = delete;
  ~ClientSession() {
    clFinish(queue());
    clfftTeardown();
  }
};

}  // namespace clfft::client
