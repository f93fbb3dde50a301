#include "model/table.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>

#include "math/chirp.hpp"
#include "math/rader.hpp"
#include "math/roots.hpp"
#include "model/axis.hpp"
#include "model/overloaded.hpp"
#include "model/text.hpp"

namespace clfft {
namespace {

/// Tables start on a cache line of any device.
constexpr Count kAlignment = 16;

template <class T>
SequenceOf<T> rootGrid(const RootGrid& grid) {
  return [grid, roots = RootsOfUnity<T>(grid.order)](Count n) {
    const Count increment = grid.step * (grid.firstRow + n / grid.columns) % grid.order;
    return roots[divideProduct(increment, n % grid.columns, grid.order).remainder];
  };
}

/// Bins above the middle get the conjugate of their mirror image's factor, as a fold needs.
template <class T>
std::complex<T> cosineFactor(const CosineFactors& table, const RootsOfUnity<T>& roots, Count k) {
  using Use = CosineFactors::Use;
  const Count n = table.length;
  const Count pairing = n % 2 == 0 ? 2 : 1;
  if (table.use == Use::BeforeType4) return roots[4 * k];
  if (table.use == Use::AfterType4) return T{2} * roots[2 * pairing * k + 1];
  if (2 * k > n) return std::conj(cosineFactor(table, roots, n - k));
  if (table.use == Use::AfterType2) return T{2} * roots[2 * k];
  // The middle coefficient is its own partner, and is loaded once.
  return 2 * k == n ? 2 * roots[2 * k].real() : roots[2 * k];
}

template <class T>
SequenceOf<T> cosineFactors(const CosineFactors& table) {
  return [table, roots = RootsOfUnity<T>(8 * table.length)](Count k) {
    return cosineFactor(table, roots, k);
  };
}

template <class T>
SequenceOf<T> mirrorFactors(const MirrorFactors& table) {
  return [separates = table.separates](Count n) {
    const T scale = separates ? 0.5 : 1;
    return n == 0 ? scale : std::complex<T>(0, separates ? -scale : scale);
  };
}

template <class T>
Sequence listed(std::vector<std::complex<T>> values) {
  return [values = std::move(values)](Count n) { return Precise(values[n]); };
}

template <class T>
Sequence inRows(const RaderSpectrum& table) {
  return [bins = listed(raderSpectrum<T>(table.prime)), rows = table.rows,
          columns = (table.prime - 1) / table.rows](Count n) {
    return bins(n / columns + n % columns * rows);
  };
}

/// Writes a table's entries from `first` on, as many as fill the bytes.
using Writer = std::function<void(Count first, std::span<std::byte> bytes)>;

template <class Entry, class T>
Writer rounding(SequenceOf<T> sequence) {
  return [sequence = std::move(sequence)](Count first, std::span<std::byte> bytes) {
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(Entry)) {
      const Entry rounded(sequence(first++));
      std::memcpy(&bytes[at], &rounded, sizeof rounded);
    }
  };
}

/// For a table of integers, of which `fill` sets those that are not 0.
template <class Entry, class Integer>
Writer integers(const Table& table, const std::function<void(std::span<Integer>)>& fill) {
  constexpr Count kPerEntry = sizeof(Entry) / sizeof(Integer);
  std::vector<Integer> values(entryCount(table) * kPerEntry);
  fill(values);
  return [values = std::move(values)](Count first, std::span<std::byte> bytes) {
    std::memcpy(bytes.data(), &values[first * kPerEntry], bytes.size());
  };
}

template <class Entry>
Writer logarithms(const Logarithms& table) {
  return integers<Entry, std::uint16_t>(table, [&](std::span<std::uint16_t> values) {
    std::uint16_t place = 0;
    for (const Count power : generatorPowers(table.prime)) values[power] = place++;
  });
}

template <class Entry>
Writer powerTable(const Powers& table) {
  return integers<Entry, std::uint32_t>(table, [&](std::span<std::uint32_t> values) {
    for (std::size_t i = 0; const Count power : table.entries())
      values[i++] = static_cast<std::uint32_t>(power);
  });
}

template <class Entry>
Writer placeTable(const Places& table) {
  return integers<Entry, std::uint32_t>(table, [&](std::span<std::uint32_t> values) {
    for (Count index = 0; index < table.size(); ++index)
      values[index] = static_cast<std::uint32_t>(table.of(index));
  });
}

template <class Narrow, class Wide>
Writer writerOf(const Table& any) {
  using Entry = std::complex<Narrow>;
  return std::visit(
      Overloaded{
          [](const RootGrid& grid) { return rounding<Entry>(rootGrid<Wide>(grid)); },
          [](const Chirp& table) { return rounding<Entry>(chirp<Wide>(table.length)); },
          [](const ChirpSpectrum& table) {
            return rounding<Entry>(chirpSpectrum<Wide>(table.length, table.factors));
          },
          [](const CosineFactors& table) { return rounding<Entry>(cosineFactors<Wide>(table)); },
          [](const MirrorFactors& table) { return rounding<Entry>(mirrorFactors<Wide>(table)); },
          [](const RaderSpectrum& table) { return rounding<Entry>(inRows<Wide>(table)); },
          [](const HartleySpectrum& table) {
            return rounding<Entry>(listed(hartleySpectrum<Wide>(table.prime, table.length)));
          },
          [](const Logarithms& table) { return logarithms<Entry>(table); },
          [](const Powers& table) { return powerTable<Entry>(table); },
          [](const Places& table) { return placeTable<Entry>(table); }},
      any);
}

/// From this entry on, the table reads the same backwards.
Count palindromeStart(const Table& table) {
  const auto* spectrum = std::get_if<ChirpSpectrum>(&table);
  return spectrum != nullptr ? entryCount(table) / spectrum->factors.front() : entryCount(table);
}

template <class Narrow, class Wide>
void computeInPieces(const TableSet& set, Count pieceEntries, const TableSet::Sink& sink) {
  std::vector<std::complex<Narrow>> piece;
  const auto forPieces = [&](Count begin, Count end, const auto& body) {
    for (Count first = begin; first < end; first += pieceEntries) {
      piece.assign(std::min(pieceEntries, end - first), {});
      body(first);
    }
  };
  const auto send = [&](Count first) { sink(first, std::as_bytes(std::span(piece))); };

  Count done = 0;
  for (const TableSet::Placed& placed : set.tables()) {
    forPieces(done, placed.offset, send);  // zeros
    const Writer write = writerOf<Narrow, Wide>(placed.table);
    const auto computeAndSend = [&](Count first) {
      write(first, std::as_writable_bytes(std::span(piece)));
      send(placed.offset + first);
    };
    const Count count = entryCount(placed.table);
    const Count start = palindromeStart(placed.table);
    forPieces(0, start, computeAndSend);
    forPieces(start, start + ceilDiv(count - start, 2), [&](Count first) {
      computeAndSend(first);
      std::reverse(piece.begin(), piece.end());
      send(placed.offset + count - (first - start) - std::ssize(piece));
    });
    done = placed.offset + count;
  }
  forPieces(done, set.entries(), send);  // zeros
}

}  // namespace

