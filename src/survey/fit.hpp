// Fits one cost model to the rows of one family of devices, and measures how well it then chooses.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>

#include "least_squares.hpp"
#include "plan/cost/fused_work.hpp"
#include "plan/scheduling/scheduler.hpp"
#include "shapes.hpp"
#include "timings.hpp"

namespace clfft::survey {

/// How much longer the model's first choice takes than the best schedule that was timed: 0.05 for
/// 5%.
struct Regret {
  double mean = 0;
  double worst = 0;
  std::string worstShape;
  std::size_t shapes = 0;
};

struct Regrets {
  Regret alone;
  Regret fused;
};

/// Model is GpuCostModel or CpuCostModel.
template <class Model>
class Fit {
 public:
  using Coefficients = typename Model::Coefficients;

  void add(const DeviceRows& survey) {
    const DeviceTraits& device = devices_.emplace_back(fastestTraits(survey.device));
    std::map<std::string, Shape> shapes;
    for (const auto& [row, launch] : timingsOf(survey)) {
      Shape& shape =
          shapes.try_emplace(row.shape, Shape{row.shape, devices_.size() - 1}).first->second;
      shape.timings.push_back({estimateOf(launch, device), row.microseconds});
      if (const std::optional<double> error = registerErrorOf(row, launch, device))
        registerErrors_.push_back(*error);
    }
    for (auto& [name, shape] : shapes) shapes_.push_back(std::move(shape));
  }

  /// Fitted to all rows.
  [[nodiscard]] Coefficients coefficients() const { return fitWithout(kFolds, 1e-6); }

  /// The root mean square of log(estimated / real registers). Nothing if no row has them.
  [[nodiscard]] std::optional<double> registerError() const {
    if (registerErrors_.empty()) return std::nullopt;
    const Vector& errors = registerErrors_;
    return std::sqrt(std::inner_product(errors.begin(), errors.end(), errors.begin(), 0.0) /
                     toDouble(std::ssize(errors)));
  }

  /// Of these coefficients, on all shapes.
  [[nodiscard]] Regrets regretOf(const Coefficients& costs) const {
    return regret([&](std::size_t /*shape*/) -> const Coefficients& { return costs; });
  }

  /// By cross-validation: each shape is judged by a fit that saw none of its rows.
  [[nodiscard]] Regrets heldOutRegret() const {
    constexpr double kEnoughToRank = 0.003;
    std::vector<Coefficients> fits;
    for (std::size_t fold = 0; fold < kFolds; ++fold)
      fits.push_back(fitWithout(fold, kEnoughToRank));
    return regret([&](std::size_t shape) -> const Coefficients& { return fits[shape % kFolds]; });
  }

 private:
  static constexpr std::size_t kFolds = 5;

  /// The model's cycles for one row, given coefficients.
  using Estimate = std::function<double(const Coefficients&)>;

  struct Rated {
    Estimate cycles;
    double microseconds = 0;
  };

  struct Shape {
    std::string name;
    std::size_t device = 0;
    std::vector<Rated> timings;
  };

  static Estimate estimateOf(const LaunchPlan& launch, const DeviceTraits& device) {
    if constexpr (std::is_same_v<Coefficients, GpuCoefficients>) {
      if (launch.isFused()) {
        return [work = FusedWork(launch.passes, device), pace = launch.pace,
                device](const Coefficients& costs) { return work.cycles(pace, device, costs); };
      }
    }
    const auto& [whole, any] = launch.passes.front();
    const Pass pass = asRated(whole, device);
    const auto schedule = std::get<typename Model::OwnSchedule>(any);
    const Workload work = WorkCounter(pass, any).count(schedule);
    const double share = toDouble(whole.lineCount()) / toDouble(pass.lineCount());
    return [=](const Coefficients& costs) {
      return costs.launch + share * estimateCycles(pass, schedule, work, device, costs);
    };
  }

