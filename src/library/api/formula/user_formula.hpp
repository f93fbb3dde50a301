// What a clfftFormulaHandle names.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "api/formula/lengths.hpp"
#include "api/formula/parser.hpp"
#include "api/observer.hpp"
#include "profile/probe.hpp"
#include "runtime/formula_runner.hpp"

namespace clfft {

/// Thread-safe. A call that throws changes nothing.
class UserFormula {
 public:
  UserFormula(cl_context context, Precision precision, std::string_view text);

  /// It never changes.
  [[nodiscard]] const ParsedFormula& parsed() const { return parsed_; }

  void setLength(std::string_view name, Count length);
  void setScalar(std::string_view name, double value);
  void requireDimensions(std::string_view name, std::size_t count) const;

  /// Its lists must have the length that requireDimensions() accepts.
  void setArray(std::string_view name, const GivenArray& array);
  void setBuffer(std::string_view name, cl_mem buffer, Count offset);

  /// With the extents that follow from all that has been set.
  FormulaArray array(std::string_view name);

  void observe(Observer observer);
  void bake(cl_command_queue queue);
  void enqueue(cl_command_queue queue, std::span<const cl_event> wait, cl_event* done);

  /// Throws unless it is baked.
  std::string description();
  std::uint64_t heldBytes();

 private:
  /// Unbakes it, unless nothing changes.
  void give(GivenLengths given);

  /// Bakes it, unless it is baked.
  FormulaRunner& runnerFor(cl_command_queue queue);
  [[nodiscard]] std::unique_ptr<Probe> probeFor(const FormulaRunner& runner,
                                                double bakeStart) const;

  ContextHandle context_;
  Precision precision_;
  ParsedFormula parsed_;
  std::mutex mutex_;
  GivenLengths given_;
  std::vector<std::optional<double>> scalars_;
  std::vector<Memory> buffers_;
  Observer observer_;
  std::unique_ptr<FormulaRunner> runner_;
  std::unique_ptr<Probe> probe_;  ///< null unless the profiler is on
};

}  // namespace clfft
