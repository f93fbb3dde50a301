// What --self-test runs.
#pragma once

#include <string>
#include <vector>

#include "tools/plan.hpp"

namespace clfft::client {

struct SelfTestCase {
  std::string flags;  ///< of the client, for one transform; a --sweep of one size is timed
  bool callbacks = false;
};

std::vector<SelfTestCase> selfTestCases();

/// For a forward plan of interleaved floats. Its results stay the same only if both callbacks run.
void addCallbacks(const tools::Plan& plan);

}  // namespace clfft::client
