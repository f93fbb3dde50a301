#include "api/formula/lengths.hpp"

#include <algorithm>
#include <span>

#include "api/formula/builder.hpp"
#include "api/formula/tokens.hpp"
#include "clFFT.h"
#include "model/collisions.hpp"
#include "model/text.hpp"
#include "opencl/error.hpp"

namespace clfft {
namespace {

class LengthSolver {
 public:
  LengthSolver(const ParsedFormula& parsed, const GivenLengths& given)
      : parsed_(parsed), given_(given), formula_(parsed.formula) {
    formula_.lengths = given.lengths;
  }

  Formula solve() && {
    // What an array says comes first, since an axis of a transform may be shorter than it could be.
    while (learnFromArrays(true) || learnFromArrays(false) || learnFromTransforms()) {
    }
    const auto unknown = std::find(formula_.lengths.begin(), formula_.lengths.end(), 0);
    if (unknown != formula_.lengths.end()) {
      const auto axis = static_cast<AxisId>(unknown - formula_.lengths.begin());
      refuse(concat("the length of ", nameOf(axis),
                    " is not given, and does not follow from the arrays",
                    hintIfSize(formula_, axis)));
    }
    constexpr Count kMostPoints = Count{1} << 40;
    if (formula_.points() > kMostPoints)
      throw Error(CLFFT_INVALID_BUFFER_SIZE, "a value of the formula has over 2^40 elements");
    for (TermId id = 0; id < formula_.nodes.size(); ++id) {
      if (formula_.nodes[id].term.op != Operator::Transform) continue;
      checkTransform(id);
      checkSharedBins(id);
    }
    for (std::size_t id = 0; id < formula_.arrays.size(); ++id) layOut(id);
    return std::move(formula_);
  }

 private:
  [[noreturn]] static void refuse(const std::string& message) {
    throw Error(CLFFT_INVALID_ARG_VALUE, message);
  }

  [[nodiscard]] std::string nameOf(AxisId axis) const { return inQuotes(parsed_.axisNames[axis]); }
  [[nodiscard]] bool knows(AxisId axis) const { return formula_.lengths[axis] > 0; }

  /// A subscript with one unknown axis gives it as many indices as fit.
  bool learnFrom(const Subscript& subscript, Count length) {
    const std::vector<Share>& shares = subscript.shares;
    const auto isUnknown = [&](const Share& share) { return !knows(share.axis); };
    const auto lacksSize = [&](const Share& share) { return share.size && !knows(*share.size); };
    if (std::count_if(shares.begin(), shares.end(), isUnknown) != 1 ||
        std::any_of(shares.begin(), shares.end(), lacksSize))
      return false;
    const Share& share = *std::find_if(shares.begin(), shares.end(), isUnknown);
    if (!subscript.isPlain()) fitted_.push_back(share.axis);
    Count& own = formula_.lengths[share.axis];
    own = 1;
    own += std::max<Count>(length - formula_.reachOf(subscript), 0) / formula_.stepOf(share);
    return true;
  }

  bool learnFromArrays(bool onlyPlain) {
    for (std::size_t id = 0; id < formula_.arrays.size(); ++id) {
      const std::optional<std::vector<Count>>& lengths = given_.arrays[id].lengths;
      for (std::size_t i = 0; lengths && i < lengths->size(); ++i) {
        const Subscript& subscript = formula_.arrays[id].subscripts[i];
        if ((!onlyPlain || subscript.isPlain()) && learnFrom(subscript, (*lengths)[i])) return true;
      }
    }
    return false;
  }

  [[nodiscard]] Count wholeLength(const AxisTransform& transform, AxisId axis) const {
    const bool isHalved = axis == transform.bins() && transform.kind != Kind::Complex;
    return isHalved ? hermitianLength(formula_.lengthOf(transform)) : formula_.lengthOf(transform);
  }

  /// An axis that is still unknown gets the whole of a transform.
  bool learnFromTransforms() {
    for (const auto& [term, axes, transform] : formula_.nodes) {
      if (term.op != Operator::Transform || formula_.lengthOf(transform) == 0) continue;
      for (const AxisId axis : {transform.from, transform.to}) {
        if (knows(axis)) continue;
        formula_.lengths[axis] = wholeLength(transform, axis);
        return true;
      }
    }
    return false;
  }

