// The commands that fill, show and empty the kernel cache.
#pragma once

#include "client/command_line/options.hpp"

namespace clfft::client {

void precompile(const Options& options);
void showCache();
void clearCache();

}  // namespace clfft::client
