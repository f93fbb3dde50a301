// clfft-sweep: the long form of the accuracy tests, on the best device.
#include <atomic>
#include <iostream>
#include <map>
#include <mutex>
#include <thread>

#include "support/invented_devices.hpp"
#include "support/pairs.hpp"
#include "support/posing.hpp"
#include "support/random_case.hpp"
#include "tools/parsing.hpp"

namespace {

using namespace clfft;
using test::Case;

constexpr const char* kUsage = R"(usage: clfft-sweep [NAME=VALUE]... [CASE]...
  lengths=N   every 1D length up to N, as c2c, r2c and c2r (default 512 without a CASE)
  random=N    N random cases (default 1000 without a CASE)
  extended=N  N random cases with what clFFT.ext.h adds (likewise)
  awkward=N   N of those with overlap, access flags, bad scratch or little memory (likewise)
  pipeline=N  N with starts, weights, magnitudes, indexed callbacks and more (likewise)
  pairs=N     N that take each feature in turn, in slices or short of memory (likewise)
  seed=N      the first seed (1)
  points=N    the most points in a random case (1000000)
  as=NAME     disguise the device: Gpu, TinyGpu, GroupsOfOne, WideCpu, TinyCpu, FusingGpu,
              FusingCpu, or a GPU of planning/families.hpp, such as gfx90a or tgllp
  part=I/N    run only part I of N; several processes compile faster than several threads
  threads=N   (1)
A CASE such as r2c:1024x768:d:3 is run out of place, and in place unless it has integers.
)";

using Options = std::map<std::string, std::string>;

size_t number(const Options& options, const std::string& name) {
  return tools::parseCount(options.at(name), name);
}

std::vector<Case> casesFor(const Options& options, const std::vector<std::string>& named) {
  std::vector<Case> cases;
  for (const std::string& text : named) {
    cases.push_back(test::caseOf(text, false));
    if (!cases.back().transform.in.holdsIntegers()) cases.push_back(test::caseOf(text, true));
  }
  for (size_t length = 1; length <= number(options, "lengths"); ++length) {
    size_t turn = length;
    for (const std::string kind : {"c2c:", "r2c:", "c2r:"}) {
      const char* precision = ++turn % 3 == 0 ? ":d:" : ":s:";
      cases.push_back(
          test::caseOf(kind + std::to_string(length) + precision + "301", turn % 2 == 0));
    }
  }
  for (size_t i = 0; i < number(options, "random"); ++i) {
    cases.push_back(test::randomCase(number(options, "seed") + i, number(options, "points")));
  }
  for (size_t i = 0; i < number(options, "extended"); ++i) {
    cases.push_back(
        test::randomExtendedCase(number(options, "seed") + i, number(options, "points")));
  }
  for (size_t i = 0; i < number(options, "awkward"); ++i) {
    cases.push_back(
        test::randomAwkwardCase(number(options, "seed") + i, number(options, "points")));
  }
  for (size_t i = 0; i < number(options, "pipeline"); ++i) {
    cases.push_back(
        test::randomPipelineCase(number(options, "seed") + i, number(options, "points")));
  }
  // The circumstances that need no invented device, each with every feature in turn.
  for (size_t i = 0; i < number(options, "pairs"); ++i) {
    const test::Feature& feature = test::features()[i / 2 % test::features().size()];
    cases.push_back(test::randomCaseWith(feature, test::circumstances()[i % 2],
                                         number(options, "seed") + i, number(options, "points")));
  }
  return cases;
}

int sweep(const Options& options, const std::vector<Case>& cases) {
  const std::vector<std::string> part = tools::split(options.at("part"), "/");
  const size_t parts = tools::parseCount(part.back(), "the number of parts", 1);
  std::atomic<size_t> next = tools::parseCount(part.front(), "the part", 1) - 1;
  cl_device_id device = tools::preferredDevice();
  std::cout << tools::deviceName(device) << ", " << tools::loadedLibraryPath() << std::endl;

  std::mutex mutex;
  size_t passed = 0;
  size_t failed = 0;
  std::map<double, std::pair<double, std::string>> worstByTolerance;
  std::vector<std::thread> threads(std::max<size_t>(number(options, "threads"), 1));
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      const tools::Session session(device);
      for (size_t i = next.fetch_add(parts); i < cases.size(); i = next.fetch_add(parts)) {
        const test::Outcome outcome = test::check(session, cases[i]);
        const std::lock_guard lock(mutex);
        ++(outcome.fault.empty() ? passed : failed);
        if (!outcome.fault.empty())
          std::cout << "seed " << cases[i].seed << ": " << outcome.fault << std::endl;
        auto& worst = worstByTolerance[test::tolerance(cases[i].transform)];
        worst = std::max(worst, {outcome.error, caseName(cases[i].transform)});
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  clfftTeardown();
  for (const auto& [tolerance, worst] : worstByTolerance) {
    std::cout << "bound " << tolerance << ": worst error " << worst.first << " at " << worst.second
              << "\n";
  }
  std::cout << passed << " passed, " << failed << " failed\n";
  return failed == 0 && passed > 0 ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) try {
  Options options{{"lengths", ""},  {"random", ""},  {"extended", ""}, {"awkward", ""},
                  {"pipeline", ""}, {"pairs", ""},   {"seed", "1"},    {"points", "1000000"},
                  {"as", "AsItIs"}, {"part", "1/1"}, {"threads", "1"}};
  std::vector<std::string> named;
  for (const std::string argument : std::span(argv, argc).subspan(1)) {
    const std::vector<std::string> pieces = tools::split(argument, "=");
    if (argument.find(':') != std::string::npos) {
      named.push_back(argument);
    } else if (pieces.size() == 2 && options.contains(pieces[0])) {
      options[pieces[0]] = pieces[1];
    } else {
      throw std::invalid_argument(argument + " is neither an option nor a case");
    }
  }
  if (options["lengths"].empty()) options["lengths"] = named.empty() ? "512" : "0";
  for (const char* name : {"random", "extended", "awkward", "pipeline", "pairs"}) {
    if (options[name].empty()) options[name] = named.empty() ? "1000" : "0";
  }
  std::map<std::string, shim::Disguise> disguises;
  for (const auto& [name, disguise] : test::inventedDevices()) disguises[name] = disguise;
  const std::string& as = options["as"];
  shim::disguise(disguises.contains(as) ? disguises.at(as) : test::posingAs(as));
  return sweep(options, casesFor(options, named));
} catch (const std::exception& error) {
  std::cerr << "clfft-sweep: " << error.what() << "\n" << kUsage;
  return 2;
}
