// Staging along lines: squares of whole vectors, transposed in registers.
#include <algorithm>

#include "codegen/cpu/staging.hpp"
#include "codegen/memory/elements.hpp"
#include "codegen/memory/lanes.hpp"

namespace clfft {
namespace {

/// So many cache lines of each row are stored in one go, where rows collide or are realigned.
constexpr Count kGatheredLines = 8;

class Rows : Staging {
 public:
  Rows(const Staging& staging, Strip row)
      : Staging(staging), row_(std::move(row)), axis_(row_.axes.back()) {}

  void emit() {
    const Axis& row = emitter_.pass().tile[axis_];
    if (access_.pattern == Pattern::Reordered && view_.isMapped(row))
      rowMap_ = view_.mapAlong(row.along);
    copyRows();
  }

 private:
  [[nodiscard]] bool isReordered() const { return rowMap_ != nullptr; }

  /// Whether a row has both samples of each pair, though they are not neighbours.
  [[nodiscard]] bool holdsPairs() const {
    return std::ranges::count(row_.axes, access_.box.size()) > 0;
  }

  /// How many elements of a row one vector holds.
  [[nodiscard]] Count squareLength() const { return lanes_ / access_.scalarsInRow; }

  /// The squares that are moved together: a stream needs whole cache lines.
  [[nodiscard]] Count squaresInStep() const {
    return mayStream_ ? ceilDiv(kCpuCacheLineBytes, lanes_ * scalarBytes(source_.precision())) : 1;
  }

  /// Whether stores to neighbouring rows get in each other's way.
  [[nodiscard]] bool storesCollide() const {
    const Count pitch = std::abs(access_.lineStride) * access_.strideBytes;
    // Streams that start at the same place in a page of memory slow each other down by half.
    constexpr Count kCollidingBytes = 1024;
    if (mayStream_ && pitch % kCollidingBytes == 0) return true;
    // Rows that are about a page apart meet in one set of the first cache, which has too few ways.
    const Count drift = std::min(pitch % kCpuPageBytes, kCpuPageBytes - pitch % kCpuPageBytes);
    return side_ == Side::Out && lanes_ > kCpuCacheWays &&
           drift * kCpuCacheWays <= 2 * kCpuCacheLineBytes;
  }

  /// Whether no lane's row reaches beyond the data, as those of a section may.
  Condition liesWithinData(const Coordinates& row) {
    Condition all;
    if (access_.pattern != Pattern::Section) return all;
    for (const Count lane : {Count{0}, lanes_ - 1}) {
      for (const Count end : {Count{0}, box_[axis_] - 1}) {
        for (const Part part : partsFor(view_)) {
          all = all && locationsOf(emitter_, side_, along(row, axis_, end),
                                   emitter_.lineInLane(row, lane), part)
                           .front()
                           .applies;
        }
      }
    }
    return all;
  }

  /// False for a row of padding, or one that is cropped.
  Condition isStored(const Coordinates& row) {
    if (access_.pattern != Pattern::Reordered) return {};
    return locationWithout(rowMap_, emitter_, side_, row, emitter_.lineInLane(row, 0)).applies;
  }

  /// The offset of a row's first stored element.
  Index startOf(const Coordinates& row, const Line& line) {
    if (access_.pattern == Pattern::Bounded) return plainOffset(emitter_, side_, row, line);
    if (access_.pattern != Pattern::Section)
      return locationWithout(rowMap_, emitter_, side_, row, line).offset;
    return locationsOf(emitter_, side_, row, line, partsFor(view_).front()).front().offset;
  }

  void copyRows() {
    if (row_.axes.size() == 1) {
      tile_ = tile_.inRunsOf(axis_, squareLength() * squaresInStep());
    } else {
      for (const std::size_t axis : row_.axes) {
        if (axis < access_.box.size()) tile_ = tile_.inAnyOrder(axis);
      }
    }
    loopOver(beside(row_), [&](const Coordinates& at) {
      const auto byElement = [&] { copyByLane(at, row_); };
      const auto copy = [&] {
        // Squares that overlap would add some elements twice.
        if (view_.adding != Adding::Never && row_.length % squareLength() != 0) return byElement();
        branch(
            source_, emitter_.lineInLane(at, lanes_ - 1).exists && liesWithinData(at),
            [&] { copyBySquare(at); }, byElement);
      };
      const auto clear = [&] {
        if (side_ == Side::Out) return;
        forEach(source_, box_[axis_],
                [&](const Index& index) { tile_.write(along(at, axis_, index), {}); });
      };
      branch(source_, isStored(at), copy, clear);
    });
  }

