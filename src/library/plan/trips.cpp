#include "plan/trips.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "model/filter.hpp"

namespace clfft {
namespace {

/// A shorter run of memory is slow to copy.
constexpr Count kLeastCopiedBytes = 512;

Axis& indexOf(Problem& problem, std::size_t index) {
  const std::size_t axes = problem.axes.size();
  return index < axes ? problem.axes[index] : problem.loops[index - axes];
}

Count& strideOf(Problem& problem, std::size_t index, Side side) {
  Axis& axis = indexOf(problem, index);
  return side == Side::In ? axis.in : axis.out;
}

std::size_t formOf(Trip& trip, Problem problem) {
  std::erase_if(problem.loops, [](const Axis& loop) { return loop.length == 1; });
  const auto known = std::find(trip.forms.begin(), trip.forms.end(), problem);
  if (known != trip.forms.end()) return static_cast<std::size_t>(known - trip.forms.begin());
  trip.packedForms.push_back(packed(problem));
  trip.forms.push_back(std::move(problem));
  return trip.forms.size() - 1;
}

/// A chunk that starts at these indices along an axis of another.
Chunk movedAlong(const Axis& axis, Count in, Count out, Chunk at) {
  at.in += in * axis.in;
  at.out += out * axis.out;
  at.firstTap += out * axis.filter;
  at.inOrdinal += in * axis.ordinal;
  at.outOrdinal += out * axis.ordinal;
  return at;
}

/// The slowest loop with several indices, among those that have their own filters or the others.
std::optional<std::size_t> slowestLoop(const Problem& problem, bool withFilters) {
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < problem.loops.size(); ++i) {
    const Axis& loop = problem.loops[i];
    if (loop.length == 1 || (loop.filter != 0) != withFilters) continue;
    if (!best || loop.spacing(Side::Out) > problem.loops[*best].spacing(Side::Out)) best = i;
  }
  return best;
}

/// At most the bytes of all the filters' spectra, or of one item for each. The planner rounds each
/// cycle up to a fast length, and may pad a circular axis as a linear one.
Count bytesOfFilters(const Problem& problem) {
  Count bytes = complexBytes(problem.precision);
  for (const Dimension& axis : problem.axes) {
    const Count cycle = saturatingSum(axis.length, axis.taps - 1);
    bytes = saturatingProduct(bytes, saturatingSum(cycle, cycle / 2));
  }
  for (const Axis& loop : problem.loops)
    bytes = saturatingProduct(bytes, loop.filter != 0 ? loop.length : 1);
  return bytes;
}

/// Adds the sections of one item, along its slowest linear axis. With K taps, results
/// [first, first + count) need the K - 1 samples around them too.
bool addSections(Trip& trip, const Problem& whole, Chunk at, ChunkBytes bytes) {
  const auto slowest = std::max_element(
      whole.axes.begin(), whole.axes.end(),
      [](const Axis& a, const Axis& b) { return a.spacing(Side::Out) < b.spacing(Side::Out); });
  const Dimension& axis = *slowest;
  const Count samples = axis.storedEnd(Side::In);
  const Count results = axis.storedEnd(Side::Out);
  const Count before = whole.correlates ? axis.origin : axis.taps - 1 - axis.origin;
  const Count bytesOfIndex = ceilDiv(packedBytes(whole), std::max(samples, results));
  // Its spectrum is complex, and padded.
  const Count longest = bytes.most / bytesOfIndex / 4;
  const Count length = std::min(std::max(bytes.usual / bytesOfIndex, 8 * axis.taps), longest);
  if (!axis.allowsSections() || axis.isWeighted() || length < 2 * axis.taps ||
      results > samples + before) {
    return false;
  }

  const Count hop = length - (axis.taps - 1);
  for (Count first = 0; first < results; first += hop) {
    const Count count = std::min(hop, results - first);
    const Count begin = std::max<Count>(first - before, 0);
    const Count stored = std::min(first - before + count + axis.taps - 1, samples) - begin;
    Problem section = whole;
    Dimension& own = section.axes[static_cast<std::size_t>(slowest - whole.axes.begin())];
    own.length = length;
    own.input = stored < length ? prefix(stored) : Segments();
    own.output = count < length ? prefix(count) : Segments();
    own.origin += whole.correlates ? begin - first : first - begin;
    at.form = formOf(trip, section);
    trip.chunks.push_back(movedAlong(axis, begin, first, at));
  }
  return true;
}

bool addChunks(Trip& trip, const Problem& part, Chunk at, ChunkBytes bytes);

/// Cuts a loop into nearly equal parts of at most `count` indices, and adds the chunks of each.
bool addParts(Trip& trip, Problem part, std::size_t index, Count count, Chunk at,
              ChunkBytes bytes) {
  const Axis loop = part.loops[index];
  count = ceilDiv(loop.length, ceilDiv(loop.length, std::clamp<Count>(count, 1, loop.length - 1)));
  // A part of several indices fits, and must not be cut again to reach the usual size.
  if (count > 1 && loop.filter == 0) bytes.usual = bytes.most;
  for (Count first = 0; first < loop.length; first += count) {
    part.loops[index].length = std::min(count, loop.length - first);
    if (!addChunks(trip, part, movedAlong(loop, first, first, at), bytes)) return false;
  }
  return true;
}

/// Adds the chunks of a part of the batch that starts `at`. False if an item is too large.
bool addChunks(Trip& trip, const Problem& part, Chunk at, ChunkBytes bytes) {
  // Filters stay together if they fit, since every run must prepare each group of them anew.
  if (const std::optional<std::size_t> index = slowestLoop(part, true)) {
    if (const Count size = bytesOfFilters(part); size > bytes.most) {
      const Count each = ceilDiv(size, part.loops[*index].length);
      // A plan whose filter changes holds several spectra.
      return addParts(trip, part, *index, bytes.most / 4 / each, at, bytes);
    }
  }
  const Count size = packedBytes(part);
  if (const std::optional<std::size_t> index = slowestLoop(part, false);
      index && size > bytes.usual) {
    const Axis& loop = part.loops[*index];
    const Count each = ceilDiv(size, loop.length);
    const Count least = kLeastCopiedBytes / (loop.spacing(Side::Out) * part.strideBytes(Side::Out));
    const Count count = std::min(std::max(bytes.usual / each, least), bytes.most / each);
    if (count < loop.length || size > bytes.most)
      return addParts(trip, part, *index, count, at, bytes);
  }
  if (size > bytes.most) return addSections(trip, part, at, bytes);
  at.form = formOf(trip, part);
  trip.chunks.push_back(at);
  return true;
}

/// The axes in the order of their trips: the fastest first, but a halved one at the real end.
std::vector<std::size_t> orderOfAxes(const Problem& problem) {
  std::vector<std::size_t> order(problem.axes.size());
  std::iota(order.begin(), order.end(), 0);
  const bool isHalved = problem.kind() != Kind::Complex;
  std::sort(order.begin() + (isHalved ? 1 : 0), order.end(), [&](std::size_t a, std::size_t b) {
    return problem.axes[a].spacing(Side::In) < problem.axes[b].spacing(Side::In);
  });
  if (problem.kind() == Kind::ComplexToReal) std::reverse(order.begin(), order.end());
  return order;
}

/// A transform in several trips, and the array in which its data waits between them.
class Groups {
 public:
  explicit Groups(const Problem& whole) : whole_(whole), order_(orderOfAxes(whole)) {
    const bool keepsReals = whole.input == Layout::Real && whole.output == Layout::Real;
    const std::vector<Axis> in = storedAxes(whole, Side::In);
    const std::vector<Axis> out = storedAxes(whole, Side::Out);
    std::vector<Count> lengths;
    bool fitsOutput = whole.form == ResultForm::Plain && whole.kind() != Kind::ComplexToReal &&
                      whole.outputEncoding == Encoding::Native;
    for (std::size_t i = 0; i < in.size(); ++i) {
      const Count before = i == order_.front() ? 1 : in[i].length;
      lengths.push_back(std::max(before, i == order_.back() ? 1 : out[i].length));
      fitsOutput = fitsOutput && lengths.back() <= out[i].length;
    }
    if (fitsOutput) {
      layout_ = whole.output;
      shape_ = arrayOf(whole, Side::Out).shape;
      return;
    }
    work_ = HostArray::Work;
    layout_ = keepsReals ? Layout::Real : Layout::Interleaved;
    shape_ = packedShape(lengths);
    workBytes_ = Array{{.format = {layout_}}, shape_}.bytes(whole.precision);
  }

