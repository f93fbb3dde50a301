#include "tools/system.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <filesystem>
#include <memory>
#include <system_error>
#include <thread>

namespace clfft::tools {
namespace {

using File = std::unique_ptr<FILE, int (*)(FILE*)>;

// NOLINTBEGIN(concurrency-mt-unsafe): only the doctor comes here, and it has one thread
[[noreturn]] void beChild(std::string program, std::string flag, const Variables& variables,
                          FILE* log, std::chrono::seconds limit) noexcept {
  setpgid(0, 0);
  // If the parent is interrupted, the child still ends.
  alarm(static_cast<unsigned>(limit.count()) + 5);
  const rlimit noCore{0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
  dup2(fileno(log), STDOUT_FILENO);
  if (const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC); nowhere >= 0)
    dup2(nowhere, STDERR_FILENO);
  for (const auto& [name, value] : variables) setenv(name.c_str(), value.c_str(), 1);
  const std::array<char*, 3> arguments{program.data(), flag.data(), nullptr};
  execv(program.c_str(), arguments.data());
  _exit(127);
}

std::string signalName(int signal) {
  return strsignal(signal);
}
// NOLINTEND(concurrency-mt-unsafe)

std::string textOf(FILE* log) {
  std::string text;
  if (std::fseek(log, 0, SEEK_SET) != 0) return text;
  for (int c = std::fgetc(log); c != EOF; c = std::fgetc(log)) text += static_cast<char>(c);
  return text;
}

bool writesTo(int descriptor, const std::string& path) {
  struct stat opened {};
  struct stat named {};
  return fstat(descriptor, &opened) == 0 && stat(path.c_str(), &named) == 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino &&
         (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY;
}

/// A descriptor through which this process writes the file, or else -1.
int writerOf(const std::string& path) {
  std::error_code unlisted;
  for (const auto& entry : std::filesystem::directory_iterator("/dev/fd", unlisted)) {
    const int descriptor = std::stoi(entry.path().filename());
    if (writesTo(descriptor, path)) return descriptor;
  }
  return -1;
}

}  // namespace

std::FILE* openOutput(const std::string& path) {
  const int writer = writerOf(path);
  // NOLINTNEXTLINE(cppcoreguidelines-owning-memory): the caller closes it
  if (writer < 0) return std::fopen(path.c_str(), "w");
  const int copy = dup(writer);
  return copy < 0 ? nullptr : fdopen(copy, "w");
}

bool isBeingWritten(const std::string& path) {
  return writerOf(path) >= 0;
}

bool isStandardOutput(const std::string& path) {
  return writesTo(STDOUT_FILENO, path);
}

bool mayWrite(const std::string& path) {
  return access(path.c_str(), W_OK) == 0;
}

bool errorsGoToTerminal() {
  return isatty(STDERR_FILENO) != 0;
}

double processorSeconds() {
  timespec time{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

std::string variable(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
  return value != nullptr ? value : "";
}

std::string fileDefining(const char* function) {
  Dl_info info{};
  const bool shared = dladdr(dlsym(RTLD_DEFAULT, function), &info) != 0;
  std::error_code unknown;
  return std::filesystem::weakly_canonical(shared ? info.dli_fname : programPath(), unknown);
}

void* loadLibrary(const std::string& name) {
#ifdef RTLD_DEEPBIND
  return dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
#else  // macOS binds that way unasked
  return dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
#endif
}

std::string loadFailure() {
  const char* text = dlerror();  // NOLINT(concurrency-mt-unsafe): each thread has its own
  return text != nullptr ? text : "";
}

void* symbolIn(void* library, const char* name) {
  return dlsym(library, name);
}

void takeTurn(const std::string& lockPath, const std::function<void()>& body) {
  const File lock(std::fopen(lockPath.c_str(), "a"), std::fclose);
  if (!lock || flock(fileno(lock.get()), LOCK_EX) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot lock " + lockPath);
  }
  body();
}

ChildOutcome runAgain(const std::string& flag, const Variables& variables,
                      std::chrono::seconds limit) {
  const File log(std::tmpfile(), std::fclose);
  const pid_t child = log ? fork() : -1;
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (child == 0) beChild(programPath(), flag, variables, log.get(), limit);

  using End = ChildOutcome::End;
  const auto deadline = std::chrono::steady_clock::now() + limit;
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    if (std::chrono::steady_clock::now() > deadline) {
      // A process that is stuck in the kernel may never die, so it is not waited for.
      kill(-child, SIGKILL);
      return {End::TimedOut, "", textOf(log.get())};
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  if (WIFSIGNALED(status)) return {End::Crashed, signalName(WTERMSIG(status)), textOf(log.get())};
  return {End::Exited, std::to_string(WEXITSTATUS(status)), textOf(log.get())};
}

}  // namespace clfft::tools