  /// Whole squares, then single elements as far as the bound, and then zeros.
  void copyUpToBound(const Coordinates& row) {
    const Count length = box_[axis_];
    const Count spread = view_.maps.front().spread;
    const Index end = emitter_.number({PassNumber::What::End, 0, side_});
    const Index squares = end / (spread * squareLength());
    const Index stored = (end + (spread - 1)) / spread;
    forRange(source_, 0, squares, length / squareLength(), [&](const Index& square) {
      side_ == Side::In ? loadSquare(row, square * squareLength())
                        : storeSquares(row, square * squareLength(), 1, false);
    });
    forRange(source_, squares * squareLength(), stored, length,
             [&](const Index& index) { copyByLane(along(row, axis_, index)); });
    if (side_ == Side::Out) return;
    forRange(source_, stored, length, length,
             [&](const Index& index) { tile_.write(along(row, axis_, index), {}); });
  }

  /// The last square overlaps its neighbour rather than the end of the row.
  void copyBySquare(const Coordinates& row) {
    if (access_.pattern == Pattern::Bounded) return copyUpToBound(row);
    const Count length = row_.length;
    const Count last = length - squareLength();
    const auto copy = [&](const Index& start, Count squares, bool streamed) {
      side_ == Side::In ? loadSquare(row, start) : storeSquares(row, start, squares, streamed);
    };
    if (side_ == Side::In && isReordered()) clearPadding(row);
    const Count squares = squaresInStep();
    const Count step = squares * squareLength();
    if (mayStream_ && length / step > kGatheredLines && !startOnCacheLines(row))
      return streamRealigned(row);
    const Count gathered = storesCollide() ? length / step / kGatheredLines * kGatheredLines : 0;
    if (gathered > 0) {
      loop(gathered / kGatheredLines, [&](const Index& i) {
        storeGathered(row, i * kGatheredLines * step, kGatheredLines, false);
      });
    }
    if (const Count rest = length / step - gathered; rest > 0) {
      loop(rest, [&](const Index& i) {
        if (gathered == 0) prefetch();
        copy((i + gathered) * step, squares, mayStream_);
      });
    }
    if (length < step) prefetch();
    for (Count start = length / step * step; start < length; start += squareLength())
      copy(std::min(start, last), 1, false);
  }

  /// Zeros each part of the tile that is in no segment of the map.
  void clearPadding(Coordinates at) {
    const IndexMap& map = *rowMap_;
    const auto coordinateOf = [&](Count j) {
      return std::min(ceilDiv(std::max<Count>(j, 0), map.spread), box_[axis_]);
    };
    const bool storesImaginary = view_.format.layout != Layout::Real || view_.format.pairs;
    for (const Part part : {Part::Re, Part::Im}) {
      Count from = 0;
      const auto clearUpTo = [&](Count end) {
        if (end <= from) return;
        forEach(source_, end - from, [&](const Index& index) {
          at[axis_] = index + from;
          tile_.writePart(at, part == Part::Im ? 1 : 0, Real());
        });
      };
      for (const Segment& segment : map.segments) {
        const bool whole = segment.part == Part::Whole && (part == Part::Re || storesImaginary);
        if (segment.part != part && !whole) continue;
        clearUpTo(coordinateOf(segment.begin));
        from = coordinateOf(segment.end);
      }
      clearUpTo(box_[axis_]);
    }
  }

  /// Where the tile holds scalar `scalar` of one plane of the square at `start`.
  [[nodiscard]] std::vector<Preimage> preimages(const Index& start, Count plane,
                                                Count scalar) const {
    const Index stored = start + scalar / access_.scalarsInRow;
    const Count part = plane + scalar % access_.scalarsInRow;
    if (!isReordered()) return {{{}, stored, part}};
    std::vector<Preimage> found = preimagesOf(*rowMap_, stored);
    for (Preimage& preimage : found) preimage.part += part;
    return found;
  }

  /// For each plane, where the square at `start` lies in one lane's row.
  std::vector<Address> planesInLane(const Coordinates& row, const Index& lane, const Index& start,
                                    bool streamed) {
    const bool singly = isReordered() && rowMap_->spread > 1;
    const Index offset = startOf(row, emitter_.lineInLane(row, lane)) + start * access_.denseStride;
    std::vector<Address> parts = vectorsAt(offset, singly ? Part::Re : Part::Whole, streamed);
    parts.resize(holdsPairs() ? 1 : parts.size() / access_.scalarsInRow);
    return parts;
  }

  /// The same for all lanes, plane by plane.
  std::vector<std::vector<Address>> planesOf(const Coordinates& row, const Index& start,
                                             bool streamed) {
    std::vector<std::vector<Address>> planes;
    for (Count lane = 0; lane < lanes_; ++lane) {
      const std::vector<Address> own = planesInLane(row, lane, start, streamed);
      planes.resize(own.size());
      for (std::size_t plane = 0; plane < own.size(); ++plane) planes[plane].push_back(own[plane]);
    }
    return planes;
  }

