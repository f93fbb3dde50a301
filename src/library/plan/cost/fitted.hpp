// Written by scripts/fit-cost-model from the timings in src/survey/rows. Do not edit.
#pragma once

#include <array>

#include "plan/cost/coefficients.hpp"

namespace clfft {

// clang-format off
inline constexpr std::array<Fitted<GpuCoefficients>, 1> kFittedGpus{{
  {"nvidia", {
    .launch = 9254,
    .misalignedRowLoad = 3.334,
    .misalignedRowStore = 8.16,
    .misalignedColumnLoad = 9.405,
    .misalignedColumnStore = 45.71,
    .misalignedColumnUpdate = 8.967,
    .misalignedTile = 129.2,
    .narrowAccess = 1.908,
    .shortColumnRun = 263,
    .offCacheLine = 10.35,
    .distantRun = 9.33,
    .spareBandwidth = 0.1675,
    .localAccess = 1.017,
    .tableAccess = 0.6717,
    .permutedAccess = 2.646,
    .distantLoad = 2.002,
    .unevenWaves = 0.2155,
    .serialised = 0.4814,
    .barrier = 175.8,
    .instruction = 3.29,
    .busyBarrier = 1089,
    .busyTableLoad = 34.99,
    .busyTwiddleLoad = 156.9,
    .busyOperation = 0.8956,
    .perRegister = 0.0002962,
    .perOperation = 9.144e-06,
    .earlyLoads = 0.01069,
    .oddLines = 0.03719,
    .cachedByte = 0.04356,
    .cachedWaste = 0.07195,
    .tileHandOff = 1828,
    .passHandOff = 4718,
    .fusedOperation = 2.672e-05,
    .drainedDevice = 0.1747,
    .shortSlack = 0.06158,
    .usableCache = 0.2701,
    .fusedMemory = 0.7061,
    .leftBehind = 0.5222,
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
