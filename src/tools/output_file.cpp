#include "tools/output_file.hpp"

#include <filesystem>
#include <iostream>

#include "tools/system.hpp"

namespace clfft::tools {
namespace {

namespace fs = std::filesystem;

fs::path pathFrom(const std::string& text) {
  // Said to be UTF-8, or MinGW would take each byte for a character.
  return std::u8string(text.begin(), text.end());
}

/// Where writing to a file that does not exist would create it.
fs::path destinationOf(fs::path path) {
  constexpr int kMostLinks = 40;
  std::error_code ignored;
  for (int links = 0; links < kMostLinks && fs::is_symlink(path, ignored); ++links)
    path = path.parent_path() / fs::read_symlink(path);
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path), ignored);
  return resolved.empty() ? path : resolved;
}

}  // namespace

OutputFile::OutputFile(const std::string& path)
    : std::ostream(this), file_(openOutput(path), std::fclose) {
  if (!file_) setstate(badbit);
  // The file may be standard output, whose earlier text comes first.
  tie(&std::cout);
}

void OutputFile::close() {
  // NOLINTNEXTLINE(cppcoreguidelines-owning-memory)
  if (file_ && std::fclose(file_.release()) != 0) setstate(badbit);
}

int OutputFile::overflow(int character) {
  if (character == EOF) return 0;
  return file_ ? std::fputc(character, file_.get()) : EOF;
}

std::streamsize OutputFile::xsputn(const char* text, std::streamsize count) {
  return file_ ? static_cast<std::streamsize>(std::fwrite(text, 1, count, file_.get())) : 0;
}

int OutputFile::sync() {
  return file_ && std::fflush(file_.get()) == 0 ? 0 : -1;
}

bool areOneFile(const std::string& first, const std::string& second) {
  const fs::path one = pathFrom(first);
  const fs::path other = pathFrom(second);
  std::error_code ignored;
  if (!fs::exists(one, ignored)) return destinationOf(one) == destinationOf(other);
  return fs::is_regular_file(one, ignored) && fs::equivalent(one, other, ignored);
}

void requireWritable(const std::string& path) {
  const fs::path file = pathFrom(path);
  const fs::path target = fs::exists(file) ? file : fs::absolute(file).parent_path();
  if (fs::is_directory(file) || !mayWrite(target.string())) {
    throw std::runtime_error("cannot write " + path);
  }
}

void writeFile(const std::string& path, const std::function<void(std::ostream&)>& write) {
  OutputFile file(path);
  write(file);
  file.close();
  if (!file) throw std::runtime_error("cannot write " + path);
}

}  // namespace clfft::tools
