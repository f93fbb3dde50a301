#pragma once

#include <cstdlib>
#include <string>

namespace clfft::test {

/// How many rounds a seeded test runs: `usual`, times CLFFT_TEST_EFFORT if that is set.
inline unsigned rounds(unsigned usual) {
  const char* effort = std::getenv("CLFFT_TEST_EFFORT");  // NOLINT(concurrency-mt-unsafe)
  return effort != nullptr ? usual * static_cast<unsigned>(std::stoul(effort)) : usual;
}

}  // namespace clfft::test