std::vector<Count> Powers::entries() const {
  std::vector<Count> all;
  for (Count n = 0; const Count power : generatorPowers(prime)) {
    all.push_back(power);
    if (++n % columns == 0) all.push_back(n == columns ? 0 : prime);
  }
  return all;
}

Count entryCount(const Table& table) {
  return std::visit(
      Overloaded{[](const RootGrid& grid) { return grid.rows * grid.columns; },
                 [](const Chirp& chirp) { return chirp.length; },
                 [](const RaderSpectrum& spectrum) { return spectrum.prime - 1; },
                 [](const HartleySpectrum& spectrum) { return hermitianLength(spectrum.length); },
                 [](const Logarithms& logs) { return ceilDiv(logs.prime, 4); },
                 [](const Powers& powers) { return ceilDiv(powers.size(), 2); },
                 [](const Places& places) { return ceilDiv(places.size(), 2); },
                 [](const CosineFactors& factors) {
                   const bool paired =
                       factors.use >= CosineFactors::Use::BeforeType4 && factors.length % 2 == 0;
                   return paired ? factors.length / 2 : factors.length;
                 },
                 [](const MirrorFactors&) { return Count{2}; },
                 [](const ChirpSpectrum& spectrum) { return product(spectrum.factors); }},
      table);
}

