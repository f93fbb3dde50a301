// Written by scripts/fit-cost-model from the timings in src/survey/rows. Do not edit.
#pragma once

#include <array>

#include "plan/cost/coefficients.hpp"

namespace clfft {

// clang-format off
inline constexpr std::array<Fitted<GpuCoefficients>, 1> kFittedGpus{{
  {"nvidia", {
    .launch = 1.079e+04,
    .misalignedRowLoad = 3.351,
    .misalignedRowStore = 7.833,
    .misalignedColumnLoad = 9.337,
    .misalignedColumnStore = 46.78,
    .misalignedColumnUpdate = 8.414,
    .misalignedTile = 130.2,
    .narrowAccess = 1.896,
    .shortColumnRun = 246.5,
    .offCacheLine = 10.95,
    .distantRun = 9.312,
    .spareBandwidth = 0.2081,
    .localAccess = 1.014,
    .tableAccess = 0.6934,
    .permutedAccess = 2.67,
    .distantLoad = 2.013,
    .unevenWaves = 0.2195,
    .serialised = 0.4827,
    .barrier = 159.1,
    .instruction = 2.917,
    .busyBarrier = 1092,
    .busyTableLoad = 35.14,
    .busyTwiddleLoad = 155.2,
    .busyOperation = 0.8841,
    .perRegister = 0.0002994,
    .perOperation = 9.167e-06,
    .earlyLoads = 0.01065,
    .oddLines = 0.03653,
    .cachedByte = 0.04386,
    .cachedWaste = 0.07058,
    .tileHandOff = 1762,
    .passHandOff = 4090,
    .fusedOperation = 2.732e-05,
    .drainedDevice = 0.1514,
    .shortSlack = 0.06091,
    .usableCache = 0.2699,
    .fusedMemory = 0.7037,
    .leftBehind = 0.5161,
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
