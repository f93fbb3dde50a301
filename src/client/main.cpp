#include <algorithm>
#include <iostream>

#include "client/cache/cache.hpp"
#include "client/command_line/flags.hpp"
#include "client/command_line/separate_files.hpp"
#include "client/common/device_choice.hpp"
#include "client/common/text_output.hpp"
#include "client/doctor/doctor.hpp"
#include "client/nufft/nufft.hpp"
#include "client/run/run.hpp"
#include "client/self_test/self_test.hpp"
#include "client/tuning/calibration.hpp"
#include "tools/plan.hpp"

namespace {

using namespace clfft;
using namespace clfft::client;

void run(const Options& options) {
  requireSeparateFiles(options);
  if (options.printVersion) {
    remarks(options) << "clFFT client API version: " << clfftVersionMajor << "."
                     << clfftVersionMinor << "." << clfftVersionPatch
                     << "\nclFFT runtime version: " << tools::loadedLibraryVersion() << std::endl;
  }
  clfftSetupData setup{};
  tools::require(clfftInitSetupData(&setup));
  if (options.dumpKernels) setup.debugFlags |= CLFFT_DUMP_PROGRAMS;
  // The doctor's children must read the environment themselves.
  if (options.command != Command::Doctor) tools::require(clfftSetup(&setup));

  switch (options.command) {
    case Command::Run:
      return runTransforms(options);
    case Command::Nufft:
      return runNufft(options);
    case Command::Help:
      std::cout << helpText();
      return;
    case Command::ListDevices:
      return describeAllDevices(std::cout);
    case Command::Doctor:
      return runDoctor(options.timeLimitSeconds);
    case Command::SelfTest:
      return runSelfTest(options);
    case Command::Calibrate:
      return runCalibration(options);
    case Command::Precompile:
      return precompile(options);
    case Command::ShowCache:
      return showCache();
    case Command::ClearCache:
      return clearCache();
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::span arguments(argv, argc);
  run(parseOptions({arguments.begin() + std::min(argc, 1), arguments.end()}));
  if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
  return 0;
} catch (const std::exception& error) {
  std::string cause = error.what();
  std::replace(cause.begin(), cause.end(), '\n', ' ');
  std::cout.flush();
  std::cerr << "clFFT error condition reported: " << cause << "\n";
  return 1;
}
