#include "codegen/cpu/columns.hpp"

#include <algorithm>
#include <cstdlib>

#include "codegen/memory/lanes.hpp"

namespace clfft {
namespace {

/// The real part if `number` is 0, unless only the imaginary one is moved.
Real& partOf(Complex& value, Part moved, Count number) {
  return number == 0 && moved != Part::Im ? value.re : value.im;
}

Condition noneApplies(std::span<const Location> locations) {
  Condition none;
  for (const Location& location : locations) none = none && !location.applies;
  return none;
}

}  // namespace

ColumnAccess::ColumnAccess(Emitter& emitter, Side side, const Coordinates& at, Count count)
    : emitter_(&emitter), side_(side), count_(count) {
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
      const bool dense = span && std::abs(*span) == (lanes - 1) * count * view.elementStride();
      alike = alike && dense && firsts[i].applies.code() == lasts[i].applies.code();
      if (!dense) continue;
      Vector vector{.part = part,
                    .location = *span < 0 ? lasts[i] : firsts[i],
                    .reversed = *span < 0,
                    .lines = lanes};
      vector.location.applies = firsts[i].applies && lasts[i].applies;
      found = found || vector.location.applies;
      vectors_.push_back(vector);
      if (!vector.reversed || !mayLackFirstImage()) continue;
      const Location second = locationsOf(emitter, side, at, emitter.lineInLane(at, 1), part)[i];
      vector.location.applies = noneApplies(firsts) && second.applies && lasts[i].applies;
      vector.lines = lanes - 1;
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

bool ColumnAccess::mayLackFirstImage() const {
  const Pass& pass = emitter_->pass();
  return side_ == Side::Out && pass.sink.isFolded() && pass.loops.front().residue != 0 &&
         count_ == 1 && partsTogether() == 2 && pass.sink.adding == Adding::Never;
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
  const Count scalars = view.elementStride() * scalarsPerStride(view.format.layout);
  const Count toNext = (vector.reversed ? -1 : 1) * emitter_->tiling().lines * count_ * scalars;
  for (const Address& address : addresses.first(bufferCount(view.format.layout))) {
    for (Count i = 0; i < count_; ++i)
      prefetch(emitter_->source(), address + (toNext + i * emitter_->lanes() * scalars));
  }
}

CacheUse ColumnAccess::use() const {
  const auto& schedule = std::get<CpuSchedule>(emitter_->schedule());
  return schedule.use(side_);
}

Count ColumnAccess::partsTogether() const {
  return emitter_->pass().view(side_).hasAdjacentParts() ? 2 : 1;
}

std::vector<Complex> ColumnAccess::loadAt(const Vector& vector,
                                          std::span<const Address> addresses) const {
  Source& source = emitter_->source();
  const Count lanes = emitter_->lanes();
  const Count together = partsTogether();
  const Condition& applies = vector.location.applies;
  if (count_ == 1 && together == 2)
    return {loadComplexLanes(source, addresses.front(), emitter_->laneOrder(), applies)};
  std::vector<Complex> values(count_);
  for (Count part = 0; part < std::ssize(addresses); part += together) {
    std::vector<Real> run;
    for (Count i = 0; i < count_ * together; ++i)
      run.push_back(loadLanes(source, addresses[part] + i * lanes, lanes, applies));
    if (count_ > 1) run = linesToLanes(source, run, lanes);
    for (Count i = 0; i < count_ * together; ++i)
      partOf(values[i / together], vector.part, part + i % together) = run[i];
  }
  return values;
}

void ColumnAccess::storeAt(const Vector& vector, std::span<const Address> addresses,
                           std::vector<Complex> values) const {
  Source& source = emitter_->source();
  const Count lanes = emitter_->lanes();
  const Count together = partsTogether();
  if (count_ == 1 && together == 2)
    return storeComplexLanes(source, addresses.front(), values.front(), emitter_->laneOrder(),
                             vector.lines);
  for (Count part = 0; part < std::ssize(addresses); part += together) {
    std::vector<Real> run;
    for (Count i = 0; i < count_ * together; ++i)
      run.push_back(partOf(values[i / together], vector.part, part + i % together));
    if (count_ > 1) run = lanesToLines(source, run, lanes);
    for (Count i = 0; i < count_ * together; ++i)
      storeLanes(source, addresses[part] + i * lanes, run[i], lanes);
  }
}

std::vector<Complex> ColumnAccess::load() const {
  std::vector<Complex> sums(count_);
  for (const Vector& vector : vectors_) {
    if (vector.location.applies.never()) continue;
    const std::vector<Address> addresses =
        vectorsAt(*emitter_, side_, vector.location.offset, vector.part);
    prefetchNext(vector, addresses);
    const std::vector<Complex> values = loadAt(vector, addresses);
    for (Count i = 0; i < count_; ++i) sums[i] = sums[i] + turned(vector, values[i]);
  }
  return sums;
}

void ColumnAccess::store(std::span<const Complex> values) const {
  for (const Vector& vector : vectors_) {
    const auto storeVector = [&] {
      const std::vector<Address> addresses =
          vectorsAt(*emitter_, side_, vector.location.offset, vector.part, use());
      prefetchNext(vector, addresses);
      std::vector<Complex> stored;
      for (const Complex& value : values) stored.push_back(turned(vector, value));
      storeAt(vector, addresses, std::move(stored));
    };
    branch(emitter_->source(), vector.location.applies, storeVector, [] {});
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
