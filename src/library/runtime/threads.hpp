// Shares some work among a few threads, which end with it.
#pragma once

#include <future>
#include <vector>

namespace clfft {

/// Calls work(i) for each i below `count`, and work(0) on this thread. If no thread can be started,
/// this one does that work too. An exception leaves only when no work is running.
template <class Work>
void inParallel(std::size_t count, const Work& work) {
  std::vector<std::future<void>> others;
  others.reserve(count);
  for (std::size_t i = 1; i < count; ++i)
    others.push_back(std::async(std::launch::async | std::launch::deferred, work, i));
  work(0);
  for (std::future<void>& other : others) other.get();
}

}  // namespace clfft
