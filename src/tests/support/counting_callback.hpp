#pragma once

#include "support/check.hpp"

namespace clfft::test {

/// A callback that doubles each element, and counts its calls for each offset in its user buffer.
class CountingCallback {
 public:
  CountingCallback(const Session& session, const Case& test, clfftCallbackType type,
                   const tools::Plan& plan);

  /// Whether it ran once for each element, and never for anything else.
  [[nodiscard]] bool ranOnceForEach() const;

 private:
  const Session& session_;
  std::vector<cl_int> expected_;
  BufferHandle counts_;
};

}  // namespace clfft::test
