#pragma once

#include <ostream>

#include "client/command_line/options.hpp"

namespace clfft::client {

cl_device_id chooseDevice(const DeviceChoice& choice);

/// With its platform.
void describeDevice(std::ostream& out, cl_device_id device);

/// The rest of what bears on the choice of kernels, to follow describeDevice().
void describeDetails(std::ostream& out, cl_device_id device);

void describeAllDevices(std::ostream& out);

bool isCpu(cl_device_id device);

}  // namespace clfft::client
