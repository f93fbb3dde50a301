// Every feature together with every circumstance. See support/pairs.hpp.
#include <iostream>
#include <set>

#include "device/fixture.hpp"
#include "support/dice.hpp"
#include "support/pairs.hpp"

namespace clfft::test {
namespace {

/// The parameter is the number of a circumstance.
class Pairs : public DeviceTest, public testing::WithParamInterface<size_t> {
 protected:
  static const Circumstance& circumstance() { return circumstances()[GetParam()]; }

  /// Checks one more case with this feature. True if it met the circumstance.
  bool draw(const Feature& wanted) {
    const Circumstance& own = circumstance();
    const shim::Disguise& device = own.devices[draws_ % own.devices.size()];
    const unsigned seed = 1000000 * rounds(1) + 10000 * GetParam() + draws_++;
    SCOPED_TRACE(std::string(wanted.name) + ", seed " + std::to_string(seed));
    const Case test = randomCaseWith(wanted, own, seed, own.mostPoints);
    pretend(device);
    const Outcome outcome = expectRight(test);
    if (outcome.plan.empty() || !own.arose(test, device, outcome)) return false;
    for (const Feature& feature : features()) {
      if (feature.wasTaken(test, outcome)) met_.insert(feature.name);
    }
    return wanted.wasTaken(test, outcome);
  }

  /// Draws until the feature itself has met the circumstance, by a case that was drawn for it.
  bool meet(const Feature& feature) {
    constexpr int kMostDraws = 100;
    for (int i = 0; i < kMostDraws && !HasFailure(); ++i) {
      if (draw(feature)) return true;
    }
    return false;
  }

  void TearDown() override {
    std::cout << circumstance().name << " met " << met_.size() << " of " << features().size()
              << " features in " << draws_ << " cases" << std::endl;
    DeviceTest::TearDown();
  }

 private:
  std::set<std::string_view> met_;
  unsigned draws_ = 0;
};

TEST_P(Pairs, ASampleIsRight) {
  Dice dice(GetParam());
  for (unsigned left = rounds(1); left > 0;) {
    const Feature& feature = features()[dice.below(features().size())];
    EXPECT_TRUE(meet(feature)) << feature.name;
    --left;
  }
}

TEST_P(Pairs, AllAreCovered) {
  for (const Feature& feature : features())
    EXPECT_TRUE(meet(feature)) << feature.name << " never met " << circumstance().name;
}

TEST_P(Pairs, PrimeColumnsAreCovered) {
  const bool hasRule = circumstance().name != "quick effort";
  for (unsigned left = rounds(3); left > 0; --left)
    EXPECT_EQ(hasRule ? meet(primeColumns()) : draw(primeColumns()), hasRule);
}

INSTANTIATE_TEST_SUITE_P(Circumstances, Pairs, testing::Range(size_t{0}, circumstances().size()),
                         [](const auto& test) {
                           std::string name(circumstances()[test.param].name);
                           std::ranges::replace(name, ' ', '_');
                           return name;
                         });

}  // namespace
}  // namespace clfft::test
