// Written by scripts/fit-cost-model from the timings in src/survey/rows. Do not edit.
#pragma once

#include <array>

#include "plan/cost/coefficients.hpp"

namespace clfft {

// clang-format off
inline constexpr std::array<Fitted<GpuCoefficients>, 1> kFittedGpus{{
  {"nvidia", {
    .launch = 1.083e+04,
    .misalignedRowLoad = 3.25,
    .misalignedRowStore = 7.301,
    .misalignedColumnLoad = 9.677,
    .misalignedColumnStore = 39.18,
    .misalignedColumnUpdate = 8.264,
    .misalignedTile = 111.6,
    .narrowAccess = 1.819,
    .shortColumnRun = 200,
    .offCacheLine = 12,
    .distantRun = 9.557,
    .spareBandwidth = 0.208,
    .localAccess = 1.041,
    .tableAccess = 0.7013,
    .permutedAccess = 3.715,
    .distantLoad = 2.066,
    .unevenWaves = 0.2557,
    .serialised = 0.4806,
    .barrier = 157,
    .instruction = 2.891,
    .busyBarrier = 955.1,
    .busyBarrierWave = 10.9,
    .busyTableLoad = 37.71,
    .busyTwiddleLoad = 148.3,
    .busyOperation = 0.9984,
    .perRegister = 0.000196,
    .perOperation = 8.167e-06,
    .earlyLoad = 0.0008556,
    .largeButterfly = 0.01383,
    .mostRegisters = 0.03653,
    .oddLines = 0.03236,
    .cachedByte = 0.04408,
    .cachedWaste = 0.06932,
    .tileHandOff = 1934,
    .passHandOff = 4060,
    .fusedOperation = 2.831e-05,
    .drainedDevice = 0.1528,
    .shortSlack = 0.05628,
    .usableCache = 0.292,
    .fusedMemory = 0.8138,
    .leftBehind = 0.5873,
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
