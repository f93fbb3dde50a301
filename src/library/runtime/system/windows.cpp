// Windows, through its UTF-16 functions: the others depend on the program's code page.
#include <windows.h>

#include <algorithm>
#include <filesystem>
#include <random>
#include <system_error>
#include <utility>

#include "runtime/system.hpp"
#include "runtime/system/windows_security.hpp"

namespace clfft {
namespace {

std::wstring toUtf16(std::string_view text) {
  std::wstring wide(text.size(), L'\0');
  const int size = static_cast<int>(text.size());
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
  return wide;
}

std::string toUtf8(std::wstring_view wide) {
  std::string text(3 * wide.size(), '\0');
  text.resize(WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()),
                                  text.data(), static_cast<int>(text.size()), nullptr, nullptr));
  return text;
}

/// The form \\?\C:\folder\file, which is not limited to 260 characters.
std::wstring nativePath(const std::string& path) {
  const std::wstring given = toUtf16(path);
  std::wstring full(GetFullPathNameW(given.c_str(), 0, nullptr, nullptr), L'\0');
  full.resize(
      GetFullPathNameW(given.c_str(), static_cast<DWORD>(full.size()), full.data(), nullptr));
  if (full.empty() || full.starts_with(LR"(\\?\)") || full.starts_with(LR"(\\.\)")) return full;
  return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

/// A file cannot be replaced while it is open, nor opened while it is being replaced. Other
/// processes and virus scanners do either for a moment, so this tries for about half a second.
template <class Attempt>
bool patiently(const Attempt& attempt) {
  for (DWORD milliseconds = 0; milliseconds < 32; ++milliseconds) {
    if (attempt()) return true;
    const DWORD error = GetLastError();
    if (error != ERROR_SHARING_VIOLATION && error != ERROR_ACCESS_DENIED) break;
    Sleep(milliseconds);
  }
  return false;
}

HANDLE openShared(const std::wstring& path, DWORD access, DWORD disposition, DWORD flags = 0,
                  SECURITY_ATTRIBUTES* security = nullptr) {
  return CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                     security, disposition, flags, nullptr);
}

HANDLE openToRead(const std::wstring& path, DWORD flags = 0) {
  HANDLE handle = INVALID_HANDLE_VALUE;
  patiently([&] {
    handle = openShared(path, GENERIC_READ, OPEN_EXISTING, flags | FILE_FLAG_BACKUP_SEMANTICS);
    return handle != INVALID_HANDLE_VALUE;
  });
  return handle;
}

void requireSuccess(bool succeeded) {
  if (!succeeded) throw std::system_error(static_cast<int>(GetLastError()), std::system_category());
}

bool isRegular(DWORD attributes) {
  return (attributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT)) == 0;
}

std::uint64_t fromHalves(DWORD high, DWORD low) {
  return std::uint64_t{high} << 32 | low;
}

class File {
 public:
  explicit File(HANDLE handle) : handle_(handle) {}
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() { close(); }

  [[nodiscard]] HANDLE handle() const { return handle_; }
  [[nodiscard]] bool isOpen() const { return handle_ != INVALID_HANDLE_VALUE; }

  /// Nothing if any of the `refused` attributes is set.
  [[nodiscard]] std::optional<std::string> readAll(std::uint64_t maxBytes, DWORD refused) const {
    BY_HANDLE_FILE_INFORMATION status{};
    if (!isOpen() || GetFileType(handle_) != FILE_TYPE_DISK ||
        !GetFileInformationByHandle(handle_, &status) || (status.dwFileAttributes & refused) != 0 ||
        fromHalves(status.nFileSizeHigh, status.nFileSizeLow) > std::min(maxBytes, kLargest)) {
      return std::nullopt;
    }
    std::string contents(status.nFileSizeLow, '\0');
    DWORD got = 0;
    if (!ReadFile(handle_, contents.data(), status.nFileSizeLow, &got, nullptr) ||
        got != contents.size()) {
      return std::nullopt;
    }
    return contents;
  }

  bool writeAndClose(std::string_view contents) {
    DWORD written = 0;
    const bool whole = isOpen() && contents.size() <= kLargest &&
                       WriteFile(handle_, contents.data(), static_cast<DWORD>(contents.size()),
                                 &written, nullptr) &&
                       written == contents.size();
    return close() && whole;
  }

 private:
  static constexpr std::uint64_t kLargest = MAXDWORD;  ///< that one call reads or writes

  bool close() { return isOpen() && CloseHandle(std::exchange(handle_, INVALID_HANDLE_VALUE)); }

  HANDLE handle_;
};

