#include "runtime/scratch_pool.hpp"

#include <algorithm>

#include "opencl/query.hpp"

namespace clfft {

ScratchPool::Lease ScratchPool::take(cl_context context, cl_command_queue queue,
                                     std::size_t bytes) {
  const auto status = [](const Entry& entry) {
    return query<cl_int>(entry.lastUse.get(), CL_EVENT_COMMAND_EXECUTION_STATUS);
  };
  // Waiting for a run that failed would fail the next one too.
  entries_.remove_if([&](const Entry& entry) { return status(entry) < CL_COMPLETE; });
  auto found = std::find_if(entries_.begin(), entries_.end(),
                            [&](const Entry& entry) { return entry.queue == queue; });
  if (found == entries_.end()) {
    found = std::find_if(entries_.begin(), entries_.end(),
                         [&](const Entry& entry) { return status(entry) == CL_COMPLETE; });
  }
  Lease lease;
  if (found == entries_.end()) {
    lease.emplace_back().buffer = createBuffer(context, bytes);
  } else {
    lease.splice(lease.end(), entries_, found);
  }
  lease.front().queue = queue;
  return lease;
}

}  // namespace clfft
