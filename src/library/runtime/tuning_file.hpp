#pragma once

#include <functional>

#include "model/device_facts.hpp"
#include "plan/tuning/table.hpp"
#include "runtime/environment.hpp"

namespace clfft {

/// A device's tuning table on disk.
class TuningFile {
 public:
  /// A file that is missing or unreadable gives an empty table.
  TuningFile(const DeviceFacts& device, const Environment& environment);

  /// Empty if there is no folder for tuning files.
  static std::string pathFor(const DeviceFacts& device, const Environment& environment);

  TuningTable& table() { return table_; }

  /// What has been passed over so far, and why: a file, or the first few lines.
  [[nodiscard]] std::vector<std::string> complaints() const;

  /// Throws if saving would be impossible, or would destroy a file that is not understood.
  void requireReplaceable() const;

  /// Saves a change to the table, and keeps what others save at the same time.
  static void update(const DeviceFacts& device, const Environment& environment,
                     const std::function<void(TuningTable&)>& change);

 private:
  /// Why the whole file is passed over, if it is.
  [[nodiscard]] std::optional<std::string> refusal() const;

  std::vector<std::string> paths_;  ///< the file, then any other that has a name of this device
  std::optional<std::string> contents_;
  TuningTable table_;
};

}  // namespace clfft
