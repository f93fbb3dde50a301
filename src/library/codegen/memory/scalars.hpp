// Single accesses to global memory, in any encoding.
#pragma once

#include "codegen/values/index.hpp"
#include "codegen/values/numbers.hpp"

namespace clfft {

struct Address {
  Code pointer;  ///< to scalars
  Index offset;
  Encoding encoding = Encoding::Native;

  /// The data is not needed again soon. A GPU's cache then drops it first. A CPU's stores of
  /// vectors bypass the caches, so they must fill whole lines.
  bool streamed = false;
  bool kept = false;                         ///< a store of a pair asks the cache to drop it last
  Condition adds = Condition::known(false);  ///< a store adds to what is there

  [[nodiscard]] Address operator+(const Index& scalars) const {
    return {pointer, offset + scalars, encoding, streamed, kept, adds};
  }
};

/// Each load gives zero, and each store does nothing, unless `wanted` holds.
Real loadScalar(Source& source, const Address& address, const Condition& wanted);
void storeScalar(Source& source, const Address& address, const Real& value,
                 const Condition& wanted);

/// Two scalars at once. The pointer and the offset must both be aligned for that.
Complex loadPair(Source& source, const Address& address, const Condition& wanted);
void storePair(Source& source, const Address& address, const Complex& value,
               const Condition& wanted);

/// Consecutive scalars, one to a lane.
Real loadLanes(Source& source, const Address& address, Count lanes, const Condition& wanted = {});
void storeLanes(Source& source, const Address& address, const Real& value, Count lanes);

/// Streams `count` cache lines, from the first that starts at or after the address. `from` is a
/// private array with the scalars from the address on, and so is one line longer.
void streamCacheLines(Source& source, const Address& address, const Code& from, Count count);

/// A hint, so the address need not be in the buffer.
void prefetch(Source& source, const Address& address);

}  // namespace clfft
