// Measures the time and the host's memory that one bake takes. The argument names the case.
// With the tests' mock driver, which compiles and stores nothing, both are the library's own.
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <iostream>

#include "tools/plan.hpp"

int main(int argc, char** argv) try {
  using namespace clfft::tools;
  if (argc != 2) throw std::invalid_argument("give one case, such as c2c:10000019:d");
  Transform transform = parseCase(std::span(argv, 2)[1]);
  transform.batch = std::max<std::size_t>(transform.batch, 1);  // a name may leave it out
  cl_device_id device = preferredDevice();
  const Session session(device);
  std::cout << "Device: " << deviceName(device) << "\nLibrary: " << loadedLibraryPath() << "\n";

  const Plan plan(session.context(), transform);
  const auto start = std::chrono::steady_clock::now();
  plan.bake(session.queue());
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;

  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const long peakKib = usage.ru_maxrss;  // NOLINT(*-union-access)
  const std::string description = plan.description();
  std::cout << "Plan: " << description.substr(0, description.find('\n'))
            << "\nBake: " << time.count() << " s\nPeak host memory: " << peakKib / 1024 << " MiB\n";
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
