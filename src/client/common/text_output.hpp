// Results for people to read, with the lines that scripts have always parsed.
#pragma once

#include <ostream>

#include "client/command_line/options.hpp"
#include "client/common/result.hpp"

namespace clfft::client {

/// Everything about one transform.
void printDetails(std::ostream& out, const Result& result, bool explain);

/// One row for each transform of a sweep.
void printTable(std::ostream& out, const std::vector<Result>& results, bool explain);

void printTiming(std::ostream& out, const tools::Transform& transform, const Timing& timing);

void printTuning(std::ostream& out, const Tuning& tuning);

void printVerdict(std::ostream& out, bool passed);

/// Where text for people goes: stdout, unless that is kept for JSON or CSV.
std::ostream& remarks(const Options& options);

/// Says which device and library are in use.
Report beginReport(const Options& options, cl_device_id device);

}  // namespace clfft::client
