// clfft-bench: this library against a copy kernel and each peer that is present, in one run.
#include <boost/program_options.hpp>
#include <fstream>
#include <iostream>
#include <sstream>

#include "bench/report.hpp"
#include "opencl/query.hpp"
#include "tools/output_file.hpp"
#include "tools/parsing.hpp"

namespace {

namespace po = boost::program_options;
using namespace clfft;
using namespace clfft::bench;

po::options_description flags() {
  const auto text = [](const char* initial) {
    return po::value<std::string>()->default_value(initial);
  };
  po::options_description options("clfft-bench");
  // clang-format off
  options.add_options()
    ("help,h", "print this text")
    ("cases", text(CLFFT_BENCH_CASES), "a file with a family and a case on each line")
    ("random", text("0"), "instead, this many random cases of each family")
    ("seed", text("1"), "for the random cases")
    ("filter", text(""), "only cases whose line contains one of these, separated by commas")
    ("mib", text("0"), "the size that a batch fills; 0 means 512 on a GPU and 32 elsewhere")
    ("peers", text("cufft,vkfft,clfft,fftw,native-fftw,mkl,ducc"), "which peers to look for")
    ("plot", text(""), "also draw the speeds into this SVG file")
    ("lock", text(""), "runs that name the same file plan side by side, and take turns to time")
    ("clfft", text(CLFFT_BENCH_OLD_LIBRARY), "the path of clFFT 2.12.2")
    ("native-fftw", text(""), "a folder with an FFTW that was built for this processor")
    ("mkl", text("libmkl_rt.so.3"), "the path of MKL's libmkl_rt")
    ("wisdom", text(""), "a folder in which FFTW's plans are kept between runs")
    ("timings", text("7"), "how often each library is timed on each case");
  // clang-format on
  return options;
}

std::vector<Case> chosenCases(const po::variables_map& values, size_t bytes) {
  const auto text = [&](const char* name) { return values[name].as<std::string>(); };
  std::vector<Case> cases;
  if (const size_t count = tools::parseCount(text("random"), "--random"); count > 0) {
    std::istringstream lines(randomCases(count, tools::parseCount(text("seed"), "--seed")));
    cases = readCases(lines, bytes);
  } else {
    std::ifstream file(text("cases"));
    if (!file) throw std::runtime_error("cannot read " + text("cases"));
    cases = readCases(file, bytes);
  }
  const std::vector<std::string> filters = tools::split(text("filter"), ",");
  std::erase_if(cases, [&](const Case& candidate) {
    return std::none_of(filters.begin(), filters.end(), [&](const std::string& filter) {
      return (candidate.family + " " + candidate.name).find(filter) != std::string::npos;
    });
  });
  if (cases.empty()) throw std::runtime_error("no case is left to run");
  return cases;
}

std::vector<std::unique_ptr<Engine>> chosenEngines(const po::variables_map& values,
                                                   const tools::Session& session, size_t bytes) {
  std::vector<std::unique_ptr<Engine>> engines;
  engines.push_back(makeCopy(session, bytes));
  engines.push_back(makeOurs(session, bytes));
  for (const std::string& peer : tools::split(values["peers"].as<std::string>(), ",")) {
    try {
      if (peer == "cufft") {
        engines.push_back(makeCufft(session, bytes));
      } else if (peer == "vkfft") {
        engines.push_back(makeVkfft(session, bytes));
      } else if (peer == "fftw") {
        engines.push_back(makeFftw(session, bytes, values["wisdom"].as<std::string>()));
      } else if (peer == "native-fftw") {
        engines.push_back(makeNativeFftw(session, bytes, values["native-fftw"].as<std::string>(),
                                         values["wisdom"].as<std::string>()));
      } else if (peer == "mkl") {
        engines.push_back(makeMkl(session, bytes, values["mkl"].as<std::string>()));
      } else if (peer == "ducc") {
        engines.push_back(makeDucc(session, bytes));
      } else if (peer == "clfft") {
        engines.push_back(makeOldClfft(session, bytes, values["clfft"].as<std::string>()));
      } else if (!peer.empty() && peer != "none") {
        throw std::invalid_argument("there is no peer called " + peer);
      }
    } catch (const std::runtime_error& error) {
      std::cout << "- " << peer << " is left out: " << error.what() << "\n";
    }
  }
  return engines;
}

int run(const po::variables_map& values) {
  const auto plot = values["plot"].as<std::string>();
  if (!plot.empty()) tools::requireWritable(plot);
  const size_t timings = tools::parseCount(values["timings"].as<std::string>(), "--timings");
  if (timings == 0) throw std::invalid_argument("--timings must be at least 1");
  const tools::Session session(tools::preferredDevice());
  const bool gpu =
      (query<cl_device_type>(session.device(), CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0;
  size_t mebibytes = tools::parseCount(values["mib"].as<std::string>(), "--mib");
  if (mebibytes == 0) mebibytes = gpu ? 512 : 32;
  const std::vector<Case> cases = chosenCases(values, mebibytes << 20);
  size_t bytes = 0;
  for (const auto& [family, name, t] : cases) {
    bytes = std::max({bytes, t.bufferBytes(t.in), t.bufferBytes(t.out)});
  }
  bytes = (bytes + 15) / 16 * 16;

  std::cout << "- device: " << tools::deviceName(session.device()) << ", driver "
            << queryText(session.device(), CL_DRIVER_VERSION) << ", " << mebibytes
            << " MiB a side\n";
  const std::vector<std::unique_ptr<Engine>> engines = chosenEngines(values, session, bytes);
  std::vector<std::string> names;
  for (const auto& engine : engines) {
    names.push_back(engine->name());
    std::cout << "- " << engine->name() << ": " << engine->identity() << "\n";
  }

  Bench bench(engines, bytes, timings, values["lock"].as<std::string>());
  Report report(std::cout, names);
  for (const Case& next : cases) report.add(next, bench.measure(next.transform));
  report.summarise();
  if (!plot.empty()) {
    tools::writeFile(plot, [&](std::ostream& out) {
      writeSvg(out, report.chart(tools::deviceName(session.device())));
    });
  }
  clfftTeardown();
  return report.oursFailed() ? 1 : 0;
}

}  // namespace

int main(int argc, char** argv) try {
  const po::options_description options = flags();
  po::variables_map values;
  po::store(po::command_line_parser(argc, argv).options(options).positional({}).run(), values);
  if (values.count("help") == 0) return run(values);
  std::cout << options;
  return 0;
} catch (const std::exception& error) {
  std::cerr << "clfft-bench: " << error.what() << "\n";
  return 1;
}
