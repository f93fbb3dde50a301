#include "client/nufft/nufft.hpp"

#include <iostream>
#include <numbers>
#include <random>

#include "client/common/device_choice.hpp"
#include "client/common/session.hpp"
#include "client/common/text_output.hpp"
#include "opencl/query.hpp"
#include "report/numbers.hpp"
#include "tools/nufft.hpp"
#include "tools/plan.hpp"
#include "tools/stopwatch.hpp"

namespace clfft::client {
namespace {

/// Direct sums are slow. So the inputs are zero but for a few, and only some results are compared.
constexpr size_t kInputs = 16;
constexpr size_t kResults = 1000;

/// The points, or the modes.
struct Set {
  size_t count;
  std::function<tools::Places::value_type(size_t index)> placeOf;
};

/// Up to `most` indices, from the first to the last.
std::vector<size_t> evenlyOver(size_t count, size_t most) {
  std::vector<size_t> indices(std::min(count, most));
  for (size_t i = 1; i < indices.size(); ++i)
    indices[i] = static_cast<size_t>(std::uint64_t{count - 1} * i / (indices.size() - 1));
  return indices;
}

class NufftBench {
 public:
  NufftBench(const Options& options, cl_device_id device)
      : options_(options),
        nufft_{.precision = options.transform.precision,
               .lengths = options.transform.lengths,
               .tolerance = options.tolerance},
        session_(device),
        plan_(session_.context(), nufft_) {
    const auto memory = query<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE);
    const double values = static_cast<double>(options.transform.batch) *
                          static_cast<double>(options.nufftPoints + options.transform.points());
    if (values * static_cast<double>(2 * options.transform.scalarBytes()) >
        static_cast<double>(memory))
      throw std::runtime_error("the values at the points and the modes exceed the device's memory");
    std::mt19937_64 random;
    points_.resize(options.nufftPoints);
    for (auto& point : points_) {
      for (size_t axis = 0; axis < nufft_.lengths.size(); ++axis)
        point.at(axis) =
            static_cast<float>((static_cast<double>(random()) * 0x1p-63 - 1) * std::numbers::pi);
    }
  }

  /// Whether both types are within twice the tolerance.
  bool run() {
    const tools::PointBuffer coordinates(session_.context(), nufft_, points_);
    const double setting = medianMs([&] {
      tools::require(clfftSetNufftPoints(plan_.handle(), session_.queue(), 0, nullptr,
                                         coordinates.get(), nullptr));
    });
    std::cout << "Set points: " << significant(setting, 4) << " ms" << std::endl;
    const Set points{points_.size(), [&](size_t index) { return points_[index]; }};
    const Set modes{options_.transform.points(), [&](size_t index) {
                      return tools::modeAt(index, nufft_.lengths, nufft_.order);
                    }};
    const bool isFromRight = report("Type 1:     ", CLFFT_NUFFT_FROM_POINTS, points, modes);
    const bool isToRight = report("Type 2:     ", CLFFT_NUFFT_TO_POINTS, modes, points);
    std::cout << "Memory:     " << fixed(static_cast<double>(plan_.memoryUsage()) / (1 << 20), 1)
              << " MiB\n";
    if (options_.explain) std::cout << plan_.description();
    return isFromRight && isToRight;
  }

 private:
  /// The first runs build kernels and sort the points, and are left out.
  double medianMs(const std::function<void()>& work) const {
    work();
    work();
    std::vector<double> seconds(std::max<size_t>(options_.runs, 1));
    for (double& each : seconds) each = tools::secondsFor(work);
    std::ranges::sort(seconds);
    return 1e3 * seconds[seconds.size() / 2];
  }

  /// It checks the last vector.
  bool report(const char* label, clfftNufftOperation operation, const Set& from,
              const Set& to) const {
    const size_t vectors = options_.transform.batch;
    std::vector<double> parts(2 * vectors * from.count);
    tools::Places sources;
    tools::Signal values;
    for (const size_t index : evenlyOver(from.count, kInputs)) {
      sources.push_back(from.placeOf(index));
      values.emplace_back(parts[2 * ((vectors - 1) * from.count + index)] =
                              static_cast<double>(values.size() + 1));
    }
    const tools::RealBuffer input(session_.context(), nufft_.precision, parts);
    const tools::RealBuffer output(session_.context(), nufft_.precision, {},
                                   2 * vectors * to.count);
    const double ms = medianMs([&] {
      tools::require(clfftEnqueueNufft(plan_.handle(), operation, vectors, session_.queue(), 0,
                                       nullptr, nullptr, input.get(), 0, output.get(), 0));
      session_.finish();
    });

    const tools::Signal results = output.read(session_);
    const int sign = operation == CLFFT_NUFFT_TO_POINTS ? nufft_.sign : -nufft_.sign;
    tools::ErrorMeter meter;
    for (const size_t index : evenlyOver(to.count, kResults))
      meter.add(results[(vectors - 1) * to.count + index],
                tools::directSums(sources, values, {to.placeOf(index)}, sign).front());
    const double rate = static_cast<double>(vectors * points_.size()) / ms / 1e3;
    std::cout << label << significant(ms, 4) << " ms, " << significant(rate, 4)
              << " million points/s, error " << scientific(meter.relativeError(), 1) << std::endl;
    return meter.relativeError() <= 2 * nufft_.tolerance;
  }

  const Options& options_;
  tools::Nufft nufft_;
  ClientSession session_;
  tools::NufftPlan plan_;
  tools::Places points_;
};

}  // namespace

void runNufft(const Options& options) {
  cl_device_id device = chooseDevice(options.device);
  beginReport(options, device);
  if (!NufftBench(options, device).run())
    throw std::runtime_error("the error is above twice the tolerance");
}

}  // namespace clfft::client
