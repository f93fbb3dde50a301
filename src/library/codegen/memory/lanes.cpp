#include "codegen/memory/lanes.hpp"

#include <algorithm>

namespace clfft {
namespace {

constexpr std::string_view kDigits = "0123456789abcdef";

Code vectorOf(const std::vector<Code>& components) {
  return splice("(", typeName(Width::Lanes), ")(", commaList(components), ")");
}

Real named(Source& source, const Code& expression) {
  return {source, source.define(typeName(Width::Lanes), expression), Width::Lanes};
}

/// Lane i of the result is lane pick(i) of a and b laid end to end.
Real shuffle(Source& source, const Real& a, const Real& b, Count lanes,
             const std::function<Count(Count)>& pick) {
  const Value first = source.define(typeName(Width::Lanes), a.code(source, Width::Lanes));
  const Value second = source.define(typeName(Width::Lanes), b.code(source, Width::Lanes));
  std::vector<Count> picked;
  std::vector<Code> components;
  for (Count lane = 0; lane < lanes; ++lane) {
    const Count from = picked.emplace_back(pick(lane));
    components.push_back(
        splice(from < lanes ? first : second, ".s", kDigits.substr(from % lanes, 1)));
  }
  return named(source, splice("CLFFT_SHUFFLE((", first, ", ", second, ", ", join(picked, ", "),
                              "), ", vectorOf(components), ")"));
}

/// Shuffles that stay within packets of 16 bytes, or move whole ones, are single instructions.
Count packetLanes(const Source& source, Count lanes) {
  return std::min(lanes, 16 / scalarBytes(source.precision()));
}

/// A layer of shuffles sees a vector as groups of `cards` cards. No card leaves its group.
struct Deck {
  Count cardLanes = 1;
  Count cards = 1;

  [[nodiscard]] Count cardOf(Count lane) const { return lane / cardLanes % cards; }

