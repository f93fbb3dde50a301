#include "tools/posix.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <memory>
#include <system_error>
#include <thread>

#include "tools/parsing.hpp"

namespace clfft::tools {
namespace {

using File = std::unique_ptr<FILE, int (*)(FILE*)>;

/// Tells a return from a driver that calls exit(0).
constexpr int kReturned = 113;

[[noreturn]] void beChild(const std::function<void(const SayLine&)>& body, FILE* log,
                          std::chrono::seconds limit) noexcept {
  setpgid(0, 0);
  // If the parent is interrupted, the child still ends.
  alarm(static_cast<unsigned>(limit.count()) + 5);
  const rlimit noCore{0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
  if (const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC); nowhere >= 0) {
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
  }
  body([log](std::string line) {
    std::replace(line.begin(), line.end(), '\n', ' ');
    if (std::fputs((line + "\n").c_str(), log) < 0 || std::fflush(log) != 0) _exit(1);
  });
  _exit(kReturned);
}

std::vector<std::string> linesOf(FILE* log) {
  if (std::fseek(log, 0, SEEK_SET) != 0) return {};
  std::string text;
  for (int c = std::fgetc(log); c != EOF; c = std::fgetc(log)) text += static_cast<char>(c);
  std::vector<std::string> lines = split(text, "\n");
  lines.pop_back();
  return lines;
}

}  // namespace

bool mayWrite(const std::string& path) {
  return access(path.c_str(), W_OK) == 0;
}

bool errorsGoToTerminal() {
  return isatty(STDERR_FILENO) != 0;
}

// NOLINTBEGIN(concurrency-mt-unsafe): only the doctor calls these, and it has one thread
std::string signalName(int signal) {
  return strsignal(signal);
}

void setVariable(const char* name, const std::string& value) {
  setenv(name, value.c_str(), 1);
}
// NOLINTEND(concurrency-mt-unsafe)

std::string fileDefining(const char* function) {
  Dl_info info{};
  const bool shared = dladdr(dlsym(RTLD_DEFAULT, function), &info) != 0;
  std::error_code unknown;
  return std::filesystem::weakly_canonical(shared ? info.dli_fname : "/proc/self/exe", unknown);
}

void* loadLibrary(const std::string& name) {
  return dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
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

ChildOutcome runInChild(const std::function<void(const SayLine&)>& body,
                        std::chrono::seconds limit) {
  const File log(std::tmpfile(), std::fclose);
  const pid_t child = log ? fork() : -1;
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (child == 0) beChild(body, log.get(), limit);

  using End = ChildOutcome::End;
  const auto deadline = std::chrono::steady_clock::now() + limit;
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    if (std::chrono::steady_clock::now() > deadline) {
      // A process that is stuck in the kernel may never die, so it is not waited for.
      kill(-child, SIGKILL);
      return {End::TimedOut, 0, linesOf(log.get())};
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  if (WIFSIGNALED(status)) return {End::Crashed, WTERMSIG(status), linesOf(log.get())};
  return {WEXITSTATUS(status) == kReturned ? End::Returned : End::Exited, WEXITSTATUS(status),
          linesOf(log.get())};
}

}  // namespace clfft::tools
