#include "model/segments.hpp"

#include <algorithm>
#include <cstdlib>

namespace clfft {

Segments wrapped(Count start, Count count, Count length) {
  const Count begin = (start % length + length) % length;
  const Count beforeEnd = std::min(count, length - begin);
  Segments segments{{.begin = begin, .end = begin + beforeEnd}};
  if (beforeEnd < count)
    segments.insert(segments.begin(), {.end = count - beforeEnd, .first = beforeEnd});
  return segments;
}

Count storedLength(const Segments& segments) {
  Count length = 0;
  for (const Segment& segment : segments) length = std::max(length, segment.highest() + 1);
  return length;
}

Segments restricted(const Segments& segments, Count begin, Count end) {
  Segments kept;
  for (Segment segment : segments) {
    segment.first += std::max<Count>(begin - segment.begin, 0) * segment.step;
    segment.begin = std::max(segment.begin, begin);
    segment.end = std::min(segment.end, end);
    if (segment.begin < segment.end) kept.push_back(segment);
  }
  return kept;
}

Segments composed(const Segments& outer, const Segments& inner) {
  Segments kept;
  for (const Segment& segment : outer) {
    const bool rises = segment.step > 0;
    const auto elementsIn = [&](Count span) {
      return ceilDiv(std::max<Count>(span, 0), std::abs(segment.step));
    };
    for (std::size_t i = 0; i < inner.size(); ++i) {
      const Segment& next = inner[rises ? i : inner.size() - 1 - i];
      const Count below = elementsIn(next.begin - segment.lowest());
      const Count above = elementsIn(segment.highest() + 1 - next.end);
      for (Segment piece : restricted({segment}, segment.begin + (rises ? below : above),
                                      segment.end - (rises ? above : below))) {
        piece.first += next.first - next.begin;
        kept.push_back(piece);
      }
    }
  }
  return kept;
}

}  // namespace clfft
