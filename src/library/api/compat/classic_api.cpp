// The exported functions that speak of a plan as clFFT does: one to three dimensions with their
// lists of lengths and strides, a transposed result, and callbacks that load and store.
#include <algorithm>
#include <tuple>

#include "api/settings_access.hpp"
#include "model/text.hpp"
#include "opencl/query.hpp"

using namespace clfft;

namespace {

using List = std::vector<size_t> AxisLists::*;

clfftStatus getList(clfftPlanHandle plan, List list, const clfftDim& dim, size_t* values) {
  return get(plan, [&](const Settings& settings) {
    requirePointer(values, "the result");
    const size_t count = dimensionCount(dim);
    const std::vector<size_t>& stored = settings.shape().*list;
    if (count > stored.size()) {
      throw Error(CLFFT_INVALID_ARG_INDEX,
                  concat("the plan holds ", stored.size(), " such values, not ", count));
    }
    std::copy_n(stored.begin(), count, values);
  });
}

clfftStatus setStrides(clfftPlanHandle plan, List list, const clfftDim& dim,
                       const size_t* strides) {
  return set(plan, [&](Settings& settings) {
    requirePointer(strides, "the strides");
    const std::span values(strides, dimensionCount(dim));
    (settings.editShape(values.size()).*list).assign(values.begin(), values.end());
  });
}

}  // namespace

clfftStatus clfftCreateDefaultPlan(clfftPlanHandle* plan, cl_context context, clfftDim dim,
                                   const size_t* lengths) {
  return guarded([&] {
    clfftPlanHandle& handle = required(plan, "the plan handle");
    handle = Library::instance().add(
        std::make_shared<UserPlan>(context, Settings(lengthsArgument(dim, lengths))));
  });
}

clfftStatus clfftGetPlanDim(clfftPlanHandle plan, clfftDim* dim, cl_uint* count) {
  return get(plan, [&](const Settings& settings) {
    const auto dimensions = static_cast<cl_uint>(settings.shape().lengths.size());
    if (dimensions > CLFFT_3D) {
      throw Error(CLFFT_INVALID_OPERATION, concat("a clfftDim cannot name ", dimensions,
                                                  " dimensions: use clfftGetPlanAxes"));
    }
    std::tie(required(dim, "the dimension"), required(count, "the count")) =
        std::pair(static_cast<clfftDim>(dimensions), dimensions);
  });
}

clfftStatus clfftSetPlanDim(clfftPlanHandle plan, clfftDim dim) {
  return set(plan, [&](Settings& settings) {
    const size_t count = dimensionCount(dim);
    AxisLists& shape = settings.editShape(count);
    for (auto* list : {&shape.lengths, &shape.inStrides, &shape.outStrides}) list->resize(count);
  });
}

clfftStatus clfftGetPlanLength(clfftPlanHandle plan, clfftDim dim, size_t* lengths) {
  return getList(plan, &AxisLists::lengths, dim, lengths);
}

clfftStatus clfftSetPlanLength(clfftPlanHandle plan, clfftDim dim, const size_t* lengths) {
  return set(plan, [&](Settings& settings) {
    const std::span<const size_t> values = lengthsArgument(dim, lengths);
    settings.editShape(values.size()).lengths.assign(values.begin(), values.end());
  });
}

clfftStatus clfftGetPlanInStride(clfftPlanHandle plan, clfftDim dim, size_t* strides) {
  return getList(plan, &AxisLists::inStrides, dim, strides);
}

clfftStatus clfftSetPlanInStride(clfftPlanHandle plan, clfftDim dim, size_t* strides) {
  return setStrides(plan, &AxisLists::inStrides, dim, strides);
}

clfftStatus clfftGetPlanOutStride(clfftPlanHandle plan, clfftDim dim, size_t* strides) {
  return getList(plan, &AxisLists::outStrides, dim, strides);
}

clfftStatus clfftSetPlanOutStride(clfftPlanHandle plan, clfftDim dim, size_t* strides) {
  return setStrides(plan, &AxisLists::outStrides, dim, strides);
}

clfftStatus clfftGetPlanDistance(clfftPlanHandle plan, size_t* in, size_t* out) {
  return get(plan, [&](const Settings& settings) {
    std::tie(required(in, "the input distance"), required(out, "the output distance")) =
        std::pair(settings.inDistance, settings.outDistance);
  });
}

clfftStatus clfftSetPlanDistance(clfftPlanHandle plan, size_t in, size_t out) {
  return set(plan, [&](Settings& settings) {
    settings.inDistance = in;
    settings.outDistance = out;
  });
}

clfftStatus clfftGetPlanTransposeResult(clfftPlanHandle plan, clfftResultTransposed* transposed) {
  return get(plan, [&](const Settings& settings) {
    required(transposed, "the transposition") = settings.transposed;
  });
}

clfftStatus clfftSetPlanTransposeResult(clfftPlanHandle plan, clfftResultTransposed transposed) {
  return set(plan, [&](Settings& settings) {
    requireEnumerator(valueOf(transposed), ENDTRANSPOSED, "transposition");
    if (transposed == CLFFT_TRANSPOSED) settings.restoreUnitAxes();
    settings.transposed = transposed;
  });
}

clfftStatus clfftSetPlanCallback(clfftPlanHandle plan, const char* name, const char* source,
                                 int localBytes, clfftCallbackType type, cl_mem* userData,
                                 int userDataCount) {
  return set(plan, [&](Settings& settings) {
    if (userDataCount > 1) {
      throw Error(CLFFT_NOTIMPLEMENTED, concat("a callback takes one buffer, not ", userDataCount));
    }
    if (name == nullptr || source == nullptr) {
      throw Error(CLFFT_INVALID_ARG_VALUE, "the callback's name or source is null");
    }
    if (userDataCount < 0) {
      throw Error(CLFFT_INVALID_ARG_VALUE, "the callback's buffer count is negative");
    }
    if (valueOf(type) != PRECALLBACK && valueOf(type) != POSTCALLBACK) {
      throw Error(CLFFT_INVALID_ARG_VALUE, concat(valueOf(type), " is not a valid callback type"));
    }
    UserCallback& callback = type == PRECALLBACK ? settings.pre : settings.post;
    callback = {.code = Accessor{{name, source}, std::max(localBytes, 0)},
                .data = {{userData != nullptr ? *userData : nullptr}}};
  });
}

/// clFFT exports this without declaring it in any header.
extern "C" CLFFTAPI clfftStatus clfftLocalMemSize(clfftPlanHandle plan, cl_ulong* bytes) {
  return guarded([&] {
    const auto found = Library::instance().find(plan);
    cl_ulong least = 32768;
    for (cl_device_id device : queryList<cl_device_id>(found->context(), CL_CONTEXT_DEVICES)) {
      least = std::min(least, query<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE));
    }
    required(bytes, "the size") = least;
  });
}
