// The constants of the two cost models. Each device family may have its own, which
// scripts/fit-cost-model fits to timings. The values here serve the families that have none, and
// are where a fit starts. Times are in clock cycles.
#pragma once

#include "model/device_traits.hpp"

namespace clfft {

struct GpuCoefficients {
  double launch = 4000;  ///< of a kernel, however little it does

  // A run is a contiguous stretch of global memory. It costs as if it were longer by these bytes:
  double misalignedRowLoad = 6;  ///< if it does not start on a sector
  double misalignedRowStore = 18;
  double misalignedColumnLoad = 34;  ///< the same, if other groups use the rest of the sector
  double misalignedColumnStore = 30;
  double shortColumnRun = 380;  ///< divided by the run's bytes
  double offCacheLine = 12;     ///< if it does not start on a cache line
  double distantRun = 17;       ///< if the next one is in another page of memory
  double packedEdge = 120;      ///< if it is an element of packed edges, which takes four loads

  double heldCache = 0.42;      ///< the share of the cache that keeps data from kernel to kernel
  double cachedByte = 0.034;    ///< a compute unit's time for each byte to or from the cache
  double cachedWaste = 0.066;   ///< and for each that it wastes
  double spareBandwidth = 0.2;  ///< how far a compute unit can exceed its share of an idle bus
  double localAccess = 0.85;    ///< the share of local memory's time that one access takes
  double tableAccess = 1.2;     ///< the same for a load from a table
  double mirrorIndexing = 12;   ///< instructions to find a Mirror's pair, for each axis of the tile
  double lineStart = 20;        ///< instructions for each permuted element that may start a line
  double distantLoad = 1;       ///< the share of memory's time for a load from a wide table
  double serialised = 0.45;     ///< the share of a group's time that other groups cannot overlap
  double inStep =
      0.5;  ///< the share of that overlap which the first groups lose by starting together

  double lastEdges = 3500;  ///< how long a pass waits for the few groups that load packed edges

  // How long a group waits, if all groups are resident at once:
  double barrier = 150;
  double barrierWave = 20;  ///< on top, for each wave that has to reach the barrier
  double instruction = 5;

  // And if more are queued behind it:
  double busyLoad = 2400;  ///< for its tile
  double busyBarrier = 860;
  double busyTwiddleLoad = 100;  ///< for each load of a Twiddle step
  double busyOperation = 0.7;

  // Relative costs that decide among near equals. Less code compiles faster. Fewer registers
  // leave the compiler fewer ways to go wrong.
  double perRegister = 0.0003;
  double longKernel = 1;  ///< times its pressure on the instruction cache
  double largeButterfly = 0.02;
  double oddLines = 0.02;      ///< if the lines are not a power of two, which takes divisions
  double wrappedLines = 0.02;  ///< likewise, if a tile may span the end of the first loop

  // Fused passes. See fused_work.cpp.
  double tileHandOff = 4900;     ///< how long a group waits as it polls or signals
  double smallTile = 0.03;       ///< a tile below this share of the largest is no quicker
  double passHandOff = 4400;     ///< from the end of one pass to the start of the next
  double fusedOperation = 6e-5;  ///< relative: a kernel of several long passes runs slower
  double shortSlack = 0.1;       ///< relative, times the square of the slack that is lacking
  double usableCache = 0.28;     ///< the share of the cache in which data can wait
  double fusedMemory = 1.25;     ///< memory's time for a byte, over that in a plain copy
  double leftBehind = 0.4;       ///< the share of an array in scratch that reaches memory
  double discarded = 0.3;        ///< the same, if the next pass discards all of it
  double wasteAtEnds = 0.5;      ///< memory's share in what the first loads and last stores waste
};

/// Operations and accesses are on whole vectors.
struct CpuCoefficients {
  double launch = 5000;
  double tile = 20;
  double task = 2;
  double operation = 0.4;
  double spill = 0.03;         ///< relative, for each point of a butterfly beyond the registers
  double longButterfly = 0.7;  ///< relative, if it has over twice as many as they hold
  double tableLoad = 1;
  double twiddleLoad = 4;  ///< on top, if each lane has its own entry
  double localAccess = 1;
  double firstCacheMiss = 0.5;   ///< on top, if the tile is twice the first-level cache or more
  double secondCacheMiss = 1.5;  ///< and for each second-level cache that it fills
  double collision = 3;   ///< on top, if one butterfly overfills a set of the first-level cache
  double vectorMove = 4;  ///< between global memory and the tile
  double laneMove = 2;    ///< the same for one lane alone

  // On top of a byte's time in the last cache:
  double memoryByte = 0.06;    ///< if it is in none
  double streamedByte = 0.04;  ///< if it is stored past the caches
  double crowdedByte = 0.1;    ///< if the tile's runs compete for a few sets of a cache

  // For each contiguous run of a tile that has several:
  double cachedRun = 3;
  double memoryRun = 10;   ///< instead, if it is in no cache
  double crowdedRun = 10;  ///< on top, like crowdedByte
  double distantRun = 10;  ///< on top, if the runs span more pages than a core remembers
  double splitLine = 3;    ///< on top, if it does not start on a cache line
};

template <class Coefficients>
struct Fitted {
  std::string_view family;
  Coefficients coefficients;
};

const GpuCoefficients& gpuCoefficients(const DeviceTraits& device);
const CpuCoefficients& cpuCoefficients(const DeviceTraits& device);

}  // namespace clfft
