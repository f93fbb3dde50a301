// Tables of constants: named here as values, computed when a kernel is built.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include "math/digits.hpp"
#include "model/encoding.hpp"

namespace clfft {

/// Entry (row, column) is exp(-2 pi i step (firstRow + row) column / order). Rows are contiguous.
struct RootGrid {
  Count order = 1;
  Count step = 1;
  Count firstRow = 1;
  Count rows = 1;
  Count columns = 1;

  bool operator==(const RootGrid&) const = default;
};

/// See chirp().
struct Chirp {
  Count length = 1;

  bool operator==(const Chirp&) const = default;
};

/// See chirpSpectrum().
struct ChirpSpectrum {
  Count length = 1;
  std::vector<Count> factors;

  bool operator==(const ChirpSpectrum&) const = default;
};

/// The phases that turn a Fourier transform into a cosine transform of `length` points.
struct CosineFactors {
  enum class Use { AfterType2, BeforeType3, BeforeType4, AfterType4 };
  Count length = 1;
  Use use = Use::AfterType2;

  bool operator==(const CosineFactors&) const = default;
};

/// The two constants in a Mirror of an even length: that of a + b, and that of w(N)^k (a - b).
struct MirrorFactors {
  bool separates = true;  ///< as in Mirror::Form::Separate; otherwise Combine

  bool operator==(const MirrorFactors&) const = default;
};

/// See raderSpectrum(). Bin k is in row k % rows, and rows are contiguous.
struct RaderSpectrum {
  Count prime = 3;
  Count rows = 1;

  bool operator==(const RaderSpectrum&) const = default;
};

/// See hartleySpectrum().
struct HartleySpectrum {
  Count prime = 3;
  Count length = 2;

  bool operator==(const HartleySpectrum&) const = default;
};

/// Not complex numbers, but a 16-bit integer for each of 0 to prime - 1: its place among the
/// generatorPowers(), or 0.
struct Logarithms {
  Count prime = 3;

  bool operator==(const Logarithms&) const = default;
};

/// As 32-bit integers, the generatorPowers() in rows of `columns`. One more entry ends each row: 0
/// ends the first, and the prime all others. With 7 and 3:
///   1 3 2 0
///   6 4 5 7
struct Powers {
  Count prime = 3;
  Count columns = 1;

  [[nodiscard]] Count size() const { return (prime - 1) / columns * (columns + 1); }
  [[nodiscard]] std::vector<Count> entries() const;
  bool operator==(const Powers&) const = default;
};

/// Not complex numbers either, but a 32-bit integer for each index that the digits count: its
/// placeOf(). One more follows them, or as many as `further` counts.
struct Places {
  Digits digits;
  Count last = 0;
  Digits further;

  [[nodiscard]] Count size() const { return std::max(indexCount(digits) + 1, indexCount(further)); }
  [[nodiscard]] Count of(Count index) const {
    if (index < indexCount(digits)) return placeOf(index, digits);
    return further.empty() ? last : placeOf(index, further);
  }
  bool operator==(const Places&) const = default;
};

using Table = std::variant<RootGrid, Chirp, ChirpSpectrum, CosineFactors, MirrorFactors,
                           RaderSpectrum, HartleySpectrum, Logarithms, Powers, Places>;

/// The room that the table takes, in complex numbers of either precision.
Count entryCount(const Table& table);

/// Names the table exactly: equal descriptions mean equal entries.
std::string describe(const Table& table);

/// A stand-in for a table that goes with the length of the user's transform. Nothing for any other.
std::optional<Table> ofAnyLength(const Table& table);

/// What a multiplication by it is called in a plan's description.
std::string labelOf(const Table& table);

/// The tables of one kernel, laid out in one buffer.
class TableSet {
 public:
  struct Placed {
    Table table;
    Count offset = 0;
  };

  /// The table's offset. An equal table is stored once.
  Count place(const Table& table);

  /// Makes the buffer at least this long. Kernels look up factors even for elements that are zero
  /// or about to be dropped; any finite value will do for those, so it saves them a guard.
  void allowReadsUpTo(Count entries);

  [[nodiscard]] const std::vector<Placed>& tables() const { return tables_; }
  [[nodiscard]] Count entries() const { return size_; }
  [[nodiscard]] Count bytes(Precision precision) const { return size_ * complexBytes(precision); }

  /// The buffer's contents, computed in a higher precision and rounded once.
  [[nodiscard]] std::vector<std::byte> compute(Precision precision) const;

  /// Takes the buffer's entries from `first` on.
  using Sink = std::function<void(Count first, std::span<const std::byte> piece)>;

  /// The same contents, in pieces of at most `pieceEntries` that come in any order.
  void compute(Precision precision, Count pieceEntries, const Sink& sink) const;

  /// For runtime/archive.
  auto fields() { return std::tie(tables_, end_, size_); }
  [[nodiscard]] auto fields() const { return std::tie(tables_, end_, size_); }

 private:
  std::vector<Placed> tables_;
  Count end_ = 0;
  Count size_ = 0;
};

}  // namespace clfft
