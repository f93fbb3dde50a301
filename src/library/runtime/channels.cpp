#include "runtime/channels.hpp"

#include <algorithm>

namespace clfft {

Channel::Channel(cl_context context, cl_device_id device)
    : context_(context), queue_(createQueue(context, device)) {}

cl_mem Channel::buffer(Side side, std::size_t plane, Count bytes) {
  Sized& own = buffers_.at((side == Side::In ? 0 : 2) + plane);
  if (own.bytes < bytes) {
    own = {};
    own = {createBuffer(context_, static_cast<std::size_t>(bytes)), bytes};
  }
  return own.handle.get();
}

std::span<std::byte> Channel::pieceFor(const HostBox& box, Count first) {
  const Count bytes = std::min(box.bytes() - first, kPieceBytes);
  if (pinnedBytes_ < bytes) {
    pinnedBytes_ = 0;
    pinned_.emplace(context_, queue(), static_cast<std::size_t>(bytes));
    pinnedBytes_ = bytes;
  }
  return {static_cast<std::byte*>(pinned_.value().data()), static_cast<std::size_t>(bytes)};
}

// A blocking call would keep other threads out of the queue on some drivers, so these wait for an
// event.
void Channel::send(const HostBox& box, Count first, cl_mem buffer, cl_command_queue queue) {
  const std::span<std::byte> piece = pieceFor(box, first);
  box.gather(first, piece);
  EventHandle done;
  check(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, static_cast<std::size_t>(first), piece.size(),
                             piece.data(), 0, nullptr, done.receive()),
        "clEnqueueWriteBuffer");
  waitFor(done);
}

void Channel::receive(const HostBox& box, Count first, cl_mem buffer, cl_command_queue queue) {
  const std::span<std::byte> piece = pieceFor(box, first);
  EventHandle done;
  check(clEnqueueReadBuffer(queue, buffer, CL_FALSE, static_cast<std::size_t>(first), piece.size(),
                            piece.data(), 0, nullptr, done.receive()),
        "clEnqueueReadBuffer");
  waitFor(done);
  box.scatter(first, piece);
}

void Channel::trim(Count& allowance) noexcept {
  for (Sized& own : buffers_) {
    if (own.bytes <= 2 * kUsualChunkBytes) continue;
    if (own.bytes > allowance) own = {};
    allowance -= own.bytes;
  }
}

Channels::Channels(cl_context context, cl_device_id device)
    : context_(ContextHandle::retain(context)),
      device_(DeviceHandle::retain(device)),
      allowance_(
          static_cast<Count>(query<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE) / kShareOfMemory)) {
}

Channels::Lease::Lease(std::shared_ptr<Channels> owner, std::size_t count)
    : owner_(std::move(owner)) {
  {
    const std::lock_guard lock(owner_->mutex_);
    std::list<Channel>& idle = owner_->idle_;
    while (held_.size() < count && !idle.empty()) held_.splice(held_.end(), idle, idle.begin());
  }
  while (held_.size() < count) held_.emplace_back(owner_->context_.get(), owner_->device_.get());
}

Channels::Lease::~Lease() {
  // After a failure, commands may still be using the memory.
  if (std::uncaught_exceptions() > 0) {
    for (const Channel& channel : held_) clFinish(channel.queue());
  }
  const std::lock_guard lock(owner_->mutex_);
  std::list<Channel>& idle = owner_->idle_;
  while (!held_.empty() && idle.size() < kMostKept)
    idle.splice(idle.begin(), held_, std::prev(held_.end()));
  Count allowance = owner_->allowance_;
  for (Channel& channel : idle) channel.trim(allowance);
}

}  // namespace clfft
