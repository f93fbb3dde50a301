// Staging of short lines that lie end to end: one line to a lane makes a run of whole vectors.
#include "codegen/cpu/staging.hpp"
#include "codegen/memory/elements.hpp"
#include "codegen/memory/lanes.hpp"

namespace clfft {
namespace {

class Runs : Staging {
 public:
  explicit Runs(const Staging& staging)
      : Staging(staging), line_(box_), partsTogether_(access_.scalarsInRow) {
    line_.back() = 1;
  }

  void emit() {
    loop(box_.back(), [&](const Index& vector) {
      prefetch();
      const auto byElement = [&] {
        forEachIn(source_, line_, access_.order,
                  [&](const Coordinates& at) { copyByLane(along(at, at.size() - 1, vector)); });
      };
      const Coordinates start = elementAt(vector, 0);
      branch(
          source_, emitter_.lineInLane(start, lanes_ - 1).exists, [&] { copyRun(start); },
          byElement);
    });
  }

 private:
  [[nodiscard]] Count scalarsPerLine() const { return product(line_) * partsTogether_; }

  /// The element that holds a scalar of a line, counted in the order of memory.
  [[nodiscard]] Coordinates elementAt(const Index& vector, Count scalar) const {
    return along(unflatten(scalar / partsTogether_, line_, access_.order), line_.size() - 1,
                 vector);
  }

  void copyRun(const Coordinates& start) {
    const Index offset = plainOffset(emitter_, side_, start, emitter_.lineInLane(start, 0));
    const std::vector<Address> parts = vectorsAt(offset, Part::Whole, mayStream_);
    for (Count plane = 0; plane * partsTogether_ < std::ssize(parts); ++plane) {
      side_ == Side::In ? load(parts[plane], start.back(), plane)
                        : store(parts[plane], start.back(), plane);
    }
    if (side_ == Side::In && parts.size() == 1) {
      for (Count i = 0; i < scalarsPerLine(); ++i)
        tile_.writePart(elementAt(start.back(), i), 1, Real());
    }
  }

  void load(const Address& run, const Index& vector, Count plane) {
    std::vector<Real> vectors;
    for (Count i = 0; i < scalarsPerLine(); ++i)
      vectors.push_back(loadLanes(source_, run + i * lanes_, lanes_));
    vectors = linesToLanes(source_, vectors, lanes_);
    for (Count i = 0; i < scalarsPerLine(); ++i)
      tile_.writePart(elementAt(vector, i), plane + i % partsTogether_, vectors[i]);
  }

  void store(const Address& run, const Index& vector, Count plane) {
    std::vector<Real> vectors;
    for (Count i = 0; i < scalarsPerLine(); ++i)
      vectors.push_back(tile_.readPart(elementAt(vector, i), plane + i % partsTogether_));
    vectors = lanesToLines(source_, vectors, lanes_);
    for (Count i = 0; i < scalarsPerLine(); ++i)
      storeLanes(source_, run + i * lanes_, vectors[i], lanes_);
  }

  Extents line_;         ///< the box of one line
  Count partsTogether_;  ///< how many of an element's two parts lie in one plane
};

}  // namespace

void copyRuns(const Staging& staging) {
  Runs(staging).emit();
}

}  // namespace clfft
