#include "runtime/system.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <system_error>
#include <utility>

namespace clfft {
namespace {

/// Without O_NONBLOCK, a pipe in place of the file would hang the open.
constexpr int kReading = O_RDONLY | O_CLOEXEC | O_NONBLOCK;

bool writeAll(int descriptor, std::string_view contents) {
  while (!contents.empty()) {
    const ssize_t written = write(descriptor, contents.data(), contents.size());
    if (written < 0 && errno == EINTR) continue;
    if (written <= 0) return false;
    contents.remove_prefix(written);
  }
  return true;
}

void requireSuccess(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category());
}

class File {
 public:
  explicit File(int descriptor) : descriptor_(descriptor) {}
  File(const File&) = delete;
  File(File&&) = delete;
  File& operator=(const File&) = delete;
  File& operator=(File&&) = delete;
  ~File() { close(); }

  [[nodiscard]] int descriptor() const { return descriptor_; }
  int detach() { return std::exchange(descriptor_, -1); }

  [[nodiscard]] std::optional<std::string> readAll(std::uint64_t maxBytes) const {
    struct stat status {};
    if (descriptor_ < 0 || fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode) ||
        std::cmp_greater(status.st_size, std::min<std::uint64_t>(maxBytes, PTRDIFF_MAX / 2))) {
      return std::nullopt;
    }
    std::string contents(status.st_size, '\0');
    for (std::size_t done = 0; done < contents.size();) {
      const ssize_t got = read(descriptor_, &contents[done], contents.size() - done);
      if (got < 0 && errno == EINTR) continue;
      if (got <= 0) return std::nullopt;
      done += got;
    }
    return contents;
  }

  /// Some file systems report a full disk only when the file is closed.
  bool writeAndClose(std::string_view contents) {
    return writeAll(descriptor_, contents) && close();
  }

 private:
  bool close() { return descriptor_ >= 0 && ::close(std::exchange(descriptor_, -1)) == 0; }

  int descriptor_;
};

void createParents(const std::string& path) {
  for (auto slash = path.find('/', 1); slash != std::string::npos;
       slash = path.find('/', slash + 1)) {
    mkdir(path.substr(0, slash).c_str(), S_IRWXU);
  }
}

bool isOpenAs(int descriptor, const struct stat& file) {
  struct stat opened {};
  return fstat(descriptor, &opened) == 0 && opened.st_dev == file.st_dev &&
         opened.st_ino == file.st_ino;
}

bool isAt(int descriptor, const std::string& path) {
  struct stat named {};
  return stat(path.c_str(), &named) == 0 && isOpenAs(descriptor, named);
}

/// A descriptor other than `own` through which this process writes the file, or else -1.
int writerOf(const struct stat& file, int own) {
  std::error_code unlisted;
  std::vector<int> descriptors{STDOUT_FILENO, STDERR_FILENO};
  for (const auto& entry : std::filesystem::directory_iterator("/dev/fd", unlisted))
    descriptors.push_back(std::stoi(entry.path().filename()));
  for (const int descriptor : descriptors) {
    if (descriptor != own && isOpenAs(descriptor, file) &&
        (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY) {
      return descriptor;
    }
  }
  return -1;
}

/// In one step.
bool replaceFile(const std::string& path, std::string_view contents,
                 std::optional<mode_t> permissions = {}) {
  createParents(path);
  std::string temporary = path + std::string(kTemporarySuffix);
  File file(mkostemp(temporary.data(), O_CLOEXEC));
  if (file.descriptor() < 0) return false;
  if (permissions) fchmod(file.descriptor(), *permissions);
  if (file.writeAndClose(contents) && std::rename(temporary.c_str(), path.c_str()) == 0)
    return true;
  removeFile(temporary);
  return false;
}

}  // namespace

std::optional<std::string> environmentVariable(const char* name) {
  if (getuid() != geteuid() || getgid() != getegid()) return std::nullopt;
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): we never set any
  return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

std::uint64_t processNumber() {
  return static_cast<std::uint64_t>(getpid());
}

std::optional<std::string> readFile(const std::string& path, std::uint64_t maxBytes) {
  return File(open(path.c_str(), kReading)).readAll(maxBytes);
}

bool fileExists(const std::string& path) {
  return access(path.c_str(), F_OK) == 0;
}

