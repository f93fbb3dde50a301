// What a profile knows of each distinct transform. Times are in seconds.
#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "model/device_traits.hpp"
#include "model/problem.hpp"
#include "report/case_name.hpp"
#include "report/statistics.hpp"

namespace clfft {

/// Any number of durations, in bounded memory. The count and the total are exact. The statistics
/// come from a reservoir: a sample in which every duration so far is equally likely to be.
class Durations {
 public:
  static constexpr std::size_t kReservoir = 1024;

  void add(double seconds);

  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] double total() const { return total_; }

  /// Nothing if there are no durations.
  [[nodiscard]] std::optional<clfftStatistics> statistics() const;

 private:
  std::uint64_t count_ = 0;
  double total_ = 0;
  std::vector<double> reservoir_;
  std::minstd_rand random_;  // NOLINT(cert-msc32-c, cert-msc51-cpp): it need only be even
};

/// The device's work for one kernel, or for whole runs.
struct Work {
  Durations times;
  double bytes = 0;  ///< read and written, in all

  void add(double seconds, double bytesMoved);

  /// At the median time. Nothing if that is unknown, or too short for the device's clock.
  [[nodiscard]] std::optional<double> bytesPerSecond() const;
};

/// Slices of a batch launch one kernel many times, so a kernel's number is not its launch's.
struct KernelLabel {
  std::size_t number = 0;  ///< among the run's distinct kernels
  std::string name;

  bool operator==(const KernelLabel&) const = default;
};

struct KernelFigures {
  KernelLabel label;
  Work work;
};

/// Where the kernels of bakes came from.
struct KernelOrigins {
  std::uint64_t compiled = 0;
  std::uint64_t diskCache = 0;
  std::uint64_t memoryCache = 0;
};

/// What makes a transform distinct.
struct Subject {
  CaseName name;
  bool preparesFilter = false;  ///< its runs are calls of clfftEnqueueFilter
  Problem problem;
  bool inPlace = false;
  std::size_t device = 0;  ///< its place in Figures::devices

  std::string formula;  ///< names a formula or a non-uniform FFT, which has no `name` or `problem`

  [[nodiscard]] std::string title() const { return formula.empty() ? name.text() : formula; }

  /// What the name leaves out, such as "in place, planar".
  [[nodiscard]] std::string layout() const;
  bool operator==(const Subject&) const = default;
};

struct TransformFigures {
  Subject subject;
  DeviceTraits traits;

  std::uint64_t runs = 0;  ///< that were queued; `work` has those that were timed
  Work work;               ///< a run's time is the sum of its kernels' times
  std::vector<KernelFigures> kernels;
  double hostSeconds = 0;          ///< to queue the runs, and to move arrays that lie on the host
  std::uint64_t scratchBytes = 0;  ///< the most that a run needed

  std::uint64_t bakes = 0;
  double bakeSeconds = 0;
  KernelOrigins origins;
  std::uint64_t discarded = 0;  ///< baked plans that were destroyed, or unbaked by a setter
  std::uint64_t rebakes = 0;    ///< bakes that keeping one of those would have saved
  double rebakeSeconds = 0;
};

struct Figures {
  std::uint64_t process = 0;
  std::vector<std::string> devices;
  std::vector<TransformFigures> transforms;
  std::uint64_t unlistedBakes = 0;  ///< of transforms for which there was no room
};

/// The longest device time first.
std::vector<const TransformFigures*> byTotalTime(const Figures& figures);

}  // namespace clfft