  /// Each trip takes as many axes as fit.
  [[nodiscard]] std::optional<Trips> trips(ChunkBytes bytes) const {
    Trips trips{.workBytes = workBytes_};
    for (std::size_t begin = 0, end = 0; begin < order_.size(); begin = end) {
      Trip trip;
      for (end = order_.size(); end > begin; --end) {
        trip = {begin == 0 ? HostArray::Input : work_,
                end == order_.size() ? HostArray::Output : work_};
        if (addChunks(trip, problemFor(begin, end), {}, bytes)) break;
      }
      if (end == begin) return std::nullopt;
      trips.all.push_back(std::move(trip));
    }
    return trips;
  }

 private:
  /// The axes from `begin` to `end` in the order. The others become loops.
  [[nodiscard]] Problem problemFor(std::size_t begin, std::size_t end) const {
    Problem part = whole_;
    if (begin > 0) {
      part.input = layout_;
      part.inputEncoding = Encoding::Native;
      part.pre.reset();
      part.storesWholeSpectrum = false;
    }
    if (end < order_.size()) {
      part.output = layout_;
      part.outputEncoding = Encoding::Native;
      part.form = ResultForm::Plain;
      part.post.reset();
    }
    part.conjugatesBins = part.conjugatesBins && part.kind() != Kind::Complex;
    for (std::size_t i = 0; i < shape_.size(); ++i) {
      if (begin > 0) strideOf(part, i, Side::In) = shape_[i].stride;
      if (end < order_.size()) strideOf(part, i, Side::Out) = shape_[i].stride;
    }

    const std::vector<Dimension> axes = std::exchange(part.axes, {});
    for (std::size_t i = 0; i < axes.size(); ++i) {
      const auto place =
          static_cast<std::size_t>(std::find(order_.begin(), order_.end(), i) - order_.begin());
      const Side side = place < begin ? Side::Out : Side::In;
      if (place >= begin && place < end) {
        part.axes.push_back(axes[i]);
      } else {
        part.loops.push_back(axes[i].timesWeights(1, storedAxes(whole_, side)[i].length));
      }
    }
    // Cosines of complex data are planned only beside a Fourier axis, which may have one point.
    if (part.isMixed() &&
        std::all_of(part.axes.begin(), part.axes.end(), std::mem_fn(&Dimension::isCosine)))
      part.axes.emplace_back();
    return part;
  }

