// Windows. A program's manifest makes UTF-8 its code page, so the narrow functions take any path.
#include <windows.h>
// This needs windows.h first.
#include <psapi.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <system_error>

#include "tools/parsing.hpp"
#include "tools/system.hpp"

namespace clfft::tools {
namespace {

struct HandleCloser {
  void operator()(HANDLE handle) const noexcept { CloseHandle(handle); }
};
using OwnedHandle = std::unique_ptr<void, HandleCloser>;

/// In bytes of UTF-8, the longest path or value of a variable.
constexpr DWORD kLongestText = 3 * 32768;

/// Of a name in the registry. RegEnumValueA takes its size as a short, and may fail for a larger
/// one.
constexpr DWORD kLongestName = 32767;

/// Lets a console show UTF-8 while the program runs.
const struct Utf8Console {
  Utf8Console() noexcept { SetConsoleOutputCP(CP_UTF8); }
  ~Utf8Console() { SetConsoleOutputCP(before); }
  UINT before = GetConsoleOutputCP();
} kUtf8Console;

[[noreturn]] void throwLastError(const std::string& what) {
  throw std::system_error(static_cast<int>(GetLastError()), std::system_category(), what);
}

OwnedHandle owned(HANDLE handle, const std::string& what) {
  if (handle == nullptr || handle == INVALID_HANDLE_VALUE) throwLastError(what);
  return OwnedHandle(handle);
}

std::string pathOf(HMODULE module) {
  std::string path(kLongestText, '\0');
  path.resize(GetModuleFileNameA(module, path.data(), kLongestText));
  return path;
}

/// A file that a child inherits, and that goes when both have closed it.
OwnedHandle temporaryFile() {
  std::array<char, MAX_PATH> path{};
  GetTempFileNameA(std::filesystem::temp_directory_path().string().c_str(), "fft", 0, path.data());
  SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
  return owned(CreateFileA(path.data(), GENERIC_READ | GENERIC_WRITE, 0, &inherited, OPEN_EXISTING,
                           FILE_FLAG_DELETE_ON_CLOSE, nullptr),
               "cannot create a temporary file");
}

std::string textOf(HANDLE file) {
  std::string text(GetFileSize(file, nullptr), '\0');
  DWORD got = 0;
  OVERLAPPED fromStart{};
  ReadFile(file, text.data(), static_cast<DWORD>(text.size()), &got, &fromStart);
  text.resize(got);
  return text;
}

/// Its processes, and their descendants, end when it is closed; even if this one is interrupted.
OwnedHandle jobThatKills() {
  OwnedHandle job = owned(CreateJobObjectA(nullptr, nullptr), "cannot create a job");
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
  SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
  return job;
}

/// Starts suspended, so that it can join a job first.
PROCESS_INFORMATION startAgain(const std::string& flag, const Variables& variables, HANDLE output) {
  Variables before;
  for (const auto& [name, value] : variables) {
    before[name] = variable(name.c_str());
    SetEnvironmentVariableA(name.c_str(), value.c_str());
  }
  // The child inherits this: a crash opens no dialogue box.
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
  STARTUPINFOA streams{.cb = sizeof streams, .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = output};
  const std::string program = programPath();
  std::string line = '"' + program + "\" " + flag;
  PROCESS_INFORMATION child{};
  if (!CreateProcessA(program.c_str(), line.data(), nullptr, nullptr, TRUE, CREATE_SUSPENDED,
                      nullptr, nullptr, &streams, &child)) {
    throwLastError("cannot start a process");
  }
  for (const auto& [name, value] : before)
    SetEnvironmentVariableA(name.c_str(), value.empty() ? nullptr : value.c_str());
  return child;
}

class MachineKey {
 public:
  explicit MachineKey(std::string path) : path_(std::move(path)) {
    if (RegOpenKeyExA(HKEY_LOCAL_MACHINE, path_.c_str(), 0, KEY_READ, &key_) != ERROR_SUCCESS)
      key_ = nullptr;
  }
  MachineKey(const MachineKey&) = delete;
  MachineKey& operator=(const MachineKey&) = delete;
  ~MachineKey() { RegCloseKey(key_); }

  [[nodiscard]] std::string name() const { return "HKLM\\" + path_; }

  [[nodiscard]] std::vector<std::string> childPaths() const {
    std::vector<std::string> paths;
    std::string name(kLongestName, '\0');
    for (DWORD i = 0; RegEnumKeyA(key_, i, name.data(), kLongestName) == ERROR_SUCCESS; ++i)
      paths.push_back(path_ + "\\" + name.c_str());
    return paths;
  }

  [[nodiscard]] std::vector<std::string> namesOfZeros() const {
    std::vector<std::string> names;
    std::string name(kLongestName, '\0');
    for (DWORD i = 0;; ++i) {
      DWORD length = kLongestName;
      DWORD type = 0;
      DWORD number = 0;
      DWORD bytes = sizeof number;
      const LSTATUS status = RegEnumValueA(key_, i, name.data(), &length, nullptr, &type,
                                           reinterpret_cast<BYTE*>(&number), &bytes);
      if (status != ERROR_SUCCESS && status != ERROR_MORE_DATA) return names;
      if (status == ERROR_SUCCESS && type == REG_DWORD && number == 0)
        names.push_back(name.substr(0, length));
    }
  }

  /// The first, if the value holds several. Empty if there is none.
  [[nodiscard]] std::string text(const char* value) const {
    std::string text(kLongestText, '\0');
    DWORD bytes = kLongestText;
    const LSTATUS status = RegGetValueA(key_, nullptr, value, RRF_RT_REG_SZ | RRF_RT_REG_MULTI_SZ,
                                        nullptr, text.data(), &bytes);
    return status == ERROR_SUCCESS ? text.c_str() : "";
  }

