// The trace that CLFFT_TRACE asks for.
#pragma once

#include <map>
#include <span>
#include <thread>

#include "profile/observations.hpp"
#include "profile/report_file.hpp"
#include "report/trace_format.hpp"

namespace clfft {

/// Each thread has a track for its bakes and its calls. Each queue has one for its runs and one for
/// their kernels. A file is complete JSON after every write, and a stream after complete(). Not
/// thread-safe.
class Timeline {
 public:
  explicit Timeline(std::string_view fileName);

  /// These two go on the calling thread's track, and now and then write what has gathered.
  void addBake(const std::string& transform, const Bake& bake);
  void addCall(const std::string& transform, Span call);

  /// It never writes, since an event's callback calls it, and OpenCL forbids those to do that.
  void addRun(const std::string& transform, const QueuedRun& run, QueueFacts queue,
              std::span<const Span> kernels);

  /// No more runs will come from this queue.
  void forget(QueueFacts queue) { queues_.erase(queue.number); }

  /// Writes all that has gathered. On a stream this ends the trace, and later events start another.
  void complete();

 private:
  /// Slices on one track must not overlap, so runs that do are given a lane each.
  struct Lane {
    Track runs;
    Track kernels;
    double busyUntil = 0;
  };

  Track newTrack(std::string_view name);
  Track threadTrack();
  Lane& laneFor(QueueFacts queue, double start);
  void add(Track track, std::string_view name, Span span, const JsonObject& details);
  void writeIfDue();
  void write();

  ReportFile file_;
  TraceText text_;
  std::uint64_t writtenBytes_ = 0;  ///< without the end, which the next write replaces
  double lastWrite_ = 0;
  Track lastTrack_;
  std::map<std::thread::id, Track> threads_;
  std::map<std::size_t, std::vector<Lane>> queues_;
};

}  // namespace clfft
