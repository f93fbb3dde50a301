// What the host passes to a kernel. The type of a role is the type of its argument.
#pragma once

#include <cstddef>
#include <tuple>
#include <variant>

#include "model/view.hpp"

namespace clfft {

/// The cl_mem that a pass loads from or stores to.
struct DataRole {
  Side side = Side::In;
  Count plane = 0;  ///< 1 for the imaginary parts of planar data

  auto operator<=>(const DataRole&) const = default;
};

/// Any other cl_mem.
enum class BufferRole {
  PreData,   ///< of the pre-callback; may be null
  PostData,  ///< of the post-callback; may be null
  Filter,    ///< the spectrum
  Counters,  ///< of a fused launch; all zeros before it and after it
  Weights,   ///< the user's, of all axes
  Tables,
};

/// A cl_ulong.
enum class CountRole {
  SourceOffset,  ///< in scalars
  SinkOffset,    ///< in scalars
  Lines,
  Tiles,          ///< with 0, a CPU kernel does nothing
  Blocks,         ///< of a fused launch
  SourceOrdinal,  ///< of the source's first element
  SinkOrdinal,
  FirstBin,       ///< of a slice, in the filter's spectrum
  PreDataOffset,  ///< in bytes
  PostDataOffset,
};

/// A number in the kernel's precision.
enum class RealRole {
  Orientation,  ///< 1 forward, -1 backward
  Scale,
};

/// An indexed callback's scalars, as one vector in the kernel's precision.
enum class ScalarsRole { Pre, Post };

using Role = std::variant<DataRole, BufferRole, CountRole, RealRole, ScalarsRole>;

/// One argument of a kernel.
struct Binding {
  Role role;
  std::size_t pass = 0;  ///< among the kernel's passes

  bool operator<(const Binding& other) const {
    return std::tie(role, pass) < std::tie(other.role, other.pass);
  }
};

}  // namespace clfft
