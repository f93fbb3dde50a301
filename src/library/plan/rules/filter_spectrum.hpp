// What the rules for a Convolution node share: its filter's spectrum, and the transforms that lead
// there and back.
#pragma once

#include "model/filter.hpp"
#include "plan/job.hpp"

namespace clfft {

/// A convolution whose spectrum has been chosen.
struct Filtering {
  const Job& job;
  const Convolution& node;
  FilterSpectrum spectrum;
  std::vector<std::size_t> order;  ///< of the node's axes that need transforming

  [[nodiscard]] bool isReal() const { return job.from.view.format.layout == Layout::Real; }

  /// One of the node's axes at its padded length, with the data's maps and weights.
  [[nodiscard]] Along padded(std::size_t axis) const;

  /// Along some of the axes, from the samples to the bins for Side::In, and back for Side::Out.
  [[nodiscard]] Transform transform(Side side, std::span<const std::size_t> axes) const;

  /// The steps between the two. The second transform is a forward one too, so they conjugate.
  [[nodiscard]] std::vector<Step> product() const {
    return {Product{.conjugated = node.correlates}, Conjugate{}};
  }
};

/// With one cycle for each of the node's axes. Even one of length 1 has to pick its tap.
FilterSpectrum layOutSpectrum(const Job& job, const Convolution& node,
                              std::vector<CyclicFilter> cycles, bool isHalved);

}  // namespace clfft