void createParents(const std::wstring& path, PrivateAccess& access) {
  for (auto slash = path.find(L'\\'); slash != std::wstring::npos;
       slash = path.find(L'\\', slash + 1)) {
    CreateDirectoryW(path.substr(0, slash).c_str(), access.attributes());
  }
}

std::string randomSuffix() {
  constexpr std::string_view kLetters = "0123456789abcdefghijklmnopqrstuvwxyz";
  std::random_device random;
  std::string suffix(kTemporarySuffix);
  for (char& letter : suffix) {
    if (letter == 'X') letter = kLetters[random() % kLetters.size()];
  }
  return suffix;
}

}  // namespace

std::optional<std::string> environmentVariable(const char* name) {
  constexpr DWORD kLongestValue = 32768;
  std::wstring value(kLongestValue, L'\0');
  const std::wstring wideName = toUtf16(name);
  SetLastError(ERROR_SUCCESS);
  const DWORD length = GetEnvironmentVariableW(wideName.c_str(), value.data(), kLongestValue);
  if (GetLastError() == ERROR_ENVVAR_NOT_FOUND || length >= kLongestValue) return std::nullopt;
  return toUtf8({value.data(), length});
}

CacheSizes processorCaches() {
  DWORD bytes = 0;
  GetLogicalProcessorInformation(nullptr, &bytes);
  std::vector<SYSTEM_LOGICAL_PROCESSOR_INFORMATION> parts(
      bytes / sizeof(SYSTEM_LOGICAL_PROCESSOR_INFORMATION));
  CacheSizes sizes;
  if (GetLogicalProcessorInformation(parts.data(), &bytes) == 0) return sizes;
  for (const SYSTEM_LOGICAL_PROCESSOR_INFORMATION& part : parts) {
    if (part.Relationship != RelationCache) continue;
    if (part.Cache.Level == 2) sizes.secondLevelBytes = part.Cache.Size;
    if (part.Cache.Level == 3) sizes.thirdLevelBytes = part.Cache.Size;
  }
  return sizes;
}

std::uint64_t processNumber() {
  return GetCurrentProcessId();
}

std::string userFolder(Keeping keeping) {
  // Not the roaming folder: both kinds of file describe this machine's devices.
  const std::string local = environmentVariable("LOCALAPPDATA").value_or("");
  if (!std::filesystem::path(toUtf16(local)).has_root_directory()) return "";
  return local + (keeping == Keeping::Cache ? R"(\clfft\cache)" : R"(\clfft\tuning)");
}

std::optional<std::string> readFile(const std::string& path, std::uint64_t maxBytes) {
  return File(openToRead(nativePath(path))).readAll(maxBytes, FILE_ATTRIBUTE_DIRECTORY);
}

bool fileExists(const std::string& path) {
  return GetFileAttributesW(nativePath(path).c_str()) != INVALID_FILE_ATTRIBUTES;
}

std::optional<std::string> readTrustedFile(const std::string& path, std::uint64_t maxBytes) {
  const std::wstring native = nativePath(path);
  const File file(openToRead(native, FILE_FLAG_OPEN_REPARSE_POINT));
  if (!file.isOpen() || !isSafeFromOthers(file.handle())) return std::nullopt;

  const File stamp(
      openShared(native, FILE_WRITE_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT));
  FILETIME now{};
  GetSystemTimeAsFileTime(&now);
  if (stamp.isOpen()) SetFileTime(stamp.handle(), nullptr, nullptr, &now);
  return file.readAll(maxBytes, FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT);
}

bool writePrivateFile(const std::string& path, std::string_view contents) {
  PrivateAccess access;
  if (access.attributes() == nullptr) return false;
  const std::wstring target = nativePath(path);
  createParents(target, access);
  const std::wstring temporary = target + toUtf16(randomSuffix());
  File file(openShared(temporary, GENERIC_WRITE, CREATE_NEW, 0, access.attributes()));
  if (!file.isOpen()) return false;
  const auto replace = [&] {
    return MoveFileExW(temporary.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING) != 0;
  };
  if (file.writeAndClose(contents) && patiently(replace)) return true;
  DeleteFileW(temporary.c_str());
  return false;
}

std::string followLinks(const std::string& path) {
  const std::wstring native = nativePath(path);
  if (isRegular(GetFileAttributesW(native.c_str()))) return path;
  const File file(openShared(native, 0, OPEN_EXISTING));
  if (!file.isOpen()) return path;
  std::wstring target(GetFinalPathNameByHandleW(file.handle(), nullptr, 0, 0), L'\0');
  target.resize(GetFinalPathNameByHandleW(file.handle(), target.data(),
                                          static_cast<DWORD>(target.size()), 0));
  return target.empty() ? path : toUtf8(target);
}

