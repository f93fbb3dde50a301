// Written by scripts/fit-cost-model from the timings in src/survey/rows. Do not edit.
#pragma once

#include <array>

#include "plan/cost/coefficients.hpp"

namespace clfft {

// clang-format off
inline constexpr std::array<Fitted<GpuCoefficients>, 1> kFittedGpus{{
  {"nvidia", {
    .launch = 1.076e+04,
    .misalignedRowLoad = 10.14,
    .misalignedRowStore = 22.38,
    .misalignedColumnLoad = 10.33,
    .misalignedColumnStore = 38.71,
    .misalignedColumnUpdate = 7.118,
    .misalignedTile = 97.13,
    .narrowAccess = 1.878,
    .shortColumnRun = 196,
    .offCacheLine = 12.18,
    .distantRun = 9.395,
    .spareBandwidth = 0.2087,
    .localAccess = 1.04,
    .tableAccess = 0.561,
    .permutedAccess = 3.478,
    .distantLoad = 2.097,
    .unevenWaves = 0.322,
    .serialised = 0.4799,
    .barrier = 156.7,
    .instruction = 2.87,
    .busyBarrier = 1070,
    .busyBarrierWave = 10.18,
    .busyTableLoad = 32.93,
    .busyTwiddleLoad = 147.5,
    .busyOperation = 0.5939,
    .perRegister = 0.000186,
    .longKernel = 1.354,
    .earlyLoad = 0.0006663,
    .largeButterfly = 0.01133,
    .primeInOneWave = 0.03603,
    .mostRegisters = 0.03157,
    .oddLines = 0.02638,
    .wrappedLines = 0.02417,
    .cachedByte = 0.04498,
    .cachedWaste = 0.06456,
    .tileHandOff = 2245,
    .passHandOff = 3973,
    .fusedOperation = 2.927e-05,
    .drainedDevice = 0.1475,
    .shortSlack = 0.05336,
    .usableCache = 0.2971,
    .fusedMemory = 0.8455,
    .leftBehind = 0.5309,
  }},
}};
inline constexpr std::array<Fitted<CpuCoefficients>, 1> kFittedCpus{{
  {"cpu-512", {
    .launch = 2063,
    .tile = 7.376,
    .task = 0.1183,
    .operation = 0.1234,
    .spill = 0.02125,
    .tableLoad = 1.135,
    .localAccess = 0.05639,
    .firstCacheMiss = 0.05793,
    .secondCacheMiss = 0.7857,
    .shortRun = 8.597,
    .vectorMove = 0.1958,
    .laneMove = 0.6478,
  }},
}};
// clang-format on

}  // namespace clfft
