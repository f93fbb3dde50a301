// What the client can do. Each throws on failure.
#pragma once

#include <ostream>

#include "client/command_line/options.hpp"

namespace clfft::client {

void runTransforms(const Options& options);
void precompile(const Options& options);
void showCache();
void clearCache();

/// Must come before any OpenCL call, which a faulty driver could crash.
void runDoctor(size_t timeLimitSeconds);

/// Where text for people goes: stdout, unless that is kept for JSON or CSV.
std::ostream& remarks(const Options& options);

/// The transform or the sweep of the options, with its strides and batches worked out.
std::vector<tools::Transform> transformsFor(const Options& options, cl_device_id device);

}  // namespace clfft::client
