#include "bench/pipelines/jobs.hpp"
#include "clFFT.hpp"

namespace clfft::bench {
namespace {

/// Forward, it divides the image by the blurred estimate. Backward, it corrects the estimate.
constexpr const char* kCombine = R"(
  float combine(float value, const ulong* i, __global void* data, const float* backward) {
    const float other = ((__global float*)data)[i[0] + WIDTH * (i[1] + HEIGHT * i[2])];
    return backward[0] != 0 ? other * value : other / value;
  })";

BufferHandle upload(const tools::Session& session, Values values) {
  BufferHandle buffer = createBuffer(session.context(), values.size_bytes());
  session.write(buffer.get(), std::as_bytes(values));
  return buffer;
}

/// A plan and its buffers, shared by the two functions of a Pipeline.
struct State {
  Plan plan;
  BufferHandle input;
  BufferHandle output;
  BufferHandle between;
  BufferHandle filter;
};

Pipeline pipelineOf(const tools::Session& session, State state, size_t floats,
                    void (*run)(State&)) {
  const auto shared = std::make_shared<State>(std::move(state));
  return {[shared, run] { run(*shared); },
          [shared, &session, floats] {
            Floats result(floats);
            session.read(shared->output.get(), std::as_writable_bytes(std::span(result)));
            return result;
          }};
}

void runForward(State& state) {
  state.plan.forward(state.input.get(), state.output.get());
}

}  // namespace

Pipeline withOurs(const tools::Session& session, const FilterBank& job, Values signal,
                  Values taps) {
  Axis time(job.samples, CLFFT_AXIS_LINEAR_CORRELATION);
  time.filterLength = job.taps;
  time.outLength = job.results();
  Axis bank(job.filters, CLFFT_AXIS_BATCH);
  bank.filterLength = job.filters;
  bank.inLength = 1;
  bank.outStride = job.samples;
  const size_t floats = job.filters * signal.size();
  State state{.plan = Plan(session.queue(), {time, bank},
                           {job.isReal ? Domain::Real : Domain::Complex, 1, CLFFT_OUTOFPLACE}),
              .input = upload(session, signal),
              .output = createBuffer(session.context(), floats * sizeof(float)),
              .filter = upload(session, taps)};
  state.plan.setFilter(state.filter.get());
  return pipelineOf(session, std::move(state), floats, runForward);
}

Pipeline withOurs(const tools::Session& session, const Spectrogram& job, Values signal,
                  Values window) {
  Axis time(job.frames(), CLFFT_AXIS_BATCH);
  time.inStride = job.hop;
  const size_t floats = job.frames() * job.bins();
  State state{.plan = Plan(session.queue(), {job.frame, time},
                           {Domain::RealToComplex, 1, CLFFT_OUTOFPLACE}),
              .input = upload(session, signal),
              .output = createBuffer(session.context(), floats * sizeof(float))};
  state.plan.setWeights(CLFFT_INPUT, 0, {window.begin(), window.end()});
  state.plan.setResultForm(CLFFT_RESULT_POWER);
  return pipelineOf(session, std::move(state), floats, runForward);
}

Pipeline withOurs(const tools::Session& session, const Deconvolution& job, Values image,
                  Values spread) {
  std::vector<Axis> axes;
  for (const size_t length : job.lengths)
    axes.emplace_back(length, CLFFT_AXIS_CIRCULAR_CONVOLUTION);
  State state{.plan = Plan(session.queue(), axes, {Domain::Real, 1, CLFFT_OUTOFPLACE}),
              .input = upload(session, image),
              .output = upload(session, image),
              .between = upload(session, spread)};
  state.plan.setIndexedCallback(CLFFT_OUTPUT, "combine",
                                "#define WIDTH " + std::to_string(job.lengths[0]) +
                                    "\n#define HEIGHT " + std::to_string(job.lengths[1]) +
                                    kCombine);
  state.plan.setFilter(state.between.get());
  return pipelineOf(session, std::move(state), job.voxels(), [](State& s) {
    s.plan.setCallbackData(CLFFT_OUTPUT, s.input.get(), {0});
    s.plan.forward(s.output.get(), s.between.get());
    s.plan.setCallbackData(CLFFT_OUTPUT, s.output.get(), {1});
    s.plan.backward(s.between.get(), s.output.get());
  });
}

}  // namespace clfft::bench
