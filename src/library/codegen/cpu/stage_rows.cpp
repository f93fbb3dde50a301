// Staging along lines: square blocks of whole vectors, transposed in registers.
#include <algorithm>

#include "codegen/cpu/staging.hpp"
#include "codegen/memory/elements.hpp"
#include "codegen/memory/lanes.hpp"

namespace clfft {
namespace {

/// So many cache lines of each row are stored in one go, where streams collide.
constexpr Count kGatheredLines = 8;

class Rows : Staging {
 public:
  explicit Rows(const Staging& staging) : Staging(staging) {}

  bool emit() {
    const std::optional<std::size_t> axis = rowAxis();
    if (!axis) return false;
    const Axis& row = emitter_.pass().tile[*axis];
    if (access_.pattern == Pattern::Reordered && view_.isMapped(row))
      rowMap_ = view_.mapAlong(row.along);
    if (access_.pattern == Pattern::Reordered && view_.splitsParts() &&
        rowMap_ != &view_.maps.front())
      return false;
    copyRows(*axis);
    return true;
  }

 private:
  [[nodiscard]] bool isReordered() const { return rowMap_ != nullptr; }

  /// How many elements of a row one vector holds.
  [[nodiscard]] Count blockLength() const { return lanes_ / access_.scalarsInRow; }

  /// The blocks that are moved together: a stream needs whole cache lines.
  [[nodiscard]] Count blocksInStep() const {
    return mayStream_ ? ceilDiv(kCpuCacheLineBytes, lanes_ * scalarBytes(source_.precision())) : 1;
  }

  /// Streams that start at the same place in a page of memory slow each other down by half.
  [[nodiscard]] bool streamsCollide() const {
    constexpr Count kCollidingBytes = 1024;
    return mayStream_ && access_.lineStride * access_.strideBytes % kCollidingBytes == 0;
  }

  /// The axis along which each line is contiguous, unless neighbouring lines are so too.
  [[nodiscard]] std::optional<std::size_t> rowAxis() const {
    if (!movesVectors() || !access_.isDirect() || access_.lineStride == view_.elementStride())
      return std::nullopt;
    for (std::size_t axis = 0; axis < access_.box.size(); ++axis) {
      const Axis& row = access_.box[axis];
      if (row.stride(side_) == access_.denseStride && row.length >= blockLength()) return axis;
    }
    return std::nullopt;
  }

