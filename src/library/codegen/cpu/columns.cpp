#include "codegen/cpu/columns.hpp"

#include <algorithm>
#include <cstdlib>

#include "codegen/memory/lanes.hpp"

namespace clfft {

ColumnAccess::ColumnAccess(Emitter& emitter, Side side, const Coordinates& at)
    : emitter_(&emitter), side_(side) {
  const View& view = emitter.pass().view(side);
  const Count lanes = emitter.lanes();
  const Line first = emitter.lineInLane(at, 0);
  const Line last = emitter.lineInLane(at, lanes - 1);
  isWhole_ = Condition::known(lanes > 1 && !emitter.access(side).throughAccessor) && last.exists &&
             isInnerBin(emitter, side, at, first) && isInnerBin(emitter, side, at, last) &&
             isBesideEdges(emitter, side, first);
  const auto isPadding = [&](const Line& line) {
    if (view.maps.empty() || view.isFolded() || view.isPermuted()) return Condition::known(false);
    const IndexMap& map = view.maps.front();
    const Index j = emitter.mapIndex(map, at, line);
    Count end = 0;
    Condition beyondAll;
    for (std::size_t i = 0; i < map.segments.size(); ++i) {
      end = std::max(end, map.segments[i].end);
      if (map.bound)
        beyondAll = beyondAll && !less(j, emitter.number({PassNumber::What::End, 0, side, i}));
    }
    if (map.bound) return beyondAll;
    return end == kUnbounded ? Condition::known(false) : !less(j, end);
  };
  for (const Part part : partsFor(view)) {
    const std::vector<Location> firsts = locationsOf(emitter, side, at, first, part);
    const std::vector<Location> lasts = locationsOf(emitter, side, at, last, part);
    Condition found = Condition::known(false);
    bool alike = true;
    for (std::size_t i = 0; i < firsts.size(); ++i) {
      if (firsts[i].applies.never() && lasts[i].applies.never()) continue;
      const auto span = (lasts[i].offset - firsts[i].offset).constant();
      const bool dense = span && std::abs(*span) == (lanes - 1) * view.elementStride();
      alike = alike && dense && firsts[i].applies.code() == lasts[i].applies.code();
      if (!dense) continue;
      Vector vector{
          .part = part, .location = *span < 0 ? lasts[i] : firsts[i], .reversed = *span < 0};
      vector.location.applies = firsts[i].applies && lasts[i].applies;
      found = found || vector.location.applies;
      vectors_.push_back(vector);
    }
    // If the locations do not depend on the lane, padding is padding for all lanes.
    const auto isShared = [&](const IndexMap& map) {
      return (last.position(map.along) - first.position(map.along)).constant() == 0;
    };
    const bool independent =
        std::all_of(view.maps.begin(), view.maps.end(), isShared) && !view.isFolded();
    if (!alike || !independent)
      isWhole_ = isWhole_ && (found || (isPadding(first) && isPadding(last)));
  }
}

Complex ColumnAccess::turned(const Vector& vector, Complex value) const {
  for (Real* part : {&value.re, &value.im}) {
    if (vector.reversed && !part->isZero())
      *part = reverseLanes(emitter_->source(), *part, emitter_->lanes());
    if (!emitter_->pass().view(side_).hasAdjacentParts())
      *part = reorderLanes(emitter_->source(), *part, emitter_->laneOrder());
    if (vector.location.negated) *part = -*part;
  }
  return vector.location.conjugated ? conjugate(value) : value;
}

void ColumnAccess::prefetchNext(const Vector& vector, std::span<const Address> addresses) const {
  const Access& access = emitter_->access(side_);
  if (use() != CacheUse::Prefetched || access.pattern != Pattern::Irregular) return;
  const View& view = emitter_->pass().view(side_);
  const Count scalars =
      emitter_->tiling().lines * view.elementStride() * scalarsPerStride(view.format.layout);
  for (const Address& address : addresses.first(bufferCount(view.format.layout)))
    prefetch(emitter_->source(), address + (vector.reversed ? -scalars : scalars));
}

CacheUse ColumnAccess::use() const {
  const auto& schedule = std::get<CpuSchedule>(emitter_->schedule());
  return schedule.use(side_);
}

Complex ColumnAccess::load() const {
  Source& source = emitter_->source();
  const Count lanes = emitter_->lanes();
  Complex sum;
  for (const Vector& vector : vectors_) {
    const Condition& applies = vector.location.applies;
    if (applies.never()) continue;
    const std::vector<Address> addresses =
        vectorsAt(*emitter_, side_, vector.location.offset, vector.part);
    prefetchNext(vector, addresses);
    Complex value;
    if (emitter_->pass().source.hasAdjacentParts()) {
      value = loadComplexLanes(source, addresses.front(), emitter_->laneOrder(), applies);
    } else {
      (vector.part == Part::Im ? value.im : value.re) =
          loadLanes(source, addresses.front(), lanes, applies);
      if (addresses.size() > 1) value.im = loadLanes(source, addresses.back(), lanes, applies);
    }
    sum = sum + turned(vector, value);
  }
  return sum;
}

void ColumnAccess::store(const Complex& value) const {
  Source& source = emitter_->source();
  const Count lanes = emitter_->lanes();
  for (const Vector& vector : vectors_) {
    const auto storeVector = [&] {
      const std::vector<Address> addresses =
          vectorsAt(*emitter_, side_, vector.location.offset, vector.part, use());
      prefetchNext(vector, addresses);
      const Complex stored = turned(vector, value);
      if (emitter_->pass().sink.hasAdjacentParts())
        return storeComplexLanes(source, addresses.front(), stored, emitter_->laneOrder());
      storeLanes(source, addresses.front(), vector.part == Part::Im ? stored.im : stored.re, lanes);
      if (addresses.size() > 1) storeLanes(source, addresses.back(), stored.im, lanes);
    };
    branch(source, vector.location.applies, storeVector, [] {});
  }
}

std::vector<Address> vectorsAt(Emitter& emitter, Side side, const Index& offset, Part part,
                               CacheUse use) {
  std::vector<Address> addresses = addressesAt(emitter, side, offset, part);
  for (Address& address : addresses)
    address.streamed = use == CacheUse::Bypassed && address.offset.isMultipleOf(emitter.lanes());
  return addresses;
}

}  // namespace clfft
