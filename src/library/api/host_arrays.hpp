// The memory that the trips of one run on the host read and write.
#pragma once

#include <memory>

#include "plan/trips.hpp"
#include "runtime/host_box.hpp"

namespace clfft {

/// Where element 0 lies in an array, or in its real and its imaginary plane.
using HostPlanes = std::array<std::byte*, 2>;

/// From the lowest byte that one side of a problem reaches in a plane, to the highest.
std::span<std::byte> bytesOf(const Problem& problem, Side side, std::byte* origin);

/// Whether those of the input meet those of the output.
bool overlap(const Problem& problem, const HostPlanes& input, const HostPlanes& output);

class HostArrays {
 public:
  /// It copies an input that the trips would overwrite before they have read it.
  HostArrays(const Problem& problem, const Trips& trips, HostPlanes input, HostPlanes output);

  /// One for each plane.
  [[nodiscard]] std::vector<HostBox> boxesOf(const Trip& trip, const Chunk& chunk, Side side) const;

 private:
  /// Unlike a vector's, its pages are first touched by the threads that fill them.
  using Bytes = std::unique_ptr<std::byte[]>;  // NOLINT(*-avoid-c-arrays)

  std::byte* allocate(Count bytes);

  std::vector<Bytes> own_;
  std::array<HostPlanes, 3> planes_;  ///< by HostArray
};

}  // namespace clfft
