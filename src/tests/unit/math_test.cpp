#include <gtest/gtest.h>

#include <cstring>

#include "math/chirp.hpp"
#include "math/gauss_sum.hpp"
#include "math/host_transform.hpp"
#include "math/rader.hpp"
#include "math/roots.hpp"
#include "model/table.hpp"

namespace clfft {
namespace {

TEST(Integers, FactorsAndDivisors) {
  EXPECT_EQ(primeFactors(360), (std::vector<Count>{2, 2, 2, 3, 3, 5}));
  EXPECT_EQ(largestPrimeFactor(Count{65537} * 65537 * 2), 65537);
  EXPECT_EQ(divisorsUpTo(12, 6), (std::vector<Count>{1, 2, 3, 4, 6}));
  EXPECT_EQ(divisorsUpTo(36, 100), (std::vector<Count>{1, 2, 3, 4, 6, 9, 12, 18, 36}));
  EXPECT_EQ(divisorsUpTo(36, 3), (std::vector<Count>{1, 2, 3}));
  EXPECT_EQ(saturatingProduct(kUnbounded - 1, 16), kUnbounded);
  EXPECT_EQ(saturatingProduct((1 << 30) + 1, 1 << 30), kUnbounded);
}

TEST(Integers, DividesAProductThatOverflows) {
  // (m - a) (m - b) = (m - a - b) m + a b. The remainders near 0 and m defeat a rounded quotient.
  constexpr Count kModulus = (Count{1} << 45) + 12345;
  for (Count a = 0; a < 200; ++a) {
    const Division above = divideProduct(kModulus - a, kModulus - 3, kModulus);
    EXPECT_EQ(above.quotient, kModulus - a - 3);
    EXPECT_EQ(above.remainder, 3 * a);
    const Division below = divideProduct(kModulus - a - 1, kModulus + 1, kModulus);
    EXPECT_EQ(below.quotient, kModulus - a - 1);
    EXPECT_EQ(below.remainder, kModulus - a - 1);
  }
}

TEST(Integers, AGeneratorsPowersVisitEveryResidue) {
  EXPECT_EQ(generatorPowers(7), (std::vector<Count>{1, 3, 2, 6, 4, 5}));
  EXPECT_EQ(generatorPowers(41).at(1), 6);
}

TEST(Roots, AreExactOnTheAxesAndDiagonals) {
  EXPECT_EQ(unitRoot(3, 12), Precise(0, -1));
  EXPECT_EQ(unitRoot(Count{1} << 50, 8), Precise(1, 0));
  EXPECT_EQ(unitRoot(3, 8).real(), unitRoot(3, 8).imag());
}

TEST(Roots, TwoTablesKeepDoublePrecision) {
  constexpr Count kOrder = 1000003;
  const RootsOfUnity roots(kOrder);
  for (Count power = 0; power < kOrder; power += 997) {
    const Precise direct = std::polar(1.0L, -2 * std::acos(-1.0L) * power / kOrder);
    EXPECT_LT(std::abs(roots[power] - direct), 1e-17L);
  }
}

TEST(Chirp, SpectrumMatchesADirectSumInDigitOrder) {
  const std::vector<Count> digits{3, 4};
  const auto spectrum = chirpSpectrum<long double>(7, digits);
  for (Count bin = 0; bin < 12; ++bin) {
    Precise sum;
    for (Count n = -5; n <= 6; ++n)
      sum += std::conj(unitRoot(n * n, 14)) * unitRoot((n + 12) * bin, 12);
    EXPECT_LT(std::abs(spectrum(bin % 3 * 4 + bin / 3) - sum / 12.0L), 1e-17L);
  }
}

TEST(Chirp, TheFormulaForALongSpectrumMatchesATransformInEveryBin) {
  constexpr Count kLength = GaussSum<long double>::kShortest;
  struct Case {
    Count length;
    std::vector<Count> digits;
  };
  // Cycles of 2 N - 2, 2 N - 1, 2 N and well beyond, for odd and even N.
  for (const auto& [length, digits] :
       {Case{kLength + 1, {16, 8, 64}}, Case{32806, {270, 243, 1}}, Case{32813, {105, 625, 1}},
        Case{kLength, {4, 2, 1024}}, Case{kLength + 3, {32, 49, 8}}}) {
    const Count cycle = product(digits);
    std::vector<Precise> expected(cycle);
    for (Count n = 0; n < length; ++n)
      expected[n] = expected[(cycle - n) % cycle] = std::conj(unitRoot(n * n, 2 * length));
    expected = transformOnHost(std::move(expected));

    const Sequence spectrum = chirpSpectrum<long double>(length, digits);
    long double squares = 0;
    long double worst = 0;
    for (Count bin = 0; bin < cycle; ++bin) {
      const Count high = bin / digits[0];
      const Count position =
          (bin % digits[0] * digits[1] + high % digits[1]) * digits[2] + high / digits[1];
      const Precise error = spectrum(position) * static_cast<long double>(cycle) - expected[bin];
      const long double relative = std::norm(error) / (2 * length);  // a bin's mean power is 2 N
      squares += relative;
      worst = std::max(worst, relative);
    }
    EXPECT_LT(std::sqrt(squares / cycle), 2e-17L) << length;
    EXPECT_LT(std::sqrt(worst), 5e-16L) << length;
  }
}

TEST(Chirp, AVeryLongSpectrumIsRightWhereItsPhasesOverflow) {
  // For an even N and a cycle of 2 N, the chirp fills the cycle but for sample N, which would be 1.
  // So an even bin 2 j is a complete Gauss sum, 2 sqrt(i N) exp(-pi i j^2 / N), less 1.
  constexpr Count kLength = 4'000'000'006;
  const GaussSum<long double> sum(kLength, 2 * kLength);
  for (const Count j : {Count{0}, Count{7}, Count{1'234'567'891}, kLength / 2}) {
    const Precise complete =
        2 * std::sqrt(1.0L * kLength) * unitRoot(7, 8) * unitRoot(j * j, 2 * kLength);
    EXPECT_LT(std::abs(sum[2 * j] - (complete - 1.0L)), 1e-17L * std::abs(complete)) << j;
  }
}

TEST(Chirp, TheFormulaInDoublesIsFarBelowTheRoundingOfAFloat) {
  for (const Count length : {GaussSum<double>::kShortest, Count{1001}, Count{40001}}) {
    const std::vector<Count> cycle{powerOfTwoFrom(2 * length)};
    const SequenceOf<double> spectrum = chirpSpectrum<double>(length, cycle);
    const Sequence expected = chirpSpectrum<long double>(length, cycle);
    const long double typical = std::sqrt(2.0L * length) / cycle.front();
    for (Count bin = 0; bin < cycle.front(); ++bin)
      ASSERT_LT(std::abs(Precise(spectrum(bin)) - expected(bin)), 5e-9L * typical) << bin;
  }
}

TEST(Tables, AreTheSameInPiecesAsWhole) {
  TableSet tables;
  for (const Table& table : std::initializer_list<Table>{
           RootGrid{.order = 35, .rows = 4, .columns = 7}, Chirp{19}, ChirpSpectrum{19, {5, 8}},
           CosineFactors{.length = 21}, MirrorFactors{}, RaderSpectrum{41}, RaderSpectrum{41, 5},
           Logarithms{41}, Powers{41, 8}}) {
    tables.place(table);
  }
  tables.allowReadsUpTo(tables.entries() + 9);
  for (const Precision precision : {Precision::Single, Precision::Double}) {
    std::vector<std::byte> joined(tables.bytes(precision), std::byte{0xFF});
    tables.compute(precision, 7, [&](Count first, std::span<const std::byte> piece) {
      EXPECT_LE(std::ssize(piece), 7 * complexBytes(precision));
      std::copy(piece.begin(), piece.end(), joined.begin() + first * complexBytes(precision));
    });
    EXPECT_EQ(joined, tables.compute(precision));
  }
}

TEST(Tables, PowersHaveAnExtraColumnForTheFirstElement) {
  EXPECT_EQ((Powers{7, 3}.entries()), (std::vector<Count>{1, 3, 2, 0, 6, 4, 5, 7}));
}

TEST(Tables, TheMirroredHalfOfASpectrumIsRight) {
  for (const std::vector<Count>& digits : {std::vector<Count>{36}, {45}, {5, 9}, {4, 3, 3}}) {
    TableSet tables;
    tables.place(ChirpSpectrum{19, digits});
    const std::vector<std::byte> bytes = tables.compute(Precision::Double);
    const Sequence spectrum = chirpSpectrum<long double>(19, digits);
    for (Count position = 0; position < product(digits); ++position) {
      std::complex<double> entry;
      std::memcpy(&entry, &bytes[position * sizeof entry], sizeof entry);
      EXPECT_LT(std::abs(Precise(entry) - spectrum(position)), 1e-16L) << position;
    }
  }
}

}  // namespace
}  // namespace clfft
