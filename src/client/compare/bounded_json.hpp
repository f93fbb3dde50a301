// Reads JSON in bounded memory, whatever a file holds.
#pragma once

#include <functional>
#include <istream>
#include <nlohmann/json_fwd.hpp>
#include <string>

namespace clfft::client {

using TakeItem = std::function<void(const nlohmann::json& item)>;

/// Reads a document whose top-level field `list` may be long. Each item of that array goes to
/// `take` and is not kept. Throws one short line for bad syntax, or at a limit of doc/client.md.
nlohmann::json readBoundedJson(std::istream& in, const std::string& list, const TakeItem& take);

}  // namespace clfft::client
