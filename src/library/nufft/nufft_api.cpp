// The exported functions of clFFT.nufft.h.
#include "api/boundary.hpp"
#include "api/library.hpp"
#include "model/text.hpp"
#include "nufft/user_nufft.hpp"

using namespace clfft;

namespace {

std::shared_ptr<UserNufft> nufftOf(clfftNufftHandle handle) {
  return Library::instance().findNufft(handle);
}

}  // namespace

clfftStatus clfftCreateNufft(clfftNufftHandle* plan, cl_context context, clfftPrecision precision,
                             clfftNufftKind kind, size_t dimensions, const size_t* lengths,
                             cl_double tolerance) {
  return guarded([&] {
    clfftNufftHandle& handle = required(plan, "the plan handle");
    requireEnumerator(valueOf(precision), ENDPRECISION, "precision");
    requireEnumerator(valueOf(kind), CLFFT_NUFFT_CELLS + 1, "kind of non-uniform FFT");
    if (dimensions < 1 || dimensions > 3) {
      throw Error(CLFFT_INVALID_ARG_VALUE,
                  concat("a non-uniform FFT has 1 to 3 dimensions, not ", dimensions));
    }
    const bool single = precision == CLFFT_SINGLE || precision == CLFFT_SINGLE_FAST;
    nufft::Specification specification{
        single ? Precision::Single : Precision::Double, kind, dimensions, {}, tolerance};
    if (kind != CLFFT_NUFFT_FREQUENCIES) {
      requirePointer(lengths, "the lengths");
      for (const size_t length : std::span(lengths, dimensions))
        specification.lengths.push_back(saturated(length));
    }
    handle =
        Library::instance().add(std::make_shared<UserNufft>(context, std::move(specification)));
  });
}

clfftStatus clfftDestroyNufft(clfftNufftHandle* plan) {
  return guarded([&] {
    Library::instance().removeNufft(required(plan, "the plan handle"));
    *plan = 0;
  });
}

clfftStatus clfftSetNufftSign(clfftNufftHandle plan, cl_int sign) {
  return guarded([&] { nufftOf(plan)->setSign(sign); });
}

clfftStatus clfftSetNufftModeOrder(clfftNufftHandle plan, clfftModeOrder order) {
  return guarded([&] {
    const auto found = nufftOf(plan);
    if (valueOf(order) != CLFFT_MODES_CENTRED && valueOf(order) != CLFFT_MODES_FFT)
      throw Error(CLFFT_INVALID_ARG_VALUE,
                  concat(valueOf(order), " is not a valid order of modes"));
    found->setOrder(order);
  });
}

clfftStatus clfftSetNufftPoints(clfftNufftHandle plan, cl_command_queue queue, cl_uint waitCount,
                                const cl_event* waitList, const clfftPoints* points,
                                const clfftPoints* frequencies) {
  return guarded([&] {
    nufftOf(plan)->setPoints(firstQueue(&queue), waitListOf(waitCount, waitList),
                             required(points, "the points"), frequencies);
  });
}

clfftStatus clfftSetNufftWeights(clfftNufftHandle plan, cl_command_queue queue, cl_uint waitCount,
                                 const cl_event* waitList, cl_mem weights, size_t offset) {
  return guarded([&] {
    nufftOf(plan)->setWeights(firstQueue(&queue), waitListOf(waitCount, waitList), weights,
                              saturated(offset));
  });
}

clfftStatus clfftEnqueueNufft(clfftNufftHandle plan, clfftNufftOperation operation, size_t vectors,
                              cl_command_queue queue, cl_uint waitCount, const cl_event* waitList,
                              cl_event* done, cl_mem input, size_t inputOffset, cl_mem output,
                              size_t outputOffset) {
  return guarded([&] {
    const auto found = nufftOf(plan);
    requireEnumerator(valueOf(operation), CLFFT_NUFFT_NORMAL + 1, "operation");
    found->enqueue({operation,
                    saturated(vectors),
                    {},
                    {input, saturated(inputOffset)},
                    {output, saturated(outputOffset)}},
                   firstQueue(&queue), waitListOf(waitCount, waitList), done);
  });
}

clfftStatus clfftGetNufftCorrection(clfftNufftHandle plan, cl_double frequency, cl_double* factor) {
  return guarded([&] {
    const auto found = nufftOf(plan);
    required(factor, "the factor") = found->correction(frequency);
  });
}

clfftStatus clfftSetNufftObserver(clfftNufftHandle plan, clfftObserver observer, void* userData) {
  return guarded([&] { nufftOf(plan)->observe({observer, userData}); });
}

clfftStatus clfftGetNufftDescription(clfftNufftHandle plan, size_t capacity, char* text,
                                     size_t* needed) {
  return guarded([&] { returnText(nufftOf(plan)->description(), capacity, text, needed); });
}

clfftStatus clfftGetNufftMemoryUsage(clfftNufftHandle plan, cl_ulong* bytes) {
  return guarded([&] {
    const auto found = nufftOf(plan);
    required(bytes, "the size") = found->heldBytes();
  });
}
