// A non-uniform FFT on one device. Each kind is a part of one chain, which runs either way:
//
//   the points' values <-> grid <-> modes                              types 1 and 2
//   the frequencies' values <-> grid <-> grid <-> the points' values   type 3
//   the points' values <-> the caller's grid                           cells
#pragma once

#include "nufft/normal_operator.hpp"
#include "runtime/leases.hpp"

namespace clfft::nufft {

/// What a plan is created for.
struct Specification {
  Precision precision = Precision::Single;
  clfftNufftKind kind = CLFFT_NUFFT_MODES;
  std::size_t dimensions = 1;
  Lengths lengths;  ///< none for frequencies
  double tolerance = 1;
};

struct Conventions {
  int sign = -1;
  clfftModeOrder order = CLFFT_MODES_CENTRED;

  bool operator==(const Conventions&) const = default;
};

struct Work {
  clfftNufftOperation operation = CLFFT_NUFFT_TO_POINTS;
  Count vectors = 1;
  Conventions conventions;
  Vectors input;
  Vectors output;
};

/// Not thread-safe.
class Engine {
 public:
  Engine(Specification specification, cl_context context, cl_device_id device);

  [[nodiscard]] const Workshop& workshop() const { return workshop_; }
  [[nodiscard]] bool hasPoints() const { return hasPoints_; }
  [[nodiscard]] Count pointCount() const { return pointCount_; }

  /// Whether the sums have no terms.
  [[nodiscard]] bool isEmpty() const;

  /// How many elements a vector has on one side of an operation.
  [[nodiscard]] Count lengthOf(clfftNufftOperation operation, Side side) const;

  /// If it refuses them, the earlier points stay.
  void setPoints(Coordinates points, std::optional<Coordinates> frequencies, Commands& commands);
  void setWeights(cl_mem weights, Count offset, Commands& commands);

  /// Builds and sorts whatever the work needs, so that enqueue() only queues.
  void prepare(const Work& work, cl_command_queue queue);

  /// As Executor::enqueue(), from the run's queue and wait list. The routine is null without
  /// `each`.
  std::shared_ptr<const Routine> enqueue(const Work& work, Run run, cl_event* done,
                                         std::vector<EventHandle>* each);

  [[nodiscard]] std::string describe() const;
  [[nodiscard]] Count heldBytes() const;

 private:
  /// The buffers that one slice of the vectors works in.
  struct Room {
    Count vectors = 1;
    cl_mem fine = nullptr;
    cl_mem coarse = nullptr;  ///< the points' grid of type 3
    cl_mem carries = nullptr;
  };

  [[nodiscard]] Demand demand() const;
  void chooseGrids(const Coordinates& points, const std::optional<Coordinates>& frequencies);

  /// The set whose grid is transformed, and the set that an operation spreads from or interpolates
  /// at.
  PointSet& transformedSet() { return frequencies_ ? *frequencies_ : *points_; }
  PointSet* spreadSet(clfftNufftOperation operation);
  PointSet* interpolatedSet(clfftNufftOperation operation);

  [[nodiscard]] Count sliceOf(Count vectors) const;
  BakedPlan& transformFor(const Work& work, Count vectors);
  Room borrow(const Work& work, const Run& run, Leases& leases);
  void runSlice(const Work& work, const Room& room, Count first, Commands& commands);

  Specification specification_;
  Workshop workshop_;
  ExtentFinder extents_;
  std::unique_ptr<PointSet> points_;  ///< null until there have been some
  std::unique_ptr<PointSet> frequencies_;
  SetSizes sizes_;  ///< that type 3 has its grids for
  bool hasPoints_ = false;
  Count pointCount_ = 0;
  Count frequencyCount_ = 0;
  QueueHandle user_;  ///< of the runs since the points were set
  bool hasOtherUsers_ = false;
  Reusable weights_;
  std::map<std::tuple<Side, clfftModeOrder, Count>, std::unique_ptr<BakedPlan>> transforms_;
  std::unique_ptr<NormalOperator> normal_;
  Conventions normalConventions_;
  Count mostInSlice_ = kUnbounded;  ///< lowered once the device has had no room for more
  BufferPool fine_;
  BufferPool coarse_;
  BufferPool carries_;
};

}  // namespace clfft::nufft
