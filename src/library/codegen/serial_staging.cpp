#include "codegen/serial_staging.hpp"

#include "codegen/lanes.hpp"
#include "codegen/view.hpp"

namespace clfft {
namespace {

class Staging {
 public:
  Staging(Emitter& emitter, Side side, const SerialTile& tile)
      : emitter_(emitter),
        source_(emitter.source()),
        side_(side),
        view_(emitter.pass().view(side)),
        tile_(tile),
        box_(serialBox(tileExtents(emitter.pass(), side), emitter.schedule())),
        lanes_(emitter.schedule().lanes),
        order_(dimensionOrder(emitter.pass(), side)) {}

  void emit() {
    const std::optional<std::size_t> dense = denseDimension();
    if (dense && *dense + 1 < order_.size()) return copyRows(*dense);
    forEachIn(source_, box_, order_, [&](const Coordinates& at) {
      const Line last = lineOf(at, lanes_ - 1);
      const Condition whole = Condition::known(dense.has_value()) && last.exists &&
                              withinLimit(emitter_, side_, at, last);
      branch(
          source_, whole, [&] { copyAcrossLines(at); }, [&] { copyByLane(at); });
    });
  }

 private:
  /// How many elements of a row fill one vector.
  [[nodiscard]] Count blockLength() const { return hasAdjacentParts(view_) ? lanes_ / 2 : lanes_; }

  /// The dimension along which whole vectors can be moved, if there is one.
  [[nodiscard]] std::optional<std::size_t> denseDimension() const {
    if (lanes_ == 1 || view_.callback || view_.fold) return std::nullopt;
    const std::vector<Count> strides = dimensionStrides(emitter_.pass(), side_);
    const Count dense = view_.pairStride == 1 ? 2 : 1;
    if (strides.back() == dense) return strides.size() - 1;
    for (std::size_t axis = 0; axis + 1 < strides.size(); ++axis) {
      if (strides[axis] == dense && box_[axis] >= blockLength() && !view_.limit) return axis;
    }
    return std::nullopt;
  }

  Line lineOf(const Coordinates& at, const Index& lane) {
    return emitter_.line(at.back() * lanes_ + lane);
  }

  /// Works for any view. Lanes without a line are filled with zeros.
  void copyByLane(const Coordinates& at) {
    forEach(source_, lanes_, [&](const Index& lane) {
      const Line line = lineOf(at, lane);
      if (side_ == Side::In) {
        tile_.writeLane(at, lane, loadElement(emitter_, at, line, line.exists));
      } else {
        storeElement(emitter_, at, line, line.exists, tile_.readLane(at, lane));
      }
    });
  }

  /// Neighbouring lines are neighbours in memory.
  void copyAcrossLines(const Coordinates& at) {
    const std::vector<PartAddress> parts = partAddresses(emitter_, side_, at, lineOf(at, 0));
    if (hasAdjacentParts(view_)) {
      const auto& [pointer, offset] = parts.front();
      if (side_ == Side::In)
        return tile_.write(at, loadComplexLanes(source_, pointer, offset, lanes_));
      return storeComplexLanes(source_, pointer, offset, tile_.read(at), lanes_);
    }
    for (Count part = 0; part < std::ssize(parts); ++part) {
      const auto& [pointer, offset] = parts[part];
      if (side_ == Side::In) {
        tile_.writePart(at, part, loadLanes(source_, pointer, offset));
      } else {
        storeLanes(source_, pointer, offset, tile_.readPart(at, part));
      }
    }
    if (side_ == Side::In && parts.size() == 1) tile_.writePart(at, 1, Real());
  }

  /// Each line is contiguous along `axis`: moves square blocks, transposed in registers.
  void copyRows(std::size_t axis) {
    const Count length = box_[axis];
    Extents rows = box_;
    rows[axis] = 1;
    forEachIn(source_, rows, order_, [&](Coordinates at) {
      const auto byBlock = [&] {
        forEach(source_, ceilDiv(length, blockLength()), [&](const Index& block) {
          // The last block overlaps its neighbour rather than the end of the row.
          at[axis] = minimum(block * blockLength(), length - blockLength(), source_);
          copyBlock(at, axis);
        });
      };
      const auto byElement = [&] {
        forEach(source_, length, [&](const Index& index) {
          at[axis] = index;
          copyByLane(at);
        });
      };
      branch(source_, lineOf(at, lanes_ - 1).exists, byBlock, byElement);
    });
  }

  void copyBlock(const Coordinates& at, std::size_t axis) {
    std::vector<std::vector<PartAddress>> rows;
    for (Count lane = 0; lane < lanes_; ++lane) {
      rows.push_back(partAddresses(emitter_, side_, at, lineOf(at, lane)));
    }
    const Count scalarsPerElement = hasAdjacentParts(view_) ? 2 : 1;
    const Count planes = std::ssize(rows.front()) / scalarsPerElement;
    const auto element = [&](Count scalar) {
      Coordinates shifted = at;
      shifted[axis] = at[axis] + scalar / scalarsPerElement;
      return shifted;
    };
    for (Count plane = 0; plane < planes; ++plane) {
      std::vector<Real> vectors;
      for (Count i = 0; i < lanes_; ++i) {
        const auto& [pointer, offset] = rows[i][plane];
        vectors.push_back(side_ == Side::In
                              ? loadLanes(source_, pointer, offset)
                              : tile_.readPart(element(i), plane + i % scalarsPerElement));
      }
      vectors = transposeLanes(source_, vectors);
      for (Count i = 0; i < lanes_; ++i) {
        if (side_ == Side::Out) {
          storeLanes(source_, rows[i][plane].pointer, rows[i][plane].offset, vectors[i]);
          continue;
        }
        tile_.writePart(element(i), plane + i % scalarsPerElement, vectors[i]);
        if (rows.front().size() == 1) tile_.writePart(element(i), 1, Real());
      }
    }
  }

  Emitter& emitter_;
  Source& source_;
  Side side_;
  const View& view_;
  const SerialTile& tile_;
  Extents box_;
  Count lanes_;
  std::vector<std::size_t> order_;
};

}  // namespace

void emitStaging(Emitter& emitter, Side side, const SerialTile& tile) {
  Staging(emitter, side, tile).emit();
  emitter.source().flush();
}

}  // namespace clfft
