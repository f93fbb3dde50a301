#include "runtime/buffer_pool.hpp"

#include <algorithm>
#include <mutex>

#include "opencl/query.hpp"

namespace clfft {
namespace {

constexpr std::ptrdiff_t kKeptBuffers = 4;
constexpr std::size_t kLargestUnshared = std::size_t{8} << 20;

/// Whether a buffer might take the room that the run's output needs.
bool isLarge(std::size_t bytes, const Device& device) {
  return std::cmp_greater(bytes, device.facts().memoryBytes / 64);
}

bool meansNoRoom(cl_int status) {
  return status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES ||
         status == CL_OUT_OF_HOST_MEMORY || status == CL_INVALID_BUFFER_SIZE;
}

/// An output that has never been used may have no memory yet. It must get that first, or a large
/// temporary buffer could take it, where a smaller one would have served. Copying one byte out of
/// it does that. A migration would too, but crashes NVIDIA's driver if it waits for a user event.
EventHandle allocateOutput(cl_context context, const Run& run) {
  const BufferHandle byte = createBuffer(context, 1);
  EventHandle done;
  for (cl_mem output : run[Buffer::Output].planes) {
    if (output == nullptr) continue;
    const EventHandle previous = std::exchange(done, {});
    cl_event previousEvent = previous.get();
    const std::span<const cl_event> wait = previous ? std::span(&previousEvent, 1) : run.wait;
    check(clEnqueueCopyBuffer(run.queue, output, byte.get(), 0, 0, 1,
                              static_cast<cl_uint>(wait.size()),
                              wait.empty() ? nullptr : wait.data(), done.receive()),
          "clEnqueueCopyBuffer");
  }
  return done;
}

/// Some drivers allocate at the first use. That must not be in the middle of a run.
BufferHandle allocate(cl_context context, cl_command_queue queue, std::size_t bytes,
                      BufferPool::Contents contents, cl_event after, cl_event* done) {
  // The zeros come from the host: a driver may drop a queued fill if a command before it fails.
  std::vector<std::byte> zeros(contents == BufferPool::Contents::Zeros ? bytes : 0);
  BufferHandle buffer = createBuffer(context, bytes, zeros.empty() ? nullptr : zeros.data());
  const cl_uchar zero = 0;
  check(clEnqueueFillBuffer(queue, buffer.get(), &zero, 1, 0, 1, after != nullptr ? 1 : 0,
                            after != nullptr ? &after : nullptr, done),
        "clEnqueueFillBuffer");
  return buffer;
}

}  // namespace

/// A buffer that is not kept has a hold for each of its runs that has not ended. The driver's
/// thread drops those, and the last one releases the buffer. So the plan's thread touches `buffer`
/// and `lastUse` only while it has a hold, or if the buffer is kept.
class BufferPool::Entry {
 public:
  Entry(cl_context context, cl_command_queue user, std::size_t size, bool isKept, Contents contents,
        cl_event after)
      : queue(user), bytes(size), kept(isKept) {
    buffer = allocate(context, queue, size, contents, after, lastUse.receive());
  }

  [[nodiscard]] bool isReleased() {
    const std::lock_guard lock(mutex_);
    return !buffer;
  }

  /// False if the buffer is gone.
  bool hold() {
    const std::lock_guard lock(mutex_);
    ++holds_;
    return static_cast<bool>(buffer);
  }

  /// Releases under the lock, so that nothing is left to release once discard() has returned.
  static void CL_CALLBACK dropHold(cl_event /*done*/, cl_int /*status*/, void* owner) {
    const std::unique_ptr<std::shared_ptr<Entry>> held(static_cast<std::shared_ptr<Entry>*>(owner));
    Entry& entry = **held;
    const std::lock_guard lock(entry.mutex_);
    if (--entry.holds_ > 0) return;
    entry.lastUse = {};
    entry.buffer = {};
  }

  /// Releases outside the lock, which the driver may be waiting for while it holds one of its own.
  void discard() noexcept {
    BufferHandle memory;
    EventHandle event;
    const std::lock_guard lock(mutex_);
    memory = std::move(buffer);
    event = std::move(lastUse);
  }

  [[nodiscard]] cl_int status() const {
    return query<cl_int>(lastUse.get(), CL_EVENT_COMMAND_EXECUTION_STATUS);
  }

