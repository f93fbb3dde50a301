#pragma once

#include <cstdio>
#include <functional>
#include <memory>
#include <ostream>
#include <string>

namespace clfft::tools {

/// As a std::ofstream, but a file that the process is writing anyway, such as its log, is continued
/// and not emptied.
class OutputFile : private std::streambuf, public std::ostream {
 public:
  explicit OutputFile(const std::string& path);

  /// Some file systems report a full disk only now.
  void close();

 private:
  int overflow(int character) override;
  std::streamsize xsputn(const char* text, std::streamsize count) override;
  int sync() override;

  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

/// Whether both lead to one regular file, or will once it is written. Links are followed.
bool areOneFile(const std::string& first, const std::string& second);

/// Throws if the file could not be written later. It changes nothing, so a long run can start by
/// asking.
void requireWritable(const std::string& path);

/// Throws unless everything reached the file.
void writeFile(const std::string& path, const std::function<void(std::ostream&)>& write);

}  // namespace clfft::tools
