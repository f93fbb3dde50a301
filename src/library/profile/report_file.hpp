// A file that the user named in an environment variable.
#pragma once

#include <optional>

#include "runtime/system.hpp"

namespace clfft {

/// Replaces %p by the process's number, %r by its MPI rank and %% by %.
std::string withPlaceholdersFilled(std::string_view name);

/// The first failure to open or to write it is printed. After that, it does nothing.
class ReportFile {
 public:
  ReportFile(std::string_view variable, std::string_view name);

  [[nodiscard]] bool isOpen() const { return file_.has_value(); }
  [[nodiscard]] bool isStream() const { return file_ && file_->isStream(); }

  /// As RewritableFile::replaceFrom().
  void replaceFrom(std::uint64_t offset, std::string_view text);

 private:
  void giveUp(const std::exception& cause);

  std::string variable_;
  std::string path_;
  std::optional<RewritableFile> file_;
};

}  // namespace clfft