  BufferHandle buffer;
  EventHandle lastUse;
  cl_command_queue queue;  ///< only compared, so not retained
  const std::size_t bytes;
  const bool kept;

 private:
  std::mutex mutex_;
  std::size_t holds_ = 1;
};

void BufferPool::Discard::operator()(Entry* entry) const noexcept {
  entry->discard();
}

cl_mem BufferPool::Lease::buffer() const {
  return isShared() ? entry_->buffer.get() : unshared_;
}

cl_event BufferPool::Lease::lastUse() const {
  return entry_->lastUse.get();
}

// NOLINTBEGIN(bugprone-unused-return-value): each pointer that is released has another owner
void BufferPool::Lease::endsWith(cl_event done) {
  entry_->lastUse = EventHandle::retain(done);
  if (!entry_->kept) {
    auto owner = std::make_unique<std::shared_ptr<Entry>>(entry_.get_deleter().owner);
    // Wine has no such callbacks. Then the buffer is discarded, and serves this run alone.
    if (clSetEventCallback(done, CL_COMPLETE, Entry::dropHold, owner.get()) != CL_SUCCESS) return;
    owner.release();
  }
  entry_.release();
}
// NOLINTEND(bugprone-unused-return-value)

BufferPool::~BufferPool() {
  for (const auto& entry : entries_) entry->discard();
}

std::uint64_t BufferPool::heldBytes() const {
  std::uint64_t bytes = unsharedBytes_;
  for (const auto& entry : entries_) bytes += entry->isReleased() ? 0 : entry->bytes;
  return bytes;
}

bool BufferPool::mayKeepAnother() const {
  const auto kept = std::count_if(entries_.begin(), entries_.end(), [](const auto& entry) {
    return entry->kept && !entry->isReleased();
  });
  return kept + (owner_ ? 1 : 0) < kKeptBuffers;
}

std::optional<BufferPool::Lease> BufferPool::reuse(cl_command_queue queue, std::size_t bytes) {
  auto found = std::find_if(entries_.begin(), entries_.end(),
                            [&](const auto& entry) { return entry->queue == queue; });
  if (found == entries_.end()) {
    found = std::find_if(entries_.begin(), entries_.end(), [](const auto& entry) {
      return entry->kept && entry->status() <= CL_COMPLETE;
    });
  }
  if (found == entries_.end() || !(*found)->hold()) return std::nullopt;
  Lease lease(*found);
  // Waiting for a run that failed would fail the next one too.
  if ((*found)->bytes < bytes || (*found)->status() < CL_COMPLETE) return std::nullopt;
  (*found)->queue = queue;
  return lease;
}

std::optional<BufferPool::Lease> BufferPool::takeUnshared(const Device& device, const Run& run,
                                                          std::size_t bytes) {
  const bool available = owner_ ? owner_.get() == run.queue : mayKeepAnother();
  const bool isSmall = bytes <= kLargestUnshared && !isLarge(bytes, device);
  if (!isSmall || !available || !run.isInOrder()) return std::nullopt;
  if (bytes > unsharedBytes_) {
    if (!owner_) owner_ = QueueHandle::retain(run.queue);
    unshared_ = allocate(device.context(), run.queue, bytes, contents_, nullptr, nullptr);
    unsharedBytes_ = bytes;
  }
  return Lease(unshared_.get());
}

BufferPool::Lease BufferPool::takeShared(const Device& device, const Run& run, std::size_t bytes) {
  std::erase_if(entries_, [](const auto& entry) { return entry->isReleased(); });
  if (std::optional<Lease> lease = reuse(run.queue, bytes)) return std::move(*lease);

  const EventHandle allocated =
      isLarge(bytes, device) ? allocateOutput(device.context(), run) : EventHandle();
  return Lease(entries_.emplace_back(std::make_shared<Entry>(
      device.context(), run.queue, bytes, mayKeepAnother(), contents_, allocated.get())));
}

std::optional<BufferPool::Lease> BufferPool::take(const Device& device, const Run& run,
                                                  std::size_t bytes) try {
  std::optional<Lease> unshared = takeUnshared(device, run, bytes);
  return unshared ? std::move(*unshared) : takeShared(device, run, bytes);
} catch (const Error& error) {
  if (meansNoRoom(error.status())) return std::nullopt;
  throw;
}

}  // namespace clfft
