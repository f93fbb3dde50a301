#include "plan/trips.hpp"

#include <algorithm>
#include <numeric>

namespace clfft {
namespace {

/// A shorter run of memory is slow to copy.
constexpr Count kLeastCopiedBytes = 512;

Count& strideOf(Problem& problem, std::size_t index, Side side) {
  const std::size_t axes = problem.axes.size();
  Axis& axis = index < axes ? problem.axes[index] : problem.loops[index - axes];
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

/// The slowest loop that chunks may divide. Each item's own filter, and the indices that a callback
/// gets, belong to a whole plan.
std::optional<std::size_t> loopToCut(const Problem& problem) {
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < problem.loops.size() && !problem.pre && !problem.post; ++i) {
    const Axis& loop = problem.loops[i];
    if (loop.length == 1 || loop.filter != 0) continue;
    if (!best || loop.spacing(Side::Out) > problem.loops[*best].spacing(Side::Out)) best = i;
  }
  return best;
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
  if (!axis.allowsSections() || axis.isWeighted() || whole.pre || whole.post ||
      length < 2 * axis.taps || results > samples + before) {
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
    trip.chunks.push_back(
        {formOf(trip, section), at.in + begin * axis.in, at.out + first * axis.out});
  }
  return true;
}

/// Adds the chunks of a part of the batch that starts `at`. False if an item is too large.
bool addChunks(Trip& trip, Problem part, Chunk at, ChunkBytes bytes) {
  const Count size = packedBytes(part);
  const std::optional<std::size_t> index = loopToCut(part);
  Count count = kUnbounded;
  if (index && size > bytes.usual) {
    const Axis& loop = part.loops[*index];
    const Count each = ceilDiv(size, loop.length);
    const Count least = kLeastCopiedBytes / (loop.spacing(Side::Out) * part.strideBytes(Side::Out));
    count = std::max<Count>(std::min(std::max(bytes.usual / each, least), bytes.most / each), 1);
  }
  if (!index || (count >= part.loops[*index].length && size <= bytes.most)) {
    if (size > bytes.most) return addSections(trip, part, at, bytes);
    trip.chunks.push_back({formOf(trip, part), at.in, at.out});
    return true;
  }

  const Axis loop = part.loops[*index];
  count = std::min(count, loop.length - 1);
  count = ceilDiv(loop.length, ceilDiv(loop.length, count));
  for (Count first = 0; first < loop.length; first += count) {
    part.loops[*index].length = std::min(count, loop.length - first);
    const Chunk start{.in = at.in + first * loop.in, .out = at.out + first * loop.out};
    // A part of several indices fits, and must not be cut again to reach the usual size.
    const Count usual = count > 1 ? bytes.most : bytes.usual;
    if (!addChunks(trip, part, start, {usual, bytes.most})) return false;
  }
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
    }
    if (end < order_.size()) {
      part.output = layout_;
      part.outputEncoding = Encoding::Native;
      part.form = ResultForm::Plain;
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
        part.loops.push_back({storedAxes(whole_, side)[i].length, axes[i].in, axes[i].out});
      }
    }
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

std::optional<Trips> tripsFor(const Problem& problem, ChunkBytes bytes) {
  bytes.usual = std::min(bytes.usual, bytes.most);
  if (Trip trip; addChunks(trip, problem, {}, bytes)) return Trips{{std::move(trip)}};
  const bool separates = !problem.axes.front().isFiltered() && !problem.isMixed() &&
                         !problem.storesWholeSpectrum && !problem.pre && !problem.post;
  return separates ? Groups(problem).trips(bytes) : std::nullopt;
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
