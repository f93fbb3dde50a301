// The exported getters and setters. No setter recomputes another setting.
#include <algorithm>
#include <array>
#include <tuple>

#include "api/settings_access.hpp"
#include "model/text.hpp"
#include "storage/encodings.hpp"

using namespace clfft;

namespace {

double Settings::*scaleFor(const clfftDirection& direction) {
  if (valueOf(direction) == CLFFT_FORWARD) return &Settings::forwardScale;
  if (valueOf(direction) == CLFFT_BACKWARD) return &Settings::backwardScale;
  throw Error(CLFFT_INVALID_ARG_VALUE, concat(valueOf(direction), " is not a valid direction"));
}

const char* nameOf(clfftLayout layout) {
  constexpr std::array kNames{"CLFFT_COMPLEX_INTERLEAVED", "CLFFT_COMPLEX_PLANAR",
                              "CLFFT_HERMITIAN_INTERLEAVED", "CLFFT_HERMITIAN_PLANAR",
                              "CLFFT_REAL"};
  return kNames.at(layout - CLFFT_COMPLEX_INTERLEAVED);
}

void requirePair(const Settings& settings, clfftLayout in, clfftLayout out) {
  const Family family = settings.family();
  const bool complex = isComplex(in) && isComplex(out);
  const bool real = in == CLFFT_REAL && out == CLFFT_REAL;
  const bool halved =
      (in == CLFFT_REAL && isHermitian(out)) || (isHermitian(in) && out == CLFFT_REAL);
  const char* advice = nullptr;
  if (family == Family::Fourier) {
    // Programs that were written for clFFT count on its refusal of this pair.
    if (in == CLFFT_REAL && isComplex(out)) {
      if (settings.shape().created.empty())
        advice = "use a Hermitian output, or for the whole spectrum a plan from clfftCreatePlan";
    } else if (!complex && !halved && !(real && settings.isCopy())) {
      advice = "use two complex ones, or a real and a Hermitian one";
    }
  } else if (family == Family::Cosine) {
    if (!real) advice = "cosine and sine transforms need two real ones";
  } else if (!complex && !real) {
    advice = "a filter needs two complex or two real ones";
  }
  if (advice == nullptr) return;
  throw Error(CLFFT_NOTIMPLEMENTED,
              concat("the layouts ", nameOf(in), " and ", nameOf(out), " do not pair: ", advice));
}

}  // namespace

clfftStatus clfftGetPlanPrecision(clfftPlanHandle plan, clfftPrecision* precision) {
  return get(plan, [&](const Settings& settings) {
    required(precision, "the precision") = settings.precision;
  });
}

clfftStatus clfftSetPlanPrecision(clfftPlanHandle plan, clfftPrecision precision) {
  return set(plan, [&](Settings& settings) {
    requireEnumerator(valueOf(precision), ENDPRECISION, "precision");
    settings.precision = precision;
  });
}

clfftStatus clfftGetPlanScale(clfftPlanHandle plan, clfftDirection direction, cl_float* scale) {
  return get(plan, [&](const Settings& settings) {
    required(scale, "the scale") = static_cast<cl_float>(settings.*scaleFor(direction));
  });
}

clfftStatus clfftSetPlanScale(clfftPlanHandle plan, clfftDirection direction, cl_float scale) {
  return set(
      plan, [&](Settings& settings) { settings.*scaleFor(direction) = scale; }, Change::Scale);
}

clfftStatus clfftGetPlanScaleDouble(clfftPlanHandle plan, clfftDirection direction,
                                    cl_double* scale) {
  return get(plan, [&](const Settings& settings) {
    required(scale, "the scale") = settings.*scaleFor(direction);
  });
}

clfftStatus clfftSetPlanScaleDouble(clfftPlanHandle plan, clfftDirection direction,
                                    cl_double scale) {
  return set(
      plan, [&](Settings& settings) { settings.*scaleFor(direction) = scale; }, Change::Scale);
}

clfftStatus clfftGetPlanExponentSign(clfftPlanHandle plan, cl_int* sign) {
  return get(plan,
             [&](const Settings& settings) { required(sign, "the sign") = settings.exponentSign; });
}