  const Problem& whole_;
  std::vector<std::size_t> order_;
  HostArray work_ = HostArray::Output;
  Layout layout_ = Layout::Interleaved;
  Shape shape_;
  Count workBytes_ = 0;
};

}  // namespace

Problem numbered(Problem problem) {
  const Shape taps = filterOf(problem, FilterForm::Taps).shape;
  const std::vector<Count> ordinals = programOf(problem).ordinals;
  for (std::size_t i = 0; i < ordinals.size(); ++i) {
    Axis& axis = indexOf(problem, i);
    if (axis.filter != 0) axis.filter = taps[i].stride;
    if (problem.pre || problem.post) axis.ordinal = ordinals[i];
  }
  return problem;
}

std::optional<Trips> tripsFor(const Problem& problem, ChunkBytes bytes) {
  bytes.usual = std::min(bytes.usual, bytes.most);
  if (Trip trip; addChunks(trip, problem, {}, bytes)) return Trips{{std::move(trip)}};
  return problem.axes.front().isFiltered() ? std::nullopt : Groups(problem).trips(bytes);
}

Array tapsOf(const Problem& form) {
  Array taps = filterOf(form, FilterForm::Taps);
  for (std::size_t i = 0; i < form.loops.size(); ++i)
    taps.shape[form.axes.size() + i].stride = form.loops[i].filter;
  return taps;
}

Problem packed(Problem problem) {
  for (const Side side : {Side::In, Side::Out}) {
    const std::vector<Axis> axes = storedAxes(problem, side);
    Count size = 1;
    for (const std::size_t i : orderOfSpacing(axes, side)) {
      if (axes[i].stride(side) == 0 && axes[i].length > 1) continue;
      strideOf(problem, i, side) = size;
      size = saturatingProduct(size, axes[i].length);
    }
  }
  return problem;
}

Count packedBytes(const Problem& problem) {
  const Problem dense = packed(problem);
  return std::max(arrayOf(dense, Side::In).bytes(dense.precision),
                  arrayOf(dense, Side::Out).bytes(dense.precision));
}

bool mayRunInPlace(const Trip& trip) {
  const Problem& form = trip.forms.front();
  const Count in = form.strideBytes(Side::In);
  const Count out = form.strideBytes(Side::Out);
  const auto staysPut = [&](const Chunk& chunk) { return chunk.in * in == chunk.out * out; };
  if (!std::all_of(trip.chunks.begin(), trip.chunks.end(), staysPut)) return false;
  // Results are never in one place twice. So if a chunk reads only where it writes, none meet.
  const auto readsWhereItWrites = [&](const Problem& each) {
    return in == out && arrayOf(each, Side::In).shape == arrayOf(each, Side::Out).shape;
  };
  if (std::all_of(trip.forms.begin(), trip.forms.end(), readsWhereItWrites)) return true;

  // Nor do they if each lies between its own start and the next.
  std::vector<std::pair<Count, Count>> spans;
  for (const Chunk& chunk : trip.chunks) {
    auto& [lowest, end] = spans.emplace_back(kUnbounded, -kUnbounded);
    for (const Side side : {Side::In, Side::Out}) {
      const std::vector<Axis> axes = storedAxes(trip.forms[chunk.form], side);
      const Count unit = side == Side::In ? in : out;
      const Count first = chunk.in * in - extentBefore(axes, side) * unit;
      lowest = std::min(lowest, first);
      end = std::max(end, first + extent(axes, side) * unit);
    }
  }
  std::sort(spans.begin(), spans.end());
  return std::adjacent_find(spans.begin(), spans.end(), [](const auto& a, const auto& b) {
           return a.second > b.first;
         }) == spans.end();
}

}  // namespace clfft
