// The default command: checks and times a transform, a sweep or the paddings of a size.
#pragma once

#include "client/command_line/options.hpp"

namespace clfft::client {

void runTransforms(const Options& options);

/// The transform or the sweep of the options, with its strides and batches worked out.
std::vector<tools::Transform> transformsFor(const Options& options, cl_device_id device);

}  // namespace clfft::client
