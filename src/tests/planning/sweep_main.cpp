// clfft-plan-sweep: checks, without a driver, that every problem gets a plan on every device
// family.
#include <iostream>
#include <map>
#include <span>

#include "planning/families.hpp"
#include "planning/problems.hpp"
#include "support/dice.hpp"
#include "tools/parsing.hpp"

namespace {

using namespace clfft;

constexpr const char* kUsage = R"(usage: clfft-plan-sweep [NAME=VALUE]... [FAMILY]...
  lengths=N   every length up to N, for each kind and both precisions (8192)
  sample=N    only a seeded sample of those lengths, one in N (1)
  random=N    N random long and multi-axis problems (1000)
  seed=N      the first seed (1)
Without a FAMILY it takes all of them. Several processes can share them out.
)";

using Options = std::map<std::string, size_t>;

struct Tally {
  size_t passed = 0;
  size_t failed = 0;

  void check(const test::Example& problem, Ratings& ratings, unsigned seed) {
    const std::string fault = test::faultInPlan(problem, ratings);
    ++(fault.empty() ? passed : failed);
    if (!fault.empty())
      std::cout << "seed " << seed << ": " << test::describe(problem) << ": " << fault << std::endl;
  }
};

void sweep(const DeviceTraits& device, const Options& options, unsigned firstSeed, Tally& tally) {
  test::Dice dice(firstSeed);
  for (unsigned length = 1; length <= options.at("lengths"); ++length) {
    for (const Precision precision : {Precision::Single, Precision::Double}) {
      const auto seed = static_cast<unsigned>(dice.below(1000000));
      if (!dice.oneIn(options.at("sample"))) continue;
      Ratings ratings(device);
      for (const test::Example& problem : test::everyKindOf(length, precision, seed))
        tally.check(problem, ratings, seed);
    }
  }
  for (unsigned i = 0; i < options.at("random"); ++i) {
    Ratings ratings(device);
    tally.check(test::randomProblem(firstSeed + i), ratings, firstSeed + i);
    tally.check(test::randomPipeline(firstSeed + i), ratings, firstSeed + i);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  Options options{{"lengths", 8192}, {"sample", 1}, {"random", 1000}, {"seed", 1}};
  const std::vector<test::DeviceFamily> families = test::deviceFamilies();
  std::vector<size_t> chosen;
  for (const std::string argument : std::span(argv, argc).subspan(1)) {
    const std::vector<std::string> pieces = tools::split(argument, "=");
    const auto family = std::find_if(families.begin(), families.end(),
                                     [&](const auto& each) { return each.name == argument; });
    if (family != families.end()) {
      chosen.push_back(family - families.begin());
    } else if (pieces.size() == 2 && options.contains(pieces[0])) {
      options[pieces[0]] = tools::parseCount(pieces[1], pieces[0], pieces[0] == "sample" ? 1 : 0);
    } else {
      std::string message = argument + " is neither an option nor one of the families";
      for (const test::DeviceFamily& each : families) message.append(" ").append(each.name);
      throw std::invalid_argument(message);
    }
  }

  Tally tally;
  for (size_t i = 0; i < families.size(); ++i) {
    if (!chosen.empty() && std::find(chosen.begin(), chosen.end(), i) == chosen.end()) continue;
    std::cout << families[i].name << std::endl;
    sweep(families[i].traits, options, static_cast<unsigned>(options["seed"] + 1000000 * i), tally);
  }
  std::cout << tally.passed << " passed, " << tally.failed << " failed\n";
  return tally.failed == 0 && tally.passed > 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "clfft-plan-sweep: " << error.what() << "\n" << kUsage;
  return 2;
}
