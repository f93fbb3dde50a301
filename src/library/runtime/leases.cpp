#include "runtime/leases.hpp"

#include "model/text.hpp"

namespace clfft {
namespace {

Error noRoomFor(std::size_t bytes, std::string_view purpose) {
  return {CL_MEM_OBJECT_ALLOCATION_FAILURE,
          concat("the device has no room for ", bytes, " bytes of ", purpose)};
}

}  // namespace

cl_mem Leases::tryToLend(BufferPool& pool, const Run& run, std::size_t bytes) {
  std::optional<BufferPool::Lease> lease = pool.take(compiler_.device(), run, bytes);
  if (!lease && compiler_.dropIdleRoutines()) lease = pool.take(compiler_.device(), run, bytes);
  if (!lease) return nullptr;
  return lease->isShared() ? shared_.emplace_back(std::move(*lease)).buffer() : lease->buffer();
}

cl_mem Leases::lend(BufferPool& pool, const Run& run, std::size_t bytes, std::string_view purpose) {
  cl_mem buffer = tryToLend(pool, run, bytes);
  if (buffer == nullptr) throw noRoomFor(bytes, purpose);
  return buffer;
}

Executor& Leases::lendScratch(BufferPool& pool, Run& run, Count& limit,
                              const std::function<Executor&(Count limit)>& executorWithin) {
  std::size_t refused = 0;
  for (Count tried = limit;; tried = saturated(refused / 2)) {
    Executor& executor = executorWithin(tried);
    const std::size_t bytes = executor.routine()->scratchBytes;
    if (refused > 0 && bytes >= refused) throw noRoomFor(bytes, "scratch");
    cl_mem buffer = bytes > 0 ? tryToLend(pool, run, bytes) : nullptr;
    if (bytes == 0 || buffer != nullptr) {
      limit = tried;
      if (buffer != nullptr) run[Buffer::Scratch] = {{buffer}};
      return executor;
    }
    refused = bytes;
  }
}

void Leases::lendCounters(BufferPool& pool, Run& run, const Routine& routine) {
  if (const std::size_t bytes = routine.counterBytes(); bytes > 0)
    run[Buffer::Counters] = {{lend(pool, run, bytes, "counters")}};
}

std::vector<cl_event> Leases::waitListFor(const Run& run) const {
  std::vector<cl_event> wait(run.wait.begin(), run.wait.end());
  for (const BufferPool::Lease& lease : shared_) wait.push_back(lease.lastUse());
  return wait;
}

void Leases::endWith(cl_event done) {
  for (BufferPool::Lease& lease : shared_) lease.endsWith(done);
}

}  // namespace clfft
