#include "math/roots.hpp"

#include <cmath>

namespace clfft {

Precise unitRoot(Count power, Count order) {
  // In libc++, std::numbers::pi_v<long double> has only the precision of a double.
  constexpr long double kPi = 3.141592653589793238462643383279502884L;
  // Reduce to the first octant in integers, so that a large power loses nothing.
  const Count quarters = 4 * (power % order);
  const Count quadrant = quarters / order;
  const Count rest = quarters % order;
  const bool reflected = 2 * rest > order;
  const long double angle = kPi / 2 * static_cast<long double>(reflected ? order - rest : rest) /
                            static_cast<long double>(order);
  long double cosine = std::cos(angle);
  long double sine = 2 * rest == order ? cosine : std::sin(angle);
  if (reflected) std::swap(cosine, sine);

  Precise root{cosine, -sine};
  for (Count turn = 0; turn < quadrant; ++turn) root = {root.imag(), -root.real()};
  return root;
}

}  // namespace clfft
