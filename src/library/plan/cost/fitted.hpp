// Written by scripts/fit-cost-model from the timings in src/survey/rows. Do not edit.
#pragma once

#include <array>

#include "plan/cost/coefficients.hpp"

namespace clfft {

// clang-format off
inline constexpr std::array<Fitted<GpuCoefficients>, 1> kFittedGpus{{
  {"nvidia", {
    .launch = 1.093e+04,
    .misalignedRowLoad = 3.751,
    .misalignedRowStore = 32.13,
    .misalignedColumnLoad = 5.852,
    .misalignedColumnStore = 26.75,
    .misalignedColumnUpdate = 4.183,
    .misalignedTile = 94.13,
    .narrowAccess = 2.671,
    .shortColumnRun = 228.3,
    .offCacheLine = 12.22,
    .distantRun = 9.852,
    .spareBandwidth = 0.2085,
    .localAccess = 1.139,
    .tableAccess = 0.5071,
    .permutedAccess = 3.011,
    .distantLoad = 2.178,
    .unevenWaves = 0.3039,
    .serialised = 0.4868,
    .barrier = 157.1,
    .instruction = 2.874,
    .busyBarrier = 945.5,
    .busyBarrierWave = 11.16,
    .busyTableLoad = 30.25,
    .busyTwiddleLoad = 144.1,
    .busyOperation = 1.051,
    .perRegister = 0.0001856,
    .perOperation = 7.689e-06,
    .unsharedOperation = 1.178e-05,
    .earlyLoad = 0.0007727,
    .largeButterfly = 0.01193,
    .mostRegisters = 0.0358,
    .oddLines = 0.0283,
    .cachedByte = 0.04493,
    .cachedWaste = 0.05982,
    .tileHandOff = 1835,
    .passHandOff = 4100,
    .fusedOperation = 2.681e-05,
    .drainedDevice = 0.1416,
    .shortSlack = 0.05757,
    .usableCache = 0.2824,
    .fusedMemory = 0.8085,
    .leftBehind = 0.5545,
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
