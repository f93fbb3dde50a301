#include "runtime/host_box.hpp"

#include <algorithm>
#include <cstring>

namespace clfft {
namespace {

/// A run may be a single element, for which a call of memcpy would take far longer than the copy.
void copyRun(std::byte* to, const std::byte* from, Count bytes) {
  // clang-format off
  switch (bytes) {
    case 4:  std::memcpy(to, from, 4); break;
    case 8:  std::memcpy(to, from, 8); break;
    case 16: std::memcpy(to, from, 16); break;
    default: std::memcpy(to, from, static_cast<std::size_t>(bytes));
  }
  // clang-format on
}

}  // namespace

HostBox::HostBox(std::byte* origin, const Array& array, Precision precision)
    : origin_(origin), runBytes_(Array{array.view}.bytes(precision)), bytes_(runBytes_) {
  const Count unit = runBytes_;
  for (const std::size_t i : orderOfSpacing(array.axes(), Side::In)) {
    const auto [length, stride] = array.shape[i];
    if (length == 1 || stride == 0) continue;
    bytes_ *= length;
    if (runs_.empty() && stride * unit == runBytes_) {
      runBytes_ *= length;
    } else {
      runs_.push_back({length, stride * unit});
    }
  }
  if (runs_.empty()) runs_.emplace_back();
}

template <class Copy>
void HostBox::forEachRun(Count first, Count count, const Copy& copy) const {
  const Extent row = runs_.front();
  for (Count done = 0; done < count;) {
    Count skipped = (first + done) % runBytes_;
    const Count run = (first + done) / runBytes_;
    Count offset = 0;
    Count rest = run;
    for (const auto& [length, stride] : runs_) {
      offset += rest % length * stride;
      rest /= length;
    }
    for (Count i = run % row.length; i < row.length && done < count; ++i) {
      const Count bytes = std::min(runBytes_ - skipped, count - done);
      copy(std::next(origin_, static_cast<std::ptrdiff_t>(offset + skipped)),
           static_cast<std::size_t>(done), bytes);
      done += bytes;
      offset += row.stride;
      skipped = 0;
    }
  }
}

void HostBox::gather(Count first, std::span<std::byte> packed) const {
  forEachRun(first, std::ssize(packed), [&](const std::byte* place, std::size_t at, Count bytes) {
    copyRun(&packed[at], place, bytes);
  });
}

void HostBox::scatter(Count first, std::span<const std::byte> packed) const {
  forEachRun(first, std::ssize(packed), [&](std::byte* place, std::size_t at, Count bytes) {
    copyRun(place, &packed[at], bytes);
  });
}

}  // namespace clfft