  void checkTransform(TermId id) const {
    const AxisTransform& transform = formula_.nodes[id].transform;
    if (transform.basis == Basis::Cosine && transform.type == 1 && formula_.lengthOf(transform) < 2)
      refuse(concat(parsed_.origins[id], "a cosine transform of type 1 needs at least 2 points"));
    for (const AxisId axis : {transform.bins(), transform.samples()}) {
      const Count length = formula_.lengths[axis];
      const Count whole = wholeLength(transform, axis);
      if (length == whole || (length < whole && transform.size)) continue;
      refuse(concat(parsed_.origins[id], "a transform of ", formula_.lengthOf(transform),
                    " points has ", whole, axis == transform.bins() ? " bins" : " samples",
                    ", but ", nameOf(axis), " has the length ", length,
                    length < whole ? ": to pad or crop, give the arrow a size" : ""));
    }
  }

  /// Unless an arrow has a size, equal indices of bins must mean equal frequencies.
  void checkSharedBins(TermId id) const {
    const AxisTransform& own = formula_.nodes[id].transform;
    for (const auto& [term, axes, other] : std::span(formula_.nodes).first(id)) {
      if (term.op != Operator::Transform || own.size || other.size || other.bins() != own.bins() ||
          formula_.lengthOf(other) == formula_.lengthOf(own))
        continue;
      refuse(concat(parsed_.origins[id], nameOf(own.bins()), " holds the bins of both ",
                    formula_.lengthOf(other), " and ", formula_.lengthOf(own),
                    " points: to pad or crop, give the arrows a size"));
    }
  }

  /// Or the order of the inputs would decide how much of this one is left out.
  void checkFrameCount(const Subscript& subscript, Count length, const std::string& name) const {
    for (const Share& share : subscript.shares) {
      const Count more = (length - formula_.reachOf(subscript)) / formula_.stepOf(share);
      if (more == 0 || std::find(fitted_.begin(), fitted_.end(), share.axis) == fitted_.end())
        continue;
      const Count count = formula_.lengths[share.axis];
      refuse(concat(name, " has room for ", count + more, " indices of ", nameOf(share.axis),
                    ", but another array for ", count, ": give that length, to use only so many"));
    }
  }

  void layOut(std::size_t id) {
    FormulaArray& array = formula_.arrays[id];
    const auto& [encoding, lengths, strides] = given_.arrays[id];
    const std::string name = inQuotes(parsed_.arrayNames[id]);
    array.encoding = encoding;
    Count packed = 1;
    for (std::size_t i = array.subscripts.size(); i-- > 0;) {
      Subscript& subscript = array.subscripts[i];
      const Count reach = formula_.reachOf(subscript);
      const Count length = lengths ? (*lengths)[i] : reach;
      if (length < reach || (length > reach && subscript.isPlain())) {
        refuse(concat(
            "the ", nth(i), " dimension of ", name, " has the length ", length,
            ", but its subscript ",
            subscript.isPlain() ? concat(nameOf(subscript.shares.front().axis), " has ") : "needs ",
            reach));
      }
      if (!array.isOutput) checkFrameCount(subscript, length, name);
      subscript.extent = {length, length == 1 ? 0 : (strides ? (*strides)[i] : packed)};
      packed = saturatingProduct(packed, length);
    }
    const std::vector<Axis> axes = array.inMemory().axes();
    constexpr Count kMostElements = Count{1} << 48;
    if (std::max(packed, extent(axes, Side::In)) > kMostElements)
      throw Error(CLFFT_INVALID_BUFFER_SIZE, concat(name, " spans over 2^48 elements"));
    if (!array.isOutput) return;
    if (outputCollides(axes))
      refuse(concat("the strides of ", name, " put two results in one place"));

    // Each frame that meets in a place may take a pass.
    constexpr Count kMostOverlaps = 4096;
    Count overlaps = 1;
    for (const Frames& frames : formula_.framesOf(array))
      overlaps = saturatingProduct(overlaps, frames.depth);
    if (overlaps > kMostOverlaps) {
      throw Error(CLFFT_NOTIMPLEMENTED, concat(overlaps, " frames of ", name,
                                               " overlap, and the most is ", kMostOverlaps));
    }
  }

  const ParsedFormula& parsed_;
  const GivenLengths& given_;
  Formula formula_;
  std::vector<AxisId> fitted_;  ///< they got as many indices as fit in an array
};

}  // namespace

Formula withLengths(const ParsedFormula& parsed, const GivenLengths& given) {
  return LengthSolver(parsed, given).solve();
}

}  // namespace clfft
