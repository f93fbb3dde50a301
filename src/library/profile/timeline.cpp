#include "profile/timeline.hpp"

#include <algorithm>

#include "model/text.hpp"

namespace clfft {
namespace {

/// Events are written once the last write is this old, so that a crash loses few.
constexpr double kWriteSeconds = 0.1;

TraceText emptyTrace() {
  TraceText text(JsonObject().text("format", "clfft-trace").count("format_version", 1).json());
  text.nameProcess(processNumber(), "clFFT");
  return text;
}

}  // namespace

Timeline::Timeline(std::string_view fileName)
    : file_("CLFFT_TRACE", fileName), text_(emptyTrace()), lastTrack_{.process = processNumber()} {}

Track Timeline::newTrack(std::string_view name) {
  ++lastTrack_.thread;
  text_.nameTrack(lastTrack_, name);
  return lastTrack_;
}

Track Timeline::threadTrack() {
  const std::thread::id thread = std::this_thread::get_id();
  if (const auto found = threads_.find(thread); found != threads_.end()) return found->second;
  return threads_.emplace(thread, newTrack(concat("thread ", threads_.size() + 1))).first->second;
}

Timeline::Lane& Timeline::laneFor(QueueFacts queue, double start) {
  std::vector<Lane>& lanes = queues_[queue.number];
  for (Lane& lane : lanes) {
    if (queue.inOrder || lane.busyUntil <= start) return lane;
  }
  const std::string name =
      concat("queue ", queue.number, lanes.empty() ? "" : concat(", lane ", lanes.size() + 1));
  return lanes.emplace_back(Lane{newTrack(name + ": runs"), newTrack(name + ": kernels")});
}

void Timeline::add(Track track, std::string_view name, Span span, const JsonObject& details) {
  if (file_.isOpen()) text_.addSlice(track, name, span.start, span.seconds, details);
}

void Timeline::writeIfDue() {
  if (text_.isFull() || hostSeconds() > lastWrite_ + kWriteSeconds) write();
}

void Timeline::addBake(const std::string& transform, const Bake& bake) {
  add(threadTrack(), "bake " + transform, bake.span,
      JsonObject()
          .count("kernels_compiled", bake.origins.compiled)
          .count("disk_cache_hits", bake.origins.diskCache)
          .count("memory_cache_hits", bake.origins.memoryCache));
  writeIfDue();
}

void Timeline::addCall(const std::string& transform, Span call) {
  add(threadTrack(), "enqueue " + transform, call, {});
  writeIfDue();
}

void Timeline::addRun(const std::string& transform, const QueuedRun& run, QueueFacts queue,
                      std::span<const Span> kernels) {
  const double start = kernels.front().start;
  Lane& lane = laneFor(queue, start);
  // Device times reach the host's clock through an estimate, which can make neighbours overlap.
  const double shift = std::max(lane.busyUntil - start, 0.0);
  lane.busyUntil = kernels.back().end() + shift;
  add(lane.runs, transform, {start + shift, kernels.back().end() - start}, {});
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    const LaunchFacts& launch = run.launches->at(i);
    add(lane.kernels, launch.label.name, {kernels[i].start + shift, kernels[i].seconds},
        JsonObject().count("bytes", launch.bytes));
  }
}

void Timeline::write() {
  const std::string piece = text_.take();
  if (piece.empty()) return;
  file_.replaceFrom(writtenBytes_, file_.isStream() ? piece : concat(piece, TraceText::kEnd));
  writtenBytes_ += piece.size();
  lastWrite_ = hostSeconds();
}

void Timeline::complete() {
  write();
  if (!file_.isStream()) return;
  file_.replaceFrom(writtenBytes_, TraceText::kEnd);
  text_ = emptyTrace();
  threads_.clear();
  queues_.clear();
}

}  // namespace clfft