std::string describe(const Table& table) {
  return std::visit(
      Overloaded{[](const RootGrid& grid) {
                   return concat(grid.rows, " x ", grid.columns, " roots of order ", grid.order,
                                 ", step ", grid.step, ", from row ", grid.firstRow);
                 },
                 [](const Chirp& chirp) { return concat("chirp of ", chirp.length); },
                 [](const RaderSpectrum& spectrum) {
                   return concat("spectrum of the roots of ", spectrum.prime,
                                 spectrum.rows > 1 ? concat(", in ", spectrum.rows, " rows") : "");
                 },
                 [](const HartleySpectrum& spectrum) {
                   return concat("spectrum over ", spectrum.length, " of the Hartley kernel of ",
                                 spectrum.prime);
                 },
                 [](const Logarithms& logs) { return concat("logarithms modulo ", logs.prime); },
                 [](const Powers& powers) {
                   return concat("powers modulo ", powers.prime, ", in rows of ", powers.columns);
                 },
                 [](const Places& places) {
                   std::string text = "places in the tile:";
                   for (const auto& [length, stride] : places.digits)
                     text += concat(" ", length, " by ", stride, ",");
                   text += concat(" then ", places.last);
                   for (const auto& [length, stride] : places.further)
                     text += concat(", ", length, " by ", stride);
                   return text;
                 },
                 [](const CosineFactors& factors) {
                   constexpr std::array kUses{"after type 2", "before type 3", "before type 4",
                                              "after type 4"};
                   return concat("cosine factors of ", factors.length, ", ",
                                 kUses.at(static_cast<std::size_t>(factors.use)));
                 },
                 [](const MirrorFactors& factors) {
                   return concat(factors.separates ? "separating" : "combining", " factors");
                 },
                 [](const ChirpSpectrum& spectrum) {
                   return concat("spectrum over ", join(spectrum.factors, "x"), " of the chirp of ",
                                 spectrum.length);
                 }},
      table);
}

std::optional<Table> ofAnyLength(const Table& table) {
  if (std::holds_alternative<Chirp>(table)) return Chirp{};
  if (std::holds_alternative<ChirpSpectrum>(table)) return ChirpSpectrum{};
  if (std::holds_alternative<CosineFactors>(table)) return CosineFactors{};
  return std::nullopt;
}

std::string labelOf(const Table& table) {
  if (std::holds_alternative<CosineFactors>(table)) return "phase";
  if (std::holds_alternative<MirrorFactors>(table)) return "mirror";
  return std::holds_alternative<Chirp>(table) ? "chirp" : "filter";
}

Count TableSet::place(const Table& table) {
  for (const Placed& placed : tables_) {
    if (placed.table == table) return placed.offset;
  }
  const Count offset = roundUp(end_, kAlignment);
  tables_.push_back({table, offset});
  end_ = offset + entryCount(table);
  allowReadsUpTo(end_);
  return offset;
}

void TableSet::allowReadsUpTo(Count entries) {
  size_ = std::max(size_, entries);
}

void TableSet::compute(Precision precision, Count pieceEntries, const Sink& sink) const {
  if (precision == Precision::Single) {
    computeInPieces<float, double>(*this, pieceEntries, sink);
  } else {
    computeInPieces<double, long double>(*this, pieceEntries, sink);
  }
}

std::vector<std::byte> TableSet::compute(Precision precision) const {
  std::vector<std::byte> buffer(bytes(precision));
  compute(precision, size_, [&](Count first, std::span<const std::byte> piece) {
    std::copy(piece.begin(), piece.end(), buffer.begin() + first * complexBytes(precision));
  });
  return buffer;
}

}  // namespace clfft
