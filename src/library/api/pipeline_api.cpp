// The exported getters and setters of what happens between memory and the transform: starts,
// weights, the form of the result, and indexed callbacks.
#include <algorithm>
#include <cmath>
#include <tuple>

#include "api/settings_access.hpp"
#include "model/text.hpp"

using namespace clfft;

namespace {

Side sideOf(const clfftSide& side) {
  if (valueOf(side) == CLFFT_INPUT) return Side::In;
  if (valueOf(side) == CLFFT_OUTPUT) return Side::Out;
  throw Error(CLFFT_INVALID_ARG_VALUE, concat(valueOf(side), " is not a valid side"));
}

}  // namespace

clfftStatus clfftGetPlanAxisStart(clfftPlanHandle plan, size_t axis, cl_long* in, cl_long* out) {
  return get(plan, [&](const Settings& settings) {
    std::tie(required(in, "the input start"), required(out, "the output start")) =
        std::pair(settings.axisEnd(axis, Side::In).start, settings.axisEnd(axis, Side::Out).start);
  });
}

clfftStatus clfftSetPlanAxisStart(clfftPlanHandle plan, size_t axis, cl_long in, cl_long out) {
  return set(plan, [&](Settings& settings) {
    settings.editAxisEnd(axis, Side::In).start = in;
    settings.editAxisEnd(axis, Side::Out).start = out;
  });
}

clfftStatus clfftGetPlanWeights(clfftPlanHandle plan, clfftSide side, size_t axis, size_t capacity,
                                cl_double* weights, size_t* count) {
  return get(plan, [&](const Settings& settings) {
    const auto held = settings.axisEnd(axis, sideOf(side)).weights;
    const std::span<const double> all = held ? *held : std::span<const double>();
    if (weights != nullptr && capacity < all.size()) {
      throw Error(CLFFT_INVALID_VALUE, concat("the axis has ", all.size(),
                                              " weights, and there is room for ", capacity));
    }
    if (weights != nullptr) std::copy(all.begin(), all.end(), weights);
    if (count != nullptr) *count = all.size();
  });
}

clfftStatus clfftSetPlanWeights(clfftPlanHandle plan, clfftSide side, size_t axis, size_t count,
                                const cl_double* weights) {
  return set(plan, [&](Settings& settings) {
    auto& held = settings.editAxisEnd(axis, sideOf(side)).weights;
    held.reset();
    if (count == 0) return;
    requirePointer(weights, "the weights");
    if (const size_t length = settings.shape().lengths[axis]; count > length) {
      throw Error(CLFFT_INVALID_ARG_VALUE,
                  concat("there are ", count, " weights for an axis of length ", length));
    }
    const std::span given(weights, count);
    if (!std::all_of(given.begin(), given.end(), [](double each) { return std::isfinite(each); }))
      throw Error(CLFFT_INVALID_ARG_VALUE, "a weight is infinite or not a number");
    held = std::make_shared<const std::vector<double>>(given.begin(), given.end());
  });
}

clfftStatus clfftGetPlanResultForm(clfftPlanHandle plan, clfftResultForm* form) {
  return get(plan, [&](const Settings& settings) { required(form, "the form") = settings.form; });
}

clfftStatus clfftSetPlanResultForm(clfftPlanHandle plan, clfftResultForm form) {
  return set(plan, [&](Settings& settings) {
    if (valueOf(form) < CLFFT_RESULT_PLAIN || valueOf(form) > CLFFT_RESULT_POWER)
      throw Error(CLFFT_INVALID_ARG_VALUE, concat(valueOf(form), " is not a valid result form"));
    settings.form = form;
  });
}

clfftStatus clfftSetPlanIndexedCallback(clfftPlanHandle plan, clfftSide side, const char* name,
                                        const char* source) {
  return set(plan, [&](Settings& settings) {
    if (name == nullptr || source == nullptr)
      throw Error(CLFFT_INVALID_ARG_VALUE, "the callback's name or source is null");
    settings.callback(sideOf(side)) = {ValueFunction{{name, source}}};
    settings.restoreUnitAxes();
  });
}

clfftStatus clfftSetPlanCallbackData(clfftPlanHandle plan, clfftSide side, cl_mem data,
                                     size_t count, const cl_double* scalars) {
  return clfftSetPlanCallbackDataAt(plan, side, data, 0, count, scalars);
}

clfftStatus clfftSetPlanCallbackDataAt(clfftPlanHandle plan, clfftSide side, cl_mem data,
                                       size_t byteOffset, size_t count, const cl_double* scalars) {
  const auto edit = [&](Settings& settings) {
    UserCallback& callback = settings.callback(sideOf(side));
    if (!callback.code) throw Error(CLFFT_INVALID_OPERATION, "that side has no callback");
    if (count > (callback.isIndexed() ? ValueFunction::kScalars : 0)) {
      throw Error(CLFFT_INVALID_ARG_VALUE,
                  concat("there are ", count, " scalars: an indexed callback takes up to ",
                         ValueFunction::kScalars, ", and one of clfftSetPlanCallback takes none"));
    }
    if (count > 0) requirePointer(scalars, "the scalars");
    if (byteOffset > 0 && (data == nullptr || !callback.isIndexed())) {
      throw Error(CLFFT_INVALID_ARG_VALUE,
                  concat("an offset needs ", data == nullptr ? "a buffer" : "an indexed callback"));
    }
    callback.data = {{data}, saturated(byteOffset)};
    callback.scalars = {};
    std::copy_n(scalars, count, callback.scalars.begin());
  };
  return set(plan, edit, Change::CallbackData);
}
