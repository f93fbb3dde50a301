#include "plan/scheduling/radices.hpp"

#include <algorithm>
#include <numeric>
#include <span>

namespace clfft {
namespace {

Count largestPrimeOf(const Dft& dft) {
  return dft.symmetry == Symmetry::None ? kLargestButterflyPrime : kLargestRealButterflyPrime;
}

/// Appends each way to complete `chosen` with `stages` radices from the descending list.
void complete(Count rest, Count stages, std::span<const Count> radices, std::vector<Count>& chosen,
              std::vector<std::vector<Count>>& found) {
  if (stages == 0 && rest == 1) found.push_back(chosen);
  for (std::size_t i = 0; stages > 0 && i < radices.size(); ++i) {
    if (rest % radices[i] != 0) continue;
    chosen.push_back(radices[i]);
    complete(rest / radices[i], stages - 1, radices.subspan(i), chosen, found);
    chosen.pop_back();
  }
}

/// The most even factorisations with the fewest stages, and with one and two stages more: up to
/// `perStageCount` of each, largest radix first.
std::vector<std::vector<Count>> radixChoices(const Dft& dft, Count largestRadix,
                                             std::size_t perStageCount) {
  const Count length = dft.length;
  std::vector<Count> radices = divisorsUpTo(length, std::max(largestRadix, largestPrimeOf(dft)));
  std::erase_if(radices, [&](Count radix) {
    return radix == 1 || (radix > largestRadix && largestPrimeFactor(radix) != radix);
  });
  std::reverse(radices.begin(), radices.end());

  constexpr int kStageCounts = 3;
  const Count mostStages = std::ssize(primeFactors(length));
  std::vector<std::vector<Count>> choices;
  for (Count stages = 1, counts = 0; stages <= mostStages && counts < kStageCounts; ++stages) {
    std::vector<std::vector<Count>> found;
    std::vector<Count> chosen;
    complete(length, stages, radices, chosen, found);
    std::sort(found.begin(), found.end(), [](const auto& a, const auto& b) {
      const Count difference = std::reduce(a.begin(), a.end()) - std::reduce(b.begin(), b.end());
      return difference != 0 ? difference < 0 : a < b;
    });
    found.resize(std::min(found.size(), perStageCount));
    choices.insert(choices.end(), found.begin(), found.end());
    counts += found.empty() ? 0 : 1;
  }
  return choices;
}

std::vector<Dft> transformsOf(const Pass& pass) {
  std::vector<Dft> transforms;
  for (const Step& step : pass.steps) {
    if (const auto* dft = std::get_if<Dft>(&step)) transforms.push_back(*dft);
  }
  return transforms;
}

/// The second half of a convolution takes the radices of the first in reverse. This finds the
/// first.
std::optional<std::size_t> retracedBy(const std::vector<Dft>& transforms, std::size_t later) {
  Dft first = transforms[later];
  if (first.symmetry == Symmetry::RealInput) return std::nullopt;
  if (first.symmetry == Symmetry::RealOutput) first.symmetry = Symmetry::RealInput;
  for (std::size_t i = later; i-- > 0;) {
    if (transforms[i] == first) return i;
  }
  return std::nullopt;
}

bool startsJoined(const Pass& pass) {
  const auto* mirror = findStep<Mirror>(pass.steps);
  return mirror != nullptr && mirror->joinsDft && mirror->form == Mirror::Form::Combine;
}

bool hasButterflies(const Dft& dft, const std::vector<Count>& radices) {
  for (const Count& radix : radices) {
    // Only the stage at the samples can be real.
    const bool atSamples =
        &radix == (dft.symmetry == Symmetry::RealOutput ? &radices.back() : &radices.front());
    const Count largestPrime = atSamples ? largestPrimeOf(dft) : kLargestButterflyPrime;
    if (radix < 2 || radix > largestPrime) return false;
    if (radix > kLargestRadix && largestPrimeFactor(radix) != radix) return false;
  }
  return true;
}

}  // namespace

std::vector<Radices> radixCombinations(const Pass& pass, Count largestRadix) {
  const std::vector<Dft> transforms = transformsOf(pass);
  std::vector<Radices> combinations(1);
  for (std::size_t i = 0; i < transforms.size(); ++i) {
    if (const auto first = retracedBy(transforms, i)) {
      for (Radices& radices : combinations) {
        radices.push_back({radices[*first].rbegin(), radices[*first].rend()});
      }
      continue;
    }
    const bool oneOfSeveral = pass.tile.size() > 1 || transforms[i].outer > 1;
    std::vector<Radices> extended;
    for (auto& choice : radixChoices(transforms[i], largestRadix, oneOfSeveral ? 1 : 3)) {
      // The real butterflies take half of the registers, so they get the largest radix.
      // A joined Mirror doubles the points of its stage, so that gets the smallest.
      if (transforms[i].symmetry == Symmetry::RealOutput || (i == 0 && startsJoined(pass)))
        std::reverse(choice.begin(), choice.end());
      for (const Radices& radices : combinations) extended.emplace_back(radices).push_back(choice);
    }
    combinations = std::move(extended);
  }
  std::erase_if(combinations, [&](const Radices& all) { return !areRadicesOf(pass, all); });
  return combinations;
}

bool areRadicesOf(const Pass& pass, const Radices& all) {
  const std::vector<Dft> transforms = transformsOf(pass);
  if (all.size() != transforms.size()) return false;
  for (std::size_t i = 0; i < transforms.size(); ++i) {
    const std::vector<Count>& radices = all[i];
    if (!hasButterflies(transforms[i], radices) || product(radices) != transforms[i].length) {
      return false;
    }
    const auto first = retracedBy(transforms, i);
    if (first && all[*first] != std::vector(radices.rbegin(), radices.rend())) return false;
  }
  return true;
}

}  // namespace clfft
