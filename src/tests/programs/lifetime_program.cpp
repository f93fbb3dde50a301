// Uses the library before main(), after it, and without Setup or Teardown. Each step prints a
// line; the last is the number of OpenCL calls so far, which the shim's final report must equal.
#include <array>
#include <cstdio>
#include <cstdlib>

#include "shim/shim.hpp"
#include "support/check.hpp"

namespace {

using namespace clfft;

void transform(const char* when) noexcept try {
  const tools::Session session(tools::preferredDevice());
  const tools::Transform t = test::caseOf("c2c:2:s", true).transform;
  std::array<float, 4> values{3, 0, 1, 0};
  const BufferHandle buffer = createBuffer(session.context(), sizeof values, values.data());
  cl_mem data = buffer.get();
  clfftPlanHandle plan = 0;
  cl_command_queue queue = session.queue();
  tools::require(clfftCreateDefaultPlan(&plan, session.context(), CLFFT_1D, t.lengths.data()));
  tools::require(clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &queue, 0, nullptr, nullptr, &data,
                                       nullptr, nullptr));
  session.read(data, std::as_writable_bytes(std::span(values)));
  std::printf("%s %g %g\n", when, values[0], values[2]);
} catch (const std::exception& error) {
  std::printf("%s: %s\n", when, error.what());
}

struct Bracket {
  Bracket() noexcept {
    std::printf("calls %zu\n", shim::tally().calls);
    transform("constructor");
  }
  Bracket(const Bracket&) = delete;
  Bracket(Bracket&&) = delete;
  Bracket& operator=(const Bracket&) = delete;
  Bracket& operator=(Bracket&&) = delete;
  ~Bracket() {
    transform("destructor");
    std::printf("calls %zu\n", shim::tally().calls + shim::tally().releases);
  }
};

const Bracket kBracket;

}  // namespace

int main() {
  transform("main");
  return std::atexit([] { transform("atexit"); });
}
