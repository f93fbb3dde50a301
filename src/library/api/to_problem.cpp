#include "api/to_problem.hpp"

#include <algorithm>

#include "api/compat/transposition.hpp"
#include "model/filter.hpp"
#include "model/text.hpp"
#include "opencl/error.hpp"

namespace clfft {
namespace {

Layout layoutOf(clfftLayout layout) {
  if (layout == CLFFT_REAL) return Layout::Real;
  const bool planar = layout == CLFFT_COMPLEX_PLANAR || layout == CLFFT_HERMITIAN_PLANAR;
  return planar ? Layout::Planar : Layout::Interleaved;
}

Basis basisOf(clfftAxisKind kind) {
  const AxisKind& row = kindOf(kind);
  if (hasFilter(row.family)) return row.isLinear ? Basis::LinearFilter : Basis::CircularFilter;
  if (row.family == Family::Cosine) return row.isSine ? Basis::Sine : Basis::Cosine;
  return Basis::Fourier;
}

[[noreturn]] void refuseAxis(std::size_t index, const std::string& fault) {
  throw Error(CLFFT_INVALID_ARG_VALUE, concat("the ", nth(index), " transformed axis ", fault));
}

/// Which elements of the axis with this index one side stores. Empty if all are, from the first on.
Segments storedPart(const clfftAxis& given, std::size_t index, Side side, bool halved,
                    Count start) {
  const std::string_view name = side == Side::In ? "in" : "out";
  const Count all = halved ? hermitianLength(saturated(given.length)) : saturated(given.length);
  const Count asked = saturated(side == Side::In ? given.inLength : given.outLength);
  const Count count = asked != 0 ? asked : all;
  if (count > all) {
    refuseAxis(index, concat("has an ", name, "Length of ", count, ", but only ", all,
                             halved ? " bins" : " elements"));
  }
  if (start <= -all || start >= all)
    refuseAxis(index,
               concat("has an ", name, "put start of ", start, ", beyond its ", all, " elements"));
  if (halved && (start < 0 || start + count > all)) {
    refuseAxis(index, concat("is halved and cannot wrap around, so ", count, " bins from bin ",
                             start, " on do not fit in its ", all));
  }
  return start == 0 && count == all ? Segments() : wrapped(start, count, all);
}

/// `problem` has the axes before this one, and `weightCount` counts their weights.
Dimension dimensionOf(const clfftAxis& given, const Settings& settings, const Problem& problem,
                      Count& weightCount) {
  const std::size_t index = problem.axes.size();
  const auto refuse = [&](const std::string& fault) { refuseAxis(index, fault); };
  Dimension axis{{saturated(given.length)}, basisOf(given.kind)};
  axis.type = kindOf(given.kind).type;
  if (axis.length > 1) {
    axis.in = signedStride(given.inStride);
    axis.out = signedStride(given.outStride);
  }
  if (given.kind == CLFFT_AXIS_DCT1 && axis.length == 1)
    refuse("is a DCT-I, which needs a length of 2 or more");
  if (index == 0 && axis.isCosine() && problem.kind() != Kind::Complex)
    refuse("is the halved one of a real plan, and so must be a Fourier axis");

  for (const Side side : {Side::In, Side::Out}) {
    const bool halved = index == 0 && problem.isHalved(side);
    const auto [start, weights] = settings.axisEnd(index, side);
    (side == Side::In ? axis.input : axis.output) = storedPart(given, index, side, halved, start);
    if (!weights) continue;
    if (const Count stored = axis.stored(side, halved).length; std::ssize(*weights) != stored) {
      refuse(concat("has ", weights->size(), side == Side::In ? " input" : " output",
                    " weights for ", stored, " stored elements"));
    }
    (side == Side::In ? axis.inWeights : axis.outWeights) = weightCount;
    weightCount += std::ssize(*weights);
  }

  if (!axis.isFiltered()) return axis;
  axis.taps = given.filterLength == 0 ? axis.length : saturated(given.filterLength);
  axis.origin = saturated(given.filterOrigin);
  if (axis.basis == Basis::CircularFilter && axis.taps > axis.length) {
    refuse(concat("is circular, so its filter's length of ", axis.taps, " must not exceed ",
                  axis.length));
  }
  if (axis.origin >= axis.taps) {
    refuse(concat("has a filter origin of ", signedStride(given.filterOrigin),
                  ", outside its filter of ", axis.taps));
  }
  return axis;
}

Axis loopOf(const clfftAxis& given) {
  if (given.filterLength > 1 && given.filterLength != given.length) {
    throw Error(CLFFT_INVALID_ARG_VALUE,
                concat("a batch axis of length ", given.length, " has a filterLength of ",
                       given.filterLength, ": give one filter for all items, or one for each"));
  }
  return {.length = saturated(given.length),
          .in = given.inLength == 1 ? 0 : signedStride(given.inStride),
          .out = signedStride(given.outStride),
          .filter = given.filterLength > 1 ? 1 : 0};
}

/// Adds the axes and the loops, and tells indexed callbacks how they are numbered.
void addAxes(const Settings& settings, Problem& problem) {
  Count weightCount = 0;
  std::vector<Count> lengths;
  // The kernels of a longer batch have a loop for it, even if one item is left.
  bool keepsLoop = settings.batchThatRan > 1;
  for (const clfftAxis& axis : settings.axes()) {
    if (axis.kind != CLFFT_AXIS_BATCH) {
      problem.axes.push_back(dimensionOf(axis, settings, problem, weightCount));
    } else if (const Axis loop = loopOf(axis); std::exchange(keepsLoop, false) || loop.length > 1) {
      problem.loops.push_back(loop);
    }
    lengths.push_back(saturated(axis.length));
  }
  lengths.pop_back();
  for (std::optional<Callback>* callback : {&problem.pre, &problem.post}) {
    if (auto* function = *callback ? std::get_if<ValueFunction>(&**callback) : nullptr)
      function->lengths = lengths;
  }
}

void requireCompleteShape(const AxisLists& shape) {
  for (size_t i = 0; i < shape.lengths.size(); ++i) {
    if (shape.lengths[i] == 0) {
      throw Error(CLFFT_INVALID_ARG_VALUE, concat("length ", i + 1, " of the plan is 0"));
    }
    if (shape.lengths[i] > 1 && (i >= shape.inStrides.size() || i >= shape.outStrides.size())) {
      throw Error(
          CLFFT_INVALID_PLAN,
          concat("the plan has ", shape.lengths.size(), " lengths, but ", shape.inStrides.size(),
                 " input and ", shape.outStrides.size(), " output strides"));
    }
  }
}

void requireValidStorage(const Settings& settings, const Problem& problem) {
  for (const Side side : {Side::In, Side::Out}) {
    const EncodingRow& row = rowOf(problem.encoding(side));
    if (row.value == Encoding::Native) continue;
    if (row.isInteger && side == Side::Out) {
      throw Error(
          CLFFT_NOTIMPLEMENTED,
          concat("only the input can be integers, but the output has ", row.name, " storage"));
    }
    if (row.value == Encoding::Half && problem.precision == Precision::Double) {
      throw Error(CLFFT_NOTIMPLEMENTED, "half storage needs a single-precision plan");
    }
    if (problem.hasAccessor(side)) {
      throw Error(CLFFT_NOTIMPLEMENTED,
                  concat("a side with a callback cannot have ", row.name, " storage: ",
                         row.isInteger ? "read the integers" : "use vload_half or vstore_half",
                         " in the callback"));
    }
  }
  if (settings.location == CLFFT_INPLACE && problem.inputEncoding != problem.outputEncoding) {
    throw Error(CLFFT_INVALID_PLAN, "an in-place plan needs the same storage on both sides");
  }
}

void requireValidInPlace(const Settings& settings, const Problem& problem) {
  if (problem.layout(Side::Out) != problem.output) {
    throw Error(CLFFT_INVALID_PLAN,
                "the magnitudes or powers of complex results are real, so they cannot be in place");
  }
  if (settings.isReal()) {
    if (problem.input == Layout::Planar || problem.output == Layout::Planar) {
      throw Error(CLFFT_INVALID_PLAN, "a real plan's planar layout cannot be used in place");
    }
    return;
  }
  if (settings.inLayout != settings.outLayout) {
    throw Error(CLFFT_INVALID_ARG_VALUE,
                "a transform between interleaved and planar layouts cannot be in place");
  }
  // In the problem, an axis of length 1 has no strides.
  if (std::any_of(problem.axes.begin(), problem.axes.end(),
                  [](const Axis& axis) { return axis.in != axis.out; })) {
    const AxisLists& shape = settings.shape();
    throw Error(CLFFT_INVALID_PLAN,
                concat("an in-place complex plan needs equal strides, but they are (",
                       join(shape.inStrides, ", "), ") and (", join(shape.outStrides, ", "), ")"));
  }
  if (settings.batch > 1 && settings.inDistance != settings.outDistance) {
    throw Error(CLFFT_INVALID_PLAN,
                concat("an in-place complex plan needs equal distances, but they are ",
                       settings.inDistance, " and ", settings.outDistance));
  }
}

}  // namespace

Problem toProblem(const Settings& settings) {
  const bool single = settings.precision == CLFFT_SINGLE || settings.precision == CLFFT_SINGLE_FAST;
  Problem problem{.precision = single ? Precision::Single : Precision::Double,
                  .input = layoutOf(settings.inLayout),
                  .output = layoutOf(settings.outLayout),
                  .pre = settings.pre.code,
                  .post = settings.post.code,
                  .inputEncoding = static_cast<Encoding>(settings.inStorage),
                  .outputEncoding = static_cast<Encoding>(settings.outStorage),
                  .form = static_cast<ResultForm>(settings.form),
                  .correlates = settings.family() == Family::Correlation,
                  .storesWholeSpectrum = settings.storesWholeSpectrum(),
                  .conjugatesBins = settings.isHalved() && settings.exponentSign > 0};
  requireCompleteShape(settings.shape());
  addAxes(settings, problem);
  if (settings.family() == Family::Fourier && problem.input == Layout::Real &&
      problem.output == Layout::Real && elementCount(problem.axes) > 1) {
    throw Error(CLFFT_INVALID_PLAN, "a Fourier transform cannot have two real layouts");
  }
  if (settings.family() == Family::Cosine && problem.isMixed())
    throw Error(CLFFT_INVALID_PLAN, "cosine and sine transforms need two real layouts");
  if (settings.location == CLFFT_INPLACE) requireValidInPlace(settings, problem);
  requireValidStorage(settings, problem);
  if (settings.transposed == CLFFT_TRANSPOSED) transposeOutput(problem);
  return problem;
}

void requireAdjoint(const Problem& problem) {
  if (problem.form != ResultForm::Plain)
    throw Error(CLFFT_NOTIMPLEMENTED, "a plan that stores magnitudes or powers has no adjoint");
  if (rowOf(problem.inputEncoding).isInteger) {
    throw Error(CLFFT_NOTIMPLEMENTED,
                "a plan whose input is integers has no adjoint: that would have to store integers");
  }
  const bool sidesDiffer =
      problem.input != problem.output || problem.inputEncoding != problem.outputEncoding;
  if (sidesDiffer && (problem.hasAccessor(Side::In) || problem.hasAccessor(Side::Out))) {
    throw Error(
        CLFFT_NOTIMPLEMENTED,
        "the adjoint swaps the input's and the output's layout and storage, so with a callback "
        "of clfftSetPlanCallback they must be equal");
  }
  if (std::any_of(problem.loops.begin(), problem.loops.end(),
                  [](const Axis& loop) { return loop.in == 0; })) {
    throw Error(
        CLFFT_NOTIMPLEMENTED,
        "a plan whose items share their input has no adjoint: that would have to add them up");
  }
}

void requireDeviceCanRun(const Problem& problem, const Device& device) {
  const DeviceFacts& facts = device.facts();
  if (problem.precision == Precision::Double && !facts.hasDouble) {
    throw Error(CLFFT_DEVICE_NO_DOUBLE, concat(facts.name, " has no double precision"));
  }
  // Padding is not stored, but a plan may have to hold it between passes.
  Count points = elementCount(problem.loops);
  for (const Dimension& axis : problem.axes) points = saturatingProduct(points, axis.length);
  const Count taps = elementCount(filterOf(problem, FilterForm::Taps).axes());
  for (const Side side : {Side::In, Side::Out}) {
    const char* name = side == Side::In ? "input" : "output";
    const std::vector<Axis> axes = storedAxes(problem, side);
    if (problem.hasAccessor(side)) {
      if (std::max(extent(axes, side), elementCount(axes)) <= Accessor::kMostElements) continue;
      throw Error(
          CLFFT_INVALID_BUFFER_SIZE,
          concat("the ", name, " has more elements than a callback's 32-bit offset can count"));
    }
    Count bytes = arrayOf(problem, side).bytes(problem.precision);
    if (side == Side::Out) {
      bytes =
          std::max(bytes, saturatingProduct(elementCount(axes), problem.storedBytes(Side::Out)));
    }
    device.requireBuffer(bytes, CLFFT_INVALID_BUFFER_SIZE, concat("the ", name, " takes"));
  }
  if (std::max(points, taps) > std::max(facts.memoryBytes, Accessor::kMostElements)) {
    throw Error(CLFFT_INVALID_BUFFER_SIZE, concat(taps > points ? "the filter" : "the padded data",
                                                  " has more elements than the device has bytes"));
  }
}

}  // namespace clfft
