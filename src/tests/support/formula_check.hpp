// Runs a formula through the public interface, and compares all that it touched with the host's
// evaluation.
#pragma once

#include <optional>
#include <string>

#include "support/formula_case.hpp"
#include "tools/devices.hpp"

namespace clfft::test {

/// Owns a handle.
class FormulaHandle {
 public:
  FormulaHandle(cl_context context, const std::string& text,
                clfftPrecision precision = CLFFT_SINGLE);
  FormulaHandle(const FormulaHandle&) = delete;
  FormulaHandle(FormulaHandle&&) = delete;
  FormulaHandle& operator=(const FormulaHandle&) = delete;
  FormulaHandle& operator=(FormulaHandle&&) = delete;
  ~FormulaHandle() { clfftDestroyFormula(&handle_); }

  [[nodiscard]] clfftFormulaHandle get() const { return handle_; }
  [[nodiscard]] std::string description() const;

 private:
  clfftFormulaHandle handle_ = 0;
};

struct Circumstances {
  /// If set, it seeds the arrays' offsets, orders, gaps and negative strides.
  std::optional<unsigned> layouts;

  /// The first output has an input's buffer: one of its shape, if there is any.
  bool inPlace = false;
  bool inSlices = false;   ///< the device reports the largest array's size as its limit
  bool runsTwice = false;  ///< and must give the same bits
};

struct FormulaOutcome {
  std::string fault;  ///< empty if all was well
  std::string plan;   ///< its description
};

FormulaOutcome checkFormula(const tools::Session& session, const FormulaCase& formula,
                            const Circumstances& circumstances = {});

}  // namespace clfft::test
