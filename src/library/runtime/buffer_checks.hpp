// What Enqueue finds out about the caller's buffers, before any work is queued.
#pragma once

#include "model/program.hpp"
#include "runtime/run.hpp"

namespace clfft {

/// The part of a buffer that a run may touch. Positions are in bytes, within the allocation.
struct Region {
  cl_mem allocation = nullptr;  ///< the parent, for a sub-buffer; null for a plane that is not used
  Count base = 0;               ///< of the buffer
  Count begin = 0;
  Count end = 0;
  Count start = 0;       ///< of the data; a callback may go before it
  bool readable = true;  ///< by kernels
  bool writable = true;
  bool aligned = true;  ///< for its elements; host memory need not be

  [[nodiscard]] bool overlaps(const Region& other) const;
  [[nodiscard]] bool overlapsAny(const std::array<Region, 2>& others) const {
    return overlaps(others[0]) || overlaps(others[1]);
  }
};

/// One region, or those of a real and an imaginary plane.
using Regions = std::array<Region, 2>;

struct RunRegions {
  Regions input;
  Regions output;
  std::array<Region, 2> callbackData;

  [[nodiscard]] Overlap overlap() const;
};

/// What an array needs of its buffers.
struct BufferNeeds {
  std::string name;
  const char* verb = "uses";
  std::size_t buffers = 1;
  std::optional<Count> bytes;  ///< unknown if a callback does the addressing
  Count scalarBytes = 1;
  Count alignment = 1;  ///< a power of two
  Count scalarsPerStride = 1;
  Count extent = 0;      ///< in strides
  Count before = 0;      ///< the part of the extent that lies before the start
  std::string contents;  ///< in words, for a message
};

/// The name is for messages, which speak of the "input buffer" and the like.
BufferNeeds needsOf(const Array& array, Precision precision, std::string name, Side side);

/// Throws unless the buffer has room for the data from `start` on, which is in scalars.
Region regionOf(cl_mem buffer, Count start, const BufferNeeds& needs, cl_context context);

/// Refuses output axes that put two results in one place.
[[noreturn]] void refuseCollision(std::span<const Axis> axes);

/// Works out what it can from the program once, so that checking a run allocates nothing.
class BufferChecks {
 public:
  /// The names are for messages, which speak of the "input buffer" and the like.
  BufferChecks(const Program& program, const char* inputName, const char* outputName,
               cl_context context);

  /// Whether the user's code does one side's loads or stores.
  [[nodiscard]] bool hasAccessor(Side side) const { return !(side == Side::In ? in_ : out_).bytes; }

  /// Throws if no run could give a right result in these buffers.
  [[nodiscard]] RunRegions checkData(const Run& run) const;

  /// Whether the run has scratch that kernels can use for this many bytes.
  [[nodiscard]] bool hasUsableScratch(const Run& run, const RunRegions& data,
                                      std::size_t bytes) const;

 private:
  static void checkCallbackOffset(const BufferNeeds& needs, Count start);
  [[nodiscard]] Regions regionsOf(const Run& run, Side side) const;
  void checkOutputPlanes(const Regions& planes) const;

  cl_context context_;
  BufferNeeds in_;
  BufferNeeds out_;
  Count scalarBytes_;
  std::vector<Axis> outputAxes_;
  bool outputCollides_;
};

}  // namespace clfft
