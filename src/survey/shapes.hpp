// The passes that a survey times. They follow from a name alone, and not from the planner's
// choices, so timings stay valid when the cost model changes.
#pragma once

#include <string>
#include <vector>

#include "model/demands.hpp"
#include "model/device_traits.hpp"

namespace clfft::survey {

/// A shape is FORM:CASE, with a case as the benchmark takes it and one of these forms:
///   tile      all axes in one pass
///   columns   all axes but the first, in one pass
///   split     the last axis as the first pass of a split: columns, a twiddle and a transposition
/// The first two may end in "-in-place". The result has a pass for each algorithm that could
/// compute the shape. Throws std::invalid_argument.
std::vector<Pass> passesOf(const std::string& shape, const DeviceTraits& device);

/// These forms are several passes in one launch, from the input through the output to the output:
///   fused           a pass for each axis; for a convolution, there and back
///   fused-scratch   the same, through scratch; the only form for c2r
///   fused-split     both passes of a split
///   fused-by-N      a long real line whose real pass has N points, or several axes of which the
///                   second is shared, with a factor of N beside the first
/// The forms first-by-N and second-by-N of passesOf() are those two passes, each by itself.
/// For c2r along several axes, these three may end in "-packed", for packed edges.
bool isFused(const std::string& shape);
std::vector<Pass> fusedPassesOf(const std::string& shape, const DeviceTraits& device);

/// The words of a file, which has comments from # to the end of a line.
std::vector<std::string> shapesIn(const std::string& path);

/// The shape with a batch that fills this many bytes, unless it has a batch.
std::string withBatch(const std::string& shape, std::size_t bytes);

/// The problem whose buffers the shape's passes use.
Problem problemOf(const std::string& shape);
Request requestOf(const std::string& shape);

}  // namespace clfft::survey
