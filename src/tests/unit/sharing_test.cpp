// Which sizes share a kernel, without a driver.
#include <gtest/gtest.h>

#include <set>

#include "codegen/kernel.hpp"
#include "model/filter.hpp"
#include "model/outline.hpp"
#include "plan/choices.hpp"
#include "plan/shorter_batch.hpp"
#include "planning/families.hpp"
#include "planning/problems.hpp"
#include "runtime/blueprint.hpp"
#include "support/dice.hpp"

namespace clfft {
namespace {

/// The distinct kernels of some requests.
class Kernels {
 public:
  explicit Kernels(const DeviceTraits& device) : ratings_(device) {}

  Choice add(const Request& request) {
    Choice choice =
        (request.demands.effort == Effort::Quick ? quickChoice(request, ratings_)
                                                 : bestChoice(request, ratings_.device()))
            .value();
    add(choice);
    return choice;
  }

  void add(const Choice& choice) {
    for (const LaunchPlan& launch : choice.launches.plans) {
      const LaunchPlan outline = outlineOf(launch);
      if (std::ranges::count(outlines_, outline) > 0) continue;
      outlines_.push_back(outline);
      texts_.insert(generateKernel(launch).text);
    }
  }

  [[nodiscard]] std::size_t count() const { return texts_.size(); }

 private:
  Ratings ratings_;
  std::vector<LaunchPlan> outlines_;
  std::set<std::string> texts_;
};

class SharedKernels : public testing::TestWithParam<DeviceTraits (*)()> {
 protected:
  Kernels kernels_{GetParam()()};
};

TEST_P(SharedKernels, RecordsThatArePaddedOrCroppedToOneLengthTakeTwo) {
  for (const Count batch : {1, 64}) {
    Kernels kernels(GetParam()());
    for (const Count samples : {3, 100, 601, 900, 901, 1023, 1025, 1026, 5000}) {
      test::Example problem = test::packed({1024}, batch, Layout::Real);
      if (samples < 1024) problem.axes.front().input = prefix(samples);
      if (batch > 1) problem.loops.front().in = samples;
      kernels.add(problem);
    }
    EXPECT_LE(kernels.count(), 2) << batch;
  }
}

TEST_P(SharedKernels, SimilarSignalsWithOneFilterTakeThree) {
  constexpr Count kTaps = 31;
  for (const Count shortest : {900, 100000}) {
    Kernels kernels(GetParam()());
    for (Count length = shortest; length < shortest * 11 / 10; length += shortest / 50 + 1) {
      test::Example problem = test::packed({length + kTaps - 1}, 1, Layout::Real, Layout::Real);
      Dimension& axis = problem.axes.front();
      axis.basis = Basis::LinearFilter;
      axis.taps = kTaps;
      axis.input = prefix(length);
      const Choice choice = kernels.add(problem);
      kernels.add(test::preparationFor(problem, choice.plan.spectrum.value()));
    }
    EXPECT_LE(kernels.count(), 3) << shortest;
  }
}

TEST_P(SharedKernels, ThreeHundredLengthsTakeThirtyAtQuickEffort) {
  test::Dice dice(1);
  for (int i = 0; i < 300; ++i) {
    const auto length = static_cast<Count>(1 + dice.below(std::size_t{2} << dice.below(20)));
    test::Example problem = test::packed({length}, 1);
    problem.demands.effort = Effort::Quick;
    kernels_.add(problem);
  }
  EXPECT_LE(kernels_.count(), 30);
}

TEST_P(SharedKernels, PicturesAndCosinesShareTooAtQuickEffort) {
  std::size_t afterFirst = 0;
  for (const auto& [width, height] : {std::pair<Count, Count>(150, 70), {201, 99}, {256, 128}}) {
    test::Example cosine = test::packed({width, height}, width, Layout::Real, Layout::Real);
    for (Dimension& axis : cosine.axes)
      std::tie(axis.basis, axis.type) = std::pair(Basis::Cosine, 2);
    for (test::Example problem : {test::packed({width, height}, height, Layout::Real), cosine}) {
      problem.demands.effort = Effort::Quick;
      kernels_.add(problem);
    }
    if (afterFirst == 0) afterFirst = kernels_.count();
  }
  EXPECT_EQ(kernels_.count(), afterFirst);
}

TEST_P(SharedKernels, AShorterBatchTakesThoseOfTheLongerOne) {
  for (const std::vector<Count>& lengths : {std::vector<Count>{1000}, {65536}, {300, 200}}) {
    const Choice longer = kernels_.add(test::packed(lengths, 100));
    const std::size_t before = kernels_.count();
    for (const Count batch : {1, 37}) {
      test::Example problem = test::packed(lengths, 100);
      problem.loops.front().length = batch;
      problem.demands.longerBatch = 100;
      kernels_.add(shortened(longer, problem).value());
    }
    EXPECT_EQ(kernels_.count(), before) << lengths.front();
  }
}

INSTANTIATE_TEST_SUITE_P(Devices, SharedKernels, testing::Values(test::hopper, test::avx2Cpu));

TEST(Blueprints, ComeBackWholeAndDifferWithTheirRequests) {
  std::set<std::string> keys;
  constexpr unsigned kRequests = 6;
  for (unsigned seed = 0; seed < kRequests; ++seed) {
    const Request request = test::randomPipeline(seed);
    const DeviceTraits device = seed % 2 == 0 ? test::hopper() : test::avx2Cpu();
    const Choice choice = bestChoice(request, device).value();
    const KernelSource source = generateKernel(choice.launches.plans.front());
    const std::string bytes =
        encodeBlueprint({choice.launches.plans, {source}, 5, choice.plan.spectrum});
    const Blueprint decoded = decodeBlueprint(bytes).value();
    EXPECT_TRUE(decoded.launches == choice.launches.plans);
    EXPECT_TRUE(decoded.spectrum == choice.plan.spectrum);
    EXPECT_EQ(decoded.sources.at(0).value().text, source.text);
    EXPECT_EQ(decoded.sources.at(0).value().tables.entries(), source.tables.entries());
    EXPECT_FALSE(decodeBlueprint(bytes.substr(0, bytes.size() - 1)));
    keys.insert({blueprintKey(request, device, ""), blueprintKey(request, device, "tuned"),
                 blueprintKey(request, plainTraits(device), "")});
  }
  EXPECT_EQ(keys.size(), 3 * kRequests);
}

}  // namespace
}  // namespace clfft
