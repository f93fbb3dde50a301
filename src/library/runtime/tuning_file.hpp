#pragma once

#include "model/device_facts.hpp"
#include "plan/tuning_table.hpp"
#include "runtime/environment.hpp"

namespace clfft {

/// A device's tuning table on disk.
class TuningFile {
 public:
  /// A file that is missing or unreadable gives an empty table.
  TuningFile(const DeviceFacts& device, const Environment& environment);

  /// Logs each line that it passes over.
  std::optional<Schedule> find(const Pass& pass, const DeviceTraits& device);

  /// Throws if saving would be impossible, or would destroy a file that is not understood.
  void requireReplaceable() const;

  void set(const Pass& pass, const Schedule& schedule) { table_.set(pass, schedule); }
  void save() const;

 private:
  const Environment& environment_;
  std::string path_;
  std::optional<std::string> contents_;
  TuningTable table_;
  std::size_t logged_ = 0;
};

}  // namespace clfft
