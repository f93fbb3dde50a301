// The two cost models, as the fitter sees them: a kind of schedule, and coefficients with names.
#pragma once

#include <array>
#include <string_view>

#include "plan/cost/fitted.hpp"

namespace clfft::survey {

template <class Coefficients>
struct Field {
  std::string_view name;
  double Coefficients::*member;
};

/// What a fit counts, in relation to an error in the logarithm of one time.
struct FitWeights {
  /// An error that all of a shape's schedules share. It does not affect their ranking, but it does
  /// affect the choice between plans.
  double sharedError = 1;

  /// A shape's regret. Small errors in the times do not ensure a good first choice.
  double regret = 0;

  /// A factor of e between a coefficient and its default. That holds it where the rows say little.
  double prior = 0;
};

// clang-format off
#define CLFFT_FIELD(name) Field<Coefficients>{#name, &Coefficients::name}
// clang-format on

struct GpuCostModel {
  using OwnSchedule = GpuSchedule;
  using Coefficients = GpuCoefficients;
  static constexpr std::string_view kName = "Gpu";
  static constexpr const auto& kCommitted = kFittedGpus;
  static constexpr double kMostRegret = 0.03;
  static constexpr FitWeights kWeights{.sharedError = 1, .regret = 8, .prior = 0.7};
  static constexpr std::array kFields{CLFFT_FIELD(launch),
                                      CLFFT_FIELD(misalignedRowLoad),
                                      CLFFT_FIELD(misalignedRowStore),
                                      CLFFT_FIELD(misalignedColumnLoad),
                                      CLFFT_FIELD(misalignedColumnStore),
                                      CLFFT_FIELD(shortColumnRun),
                                      CLFFT_FIELD(offCacheLine),
                                      CLFFT_FIELD(distantRun),
                                      CLFFT_FIELD(packedEdge),
                                      CLFFT_FIELD(heldCache),
                                      CLFFT_FIELD(cachedByte),
                                      CLFFT_FIELD(cachedWaste),
                                      CLFFT_FIELD(spareBandwidth),
                                      CLFFT_FIELD(localAccess),
                                      CLFFT_FIELD(tableAccess),
                                      CLFFT_FIELD(mirrorIndexing),
                                      CLFFT_FIELD(lineStart),
                                      CLFFT_FIELD(distantLoad),
                                      CLFFT_FIELD(serialised),
                                      CLFFT_FIELD(inStep),
                                      CLFFT_FIELD(lastEdges),
                                      CLFFT_FIELD(barrier),
                                      CLFFT_FIELD(barrierWave),
                                      CLFFT_FIELD(instruction),
                                      CLFFT_FIELD(busyLoad),
                                      CLFFT_FIELD(busyBarrier),
                                      CLFFT_FIELD(busyTwiddleLoad),
                                      CLFFT_FIELD(busyOperation),
                                      CLFFT_FIELD(perRegister),
                                      CLFFT_FIELD(longKernel),
                                      CLFFT_FIELD(largeButterfly),
                                      CLFFT_FIELD(oddLines),
                                      CLFFT_FIELD(wrappedLines),
                                      CLFFT_FIELD(tileHandOff),
                                      CLFFT_FIELD(smallTile),
                                      CLFFT_FIELD(passHandOff),
                                      CLFFT_FIELD(fusedOperation),
                                      CLFFT_FIELD(shortSlack),
                                      CLFFT_FIELD(usableCache),
                                      CLFFT_FIELD(fusedMemory),
                                      CLFFT_FIELD(leftBehind),
                                      CLFFT_FIELD(discarded),
                                      CLFFT_FIELD(wasteAtEnds)};
};

struct CpuCostModel {
  using OwnSchedule = CpuSchedule;
  using Coefficients = CpuCoefficients;
  static constexpr std::string_view kName = "Cpu";
  static constexpr const auto& kCommitted = kFittedCpus;
  static constexpr double kMostRegret = 0.10;
  // A CPU's regret is largely noise.
  static constexpr FitWeights kWeights{.sharedError = 0.5, .regret = 0, .prior = 0.2};
  static constexpr std::array kFields{CLFFT_FIELD(launch),
                                      CLFFT_FIELD(tile),
                                      CLFFT_FIELD(task),
                                      CLFFT_FIELD(operation),
                                      CLFFT_FIELD(spill),
                                      CLFFT_FIELD(longButterfly),
                                      CLFFT_FIELD(tableLoad),
                                      CLFFT_FIELD(twiddleLoad),
                                      CLFFT_FIELD(localAccess),
                                      CLFFT_FIELD(firstCacheMiss),
                                      CLFFT_FIELD(secondCacheMiss),
                                      CLFFT_FIELD(collision),
                                      CLFFT_FIELD(vectorMove),
                                      CLFFT_FIELD(laneMove),
                                      CLFFT_FIELD(memoryByte),
                                      CLFFT_FIELD(streamedByte),
                                      CLFFT_FIELD(crowdedByte),
                                      CLFFT_FIELD(cachedRun),
                                      CLFFT_FIELD(memoryRun),
                                      CLFFT_FIELD(crowdedRun),
                                      CLFFT_FIELD(distantRun),
                                      CLFFT_FIELD(splitLine)};
};

#undef CLFFT_FIELD

static_assert(sizeof(GpuCoefficients) == GpuCostModel::kFields.size() * sizeof(double) &&
                  sizeof(CpuCoefficients) == CpuCostModel::kFields.size() * sizeof(double),
              "every coefficient needs a field here");

}  // namespace clfft::survey
