// Replaces operator new for the whole test program. It only acts on a thread that asks it to, and
// never inside the driver.
#pragma once

#include <cstddef>

namespace clfft::test {

struct Allocations {
  bool watching = false;
  size_t count = 0;
  size_t failing = 0;  ///< the value of `count` at which to throw; 0 for none
  long live = 0;
};

Allocations& allocations() noexcept;

}  // namespace clfft::test
