// An indexed callback that multiplies each value by a factor that depends on all of its indices.
#pragma once

#include "support/check.hpp"

namespace clfft::test {

/// The factors are powers of two, times a sign or i, so they round nothing.
class IndexedCallback {
 public:
  IndexedCallback(const Session& session, const Transform& transform, clfftSide side,
                  const tools::Plan& plan);

  /// Multiplies one item's stored elements by their factors, or divides by them.
  void apply(tools::Signal& values, size_t item, bool inverse) const;

  /// Whether it was called exactly once for each element, as a post-callback must be.
  [[nodiscard]] bool ranOnceForEach() const;

 private:
  const Session& session_;
  const tools::DataLayout& side_;
  size_t count_ = 0;
  BufferHandle calls_;
};

}  // namespace clfft::test
