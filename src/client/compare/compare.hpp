#pragma once

#include "client/command_line/options.hpp"
#include "client/compare/baseline.hpp"

namespace clfft::client {

/// Gives each result its verdict, and remarks on what makes a verdict coarse or absent.
void compareAll(const Options& options, const Baseline& baseline, cl_device_id device,
                Report& report);

}  // namespace clfft::client
