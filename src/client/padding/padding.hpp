// Which larger sizes may be faster than a given one, and which of them were.
#pragma once

#include <functional>
#include <vector>

#include "client/common/result.hpp"

namespace clfft::client {

/// The transform's own lengths, and then sizes that are nowhere shorter, by their points.
std::vector<std::vector<size_t>> paddedSizes(const tools::Transform& transform);

/// Times all the results several more times, in turn, and gives each its middle timing. A change in
/// load or clocks then meets them all alike. The figures that timePlan() leaves out are kept.
void retimeInTurn(std::vector<Result>& results,
                  const std::function<Timing(const tools::Transform&)>& time);

/// Sorts timed results by their time for each transform, and measures each against the one that
/// came first.
void rankPaddings(std::vector<Result>& results);

}  // namespace clfft::client
