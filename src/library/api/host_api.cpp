// The exported functions for arrays on the host.
#include <algorithm>

#include "api/boundary.hpp"
#include "api/library.hpp"
#include "api/user_plan.hpp"

using namespace clfft;

namespace {

std::byte* planeOf(const void* array) {
  // NOLINTNEXTLINE(*-const-cast): a trip writes to an input only if it is the output too
  return static_cast<std::byte*>(const_cast<void*>(array));
}

}  // namespace

clfftStatus clfftTransformHost(clfftPlanHandle plan, clfftDirection direction, cl_uint queueCount,
                               const cl_command_queue* queues, const void* input, void* output) {
  return clfftTransformHostPlanar(plan, direction, queueCount, queues, input, nullptr, output,
                                  nullptr);
}

clfftStatus clfftTransformHostPlanar(clfftPlanHandle plan, clfftDirection direction,
                                     cl_uint queueCount, const cl_command_queue* queues,
                                     const void* inputReal, const void* inputImaginary,
                                     void* outputReal, void* outputImaginary) {
  return guarded([&] {
    const auto found = Library::instance().find(plan);
    requirePointer(queues, "the queues");
    const std::span all(queues, queueCount);
    if (all.empty() || std::find(all.begin(), all.end(), nullptr) != all.end())
      throw Error(CLFFT_INVALID_COMMAND_QUEUE, "there is no queue, or one is null");
    found->runOnHost(plan, valueOf(direction),
                     {.queues = all,
                      .input = {planeOf(inputReal), planeOf(inputImaginary)},
                      .output = {planeOf(outputReal), planeOf(outputImaginary)}});
  });
}

clfftStatus clfftSetHostFilter(clfftPlanHandle plan, const void* filter) {
  return guarded([&] { Library::instance().find(plan)->setHostFilter(planeOf(filter)); });
}
