// Times cases with a window, or with a callback that applies one, against the plain transform.
#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <iostream>

#include "report/numbers.hpp"
#include "tools/host_data.hpp"
#include "tools/plan.hpp"
#include "tools/stopwatch.hpp"

namespace {

using namespace clfft;
using namespace clfft::tools;

enum class Form { Plain, Callback, Indexed, Weights };

struct Column {
  const char* title;
  Form form;
  clfftSide side = CLFFT_INPUT;
};

constexpr std::array<Column, 6> kColumns{{{"plain, us", Form::Plain},
                                          {"pre-callback", Form::Callback},
                                          {"post-callback", Form::Callback, CLFFT_OUTPUT},
                                          {"indexed pre", Form::Indexed},
                                          {"indexed post", Form::Indexed, CLFFT_OUTPUT},
                                          {"weights", Form::Weights}}};

/// Each callback multiplies an element by the weight for its place in the row.
void setCallback(const Plan& plan, const Transform& t, const Column& column, cl_mem weights) {
  const bool pre = column.side == CLFFT_INPUT;
  const DataLayout& side = pre ? t.in : t.out;
  const std::string real = t.precision == CLFFT_DOUBLE ? "double" : "float";
  const std::string type = side.isReal() ? real : real + "2";
  const std::string weightAt = "((__global " + real + "*)weights)[";
  if (column.form == Form::Indexed) {
    const std::string source = type + " window(" + type +
                               " x, const ulong* i, __global void* weights, const " + real +
                               "* s) { return x * " + weightAt + "i[0]]; }";
    require(clfftSetPlanIndexedCallback(plan.get(), column.side, "window", source.c_str()));
    return require(clfftSetPlanCallbackData(plan.get(), column.side, weights, 0, nullptr));
  }
  const std::string element = "((__global " + type + "*)data)[offset]";
  const std::string weight =
      weightAt + "offset % " + std::to_string(t.storedLengths(side).front()) + "]";
  const std::string head = " window(__global void* data, uint offset, __global void* weights";
  const std::string source =
      pre ? type + head + ") { return " + element + " * " + weight + "; }"
          : "void" + head + ", " + type + " x) { " + element + " = x * " + weight + "; }";
  require(clfftSetPlanCallback(plan.get(), "window", source.c_str(), 0,
                               pre ? PRECALLBACK : POSTCALLBACK, &weights, 1));
}

/// Prints a row, and gives each column's time over that of the plain transform.
std::vector<double> measure(const Session& session, const std::string& name) {
  const Transform t = parseCase(name);
  if (t.batch == 0 || t.kind() == Kind::Filter || !t.in.isNative())
    throw std::invalid_argument(name + " is not a transform with a batch, such as c2c:1024:s:4096");
  HostData random(t, t.in);
  random.randomise(1);
  const std::span<std::byte> bytes = random.bytes(0);
  const BufferHandle input = createBuffer(session.context(), bytes.size(), bytes.data());
  const BufferHandle weights = createBuffer(session.context(), bytes.size(), bytes.data());
  const BufferHandle output = createBuffer(session.context(), t.bufferBytes(t.out));
  std::deque<Plan> plans;
  for (const Column& column : kColumns) {
    Transform own = t;
    if (column.form == Form::Weights) own.in.weighted.assign(t.lengths.size(), 1);
    const Plan& plan = plans.emplace_back(session.context(), own);
    if (column.form == Form::Callback || column.form == Form::Indexed)
      setCallback(plan, t, column, weights.get());
  }

  // A small case needs many runs in a row to hide the wait for the last one.
  const int runs = std::clamp(static_cast<int>((std::size_t{128} << 20) / bytes.size()), 3, 200);
  const auto secondsOf = [&](const Plan& plan) {
    return secondsFor([&] {
      cl_mem in = input.get();
      cl_mem out = output.get();
      for (int run = 0; run < runs; ++run) plan.enqueue(session.queue(), &in, &out);
      session.finish();
    });
  };
  // The plans take turns. The first round bakes them, and the median ignores it.
  constexpr std::size_t kRounds = 21;
  std::vector<std::vector<double>> figures(plans.size());
  for (std::size_t round = 0; round < kRounds; ++round) {
    const double plain = secondsOf(plans.front());
    figures.front().push_back(plain / runs * 1e6);
    for (std::size_t i = 1; i < plans.size(); ++i)
      figures[i].push_back(secondsOf(plans[i]) / plain);
  }
  std::vector<double> medians;
  std::cout << "| " << name << " |";
  for (std::vector<double>& each : figures) {
    std::sort(each.begin(), each.end());
    std::cout << " " << fixed(each[kRounds / 2], medians.empty() ? 1 : 2) << " |";
    medians.push_back(each[kRounds / 2]);
  }
  std::cout << std::endl;
  return medians;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 2) throw std::invalid_argument("give cases, such as c2c:1024:s:4096");
  cl_device_id device = preferredDevice();
  const Session session(device);
  std::cout << "Device: " << deviceName(device) << "\nLibrary: " << loadedLibraryPath()
            << "\n\n| case |";
  for (const Column& column : kColumns) std::cout << " " << column.title << " |";
  std::cout << "\n|---|---|---|---|---|---|---|\n";
  std::array<double, kColumns.size()> logarithms{};
  for (const char* name : std::span(argv, argc).subspan(1)) {
    const std::vector<double> row = measure(session, name);
    for (std::size_t i = 0; i < row.size(); ++i) logarithms.at(i) += std::log(row[i]);
  }
  std::cout << "| geometric mean | |";
  for (const double sum : std::span(logarithms).subspan(1))
    std::cout << " " << fixed(std::exp(sum / (argc - 1)), 2) << " |";
  std::cout << "\n";
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