 private:
  std::string path_;
  HKEY key_ = nullptr;
};

}  // namespace

// A file that the shell has redirected a stream to cannot be opened for writing again. So it is
// never emptied or shared by mistake.
std::FILE* openOutput(const std::string& path) {
  return std::fopen(path.c_str(), "w");
}

bool isBeingWritten(const std::string& /*path*/) {
  return false;
}

bool isStandardOutput(const std::string& /*path*/) {
  return false;
}

bool mayWrite(const std::string& path) {
  // Only opening it consults the access rules. For a folder, this right is that of adding a file.
  HANDLE file = CreateFileA(path.c_str(), FILE_WRITE_DATA,
                            FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                            OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
  return file != INVALID_HANDLE_VALUE && CloseHandle(file);
}

bool errorsGoToTerminal() {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) != 0;
}

std::string programPath() {
  return pathOf(nullptr);
}

std::string variable(const char* name) {
  std::string value(kLongestText, '\0');
  value.resize(GetEnvironmentVariableA(name, value.data(), kLongestText));
  return value;
}

/// Windows counts it in ticks of 16 ms.
double processorSeconds() {
  return 0;
}

std::string fileDefining(const char* function) {
  std::array<HMODULE, 1024> modules{};
  DWORD bytes = 0;
  K32EnumProcessModules(GetCurrentProcess(), modules.data(), sizeof modules, &bytes);
  const auto found = std::find_if(modules.begin(), modules.end(), [&](HMODULE module) {
    return module != nullptr && GetProcAddress(module, function) != nullptr;
  });
  return pathOf(found != modules.end() ? *found : nullptr);
}

void* loadLibrary(const std::string& name) {
  return LoadLibraryA(name.c_str());
}

std::string loadFailure() {
  return std::system_category().message(static_cast<int>(GetLastError()));
}

void* symbolIn(void* library, const char* name) {
  return std::bit_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}

void takeTurn(const std::string& lockPath, const std::function<void()>& body) {
  const std::string failure = "cannot lock " + lockPath;
  const OwnedHandle lock =
      owned(CreateFileA(lockPath.c_str(), GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                        nullptr, OPEN_ALWAYS, 0, nullptr),
            failure);
  OVERLAPPED fromStart{};
  if (!LockFileEx(lock.get(), LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, &fromStart))
    throwLastError(failure);
  body();
}

ChildOutcome runAgain(const std::string& flag, const Variables& variables,
                      std::chrono::seconds limit) {
  const OwnedHandle log = temporaryFile();
  const OwnedHandle job = jobThatKills();
  const PROCESS_INFORMATION child = startAgain(flag, variables, log.get());
  const OwnedHandle process(child.hProcess);
  const OwnedHandle thread(child.hThread);
  AssignProcessToJobObject(job.get(), process.get());
  ResumeThread(thread.get());

  using End = ChildOutcome::End;
  const auto milliseconds = static_cast<DWORD>(std::chrono::milliseconds(limit).count());
  if (WaitForSingleObject(process.get(), milliseconds) != WAIT_OBJECT_0) {
    TerminateProcess(process.get(), 1);
    return {End::TimedOut, "", textOf(log.get())};
  }
  DWORD status = 0;
  GetExitCodeProcess(process.get(), &status);
  // An exception that nothing handles ends a process with its code, such as 0xC0000005.
  if (status >> 28 != 0xC) return {End::Exited, std::to_string(status), textOf(log.get())};
  std::array<char, 32> code{};
  std::snprintf(code.data(), code.size(), "exception 0x%lX", status);
  return {End::Crashed, code.data(), textOf(log.get())};
}

std::vector<Driver> installedDrivers() {
  std::vector<Driver> drivers;
  for (const std::string& library : split(variable("OCL_ICD_FILENAMES"), ";")) {
    if (!library.empty()) drivers.push_back({"OCL_ICD_FILENAMES", library});
  }
  // Here a value's name is a library, and any number but 0 turns it off.
  const MachineKey vendors(R"(SOFTWARE\Khronos\OpenCL\Vendors)");
  for (const std::string& library : vendors.namesOfZeros())
    drivers.push_back({vendors.name(), library});

  // Today's GPU drivers register with their device: a display adapter, or a software component.
  constexpr bool kIs64Bit = sizeof(void*) == 8;
  for (const std::string deviceClass :
       {"{4d36e968-e325-11ce-bfc1-08002be10318}", "{5c4c3332-344d-483c-8739-259e934c9cc8}"}) {
    const MachineKey devices(R"(SYSTEM\CurrentControlSet\Control\Class\)" + deviceClass);
    for (const std::string& path : devices.childPaths()) {
      const MachineKey device(path);
      const std::string library =
          device.text(kIs64Bit ? "OpenCLDriverName" : "OpenCLDriverNameWow");
      if (!library.empty()) drivers.push_back({device.name(), library});
    }
  }
  return drivers;
}

/// The loader always loads all that the registry names.
Variables isolating(const Driver& /*driver*/) {
  return {};
}

DriverAdvice adviceOn(const std::vector<Driver>& /*drivers*/) {
  return {.ifNoneWorks =
              "Install the graphics driver from your GPU's vendor, or Intel's OpenCL runtime\n"
              "for CPUs.\n",
          .ifOneIsFaulty =
              "Update or remove it. One under Khronos\\OpenCL\\Vendors in the registry is turned\n"
              "off by setting its value to 1.\n"};
}

}  // namespace clfft::tools
