#include "model/table.hpp"

#include <algorithm>
#include <cstring>

#include "math/chirp.hpp"
#include "math/roots.hpp"
#include "model/overloaded.hpp"
#include "model/text.hpp"

namespace clfft {
namespace {

/// Tables start on a cache line of any device.
constexpr Count kAlignment = 16;

template <class T>
std::vector<std::complex<T>> rootGrid(const RootGrid& grid) {
  const RootsOfUnity roots(grid.order);
  std::vector<std::complex<T>> values;
  values.reserve(grid.rows * grid.columns);
  for (Count row = grid.firstRow; row < grid.firstRow + grid.rows; ++row) {
    const Count increment = grid.step * row % grid.order;
    for (Count column = 0, power = 0; column < grid.columns; ++column) {
      values.emplace_back(roots[power]);
      power = (power + increment) % grid.order;
    }
  }
  return values;
}

template <class Stored, class Wide>
void fill(std::span<std::byte> buffer, const TableSet::Placed& placed) {
  const auto values =
      std::visit(Overloaded{[](const RootGrid& grid) { return rootGrid<Wide>(grid); },
                            [](const Chirp& table) { return chirp<Wide>(table.length); },
                            [](const ChirpSpectrum& table) {
                              return chirpSpectrum<Wide>(table.length, table.digits);
                            }},
                 placed.table);
  std::size_t offset = placed.offset * sizeof(std::complex<Stored>);
  for (const std::complex<Wide>& value : values) {
    const std::complex<Stored> rounded(value);
    std::memcpy(&buffer[offset], &rounded, sizeof rounded);
    offset += sizeof rounded;
  }
}

}  // namespace

Count entryCount(const Table& table) {
  return std::visit(
      Overloaded{[](const RootGrid& grid) { return grid.rows * grid.columns; },
                 [](const Chirp& chirp) { return chirp.length; },
                 [](const ChirpSpectrum& spectrum) { return product(spectrum.digits); }},
      table);
}

std::string describe(const Table& table) {
  return std::visit(Overloaded{[](const RootGrid& grid) {
                                 return concat(grid.rows, " x ", grid.columns, " roots of order ",
                                               grid.order, ", step ", grid.step, ", from row ",
                                               grid.firstRow);
                               },
                               [](const Chirp& chirp) { return concat("chirp of ", chirp.length); },
                               [](const ChirpSpectrum& spectrum) {
                                 return concat("spectrum over ", join(spectrum.digits, "x"),
                                               " of the chirp of ", spectrum.length);
                               }},
                    table);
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

std::vector<std::byte> TableSet::compute(Precision precision) const {
  std::vector<std::byte> buffer(bytes(precision));
  for (const Placed& placed : tables_) {
    if (precision == Precision::Single) {
      fill<float, double>(buffer, placed);
    } else {
      fill<double, long double>(buffer, placed);
    }
  }
  return buffer;
}

}  // namespace clfft
