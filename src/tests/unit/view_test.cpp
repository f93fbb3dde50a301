// Index maps, and the summary of an access.
#include <gtest/gtest.h>

#include <tuple>

#include "model/access.hpp"
#include "support/dice.hpp"
#include "support/effort.hpp"

namespace clfft {
namespace {

/// The stored index, whether it is negated, and whether it is conjugated.
using Target = std::optional<std::tuple<Count, bool, bool>>;

Target targetOf(const Segments& segments, Count j, Part part = Part::Whole) {
  Target found;
  for (const Segment& each : segments) {
    if (each.part != part || j < each.begin || j >= each.end) continue;
    EXPECT_FALSE(found) << "segments overlap at " << j;
    found = {each.first + each.step * (j - each.begin), each.negated, each.conjugated};
  }
  return found;
}

Count below(test::Dice& dice, Count end) {
  return static_cast<Count>(dice.below(static_cast<size_t>(end)));
}

/// With gaps, steps of either sign, and changes of sign, for j below `end`.
Segments randomSegments(test::Dice& dice, Count end) {
  Segments segments;
  for (Count begin = 0; begin < end; begin = segments.back().end + below(dice, 2)) {
    segments.push_back({.begin = begin,
                        .end = begin + 1 + below(dice, end - begin),
                        .first = 100 + below(dice, 9),
                        .step = (dice.oneIn(2) ? 1 : -1) * (1 + below(dice, 2)),
                        .negated = dice.oneIn(2)});
  }
  return segments;
}

View viewWith(const Segments& segments, Layout layout = Layout::Interleaved) {
  return {.format = {layout}, .maps = {{segments}}};
}

TEST(IndexMap, AFoldSendsEachUpperBinToTheConjugateOfItsImage) {
  for (unsigned seed = 0; seed < test::rounds(200); ++seed) {
    test::Dice dice(seed);
    const Count length = 1 + below(dice, 40);
    const Segments stored = randomSegments(dice, hermitianLength(length));
    View view = viewWith(stored);
    fold(view, length, 1, 1);
    for (Count j = 0; j < length + 2; ++j) {
      Target expected = j < length ? targetOf(stored, std::min(j, length - j)) : std::nullopt;
      if (expected) std::get<2>(*expected) = 2 * j > length;
      ASSERT_EQ(targetOf(view.maps.front().segments, j), expected)
          << "seed " << seed << ", j " << j;
    }
  }
}

TEST(IndexMap, TruncatingAndClippingOnlyDropElements) {
  for (unsigned seed = 0; seed < test::rounds(200); ++seed) {
    test::Dice dice(seed);
    const Segments whole = randomSegments(dice, 30);
    const Count positions = 1 + below(dice, 30);
    const Count stored = 70 + below(dice, 60);
    View view = viewWith(whole);
    truncate(view, positions, 1);
    for (Count j = 0; j < 32; ++j) {
      const Target before = targetOf(whole, j);
      ASSERT_EQ(targetOf(view.maps.front().segments, j), j < positions ? before : std::nullopt)
          << seed;
      ASSERT_EQ(targetOf(composed(whole, prefix(stored)), j),
                before && std::get<0>(*before) < stored ? before : std::nullopt)
          << seed;
    }
  }
}

TEST(IndexMap, AWrappedPartRenumbersWhatItKeeps) {
  constexpr Count kLength = 200;
  for (unsigned seed = 0; seed < test::rounds(200); ++seed) {
    test::Dice dice(seed);
    const Segments whole = randomSegments(dice, 30);
    const Count start = 70 + below(dice, 60);
    const Count count = 1 + below(dice, kLength);
    const Segments stored =
        composed(whole, wrapped(start - kLength * below(dice, 2), count, kLength));
    EXPECT_TRUE(std::ranges::is_sorted(stored, {}, &Segment::begin)) << seed;
    for (Count j = 0; j < 32; ++j) {
      Target expected = targetOf(whole, j);
      if (expected) std::get<0>(*expected) = (std::get<0>(*expected) - start + kLength) % kLength;
      ASSERT_EQ(targetOf(stored, j),
                expected && std::get<0>(*expected) < count ? expected : std::nullopt)
          << seed;
    }
  }
}

TEST(IndexMap, PairsOfSamplesStayWholeOnlyIfTheMapKeepsThemTogether) {
  const Axis line{.length = 12, .in = 1, .position = 1};
  View even = viewWith(prefix(8), Layout::Real);
  pairSamples(even, line, Side::In);
  EXPECT_TRUE(even.hasAdjacentParts());

  View odd = viewWith(prefix(7), Layout::Real);
  pairSamples(odd, line, Side::In);
  EXPECT_FALSE(odd.hasAdjacentParts());
  const Segments& segments = odd.maps.front().segments;
  EXPECT_EQ(targetOf(segments, 4, Part::Im), std::tuple(5, false, false));
  EXPECT_EQ(targetOf(segments, 6, Part::Re), std::tuple(6, false, false));
  EXPECT_EQ(targetOf(segments, 6, Part::Im), std::nullopt);
}

/// Five lines of 16 elements.
Pass rowsFrom(const View& source) {
  return {.tile = {{.length = 16, .in = 1, .out = 1, .position = 1}},
          .loops = {{.length = 5, .in = 16, .out = 16}},
          .source = source};
}

TEST(Access, TellsHowALineLiesInMemoryAndWhatItMoves) {
  const auto summary = [](const Pass& pass) {
    const Access access = accessOf(pass, Side::In);
    return std::tuple(access.pattern, access.repeats, access.bytes);
  };
  EXPECT_EQ(summary(rowsFrom({})), std::tuple(Pattern::Strided, false, 5 * 16 * 8));
  EXPECT_EQ(summary(rowsFrom({.format = {Layout::Real, Encoding::Half}})),
            std::tuple(Pattern::Strided, false, 5 * 16 * 2));
  EXPECT_EQ(summary(rowsFrom(viewWith(prefix(10)))),
            std::tuple(Pattern::Reordered, false, 5 * 10 * 8));

  View folded;
  fold(folded, 16, 1, 1);
  EXPECT_EQ(summary(rowsFrom(folded)), std::tuple(Pattern::Irregular, true, 5 * 9 * 8));

  // The five lines are now the parts of one line of 80, of which 70 are stored.
  Pass split = rowsFrom(viewWith(prefix(70)));
  split.loops.front().position = 16;
  EXPECT_EQ(summary(split), std::tuple(Pattern::Irregular, false, 70 * 8));
}

TEST(Access, EachAxisOfATileHasItsOwnMap) {
  const Pass planes{.tile = {{.length = 16, .in = 1, .position = 1},
                             {.length = 8, .in = 10, .position = 1, .along = 1}},
                    .loops = {{.length = 5, .in = 30}},
                    .source = {.maps = {{prefix(10), 1, 0}, {wrapped(7, 3, 8), 10, 1}}}};
  const Access access = accessOf(planes, Side::In);
  EXPECT_EQ(access.pattern, Pattern::Reordered);
  EXPECT_EQ(access.bytes, 5 * 10 * 3 * 8);
  EXPECT_EQ(elementCount(access.box), 10 * 3);
}

TEST(Access, CountsAHopOfNewDataForEachRowThatOverlaps) {
  const auto distinctBytesWith = [](Count hop) {
    Pass rows = rowsFrom({});
    rows.loops.front().in = hop;
    return accessOf(rows, Side::In).distinctBytes;
  };
  EXPECT_EQ(distinctBytesWith(4), 5 * 4 * 8);
  EXPECT_EQ(distinctBytesWith(-4), 5 * 4 * 8);
  EXPECT_EQ(distinctBytesWith(20), 5 * 16 * 8);
}

}  // namespace
}  // namespace clfft
