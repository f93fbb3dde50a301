#include "api/prepared_filter.hpp"

namespace clfft {

PreparedFilter::PreparedFilter(std::span<const Preparation> stages,
                               const std::shared_ptr<Compiler>& compiler,
                               const std::shared_ptr<const Environment>& environment, Probe* probe,
                               Run run) {
  for (const Preparation& stage : stages) {
    BufferHandle result =
        createBuffer(compiler->device().context(), static_cast<std::size_t>(stage.bytes));
    run.output = {result.get()};
    run.orientation = stage.isBackward ? -1 : 1;
    run.scale = stage.scale;
    EventHandle done;
    Runner(stage.problem, compiler, environment).enqueue(run, probe, done.receive());
    spectrum_ = std::move(result);
    ready_ = std::move(done);
    wait_ = {ready()};
    run = {.queue = run.queue, .wait = wait_, .input = {spectrum_.get()}};
  }
  // Another queue may wait for the event only once this one has been flushed.
  check(clFlush(run.queue), "clFlush");
}

void PreparedFilter::lendTo(Run& run) {
  wait_.assign(run.wait.begin(), run.wait.end());
  wait_.push_back(ready());
  run.wait = wait_;
  run.filter = spectrum_.get();
}

}  // namespace clfft
