#include "api/host_arrays.hpp"

#include <algorithm>
#include <functional>
#include <limits>

namespace clfft {
namespace {

std::span<std::byte* const> planesOf(const Problem& problem, Side side, const HostPlanes& planes) {
  return std::span(planes).first(static_cast<std::size_t>(bufferCount(problem.layout(side))));
}

std::byte* advanced(std::byte* origin, Count strides, const Problem& problem, Side side) {
  return std::next(origin, static_cast<std::ptrdiff_t>(strides * problem.strideBytes(side)));
}

}  // namespace

std::span<std::byte> bytesOf(const Problem& problem, Side side, std::byte* origin) {
  return {advanced(origin, -extentBefore(storedAxes(problem, side), side), problem, side),
          static_cast<std::size_t>(arrayOf(problem, side).bytes(problem.precision))};
}

bool overlap(const Problem& problem, const HostPlanes& input, const HostPlanes& output) {
  const auto startsBeforeEnd = [](std::span<std::byte> a, std::span<std::byte> b) {
    return std::less<>()(a.data(), std::to_address(b.end()));
  };
  for (std::byte* from : planesOf(problem, Side::In, input)) {
    for (std::byte* to : planesOf(problem, Side::Out, output)) {
      const std::span<std::byte> read = bytesOf(problem, Side::In, from);
      const std::span<std::byte> written = bytesOf(problem, Side::Out, to);
      if (startsBeforeEnd(read, written) && startsBeforeEnd(written, read)) return true;
    }
  }
  return false;
}

HostArrays::HostArrays(const Problem& problem, const Trips& trips, HostPlanes input,
                       HostPlanes output)
    : planes_{input, output, {trips.workBytes > 0 ? allocate(trips.workBytes) : nullptr}} {
  const Trip& first = trips.all.front();
  if (first.to == HostArray::Work || first.chunks.size() == 1 || !overlap(problem, input, output) ||
      (input == output && mayRunInPlace(first))) {
    return;
  }
  for (std::size_t plane = 0; plane < planesOf(problem, Side::In, input).size(); ++plane) {
    const std::span<std::byte> given = bytesOf(problem, Side::In, input.at(plane));
    std::byte* copy = allocate(std::ssize(given));
    std::copy(given.begin(), given.end(), copy);
    planes_.front().at(plane) = std::next(copy, input.at(plane) - given.data());
  }
}

std::byte* HostArrays::allocate(Count bytes) {
  if (bytes > std::numeric_limits<std::ptrdiff_t>::max() / 2) throw std::bad_alloc();
  return own_.emplace_back(Bytes(new std::byte[static_cast<std::size_t>(bytes)])).get();
}

std::vector<HostBox> HostArrays::boxesOf(const Trip& trip, const Chunk& chunk, Side side) const {
  const Problem& form = trip.forms[chunk.form];
  const HostPlanes& planes =
      planes_.at(static_cast<std::size_t>(side == Side::In ? trip.from : trip.to));
  std::vector<HostBox> boxes;
  for (std::byte* origin : planesOf(form, side, planes)) {
    boxes.emplace_back(advanced(origin, side == Side::In ? chunk.in : chunk.out, form, side),
                       arrayOf(form, side), form.precision);
  }
  return boxes;
}

}  // namespace clfft