  /// The lane that has the same place in another card of its group.
  [[nodiscard]] Count moved(Count lane, Count card) const {
    return lane + (card - cardOf(lane)) * cardLanes;
  }
};

/// One layer for each bit of the lane number: first with packets as cards, then within packets.
std::vector<Deck> decksFor(const Source& source, Count lanes) {
  const Count packet = packetLanes(source, lanes);
  std::vector<Deck> decks;
  for (const Deck deck : {Deck{packet, lanes / packet}, Deck{1, packet}}) {
    for (Count bit = 1; bit < deck.cards; bit *= 2) decks.push_back(deck);
  }
  return decks;
}

/// Half of the numbers, from number `first` on, with their parts interleaved.
Real interleavedHalf(Source& source, const Complex& value, Count first, LaneOrder order) {
  return shuffle(source, value.re, value.im, order.lanes,
                 [&](Count lane) { return order(first + lane / 2) + lane % 2 * order.lanes; });
}

}  // namespace

Complex parted(Source& source, const Real& low, const Real& high, LaneOrder order) {
  return {shuffle(source, low, high, order.lanes, [&](Count lane) { return 2 * order(lane); }),
          shuffle(source, low, high, order.lanes, [&](Count lane) { return 2 * order(lane) + 1; })};
}

Complex interleaved(Source& source, const Complex& value, LaneOrder order) {
  const Real low = interleavedHalf(source, value, 0, order);
  return {low, interleavedHalf(source, value, order.lanes / 2, order)};
}

Complex loadComplexLanes(Source& source, const Address& address, LaneOrder order,
                         const Condition& wanted) {
  const Real low = loadLanes(source, address, order.lanes, wanted);
  return parted(source, low, loadLanes(source, address + order.lanes, order.lanes, wanted), order);
}

void storeComplexLanes(Source& source, const Address& address, const Complex& value,
                       LaneOrder order, Count count) {
  for (const Count first : {Count{0}, count - order.lanes / 2}) {
    storeLanes(source, address + 2 * first, interleavedHalf(source, value, first, order),
               order.lanes);
  }
}

Real reverseLanes(Source& source, const Real& value, Count lanes) {
  return shuffle(source, value, value, lanes, [&](Count lane) { return lanes - 1 - lane; });
}

Real reorderLanes(Source& source, const Real& value, LaneOrder order) {
  if (!order.swapsQuarters || value.isZero()) return value;
  return shuffle(source, value, value, order.lanes, order);
}

Real gatherLanes(Source& source, const std::vector<Real>& scalars, LaneOrder order) {
  std::vector<Code> components;
  for (Count lane = 0; lane < order.lanes; ++lane)
    components.push_back(scalars[order(lane)].code(source));
  return named(source, vectorOf(components));
}

Complex gatherPairs(Source& source, const std::vector<Complex>& numbers, LaneOrder order) {
  const auto halfFrom = [&](Count first) {
    std::vector<Code> pairs;
    for (Count i = 0; i < order.lanes / 2; ++i) pairs.push_back(packed(numbers[first + i], source));
    return named(source, vectorOf(pairs));
  };
  const Real low = halfFrom(0);
  return parted(source, low, halfFrom(order.lanes / 2), order);
}

std::vector<Complex> scatterPairs(Source& source, const Complex& value, LaneOrder order) {
  std::vector<Complex> numbers;
  for (const Count first : {Count{0}, order.lanes / 2}) {
    const Code vector = interleavedHalf(source, value, first, order).code(source);
    for (Count lane = 0; lane < order.lanes; lane += 2) {
      numbers.push_back(partsOf(
          source, source.define("clfft_complex", splice(vector, ".s", kDigits.substr(lane, 2)))));
    }
  }
  return numbers;
}

std::vector<Real> transposeLanes(Source& source, std::vector<Real> rows) {
  // Each layer moves one bit of the lane number into the row number. The first layers stay within
  // packets, and the rest move whole ones.
  const Count lanes = std::ssize(rows);
  const Count packet = packetLanes(source, lanes);
  for (Count bit = 1; bit < lanes; bit *= 2) {
    const auto pick = [&](Count half, Count lane) {
      if (bit >= packet) return (lane & ~bit) + half * bit + ((lane & bit) != 0 ? lanes : 0);
      const Count within = 2 * (lane % packet) + half;
      return lane / packet * packet + within % packet + within / packet * lanes;
    };
    for (Count row = 0; row < lanes; ++row) {
      if ((row & bit) != 0) continue;
      const Real a = rows[row];
      const Real b = rows[row + bit];
      rows[row] = shuffle(source, a, b, lanes, [&](Count lane) { return pick(0, lane); });
      rows[row + bit] = shuffle(source, a, b, lanes, [&](Count lane) { return pick(1, lane); });
    }
  }
  return rows;
}

std::vector<Real> linesToLanes(Source& source, std::vector<Real> run, Count lanes) {
  // Riffling n cards moves card i to 2i mod (n - 1), and a transposition of 2^k lines moves it to
  // 2^k i mod (n - 1). So k riffles transpose lines of any length.
  const Count count = std::ssize(run);
  for (const Deck& deck : decksFor(source, lanes)) {
    const std::vector<Real> before = run;
    for (Count i = 0; i < count; ++i) {
      run[i] = shuffle(source, before[i / 2], before[(i + count) / 2], lanes, [&](Count lane) {
        const Count card = deck.cardOf(lane);
        const Count half = (i + card % 2 * count) % 2;
        return card % 2 * lanes + deck.moved(lane, half * deck.cards / 2 + card / 2);
      });
    }
  }
  return run;
}

std::vector<Real> lanesToLines(Source& source, std::vector<Real> run, Count lanes) {
  // Each layer undoes a riffle: the cards at even places go first, and then those at odd ones.
  const Count count = std::ssize(run);
  const std::vector<Deck> decks = decksFor(source, lanes);
  for (auto deck = decks.rbegin(); deck != decks.rend(); ++deck) {
    const std::vector<Real> before = run;
    for (Count i = 0; i < count; ++i) {
      const auto pick = [&](Count lane) {
        const Count even = 2 * deck->cardOf(lane);
        const Count card = even + (2 * i + even / deck->cards) / count;
        return card / deck->cards * lanes + deck->moved(lane, card % deck->cards);
      };
      run[i] = shuffle(source, before[2 * i % count], before[(2 * i + 1) % count], lanes, pick);
    }
  }
  return run;
}

}  // namespace clfft
