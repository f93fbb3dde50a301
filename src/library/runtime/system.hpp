// Everything that the library needs from the operating system beyond standard C++. The folder
// system/ has a file for each system. On Windows, paths and the values of variables are UTF-8.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace clfft {

/// Unset in a set-user-ID process, whose environment is not to be trusted.
std::optional<std::string> environmentVariable(const char* name);

std::uint64_t processNumber();

/// The sizes of the processor's caches, each 0 if it is unknown.
struct CacheSizes {
  std::int64_t secondLevelBytes = 0;
  std::int64_t thirdLevelBytes = 0;
};

CacheSizes processorCaches();

enum class Keeping { Cache, Tuning };

/// Where this system's conventions put the library's files for this user. Empty if that is unknown.
std::string userFolder(Keeping keeping);

/// The contents of a regular file, if it is no larger than `maxBytes`.
std::optional<std::string> readFile(const std::string& path, std::uint64_t maxBytes);

bool fileExists(const std::string& path);

/// The contents of a regular file that only this user or an administrator can have written, if it
/// is no larger than `maxBytes`. Reading it counts as a modification, for eviction's sake.
std::optional<std::string> readTrustedFile(const std::string& path, std::uint64_t maxBytes);

/// What writePrivateFile() appends to the path while it writes; the Xs become random characters.
inline constexpr std::string_view kTemporarySuffix = ".XXXXXX";

/// Replaces a file in one step, readable by this user alone, creating its directory if need be.
bool writePrivateFile(const std::string& path, std::string_view contents);

/// Where symbolic links at this path lead, or else the path itself.
std::string followLinks(const std::string& path);

/// As writePrivateFile(), for a file that the user looks after: links to it stay links, and on
/// POSIX it keeps its permissions. One with several hard links has to be written in place.
bool updateFile(const std::string& path, std::string_view contents);

/// Writes an ordinary file.
bool writeFile(const std::string& path, std::string_view contents);

bool removeFile(const std::string& path);

/// An ordinary file that stays open, with this object as its only writer. It starts empty. Or else
/// a stream, which is only added to: a pipe, a device, or a file that the process is writing
/// anyway, such as its log. A failure is a std::runtime_error that gives the cause.
class RewritableFile {
 public:
  struct InUse : std::runtime_error {
    InUse() : std::runtime_error("it is being written already") {}
  };

  explicit RewritableFile(const std::string& path);
  RewritableFile(const RewritableFile&) = delete;
  RewritableFile(RewritableFile&&) = delete;
  RewritableFile& operator=(const RewritableFile&) = delete;
  RewritableFile& operator=(RewritableFile&&) = delete;
  ~RewritableFile();

  [[nodiscard]] bool isStream() const { return isStream_; }

  /// Keeps the first `offset` bytes, and makes `text` the rest. A stream keeps all, and gets
  /// `text`.
  void replaceFrom(std::uint64_t offset, std::string_view text);

 private:
  int descriptor_ = -1;  ///< on Windows a handle, which always fits in 32 bits
  bool isStream_ = false;
  std::uint64_t bytes_ = 0;
};

/// Waits until no other thread or process holds the lock of this path, and holds it while it lives.
/// A file exists there meanwhile. Where none can be created or locked, it excludes nobody.
class FileLock {
 public:
  explicit FileLock(std::string path);
  FileLock(const FileLock&) = delete;
  FileLock(FileLock&&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  FileLock& operator=(FileLock&&) = delete;
  ~FileLock();

 private:
  std::string path_;
  int descriptor_ = -1;  ///< on Windows a handle, which always fits in 32 bits
};

struct FileStatus {
  std::string name;
  std::uint64_t bytes = 0;
  std::int64_t modifiedNanoseconds = 0;
};

/// The regular files in a directory that this user owns. Empty if it cannot be read.
std::vector<FileStatus> listOwnFiles(const std::string& directory);

}  // namespace clfft