  /// The unknowns are logarithms, which keeps the coefficients positive. First comes each
  /// coefficient over its default, and then each device's clock in GHz.
  static Coefficients coefficientsAt(const Vector& unknowns) {
    Coefficients costs;
    for (std::size_t i = 0; i < Model::kFields.size(); ++i)
      costs.*Model::kFields.at(i).member *= std::exp(unknowns[i]);
    return costs;
  }

  /// The regret as a smooth function of the errors, which a fit can follow. It is the mean of
  /// log(time / best time) if a schedule is chosen with a chance that falls by a factor of e for
  /// each 1% of its estimate.
  static double likelyRegret(const Shape& shape, const Vector& errors) {
    constexpr double kSpread = 0.01;
    Vector times;
    Vector estimates;
    for (const Rated& timing : shape.timings) {
      times.push_back(std::log(timing.microseconds));
      estimates.push_back(times.back() + errors[estimates.size()]);
    }
    const double least = *std::min_element(estimates.begin(), estimates.end());
    double chances = 0;
    double sum = 0;
    for (std::size_t i = 0; i < times.size(); ++i) {
      const double chance = std::exp((least - estimates[i]) / kSpread);
      chances += chance;
      sum += chance * times[i];
    }
    return sum / chances - *std::min_element(times.begin(), times.end());
  }

  /// For each shape outside one fold, the errors in the logarithms of its times, and its regret.
  /// Then the priors.
  [[nodiscard]] Vector residualsAt(const Vector& unknowns, std::size_t fold) const {
    const Coefficients costs = coefficientsAt(unknowns);
    Vector residuals;
    for (std::size_t i = 0; i < shapes_.size(); ++i) {
      if (i % kFolds == fold) continue;
      const Shape& shape = shapes_[i];
      const double cyclesPerMicrosecond =
          1000 * std::exp(unknowns[Model::kFields.size() + shape.device]);
      Vector errors;
      double mean = 0;
      for (const Rated& timing : shape.timings) {
        const double predicted = timing.cycles(costs) / cyclesPerMicrosecond;
        errors.push_back(std::log(predicted / timing.microseconds));
        mean += errors.back() / static_cast<double>(shape.timings.size());
      }
      for (const double error : errors)
        residuals.push_back(error - mean + Model::kWeights.sharedError * mean);
      residuals.push_back(Model::kWeights.regret * likelyRegret(shape, errors));
    }
    for (const double unknown : unknowns) residuals.push_back(Model::kWeights.prior * unknown);
    return residuals;
  }

  [[nodiscard]] Coefficients fitWithout(std::size_t fold, double precision) const {
    return coefficientsAt(
        leastSquares([&](const Vector& unknowns) { return residualsAt(unknowns, fold); },
                     Vector(Model::kFields.size() + devices_.size()), precision));
  }

  template <class CoefficientsFor>
  [[nodiscard]] Regrets regret(const CoefficientsFor& coefficientsFor) const {
    Regrets both;
    for (std::size_t i = 0; i < shapes_.size(); ++i) {
      const Shape& shape = shapes_[i];
      const auto timeOfLeast = [&](const auto& key) {
        return std::min_element(shape.timings.begin(), shape.timings.end(),
                                [&](const Rated& a, const Rated& b) { return key(a) < key(b); })
            ->microseconds;
      };
      const double chosen =
          timeOfLeast([&](const Rated& each) { return each.cycles(coefficientsFor(i)); });
      const double own =
          chosen / timeOfLeast([](const Rated& each) { return each.microseconds; }) - 1;
      Regret& all = isFused(shape.name) ? both.fused : both.alone;
      all.mean += (own - all.mean) / static_cast<double>(++all.shapes);
      if (own >= all.worst) std::tie(all.worst, all.worstShape) = std::pair(own, shape.name);
    }
    return both;
  }

  std::vector<DeviceTraits> devices_;
  std::vector<Shape> shapes_;
  Vector registerErrors_;
};

}  // namespace clfft::survey
