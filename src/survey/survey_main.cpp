// clfft-survey: times many schedules of each of a list of passes, as rows for the cost model's fit.
#include <algorithm>
#include <boost/program_options.hpp>
#include <chrono>
#include <iostream>
#include <random>

#include "model/footprint.hpp"
#include "opencl/query.hpp"
#include "plan/compiling.hpp"
#include "plan/fusion/fusions.hpp"
#include "rows.hpp"
#include "runtime/launch_timer.hpp"
#include "shapes.hpp"
#include "tools/devices.hpp"
#include "tools/parsing.hpp"
#include "tools/system.hpp"

namespace {

using namespace clfft;
namespace po = boost::program_options;

struct Options {
  std::string shapes;
  std::size_t bytes = 0;
  std::size_t schedules = 0;
  std::size_t rounds = 0;
  std::size_t part = 0;  ///< from 0
  std::size_t parts = 1;
  std::chrono::seconds limit{};
  std::string lock;
};

std::optional<Options> optionsIn(int argc, char** argv) {
  po::options_description known("usage: clfft-survey --shapes FILE [OPTION]... > ROWS\nOptions");
  const auto text = [](const char* usual) {
    return po::value<std::string>()->default_value(usual);
  };
  // clang-format off
  known.add_options()
      ("help", "prints this")
      ("shapes", po::value<std::string>()->required(), "a list such as src/survey/shapes-gpu.txt")
      ("mib", text("256"), "the size of the input, for shapes without a batch")
      ("schedules", text("16"), "how many to time for each shape")
      ("rounds", text("3"), "a time is the median of this many rounds, each of 7 runs or more")
      ("part", text("1/1"), "I/N: only every Nth shape, from the Ith on")
      ("lock", text(""), "parts that name the same file take turns on the device")
      ("seconds", text("86400"), "starts no shape after this time");
  // clang-format on
  po::variables_map values;
  po::store(po::command_line_parser(argc, argv).options(known).positional({}).run(), values);
  if (values.count("help") != 0) {
    std::cout << known;
    return std::nullopt;
  }
  po::notify(values);
  const auto word = [&](const char* name) { return values[name].as<std::string>(); };
  const auto number = [&](const char* name) {
    return tools::parseCount(word(name), std::string("--") + name, 1);
  };
  const std::vector<std::string> part = tools::split(word("part"), "/");
  Options options{.shapes = word("shapes"),
                  .bytes = number("mib") << 20,
                  .schedules = number("schedules"),
                  .rounds = number("rounds"),
                  .part = tools::parseCount(part.front(), "--part", 1) - 1,
                  .parts = tools::parseCount(part.back(), "--part", 1),
                  .limit = std::chrono::seconds(number("seconds")),
                  .lock = word("lock")};
  if (part.size() != 2 || options.part >= options.parts)
    throw std::invalid_argument("--part is I/N, with I from 1 to N");
  return options;
}

/// In turn: the model's favourite of those that are left, one from its best sixth, and any that it
/// does not rule out. So the rows show where the model is wrong, as well as how close its
/// favourites are. Last comes the favourite of each algorithm that is still missing.
std::vector<LaunchPlan> sampleOf(const std::string& shape, const DeviceTraits& device,
                                 std::size_t count) {
  std::vector<RatedLaunch> ranked;
  if (survey::isFused(shape)) {
    ranked = Fusions(device, {}).rank(survey::fusedPassesOf(shape, device));
  } else {
    for (const Pass& pass : survey::passesOf(shape, device)) {
      for (const auto& [schedule, cycles] : rankSchedules(pass, device))
        ranked.push_back({{.passes = {{pass, schedule}}}, cycles});
    }
  }
  if (ranked.empty()) return {};
  std::stable_sort(ranked.begin(), ranked.end(),
                   [](const auto& a, const auto& b) { return a.cycles < b.cycles; });
  const double ruledOut = 1.6 * ranked.front().cycles;
  std::erase_if(ranked, [&](const auto& each) { return each.cycles > ruledOut; });

  std::mt19937 random(ranked.size());
  std::vector<LaunchPlan> sample;
  while (!ranked.empty() && sample.size() < count) {
    const std::array<std::size_t, 3> reaches{1, ranked.size() / 6 + 1, ranked.size()};
    const auto chosen =
        ranked.begin() + static_cast<std::ptrdiff_t>(random() % reaches.at(sample.size() % 3));
    sample.push_back(chosen->launch);
    ranked.erase(chosen);
  }
  for (const auto& [launch, cycles] : ranked) {
    const auto sameSteps = [&steps = launch.passes.front().pass.steps](const LaunchPlan& each) {
      return each.passes.front().pass.steps == steps;
    };
    if (std::none_of(sample.begin(), sample.end(), sameSteps)) sample.push_back(launch);
  }
  return sample;
}

Count scratchBytesOf(std::span<const Launch> launches) {
  Count bytes = 0;
  for (const Launch& launch : launches) {
    for (const auto& [pass, schedule] : launch.passes) {
      for (const Side side : {Side::In, Side::Out}) {
        if (pass.view(side).buffer != Buffer::Scratch) continue;
        const Footprint reached =
            footprintOf(pass.view(side), side, tileAxes(pass, side), pass.loops);
        bytes = std::max(bytes, (reached.highest() + 1) * scalarBytes(pass.precision));
      }
    }
  }
  return bytes;
}

/// The schedules take turns in each round, so that a slow spell of the machine hits them all alike.
void surveyShape(const std::string& shape, const std::shared_ptr<const Device>& device,
                 const Options& options) {
  std::vector<Launch> launches;
  const DeviceTraits traits = fastestTraits(device->facts());
  for (LaunchPlan& each : sampleOf(shape, traits, options.schedules)) {
    each.registerLimit = registerLimitFor(each, traits);
    try {
      KernelSource source = generateKernel(each);
      source.logsRegisters = true;
      launches.emplace_back(each, std::make_shared<BuiltKernel>(device, source, Environment{}));
    } catch (const Error& error) {
      std::cerr << shape << ": " << error.what() << "\n";
    }
  }
  std::vector<std::vector<double>> seconds(launches.size());
  const auto time = [&] {
    const Problem problem = survey::problemOf(shape);
    const Count filterBytes = 2 * elementCount(problem.axes) * complexBytes(problem.precision);
    const LaunchTimer timer(*device, survey::requestOf(shape), scratchBytesOf(launches),
                            problem.axes.front().isFiltered() ? filterBytes : 0);
    for (std::size_t round = 0; round < options.rounds; ++round) {
      for (std::size_t i = 0; i < launches.size(); ++i)
        seconds[i].push_back(timer.seconds(launches[i]));
    }
  };
  options.lock.empty() ? time() : tools::takeTurn(options.lock, time);
  for (std::size_t i = 0; i < launches.size(); ++i) {
    std::sort(seconds[i].begin(), seconds[i].end());
    const std::string log = queryText(
        BuildOn{launches[i].kernel->program.handle.get(), device->id()}, CL_PROGRAM_BUILD_LOG);
    const survey::Row row{shape, choiceOf(launches[i]), seconds[i][options.rounds / 2] * 1e6,
                          survey::timedKernelOf(launches[i], log)};
    std::cout << survey::lineOf(row) << std::endl;
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::optional<Options> options = optionsIn(argc, argv);
  if (!options) return 0;
  const auto deadline = std::chrono::steady_clock::now() + options->limit;
  const std::vector<std::string> shapes = survey::shapesIn(options->shapes);
  const tools::Session session(tools::preferredDevice());
  const auto device = std::make_shared<const Device>(session.context(), session.device());
  std::cout << survey::lineOf(device->facts()) << std::endl;
  for (std::size_t i = options->part;
       i < shapes.size() && std::chrono::steady_clock::now() < deadline; i += options->parts) {
    const std::string shape = survey::withBatch(shapes[i], options->bytes);
    if (device->facts().hasDouble || survey::problemOf(shape).precision == Precision::Single)
      surveyShape(shape, device, *options);
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << "clfft-survey: " << error.what() << "\n";
  return 1;
}