  /// Whether no lane's row reaches beyond the data, as those of a section may.
  Condition liesWithinData(const Coordinates& row, std::size_t axis) {
    Condition all;
    if (access_.pattern != Pattern::Section) return all;
    for (const Count lane : {Count{0}, lanes_ - 1}) {
      for (const Count end : {Count{0}, box_[axis] - 1}) {
        for (const Part part : partsFor(view_)) {
          all = all && locationsOf(emitter_, side_, along(row, axis, end),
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
    if (access_.pattern != Pattern::Section)
      return locationWithout(rowMap_, emitter_, side_, row, line).offset;
    return locationsOf(emitter_, side_, row, line, partsFor(view_).front()).front().offset;
  }

  void copyRows(std::size_t axis) {
    tile_ = tile_.inRunsOf(axis, blockLength() * blocksInStep());
    Extents rows = box_;
    rows[axis] = 1;
    forEachIn(source_, rows, access_.order, [&](const Coordinates& at) {
      const auto byElement = [&] {
        forEach(source_, box_[axis],
                [&](const Index& index) { copyByLane(along(at, axis, index)); });
      };
      const auto copy = [&] {
        branch(
            source_, emitter_.lineInLane(at, lanes_ - 1).exists && liesWithinData(at, axis),
            [&] { copyByBlock(at, axis); }, byElement);
      };
      const auto clear = [&] {
        if (side_ == Side::Out) return;
        forEach(source_, box_[axis],
                [&](const Index& index) { tile_.write(along(at, axis, index), {}); });
      };
      branch(source_, isStored(at), copy, clear);
    });
  }

  /// The last block overlaps its neighbour rather than the end of the row.
  void copyByBlock(const Coordinates& row, std::size_t axis) {
    const Count length = access_.box[axis].length;
    const Count last = length - blockLength();
    const auto copy = [&](const Index& start, Count blocks, bool streamed) {
      side_ == Side::In ? loadBlock(row, axis, start)
                        : storeBlocks(row, axis, start, blocks, streamed);
    };
    if (side_ == Side::In && isReordered()) clearPadding(row, axis);
    const Count blocks = blocksInStep();
    const Count step = blocks * blockLength();
    const Count gathered = streamsCollide() ? length / step / kGatheredLines * kGatheredLines : 0;
    if (gathered > 0) {
      forEach(source_, gathered / kGatheredLines,
              [&](const Index& i) { storeGathered(row, axis, i * kGatheredLines * step); });
    }
    if (const Count rest = length / step - gathered; rest > 0) {
      forEach(source_, rest,
              [&](const Index& i) { copy((i + gathered) * step, blocks, mayStream_); });
    }
    for (Count start = length / step * step; start < length; start += blockLength())
      copy(std::min(start, last), 1, false);
  }

  /// Zeros each part of the tile that is in no segment of the map.
  void clearPadding(Coordinates at, std::size_t axis) {
    const IndexMap& map = *rowMap_;
    const auto coordinateOf = [&](Count j) {
      return std::min(ceilDiv(std::max<Count>(j, 0), map.spread), box_[axis]);
    };
    const bool storesImaginary = view_.format.layout != Layout::Real || view_.format.pairs;
    for (const Part part : {Part::Re, Part::Im}) {
      Count from = 0;
      const auto clearUpTo = [&](Count end) {
        if (end <= from) return;
        forEach(source_, end - from, [&](const Index& index) {
          at[axis] = index + from;
          tile_.writePart(at, part == Part::Im ? 1 : 0, Real());
        });
      };
      for (const Segment& segment : map.segments) {
        const bool whole = segment.part == Part::Whole && (part == Part::Re || storesImaginary);
        if (segment.part != part && !whole) continue;
        clearUpTo(coordinateOf(segment.begin));
        from = coordinateOf(segment.end);
      }
      clearUpTo(box_[axis]);
    }
  }

  /// Where the tile holds scalar `scalar` of one plane of the block at `start`.
  [[nodiscard]] std::vector<Preimage> preimages(const Index& start, Count plane,
                                                Count scalar) const {
    const Index stored = start + scalar / access_.scalarsInRow;
    const Count part = plane + scalar % access_.scalarsInRow;
    if (!isReordered()) return {{{}, stored, part}};
    std::vector<Preimage> found = preimagesOf(*rowMap_, stored);
    for (Preimage& preimage : found) preimage.part += part;
    return found;
  }

  /// For each plane, where the block at `start` lies in one lane's row.
  std::vector<Address> planesInLane(const Coordinates& row, const Index& lane, const Index& start,
                                    bool streamed) {
    const bool singly = isReordered() && rowMap_->spread > 1;
    const Index offset = startOf(row, emitter_.lineInLane(row, lane)) + start * access_.denseStride;
    std::vector<Address> parts = vectorsAt(offset, singly ? Part::Re : Part::Whole, streamed);
    parts.resize(parts.size() / access_.scalarsInRow);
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

  void loadBlock(const Coordinates& row, std::size_t axis, const Index& start) {
    const auto planes = planesOf(row, start, false);
    const bool lacksImaginary = !isReordered() && std::ssize(planes) * access_.scalarsInRow == 1;
    for (Count plane = 0; plane < std::ssize(planes); ++plane) {
      std::vector<Real> vectors;
      for (const Address& address : planes[plane])
        vectors.push_back(loadLanes(source_, address, lanes_));
      vectors = transposeLanes(source_, vectors);
      for (Count i = 0; i < lanes_; ++i) {
        for (const auto& [applies, coordinate, part, negated] : preimages(start, plane, i)) {
          tile_.writePart(along(row, axis, coordinate), part, negated ? -vectors[i] : vectors[i],
                          applies);
        }
        if (lacksImaginary) tile_.writePart(along(row, axis, start + i), 1, Real());
      }
    }
  }

  /// One plane of a block, with a vector for each lane's row.
  std::vector<Real> readBlock(const Coordinates& row, std::size_t axis, const Index& start,
                              Count plane) {
    std::vector<Real> vectors(lanes_);
    for (Count i = 0; i < lanes_; ++i) {
      for (const auto& [applies, coordinate, part, negated] : preimages(start, plane, i)) {
        const Real value = tile_.readPart(along(row, axis, coordinate), part, applies);
        vectors[i] = vectors[i] + (negated ? -value : value);
      }
    }
    return transposeLanes(source_, vectors);
  }

  /// Neighbouring blocks, one row after another: a core combines only a few streams of stores.
  void storeBlocks(const Coordinates& row, std::size_t axis, const Index& start, Count count,
                   bool streamed) {
    const auto planes = planesOf(row, start, streamed);
    for (Count plane = 0; plane < std::ssize(planes); ++plane) {
      std::vector<std::vector<Real>> blocks;
      for (Count i = 0; i < count; ++i)
        blocks.push_back(readBlock(row, axis, start + i * blockLength(), plane));
      for (Count lane = 0; lane < lanes_; ++lane) {
        for (Count i = 0; i < count; ++i)
          storeLanes(source_, planes[plane][lane] + i * lanes_, blocks[i][lane], lanes_);
      }
    }
  }

  /// A longer piece of each row, transposed into a private array and streamed row by row.
  void storeGathered(const Coordinates& row, std::size_t axis, const Index& start) {
    const Count blocks = kGatheredLines * blocksInStep();
    const Code array = splice("gathered");
    source_.declareArray(typeName(Width::Lanes), array.text, lanes_ * blocks);
    for (Count plane = 0; plane < std::ssize(planesOf(row, start, true)); ++plane) {
      forEach(source_, blocks, [&](const Index& block) {
        const std::vector<Real> rows = readBlock(row, axis, start + block * blockLength(), plane);
        for (Count lane = 0; lane < lanes_; ++lane) {
          source_.effect(splice((block + lane * blocks).subscript(array), " = ",
                                rows[lane].code(source_, Width::Lanes), ";"));
        }
      });
      forEach(source_, lanes_, [&](const Index& lane) {
        const Address first = planesInLane(row, lane, start, true)[plane];
        for (Count block = 0; block < blocks; ++block) {
          const Code vector = (lane * blocks + block).subscript(array);
          storeLanes(source_, first + block * lanes_, loadReal(source_, vector, {}, Width::Lanes),
                     lanes_);
        }
      });
    }
  }

  const IndexMap* rowMap_ = nullptr;  ///< that moves the elements within a row
};

}  // namespace

bool stageRows(const Staging& staging) {
  return Rows(staging).emit();
}

}  // namespace clfft
