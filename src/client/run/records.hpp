// Results for programs to read. Users keep these files: a field, once released, keeps its name
// and its meaning, and every released version stays readable.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <ostream>

#include "client/common/result.hpp"

namespace clfft::client {

inline constexpr const char* kFormat = "clfft-client";
inline constexpr int kFormatVersion = 1;
inline constexpr double kMicro = 1e6;

/// A result's field "transform".
nlohmann::ordered_json settingsOf(const tools::Transform& t);

void writeJson(std::ostream& out, const Report& report);
void writeCsv(std::ostream& out, const Report& report);

/// Trace Event JSON.
void writeTrace(std::ostream& out, const Report& report);

}  // namespace clfft::client