clfftStatus clfftSetPlanExponentSign(clfftPlanHandle plan, cl_int sign) {
  return set(plan, [&](Settings& settings) {
    if (sign != 1 && sign != -1)
      throw Error(CLFFT_INVALID_ARG_VALUE, concat("the sign must be -1 or 1, not ", sign));
    if (sign == 1 && settings.family() != Family::Fourier)
      throw Error(CLFFT_INVALID_OPERATION, "the plan has no Fourier axis, and so no exponent");
    settings.exponentSign = sign;
  });
}

clfftStatus clfftGetPlanStorage(clfftPlanHandle plan, clfftStorage* in, clfftStorage* out) {
  return get(plan, [&](const Settings& settings) {
    std::tie(required(in, "the input storage"), required(out, "the output storage")) =
        std::pair(settings.inStorage, settings.outStorage);
  });
}

clfftStatus clfftSetPlanStorage(clfftPlanHandle plan, clfftStorage in, clfftStorage out) {
  return set(plan, [&](Settings& settings) {
    for (const int storage : {valueOf(in), valueOf(out)}) {
      if (storage < 0 || storage >= std::ssize(kEncodings)) {
        throw Error(CLFFT_INVALID_ARG_VALUE, concat(storage, " is not a valid storage"));
      }
    }
    settings.inStorage = in;
    settings.outStorage = out;
  });
}

clfftStatus clfftGetPlanAxes(clfftPlanHandle plan, size_t capacity, clfftAxis* axes,
                             size_t* count) {
  return get(plan, [&](const Settings& settings) {
    const std::vector<clfftAxis> all = settings.axes();
    if (axes != nullptr && capacity < all.size()) {
      throw Error(CLFFT_INVALID_VALUE,
                  concat("the plan has ", all.size(), " axes, and there is room for ", capacity));
    }
    if (axes != nullptr) std::copy(all.begin(), all.end(), axes);
    if (count != nullptr) *count = all.size();
  });
}

clfftStatus clfftGetPlanEffort(clfftPlanHandle plan, clfftEffort* effort) {
  return get(plan, [&](const Settings& settings) {
    required(effort, "the effort") =
        settings.effort == Effort::Quick ? CLFFT_EFFORT_QUICK : CLFFT_EFFORT_FULL;
  });
}

clfftStatus clfftSetPlanEffort(clfftPlanHandle plan, clfftEffort effort) {
  return set(plan, [&](Settings& settings) {
    if (valueOf(effort) != CLFFT_EFFORT_FULL && valueOf(effort) != CLFFT_EFFORT_QUICK)
      throw Error(CLFFT_INVALID_ARG_VALUE, concat(valueOf(effort), " is not a valid effort"));
    settings.effort = effort == CLFFT_EFFORT_QUICK ? Effort::Quick : Effort::Full;
  });
}

clfftStatus clfftGetPlanBatchSize(clfftPlanHandle plan, size_t* batchSize) {
  return get(plan, [&](const Settings& settings) {
    required(batchSize, "the batch size") = settings.batch;
  });
}

clfftStatus clfftSetPlanBatchSize(clfftPlanHandle plan, size_t batchSize) {
  return set(
      plan,
      [&](Settings& settings) {
        if (batchSize == 0) throw Error(CLFFT_INVALID_ARG_VALUE, "the batch size is 0");
        settings.batch = batchSize;
      },
      Change::Batch);
}

clfftStatus clfftGetLayout(clfftPlanHandle plan, clfftLayout* in, clfftLayout* out) {
  return get(plan, [&](const Settings& settings) {
    std::tie(required(in, "the input layout"), required(out, "the output layout")) =
        std::pair(settings.inLayout, settings.outLayout);
  });
}

clfftStatus clfftSetLayout(clfftPlanHandle plan, clfftLayout in, clfftLayout out) {
  return set(plan, [&](Settings& settings) {
    requireEnumerator(valueOf(in), ENDLAYOUT, "layout");
    requireEnumerator(valueOf(out), ENDLAYOUT, "layout");
    requirePair(settings, in, out);
    if (!isComplex(in)) settings.restoreUnitAxes();
    settings.inLayout = in;
    settings.outLayout = out;
  });
}

clfftStatus clfftGetResultLocation(clfftPlanHandle plan, clfftResultLocation* location) {
  return get(plan, [&](const Settings& settings) {
    required(location, "the location") = settings.location;
  });
}

clfftStatus clfftSetResultLocation(clfftPlanHandle plan, clfftResultLocation location) {
  return set(plan, [&](Settings& settings) {
    requireEnumerator(valueOf(location), ENDPLACE, "result location");
    settings.location = location;
  });
}
