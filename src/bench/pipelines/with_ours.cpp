#include <fstream>
#include <sstream>

#include "bench/pipelines/jobs.hpp"
#include "clFFT.hpp"
#include "tools/parsing.hpp"
#include "tools/plan.hpp"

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

Pipeline withOurs(const tools::Session& session, const FormulaJob& job) {
  const std::string path = "src/bench/formulas/" + job.name + ".txt";
  std::ostringstream text;
  if (!(text << std::ifstream(path).rdbuf()))
    throw std::runtime_error("cannot read " + path + ": run this at the top of the source tree");
  const auto formula = std::make_shared<Formula>(session.queue(), text.str());
  const auto buffers = std::make_shared<std::vector<BufferHandle>>();
  for (const auto& [name, size] : job.sizes) formula->setLength(name, size);
  for (const auto& [name, lengths, values] : job.inputs) {
    formula->setArray(name, lengths);
    formula->setBuffer(name, buffers->emplace_back(upload(session, values)).get());
  }
  std::vector<std::pair<cl_mem, size_t>> outputs;  // with their floats
  const std::string names = tools::textFrom(
      std::bind_front(clfftGetFormulaNames, formula->handle(), CLFFT_NAMES_OUTPUTS));
  for (const std::string& name : tools::split(names, " ")) {
    clfftLayout layout = CLFFT_REAL;
    check(clfftGetFormulaArray(formula->handle(), name.c_str(), &layout, 0, nullptr, nullptr));
    size_t floats = layout == CLFFT_REAL ? 1 : 2;
    for (const size_t length : formula->lengthsOf(name)) floats *= length;
    buffers->push_back(createBuffer(session.context(), floats * sizeof(float)));
    outputs.emplace_back(buffers->back().get(), floats);
    formula->setBuffer(name, outputs.back().first);
  }
  return {[formula, buffers] { formula->enqueue(); },
          [buffers, outputs, &session] {
            Floats result;
            for (const auto& [buffer, floats] : outputs) {
              result.resize(result.size() + floats);
              session.read(buffer, std::as_writable_bytes(std::span(result).last(floats)));
            }
            return result;
          }};
}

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
