// The way of host arrays to one device and back.
#pragma once

#include <list>
#include <memory>
#include <mutex>

#include "model/device_traits.hpp"
#include "opencl/pinned_memory.hpp"
#include "runtime/host_box.hpp"
#include "runtime/run.hpp"

namespace clfft {

/// What one thread needs to move data: a queue, a piece of pinned memory, and buffers for a chunk.
class Channel {
 public:
  static constexpr Count kUsualChunkBytes = 4 * kKiB * kKiB;

  /// About a third of that. Nothing overlaps with the copies of a chunk's first and last pieces,
  /// but smaller ones were slower on an H100, for the fixed cost of a transfer.
  static constexpr Count kPieceBytes = 1376 * kKiB;

  Channel(cl_context context, cl_device_id device);

  [[nodiscard]] cl_command_queue queue() const { return queue_.get(); }

  /// A buffer of at least this size, for one plane of one side.
  cl_mem buffer(Side side, std::size_t plane, Count bytes);

  /// These move the box's packed bytes from `first` on, a piece at most, to or from the same place
  /// in the buffer. They use the given queue, and wait.
  void send(const HostBox& box, Count first, cl_mem buffer, cl_command_queue queue);
  void receive(const HostBox& box, Count first, cl_mem buffer, cl_command_queue queue);

  /// Keeps buffers of more than two usual chunks only within the allowance, which they reduce.
  void trim(Count& allowance) noexcept;

 private:
  struct Sized {
    BufferHandle handle;
    Count bytes = 0;
  };

  std::span<std::byte> pieceFor(const HostBox& box, Count first);

  cl_context context_;
  QueueHandle queue_;
  std::optional<PinnedMemory> pinned_;
  Count pinnedBytes_ = 0;
  std::array<Sized, 4> buffers_;
};

/// Keeps the channels of one device between calls, as pinning memory takes longer than using it.
class Channels {
 public:
  static constexpr std::size_t kMostKept = 12;

  /// The buffers of large chunks are slow to allocate too, and may keep 1 / this of the memory.
  static constexpr Count kShareOfMemory = 128;

  /// Gives its channels back when it ends.
  class Lease {
   public:
    Lease(std::shared_ptr<Channels> owner, std::size_t count);
    Lease(const Lease&) = delete;
    Lease(Lease&&) = delete;
    Lease& operator=(const Lease&) = delete;
    Lease& operator=(Lease&&) = delete;
    ~Lease();

    Channel& operator[](std::size_t index) {
      return *std::next(held_.begin(), static_cast<std::ptrdiff_t>(index));
    }

   private:
    std::shared_ptr<Channels> owner_;
    std::list<Channel> held_;
  };

  Channels(cl_context context, cl_device_id device);

  [[nodiscard]] static std::size_t cachedBytes() { return 0; }

 private:
  ContextHandle context_;
  DeviceHandle device_;
  Count allowance_;
  std::mutex mutex_;
  std::list<Channel> idle_;
};

}  // namespace clfft
