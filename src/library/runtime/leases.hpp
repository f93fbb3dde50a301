// The buffers that one run borrows from its plan's pools.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "runtime/buffer_pool.hpp"
#include "runtime/compiler.hpp"
#include "runtime/executor.hpp"

namespace clfft {

/// Each loan throws if the device has no room, even without the tables of idle routines.
class Leases {
 public:
  explicit Leases(Compiler& compiler) : compiler_(compiler) {}

  /// `purpose` is for the message.
  cl_mem lend(BufferPool& pool, const Run& run, std::size_t bytes, std::string_view purpose);

  /// Gives the run scratch, and returns the executor that fits in it. While there is no room, it
  /// asks for one with a lower limit. `limit` ends as the one that served.
  Executor& lendScratch(BufferPool& pool, Run& run, Count& limit,
                        const std::function<Executor&(Count limit)>& executorWithin);

  void lendCounters(BufferPool& pool, Run& run, const Routine& routine);

  /// If they are not, there is no call for the two functions below.
  [[nodiscard]] bool areShared() const { return !shared_.empty(); }

  /// The run's events, and those of the buffers' last uses.
  [[nodiscard]] std::vector<cl_event> waitListFor(const Run& run) const;
  void endWith(cl_event done);

 private:
  /// Null if there is no room.
  cl_mem tryToLend(BufferPool& pool, const Run& run, std::size_t bytes);

  Compiler& compiler_;
  std::vector<BufferPool::Lease> shared_;
};

}  // namespace clfft
