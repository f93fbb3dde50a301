// Temporary buffers that a plan owns, for callers who bring none.
#pragma once

#include <list>

#include "opencl/handle.hpp"

namespace clfft {

/// Runs on one queue take turns with one buffer. A run on another queue gets its own while that
/// one is busy, so that queues never wait for each other. Not thread-safe.
class ScratchPool {
 public:
  struct Entry {
    BufferHandle buffer;
    EventHandle lastUse;               ///< the next user must wait for it
    cl_command_queue queue = nullptr;  ///< only compared, so not retained
  };

  /// One entry, in a list so that giving it back cannot fail. A lease that is dropped releases its
  /// buffer, which the driver keeps for as long as queued work needs it.
  using Lease = std::list<Entry>;

  Lease take(cl_context context, cl_command_queue queue, std::size_t bytes);
  void giveBack(Lease& lease) noexcept { entries_.splice(entries_.end(), lease); }

 private:
  std::list<Entry> entries_;
};

}  // namespace clfft
