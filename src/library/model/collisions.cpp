// Two elements collide if their indices differ by some d, not all zero, with
//     d[0] stride[0] + d[1] stride[1] + ... = 0   and   |d[i]| < length[i].
#include "model/collisions.hpp"

#include <algorithm>
#include <numeric>

namespace clfft {
namespace {

/// A few hundredths of a second.
constexpr Count kMostSearchSteps = Count{1} << 21;

/// Whether each of two axes has room to step to a common multiple of their strides.
bool pairCollides(const Axis& a, const Axis& b) {
  const Count common = std::gcd(a.out, b.out);
  return a.length > b.out / common && b.length > a.out / common;
}

/// Chooses d from the largest stride down, keeping to what the smaller strides can still cancel.
/// Where each axis steps over all the smaller ones, that leaves only d = 0.
class CollisionSearch {
 public:
  /// The axes are sorted from the largest stride down.
  explicit CollisionSearch(const std::vector<Axis>& axes)
      : axes_(axes), reach_(axes.size() + 1), divisor_(axes.size() + 1) {
    for (std::size_t i = axes.size(); i-- > 0;) {
      reach_[i] = reach_[i + 1] + (axes[i].length - 1) * axes[i].out;
      divisor_[i] = std::gcd(divisor_[i + 1], axes[i].out);
    }
  }

  /// Whether the axes from `first` on can cancel `sum`. `moved` says that an earlier d is not 0.
  bool cancels(std::size_t first, Count sum, bool moved) {
    if (first == axes_.size()) return moved;
    if (sum % divisor_[first] != 0) return false;
    // The choices for -sum are the mirror images of those for sum.
    sum = std::abs(sum);
    const Axis& axis = axes_[first];
    const Count rest = reach_[first + 1];
    const Count lowest = sum > rest ? ceilDiv(sum - rest, axis.out) : -((rest - sum) / axis.out);
    const Count highest = std::min((sum + rest) / axis.out, axis.length - 1);
    for (Count d = std::max(lowest, moved ? 1 - axis.length : 0); d <= highest; ++d) {
      if (++steps_ > kMostSearchSteps) return false;
      if (cancels(first + 1, sum - d * axis.out, moved || d != 0)) return true;
    }
    return false;
  }

 private:
  const std::vector<Axis>& axes_;
  std::vector<Count> reach_;    ///< the largest sum that the axes from this one on can make
  std::vector<Count> divisor_;  ///< all their sums are multiples of it
  Count steps_ = 0;
};

}  // namespace

bool outputCollides(std::vector<Axis> axes) {
  std::erase_if(axes, [](const Axis& axis) { return axis.length == 1; });
  for (Axis& axis : axes) axis.out = axis.spacing(Side::Out);
  std::sort(axes.begin(), axes.end(), [](const Axis& a, const Axis& b) { return a.out > b.out; });
  if (axes.empty()) return false;
  if (axes.back().out == 0 || extent(axes, Side::Out) < elementCount(axes)) return true;
  for (auto a = axes.begin(); a != axes.end(); ++a) {
    if (std::any_of(axes.begin(), a, [&](const Axis& b) { return pairCollides(*a, b); }))
      return true;
  }
  return CollisionSearch(axes).cancels(0, 0, false);
}

}  // namespace clfft
