// What a clfftNufftHandle names.
#pragma once

#include <mutex>

#include "api/observer.hpp"
#include "nufft/engine.hpp"

namespace clfft {

/// Thread-safe. A call that is refused changes nothing.
class UserNufft {
 public:
  /// Throws unless the specification is within the limits.
  UserNufft(cl_context context, nufft::Specification specification);

  void setSign(int sign);
  void setOrder(clfftModeOrder order);
  void setPoints(cl_command_queue queue, std::span<const cl_event> wait, const clfftPoints& points,
                 const clfftPoints* frequencies);
  void setWeights(cl_command_queue queue, std::span<const cl_event> wait, cl_mem weights,
                  Count offset);
  void observe(Observer observer);

  /// The plan fills in the conventions.
  void enqueue(nufft::Work work, cl_command_queue queue, std::span<const cl_event> wait,
               cl_event* done);

  [[nodiscard]] double correction(double frequency) const;
  std::string description();
  std::uint64_t heldBytes();

 private:
  void requireModes(std::string_view what) const;
  nufft::Engine& engineWithPoints();
  void requireOwnDevice(cl_command_queue queue) const;
  void checkBuffers(const nufft::Work& work) const;
  [[nodiscard]] Subject subjectOf(const nufft::Work& work) const;

  ContextHandle context_;
  nufft::Specification specification_;
  std::optional<nufft::Window> window_;  ///< of cells
  std::mutex mutex_;
  nufft::Conventions conventions_;
  Observer observer_;
  std::unique_ptr<nufft::Engine> engine_;
  std::map<std::pair<clfftNufftOperation, Count>, std::unique_ptr<Probe>> probes_;
};

}  // namespace clfft
