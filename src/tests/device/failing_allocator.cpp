#include "device/failing_allocator.hpp"

#include <cstdlib>
#include <new>

#include "shim/shim.hpp"

clfft::test::Allocations& clfft::test::allocations() noexcept {
  thread_local Allocations state;
  return state;
}

// NOLINTBEGIN(cppcoreguidelines-no-malloc): this is the allocator
void* operator new(size_t bytes) {
  clfft::test::Allocations& state = clfft::test::allocations();
  if (state.watching && !shim::insideDriver()) {
    if (++state.count == state.failing) throw std::bad_alloc();
    ++state.live;
  }
  if (void* memory = std::malloc(bytes > 0 ? bytes : 1)) return memory;
  throw std::bad_alloc();
}

void* operator new(size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  try {
    return operator new(bytes);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

void operator delete(void* memory) noexcept {
  clfft::test::Allocations& state = clfft::test::allocations();
  if (memory != nullptr && state.watching && !shim::insideDriver()) --state.live;
  std::free(memory);
}

void operator delete(void* memory, size_t /*bytes*/) noexcept {
  operator delete(memory);
}
// NOLINTEND(cppcoreguidelines-no-malloc)
