// Measured schedules, as the text that users keep. Every released version of it stays readable.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "model/calibration.hpp"
#include "plan/scheduling/schedule_text.hpp"
#include "plan/scheduling/validity.hpp"

namespace clfft {

class TuningTable {
 public:
  /// Empty text gives an empty table for the device. Each style of kernels is tuned apart, in lines
  /// that begin with its name; those of the default style have none.
  TuningTable(std::string_view text, const std::string& device,
              KernelStyle style = KernelStyle::Fastest);

  /// Why the whole text was passed over, if it was.
  [[nodiscard]] const std::optional<std::string>& refusal() const { return refusal_; }

  /// One message for each line that has been passed over so far.
  [[nodiscard]] const std::vector<std::string>& complaints() const { return complaints_; }

  /// The last schedule for this pass and style that is valid on the device. Failing that, one from
  /// a line that names no style, which is what early releases wrote for every style.
  std::optional<Schedule> find(const Pass& pass, const DeviceTraits& device);

  /// Offers this style's lines for a key, last first, until `take` finds no fault with one.
  void findPlan(std::string_view unstyled, const std::function<Fault(const PlanChoice&)>& take);

  /// The last calibration for a device of this size that is not absurd. It serves every style.
  std::optional<Calibration> findCalibration(const DeviceFacts& device);
  void setCalibration(const DeviceFacts& device, const Calibration& calibration);

  [[nodiscard]] bool has(std::string_view key) const;
  [[nodiscard]] bool hasLinesForPasses() const;

  /// Replaces the key's lines, and keeps their comments. All others stay as they are, understood or
  /// not.
  void set(std::string_view key, std::string_view choice);

  [[nodiscard]] std::string text() const;

 private:
  struct Entry {
    std::string text;
    std::string key;
    std::optional<Schedule> schedule;
    std::optional<PlanChoice> plan;
    std::optional<Calibration> calibration;
  };

  /// Puts the entry where the last line with its key is, and removes the others.
  void replace(Entry entry);

  /// Of the lines with this key before the one with this index, leaves only the comments.
  void remove(const std::string& key, std::size_t before);

  std::string_view lineEnd_ = "\n";  ///< as the text's first line has it
  std::string_view stylePrefix_;
  std::vector<Entry> lines_;
  std::optional<std::string> refusal_;
  std::vector<std::string> complaints_;
};

}  // namespace clfft
