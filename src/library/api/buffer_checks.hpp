// The checks that Enqueue makes on the caller's buffers, before any work is queued.
#pragma once

#include "runtime/executor.hpp"

namespace clfft {

/// Works out what it can from the problem once, so that checking a run allocates nothing.
class BufferChecks {
 public:
  BufferChecks(const Problem& problem, cl_context context);

  /// Throws if a buffer is unusable. Otherwise tells how the output lies relative to the input.
  [[nodiscard]] Overlap checkData(const Run& run) const;

  /// Throws if the scratch is from another context, is too small, or overlaps the data.
  void checkScratch(const Run& run, std::size_t bytes) const;

 private:
  /// The part of an allocation that a run may touch.
  struct Region {
    cl_mem allocation = nullptr;  ///< the parent, for a sub-buffer
    std::size_t begin = 0;
    std::size_t end = 0;

    [[nodiscard]] bool overlaps(const Region& other) const;
  };

  struct Needs {
    std::size_t buffers = 1;
    std::optional<std::size_t> bytes;  ///< unknown if a callback does the addressing
  };

  [[nodiscard]] Region regionOf(cl_mem buffer, std::optional<std::size_t> bytes, const char* name,
                                const char* verb) const;
  [[nodiscard]] std::array<Region, 2> regionsOf(const Run& run, Side side) const;

  cl_context context_;
  Needs in_;
  Needs out_;
  bool outputCollides_;
};

}  // namespace clfft
