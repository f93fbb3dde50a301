#pragma once

#include <functional>
#include <ostream>
#include <string>

namespace clfft::tools {

/// Throws if the file could not be written later. It changes nothing, so a long run can start by
/// asking.
void requireWritable(const std::string& path);

/// Throws unless everything reached the file.
void writeFile(const std::string& path, const std::function<void(std::ostream&)>& write);

}  // namespace clfft::tools
