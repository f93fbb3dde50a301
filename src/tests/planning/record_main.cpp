// clfft-plan-record: prints a line for each of many seeded problems on each device family, with one
// digest of its plan and one of its kernels. Two builds that print the same run the same code.
#include <iostream>

#include "codegen/kernel.hpp"
#include "model/describe.hpp"
#include "model/text.hpp"
#include "plan/choices.hpp"
#include "planning/families.hpp"
#include "planning/problems.hpp"
#include "runtime/sha256.hpp"
#include "support/dice.hpp"
#include "tools/parsing.hpp"

namespace {

using namespace clfft;

constexpr const char* kUsage = R"(usage: clfft-plan-record digests FIRST-SEED COUNT [FAMILY]...
       clfft-plan-record text FIRST-SEED COUNT [FAMILY]...
`text` prints the plans and the kernels that the digests are of.
Without a FAMILY it takes all of them.
)";

/// Even seeds have many axes and features. Odd ones are packed lines, as most programs have them.
test::Example problemFor(unsigned seed) {
  if (seed % 2 == 0) return seed % 4 == 0 ? test::randomProblem(seed) : test::randomPipeline(seed);
  test::Dice dice(seed);
  auto length = static_cast<Count>(1 + dice.below(std::size_t{4} << dice.below(18)));
  if (dice.oneIn(2)) length = smoothFrom(length);
  const std::vector<test::Example> kinds =
      test::everyKindOf(length, dice.oneIn(3) ? Precision::Double : Precision::Single, seed);
  return kinds[dice.below(dice.oneIn(2) ? 3 : kinds.size())];
}

std::string withoutComments(const std::string& source) {
  std::string code;
  for (const std::string& line : tools::split(source, "\n")) {
    const std::size_t start = line.find_first_not_of(' ');
    if (start != std::string::npos && line.compare(start, 2, "//") != 0) code += line + "\n";
  }
  return code;
}

struct Record {
  std::string plan;
  std::string kernels;
};

std::string describeAxes(std::span<const Axis> axes) {
  std::vector<std::string> words;
  for (const Axis& axis : axes) words.push_back(concat(axis.length, ":", axis.in, ":", axis.out));
  return join(words, " ");
}

/// Adds the launches that a bake would make.
Plan addTo(Record& record, const Request& request, const DeviceTraits& device) {
  const Choice choice = bestChoice(request, device).value();
  const std::vector<LaunchPlan>& launches = choice.launches.plans;
  record.plan += concat("scratch ", choice.plan.scratchBytes, ", launches ", launches.size(), "\n");
  // Slices repeat their kernels.
  constexpr std::size_t kMostRecorded = 8;
  for (const LaunchPlan& launch :
       std::span(launches).first(std::min(launches.size(), kMostRecorded))) {
    record.plan += concat("groups ", groupCount(launch), "\n");
    for (const auto& [pass, schedule] : launch.passes) {
      record.plan +=
          concat("  ", describeBuffers(pass), " at ", pass.source.offset, " and ", pass.sink.offset,
                 ": tile ", describeAxes(pass.tile), "; loops ", describeAxes(pass.loops), "; ",
                 describeSteps(pass), "; ", describe(schedule), "; bytes ",
                 accessOf(pass, Side::In).bytes, " and ", accessOf(pass, Side::Out).bytes, "\n");
    }
    record.kernels += withoutComments(generateKernel(launch).text);
  }
  return choice.plan;
}

void print(const test::DeviceFamily& family, unsigned seed, bool asText) {
  const test::Example problem = problemFor(seed);
  Record record;
  if (const auto spectrum = addTo(record, problem, family.traits).spectrum)
    addTo(record, test::preparationFor(problem, *spectrum), family.traits);
  const auto& [plan, kernels] = record;
  std::cout << family.name << " " << seed << " ";
  if (asText) {
    std::cout << test::describe(problem) << "\n" << plan << kernels;
  } else {
    std::cout << sha256(plan).substr(0, 12) << " " << sha256(kernels).substr(0, 12) << "\n";
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.size() < 3 || (arguments[0] != "digests" && arguments[0] != "text"))
    throw std::invalid_argument("it needs a form of output, a seed and a count");
  const std::size_t first = tools::parseCount(arguments[1], "FIRST-SEED");
  const std::size_t count = tools::parseCount(arguments[2], "COUNT");
  for (const test::DeviceFamily& family :
       test::familiesNamed({arguments.begin() + 3, arguments.end()})) {
    for (std::size_t seed = first; seed < first + count; ++seed)
      print(family, static_cast<unsigned>(seed), arguments[0] == "text");
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << "clfft-plan-record: " << error.what() << "\n" << kUsage;
  return 2;
}