bool updateFile(const std::string& path, std::string_view contents) {
  const std::string target = followLinks(path);
  BY_HANDLE_FILE_INFORMATION status{};
  GetFileInformationByHandle(File(openShared(nativePath(target), 0, OPEN_EXISTING)).handle(),
                             &status);
  return status.nNumberOfLinks > 1 ? writeFile(target, contents)
                                   : writePrivateFile(target, contents);
}

bool writeFile(const std::string& path, std::string_view contents) {
  return File(openShared(nativePath(path), GENERIC_WRITE, CREATE_ALWAYS)).writeAndClose(contents);
}

bool removeFile(const std::string& path) {
  const std::wstring native = nativePath(path);
  return patiently(
      [&] { return DeleteFileW(native.c_str()) || GetLastError() == ERROR_FILE_NOT_FOUND; });
}

RewritableFile::RewritableFile(const std::string& path) {
  const std::wstring native = nativePath(path);
  descriptor_ = HandleToLong(CreateFileW(native.c_str(), GENERIC_WRITE, FILE_SHARE_READ, nullptr,
                                         CREATE_ALWAYS, 0, nullptr));
  if (descriptor_ == -1 && GetLastError() == ERROR_SHARING_VIOLATION) throw InUse();
  requireSuccess(descriptor_ != -1);
  isStream_ = GetFileType(LongToHandle(descriptor_)) != FILE_TYPE_DISK;
}

RewritableFile::~RewritableFile() {
  CloseHandle(LongToHandle(descriptor_));
}

void RewritableFile::replaceFrom(std::uint64_t offset, std::string_view text) {
  HANDLE file = LongToHandle(descriptor_);
  if (isStream_) offset = bytes_;
  const std::uint64_t end = offset + text.size();
  LARGE_INTEGER place{};
  place.QuadPart = static_cast<LONGLONG>(offset);
  if (offset != bytes_) requireSuccess(SetFilePointerEx(file, place, nullptr, FILE_BEGIN));
  DWORD written = 0;
  requireSuccess(WriteFile(file, text.data(), static_cast<DWORD>(text.size()), &written, nullptr));
  if (end < bytes_) requireSuccess(SetEndOfFile(file));
  bytes_ = end;
}

// A file that is open without sharing is the lock. It goes when its holder closes it, or dies.
FileLock::FileLock(std::string path) : path_(std::move(path)) {
  const std::wstring native = nativePath(path_);
  PrivateAccess access;
  createParents(native, access);
  // A file that is going answers "access denied" for a moment; one that we may not create, for
  // ever.
  for (int denials = 0; denials < 50; Sleep(10)) {
    descriptor_ = HandleToLong(CreateFileW(native.c_str(), GENERIC_WRITE, 0, nullptr, OPEN_ALWAYS,
                                           FILE_FLAG_DELETE_ON_CLOSE | FILE_FLAG_OPEN_REPARSE_POINT,
                                           nullptr));
    if (descriptor_ != -1) return;
    const DWORD error = GetLastError();
    if (error != ERROR_SHARING_VIOLATION && error != ERROR_ACCESS_DENIED) return;
    denials = error == ERROR_ACCESS_DENIED ? denials + 1 : 0;
  }
}

FileLock::~FileLock() {
  if (descriptor_ != -1) CloseHandle(LongToHandle(descriptor_));
}

std::vector<FileStatus> listOwnFiles(const std::string& directory) {
  // A file's time counts ticks of 100 ns from 1601.
  constexpr std::int64_t kTicksTo1970 = 116'444'736'000'000'000;
  std::vector<FileStatus> files;
  const std::wstring folder = nativePath(directory + "/");
  WIN32_FIND_DATAW found{};
  HANDLE search = FindFirstFileW((folder + L"*").c_str(), &found);
  if (search == INVALID_HANDLE_VALUE) return files;
  const auto closer = [](HANDLE open) { FindClose(open); };
  const std::unique_ptr<void, decltype(closer)> closing(search, closer);
  do {
    if (!isRegular(found.dwFileAttributes)) continue;
    const File file(openShared(folder + found.cFileName, READ_CONTROL, OPEN_EXISTING));
    if (!file.isOpen() || !isOwnedByUser(file.handle())) continue;
    const auto ticks = static_cast<std::int64_t>(
        fromHalves(found.ftLastWriteTime.dwHighDateTime, found.ftLastWriteTime.dwLowDateTime));
    files.push_back({toUtf8(found.cFileName), fromHalves(found.nFileSizeHigh, found.nFileSizeLow),
                     std::clamp<std::int64_t>(ticks - kTicksTo1970, 0, INT64_MAX / 100) * 100});
  } while (FindNextFileW(search, &found));
  return files;
}

}  // namespace clfft
