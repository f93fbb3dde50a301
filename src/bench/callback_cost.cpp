// Times complex cases with a window callback on either side, against the plain transform.
#include <algorithm>
#include <array>
#include <iostream>

#include "report/numbers.hpp"
#include "tools/host_data.hpp"
#include "tools/plan.hpp"
#include "tools/stopwatch.hpp"

namespace {

using namespace clfft;
using namespace clfft::tools;

/// It multiplies each element by the weight for its place in the row.
void setWindow(const Plan& plan, const Transform& t, clfftCallbackType type, cl_mem weights) {
  const std::string real = t.precision == CLFFT_DOUBLE ? "double" : "float";
  const std::string element = "((__global " + real + "2*)data)[offset]";
  const std::string weight =
      "((__global " + real + "*)weights)[offset % " + std::to_string(t.lengths.front()) + "]";
  const std::string parameters = "(__global void* data, uint offset, __global void* weights";
  const std::string source =
      type == PRECALLBACK
          ? real + "2 window" + parameters + ") { return " + element + " * " + weight + "; }"
          : "void window" + parameters + ", " + real + "2 x) { " + element + " = x * " + weight +
                "; }";
  require(clfftSetPlanCallback(plan.get(), "window", source.c_str(), 0, type, &weights, 1));
}

void measure(const Session& session, const std::string& name) {
  const Transform t = parseCase(name);
  if (t.batch == 0 || !name.starts_with("c2c:") || t.in.half)
    throw std::invalid_argument(name +
                                " is not a complex case with a batch, such as c2c:1024:s:4096");
  HostData random(t, t.in);
  random.randomise(1);
  const std::span<std::byte> bytes = random.bytes(0);
  const BufferHandle input = createBuffer(session.context(), bytes.size(), bytes.data());
  const BufferHandle weights = createBuffer(session.context(), bytes.size(), bytes.data());
  const BufferHandle output = createBuffer(session.context(), t.bufferBytes(t.out));
  const std::array<Plan, 3> plans{
      {{session.context(), t}, {session.context(), t}, {session.context(), t}}};
  setWindow(plans[1], t, PRECALLBACK, weights.get());
  setWindow(plans[2], t, POSTCALLBACK, weights.get());

  const auto secondsOf = [&](const Plan& plan) {
    return secondsFor([&] {
      cl_mem in = input.get();
      cl_mem out = output.get();
      for (int run = 0; run < 3; ++run) plan.enqueue(session.queue(), &in, &out);
      session.finish();
    });
  };
  // The plans take turns. The first round bakes them, and the median ignores it.
  constexpr std::size_t kRounds = 31;
  std::array<std::vector<double>, 2> ratios;
  for (std::size_t round = 0; round < kRounds; ++round) {
    const double plain = secondsOf(plans[0]);
    ratios[0].push_back(secondsOf(plans[1]) / plain);
    ratios[1].push_back(secondsOf(plans[2]) / plain);
  }
  std::cout << "| " << name << " |";
  for (std::vector<double>& each : ratios) {
    std::sort(each.begin(), each.end());
    std::cout << " " << fixed(each[kRounds / 2], 2) << " |";
  }
  std::cout << std::endl;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 2) throw std::invalid_argument("give cases, such as c2c:1024:s:4096");
  cl_device_id device = preferredDevice();
  const Session session(device);
  std::cout << "Device: " << deviceName(device) << "\nLibrary: " << loadedLibraryPath()
            << "\n\n| case | with a pre-callback | with a post-callback |\n|---|---|---|\n";
  for (const char* name : std::span(argv, argc).subspan(1)) measure(session, name);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
