#include "client/self_test/self_test.hpp"

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "client/common/checks.hpp"
#include "client/common/device_choice.hpp"
#include "client/common/session.hpp"
#include "client/common/text_output.hpp"
#include "client/common/timing.hpp"
#include "client/run/run.hpp"
#include "client/self_test/cases.hpp"
#include "opencl/query.hpp"
#include "report/numbers.hpp"
#include "tools/output_file.hpp"
#include "tools/parsing.hpp"
#include "tools/stopwatch.hpp"

namespace clfft::client {
namespace {

enum class CaseEnd { Passed, Failed, Skipped };

struct CaseOutcome {
  CaseEnd end;
  std::string summary;
};

void describeProcess(std::ostream& report) {
  report << "clfft-client self-test\n\nLibrary: " << tools::loadedLibraryVersion() << ", "
         << tools::loadedLibraryPath() << ", " << 8 * sizeof(void*) << "-bit\nVariables:\n";
  for (const char* name : {"CLFFT_CACHE_MIB", "CLFFT_CACHE_PATH", "CLFFT_KERNELS", "CLFFT_LOG",
                           "CLFFT_REQUEST_LIB_NOMEMALLOC", "CLFFT_TUNING_PATH", "OCL_ICD_FILENAMES",
                           "OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"}) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets a variable meanwhile
    if (const char* value = std::getenv(name)) report << "    " << name << "=" << value << "\n";
  }
}

cl_device_id chooseAndDescribe(std::ostream& report, const DeviceChoice& choice) {
  report << "\nLooking for the device\n";
  try {
    cl_device_id device = chooseDevice(choice);
    describeDevice(report, device);
    describeDetails(report, device);
    return device;
  } catch (const std::exception& error) {
    report << "FAIL: " << error.what() << "\n";
    throw;
  }
}

/// Each case has a context of its own, because a faulty kernel can leave one unusable.
CaseOutcome runCase(std::ostream& report, const SelfTestCase& test, size_t number,
                    cl_device_id device, size_t fillMebibytes) {
  Options options = parseOptions(tools::split(test.flags, " "));
  options.fillMebibytes = fillMebibytes;
  const tools::Transform transform = transformsFor(options, device).front();
  if (transform.precision == CLFFT_DOUBLE && !tools::hasDouble(device))
    return {CaseEnd::Skipped, "skipped: the device has no double precision"};

  const ClientSession session(device);
  Workbench bench(session, transform);
  if (test.callbacks) {
    addCallbacks(bench.plan());
    bench.plan().bake(session.queue());
  }
  report << caseName(transform) << ", baked in " << fixed(bench.planSeconds() * 1e3, 0) << " ms, "
         << bench.plan().description() << "Running case " << number << "\n";
  const double error = builtInCheck(bench);
  const std::string errorText = "error " + scientific(error, 1);
  if (!isAcceptable(error, transform)) return {CaseEnd::Failed, "FAIL, " + errorText};
  if (options.runs < 2) return {CaseEnd::Passed, "pass, " + errorText};

  report << "Timing case " << number << ", whose result was right\n";
  const Timing timing = timeRuns(bench, tools::CopyKernel(session), options.runs);
  printTiming(report, transform, timing);
  const double speed = timing.run.bytesPerSecond();
  return {CaseEnd::Passed, "pass, " + errorText + ", " + fixed(speed / 1e9, 1) + " GB/s, " +
                               fixed(100 * speed / timing.copyBytesPerSecond, 0) + "% of copy"};
}

std::vector<CaseEnd> runCases(std::ostream& report, const Options& options, cl_device_id device) {
  const std::vector<SelfTestCase> cases = selfTestCases();
  const size_t count = std::min(cases.size(), options.selfTestCases.value_or(cases.size()));
  // A GPU's usual batch of 256 MiB would not fit every device.
  const bool cramped =
      query<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE) < (cl_ulong{512} << 20);
  const size_t fill = options.fillMebibytes == 0 && cramped ? 32 : options.fillMebibytes;
  std::vector<CaseEnd> ends;
  for (size_t number = 1; number <= count; ++number) {
    const SelfTestCase& test = cases[number - 1];
    const std::string title = "Case " + std::to_string(number) + " of " +
                              std::to_string(cases.size()) + ": " + test.flags +
                              (test.callbacks ? ", with callbacks" : "");
    report << "\n" << title << "\n";
    std::cout << title << " ... " << std::flush;
    CaseOutcome outcome{};
    try {
      outcome = runCase(report, test, number, device, fill);
    } catch (const std::exception& error) {
      outcome = {CaseEnd::Failed, std::string("FAIL: ") + error.what()};
    }
    report << outcome.summary << "\n";
    // A compiler's log is for the report alone.
    std::cout << outcome.summary.substr(0, outcome.summary.find('\n')) << std::endl;
    ends.push_back(outcome.end);
  }
  return ends;
}

}  // namespace

void runSelfTest(const Options& options) {
  tools::OutputFile report(options.reportPath);
  const auto requireWritten = [&] {
    if (!report) throw std::runtime_error("cannot write " + options.reportPath + "; see --report");
  };
  // Unbuffered, so that all of it outlives a driver that crashes.
  report << std::unitbuf;
  describeProcess(report);
  requireWritten();
  std::cout << "Report:     " << options.reportPath << std::endl;
  cl_device_id device = chooseAndDescribe(report, options.device);
  std::cout << "Device:     " << tools::deviceName(device)
            << "\nLibrary:    " << tools::loadedLibraryVersion() << ", "
            << tools::loadedLibraryPath() << "\n\n";

  std::vector<CaseEnd> ends;
  const double seconds = tools::secondsFor([&] { ends = runCases(report, options, device); });
  const auto count = [&](CaseEnd end) { return std::ranges::count(ends, end); };
  for (std::ostream* out : std::initializer_list<std::ostream*>{&report, &std::cout}) {
    *out << "\nFinished in " << fixed(seconds, 0) << " s: " << count(CaseEnd::Passed) << " passed, "
         << count(CaseEnd::Failed) << " failed, " << count(CaseEnd::Skipped) << " skipped\n";
  }
  requireWritten();
  if (count(CaseEnd::Failed) > 0)
    throw std::runtime_error("the self-test failed; please attach " + options.reportPath +
                             " to a bug report");
}

}  // namespace clfft::client
