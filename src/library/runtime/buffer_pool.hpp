// Temporary buffers that a plan owns, and lends to one run at a time.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "runtime/device.hpp"
#include "runtime/run.hpp"

namespace clfft {

/// Runs on one queue take turns with one buffer. A run on another queue gets its own while that one
/// is busy, so that queues never wait for each other. A few buffers are kept for later runs; any
/// others are released as soon as their last run ends.
///
/// Taking turns needs an event for each run, which would add a quarter to the time of a small
/// transform. So the first in-order queue keeps a small buffer to itself, and needs none.
///
/// Not thread-safe.
class BufferPool {
  class Entry;

  /// Takes the buffer out of use. The driver keeps it for as long as queued work needs it.
  struct Discard {
    std::shared_ptr<Entry> owner;
    void operator()(Entry* entry) const noexcept;
  };

 public:
  /// One buffer, for one run. A lease that is dropped without endsWith() discards its buffer.
  class Lease {
   public:
    explicit Lease(const std::shared_ptr<Entry>& entry) : entry_(entry.get(), Discard{entry}) {}

    /// Of a buffer that only the run's queue uses.
    explicit Lease(cl_mem unshared) : unshared_(unshared) {}

    [[nodiscard]] cl_mem buffer() const;

    /// If it is not, there is no call for lastUse() and endsWith().
    [[nodiscard]] bool isShared() const { return unshared_ == nullptr; }

    /// The run must wait for it.
    [[nodiscard]] cl_event lastUse() const;

    /// Gives the buffer back, for use after this event.
    void endsWith(cl_event done);

   private:
    std::unique_ptr<Entry, Discard> entry_;
    cl_mem unshared_ = nullptr;
  };

  /// Nothing if the device has no room for the buffer beside the run's output.
  std::optional<Lease> take(const Device& device, const Run& run, std::size_t bytes);

  /// Of the buffers that it has not released.
  [[nodiscard]] std::uint64_t heldBytes() const;

  enum class Contents { Any, Zeros };

  /// If new buffers hold zeros, each run must leave them so.
  explicit BufferPool(Contents contents) : contents_(contents) {}
  BufferPool() = default;
  BufferPool(const BufferPool&) = delete;
  BufferPool(BufferPool&&) = delete;
  BufferPool& operator=(const BufferPool&) = delete;
  BufferPool& operator=(BufferPool&&) = delete;
  ~BufferPool();

 private:
  [[nodiscard]] bool mayKeepAnother() const;
  std::optional<Lease> reuse(cl_command_queue queue, std::size_t bytes);

  Lease takeShared(const Device& device, const Run& run, std::size_t bytes);
  std::optional<Lease> takeUnshared(const Device& device, const Run& run, std::size_t bytes);

  Contents contents_ = Contents::Any;
  std::vector<std::shared_ptr<Entry>> entries_;
  QueueHandle owner_;  ///< of `unshared_`; retained, so that no other queue gets its address
  BufferHandle unshared_;
  std::size_t unsharedBytes_ = 0;
};

}  // namespace clfft