std::optional<std::string> readTrustedFile(const std::string& path, std::uint64_t maxBytes) {
  const File file(open(path.c_str(), kReading | O_NOFOLLOW));
  struct stat status {};
  if (file.descriptor() < 0 || fstat(file.descriptor(), &status) != 0 ||
      (status.st_uid != geteuid() && status.st_uid != 0) ||
      (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
    return std::nullopt;
  }
  futimens(file.descriptor(), nullptr);
  return file.readAll(maxBytes);
}

bool writePrivateFile(const std::string& path, std::string_view contents) {
  return replaceFile(path, contents);
}

std::string followLinks(const std::string& path) {
  constexpr int kMostLinks = 40;
  std::filesystem::path place = path;
  for (int links = 0; links < kMostLinks; ++links) {
    std::error_code noLink;
    const std::filesystem::path target = std::filesystem::read_symlink(place, noLink);
    if (noLink) break;
    place = place.parent_path() / target;
  }
  return place;
}

bool updateFile(const std::string& path, std::string_view contents) {
  const std::string target = followLinks(path);
  struct stat status {};
  if (stat(target.c_str(), &status) != 0) return errno == ENOENT && replaceFile(target, contents);
  if (status.st_nlink > 1) return writeFile(target, contents);
  return replaceFile(target, contents, status.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
}

bool writeFile(const std::string& path, std::string_view contents) {
  return File(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666))
      .writeAndClose(contents);
}

bool removeFile(const std::string& path) {
  return unlink(path.c_str()) == 0 || errno == ENOENT;
}

RewritableFile::RewritableFile(const std::string& path) {
  // O_NONBLOCK is for the open alone: a pipe with no reader would hang it.
  File file(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666));
  const bool opened = file.descriptor() >= 0;
  const int refusal = errno;
  struct stat status {};
  const bool exists =
      (opened ? fstat(file.descriptor(), &status) : stat(path.c_str(), &status)) == 0;
  const bool isRegular = S_ISREG(status.st_mode);
  // The process's own descriptor has its place in a file, and is the only way to a socket.
  const int writer = exists && (isRegular || !opened) ? writerOf(status, file.descriptor()) : -1;
  if (!opened && writer < 0) throw std::system_error(refusal, std::generic_category());
  isStream_ = !isRegular || writer >= 0;

  // A file system that has no locks is no reason to refuse.
  const int lock = (isStream_ ? LOCK_SH : LOCK_EX) | LOCK_NB;
  if (isRegular && flock(file.descriptor(), lock) != 0 && errno == EWOULDBLOCK) throw InUse();
  if (writer >= 0) {
    descriptor_ = fcntl(writer, F_DUPFD_CLOEXEC, 0);
    requireSuccess(descriptor_ >= 0);
    return;
  }
  requireSuccess(fcntl(file.descriptor(), F_SETFL, 0) == 0);
  if (isRegular) requireSuccess(ftruncate(file.descriptor(), 0) == 0);
  descriptor_ = file.detach();
}

RewritableFile::~RewritableFile() {
  close(descriptor_);
}

void RewritableFile::replaceFrom(std::uint64_t offset, std::string_view text) {
  if (isStream_) return requireSuccess(writeAll(descriptor_, text));
  const std::uint64_t end = offset + text.size();
  if (offset != bytes_)
    requireSuccess(lseek(descriptor_, static_cast<off_t>(offset), SEEK_SET) >= 0);
  requireSuccess(writeAll(descriptor_, text));
  if (end < bytes_) requireSuccess(ftruncate(descriptor_, static_cast<off_t>(end)) == 0);
  bytes_ = end;
}

FileLock::FileLock(std::string path) : path_(std::move(path)) {
  createParents(path_);
  // Each holder removes the file, so one that was waited for may be the lock no longer.
  for (;;) {
    descriptor_ = open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (descriptor_ < 0) return;
    const bool locked = flock(descriptor_, LOCK_EX) == 0;
    if (locked ? isAt(descriptor_, path_) : errno != EINTR) return;
    close(descriptor_);
  }
}

FileLock::~FileLock() {
  if (descriptor_ < 0) return;
  removeFile(path_);
  close(descriptor_);
}

std::vector<FileStatus> listOwnFiles(const std::string& directory) {
  std::vector<FileStatus> files;
  const auto closer = [](DIR* open) { closedir(open); };
  const std::unique_ptr<DIR, decltype(closer)> listing(opendir(directory.c_str()), closer);
  const int folder = listing ? dirfd(listing.get()) : -1;
  if (folder < 0) return files;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): the stream is this call's own
  while (const dirent* entry = readdir(listing.get())) {
    const char* name = static_cast<const char*>(entry->d_name);
    struct stat status {};
    if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISREG(status.st_mode) ||
        status.st_uid != geteuid()) {
      continue;
    }
#ifdef __APPLE__
    const timespec modified = status.st_mtimespec;
#else
    const timespec modified = status.st_mtim;
#endif
    files.push_back({name, static_cast<std::uint64_t>(status.st_size),
                     std::int64_t{modified.tv_sec} * 1'000'000'000 + modified.tv_nsec});
  }
  return files;
}

}  // namespace clfft
