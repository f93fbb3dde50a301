// Written by scripts/fit-cost-model from the timings in src/survey/rows. Do not edit.
#pragma once

#include <array>

#include "plan/cost/coefficients.hpp"

namespace clfft {

// clang-format off
inline constexpr std::array<Fitted<GpuCoefficients>, 1> kFittedGpus{{
  {"nvidia", {
    .launch = 1.109e+04,
    .misalignedRowLoad = 10.05,
    .misalignedRowStore = 22.37,
    .misalignedColumnLoad = 9.886,
    .misalignedColumnStore = 39.45,
    .misalignedColumnUpdate = 6.897,
    .misalignedTile = 109.8,
    .narrowAccess = 2.386,
    .shortColumnRun = 200.4,
    .offCacheLine = 11.8,
    .distantRun = 9.607,
    .spareBandwidth = 0.2142,
    .localAccess = 1.018,
    .tableAccess = 0.5213,
    .permutedAccess = 3.208,
    .distantLoad = 2.16,
    .unevenWaves = 0.2959,
    .serialised = 0.4767,
    .barrier = 158.1,
    .instruction = 2.79,
    .busyBarrier = 1161,
    .busyBarrierWave = 12.54,
    .busyTableLoad = 26.3,
    .busyTwiddleLoad = 131.7,
    .busyOperation = 0.4931,
    .perRegister = 0.0001079,
    .perOperation = 4.955e-05,
    .earlyLoad = 0.0006426,
    .largeButterfly = 0.00803,
    .primeInOneWave = 0.03671,
    .mostRegisters = 0.0269,
    .oddLines = 0.02738,
    .wrappedLines = 0.02566,
    .cachedByte = 0.04567,
    .cachedWaste = 0.06591,
    .tileHandOff = 2565,
    .passHandOff = 4095,
    .fusedOperation = 2.184e-05,
    .drainedDevice = 0.1484,
    .shortSlack = 0.05272,
    .usableCache = 0.2982,
    .fusedMemory = 0.858,
    .leftBehind = 0.5215,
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