  void loadSquare(const Coordinates& row, const Index& start) {
    const auto planes = planesOf(row, start, false);
    const bool lacksImaginary =
        !isReordered() && !holdsPairs() && std::ssize(planes) * access_.scalarsInRow == 1;
    for (Count plane = 0; plane < std::ssize(planes); ++plane) {
      std::vector<Real> vectors;
      for (const Address& address : planes[plane])
        vectors.push_back(loadLanes(source_, address, lanes_));
      vectors = transposeLanes(source_, vectors);
      for (Count i = 0; i < lanes_; ++i) {
        for (const auto& [applies, coordinate, part, negated] : preimages(start, plane, i)) {
          const auto [at, sample] = within(row_, row, coordinate);
          tile_.writePart(at, sample + part, negated ? -vectors[i] : vectors[i], applies);
        }
        if (lacksImaginary) tile_.writePart(within(row_, row, start + i).first, 1, Real());
      }
    }
  }

  /// One plane of a square, with a vector for each lane's row.
  std::vector<Real> readSquare(const Coordinates& row, const Index& start, Count plane) {
    std::vector<Real> vectors(lanes_);
    for (Count i = 0; i < lanes_; ++i) {
      for (const auto& [applies, coordinate, part, negated] : preimages(start, plane, i)) {
        const auto [at, sample] = within(row_, row, coordinate);
        const Real value = tile_.readPart(at, sample + part, applies);
        vectors[i] = vectors[i] + (negated ? -value : value);
      }
    }
    return transposeLanes(source_, vectors);
  }

  /// Neighbouring squares, one row after another: a core combines only a few streams of stores.
  void storeSquares(const Coordinates& row, const Index& start, Count count, bool streamed) {
    const auto planes = planesOf(row, start, streamed);
    for (Count plane = 0; plane < std::ssize(planes); ++plane) {
      std::vector<std::vector<Real>> squares;
      for (Count i = 0; i < count; ++i)
        squares.push_back(readSquare(row, start + i * squareLength(), plane));
      for (Count lane = 0; lane < lanes_; ++lane) {
        for (Count i = 0; i < count; ++i)
          storeLanes(source_, planes[plane][lane] + i * lanes_, squares[i][lane], lanes_);
      }
    }
  }

  /// A piece of each row, as long as so many cache lines, transposed into a private array and
  /// stored row by row. To realign it, each row moves its piece on to the start of a cache line.
  void storeGathered(const Coordinates& row, const Index& start, Count cacheLines, bool realigns) {
    const Count squares = (cacheLines + (realigns ? 1 : 0)) * squaresInStep();
    const Code array = splice("gathered");
    source_.declareArray(typeName(Width::Lanes), array.text, lanes_ * squares);
    for (Count plane = 0; plane < std::ssize(planesOf(row, start, mayStream_)); ++plane) {
      forEach(source_, squares, [&](const Index& square) {
        const std::vector<Real> rows = readSquare(row, start + square * squareLength(), plane);
        for (Count lane = 0; lane < lanes_; ++lane) {
          source_.effect(splice((square + lane * squares).subscript(array), " = ",
                                rows[lane].code(source_, Width::Lanes), ";"));
        }
      });
      loop(lanes_, [&](const Index& lane) {
        if (plane == 0) prefetch();
        const Address first = planesInLane(row, lane, start, mayStream_)[plane];
        if (realigns)
          return streamCacheLines(source_, first, (lane * squares).pointerInto(array), cacheLines);
        for (Count square = 0; square < squares; ++square) {
          const Code vector = (lane * squares + square).subscript(array);
          storeLanes(source_, first + square * lanes_, loadReal(source_, vector, {}, Width::Lanes),
                     lanes_);
        }
      });
    }
  }

  bool startOnCacheLines(const Coordinates& row) {
    const auto planes = planesOf(row, 0, false);
    return std::ranges::all_of(planes.front(), [&](const Address& start) {
      return start.offset.isMultipleOf(squaresInStep() * lanes_);
    });
  }

  /// Streams the cache lines that lie within each row. Ordinary stores cover its two ends.
  void streamRealigned(const Coordinates& row) {
    const Count length = row_.length;
    const Count step = squaresInStep() * squareLength();
    const Count cacheLines = length / step - 1;
    const Count pieces = cacheLines / kGatheredLines;
    const Count rest = cacheLines % kGatheredLines;
    loop(pieces, [&](const Index& i) {
      storeGathered(row, i * kGatheredLines * step, kGatheredLines, true);
    });
    dropPrefetches();
    const auto storeRest = [&] { storeGathered(row, pieces * kGatheredLines * step, rest, true); };
    if (rest > 0) source_.scope({}, storeRest);
    storeSquares(row, 0, squaresInStep(), false);
    for (Count start = cacheLines * step; start < length; start += squareLength())
      storeSquares(row, std::min(start, length - squareLength()), 1, false);
  }

  Strip row_;
  std::size_t axis_;                  ///< its slowest. With a map, it has no other.
  const IndexMap* rowMap_ = nullptr;  ///< that moves the elements within a row
};

}  // namespace

void copyRows(const Staging& staging, const Strip& row) {
  Rows(staging, row).emit();
}

}  // namespace clfft
