// clfft-fit: fits the cost model's coefficients to a survey's rows. scripts/fit-cost-model runs it.
#include <iomanip>
#include <iostream>

#include "fit.hpp"
#include "model/text.hpp"
#include "models.hpp"

namespace {

using namespace clfft;
using namespace clfft::survey;

constexpr const char* kUsage =
    R"(usage: clfft-fit write ROWS...   prints the header plan/cost/fitted.hpp
       clfft-fit check ROWS...   fails unless the header that it was built with follows from the rows
Both report on stderr how well each family's fit chooses.
)";

constexpr const char* kPreamble =
    R"(// Written by scripts/fit-cost-model from the timings in src/survey/rows. Do not edit.
#pragma once

#include <array>

#include "plan/cost/coefficients.hpp"

namespace clfft {

// clang-format off
)";

/// The header has four digits, and another maths library may round the last one the other way.
constexpr double kTolerance = 0.002;

constexpr double kMostFusedRegret = 0.10;
constexpr double kMostRegisterError = 0.20;

/// Reports the regret, if it is for any shapes.
bool meets(const std::string& subject, const Regret& regret, const Regret& unfitted,
           double target) {
  if (regret.shapes == 0) return true;
  std::cerr << std::fixed << std::setprecision(1) << subject << ", " << regret.shapes
            << " shapes held out in turn: the first choice trails the best by " << 100 * regret.mean
            << "% in the mean (target " << 100 * target << "%, without a fit "
            << 100 * unfitted.mean << "%), and by " << 100 * regret.worst << "% for "
            << regret.worstShape << "\n";
  return regret.mean <= target;
}

template <class Model>
class Families {
 public:
  void add(const DeviceRows& survey) { fits_[fastestTraits(survey.device).family].add(survey); }

  /// Prints this model's part of the header.
  void write() const {
    std::cout << "inline constexpr std::array<Fitted<" << Model::kName << "Coefficients>, "
              << fits_.size() << "> kFitted" << Model::kName << "s{"
              << (fits_.empty() ? "" : "{\n");
    for (const auto& [family, fit] : fits_) {
      const auto costs = fit.coefficients();
      std::cout << "  {\"" << family << "\", {\n" << std::setprecision(4);
      for (const auto& [name, member] : Model::kFields)
        std::cout << "    ." << name << " = " << costs.*member << ",\n";
      std::cout << "  }},\n";
    }
    std::cout << (fits_.empty() ? "" : "}") << "};\n";
  }

  /// False if a family's choices trail the best by more than the model's target.
  [[nodiscard]] bool report() const {
    bool good = true;
    for (const auto& [family, fit] : fits_) {
      const Regrets fitted = fit.heldOutRegret();
      const Regrets unfitted = fit.regretOf({});
      good = meets(concat(family, ", passes"), fitted.alone, unfitted.alone, Model::kMostRegret) &&
             good;
      good = meets(concat(family, ", fused launches"), fitted.fused, unfitted.fused,
                   kMostFusedRegret) &&
             good;
      if (const std::optional<double> error = fit.registerError()) {
        std::cerr << family << ", registers: the estimate is off by " << 100 * *error
                  << "% (target " << 100 * kMostRegisterError << "%)\n";
        good = good && *error <= kMostRegisterError;
      }
    }
    return good;
  }

  [[nodiscard]] bool matchCommitted() const {
    bool match = Model::kCommitted.size() == fits_.size();
    for (const auto& [family, committed] : Model::kCommitted) {
      if (!fits_.contains(family)) return false;
      const auto costs = fits_.at(family).coefficients();
      for (const auto& [name, member] : Model::kFields)
        match = match && std::abs(committed.*member / costs.*member - 1) <= kTolerance;
    }
    return match;
  }

 private:
  std::map<std::string_view, Fit<Model>> fits_;
};

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.empty() || (arguments[0] != "write" && arguments[0] != "check")) {
    std::cerr << kUsage;
    return 2;
  }
  Families<GpuCostModel> gpus;
  Families<CpuCostModel> cpus;
  for (const std::string& path : std::span(arguments).subspan(1)) {
    const std::vector<DeviceRows> surveys = readRows(path);
    if (surveys.empty()) throw std::runtime_error(path + " has no rows");
    for (const DeviceRows& survey : surveys) {
      if (survey.rows.empty())
        throw std::runtime_error(path + " has no rows for " + survey.device.name);
      fastestTraits(survey.device).kind == DeviceKind::Gpu ? gpus.add(survey) : cpus.add(survey);
    }
  }
  const bool gpusChooseWell = gpus.report();
  const bool chooseWell = cpus.report() && gpusChooseWell;
  if (arguments[0] == "write") {
    std::cout << kPreamble;
    gpus.write();
    cpus.write();
    std::cout << "// clang-format on\n\n}  // namespace clfft\n";
    return 0;
  }
  if (!gpus.matchCommitted() || !cpus.matchCommitted())
    throw std::runtime_error(
        "plan/cost/fitted.hpp does not follow from the rows; run scripts/fit-cost-model");
  if (!chooseWell) throw std::runtime_error("a family misses its target");
  return 0;
} catch (const std::exception& error) {
  std::cerr << "clfft-fit: " << error.what() << "\n";
  return 1;
}
