// Everything that the programs need from the operating system beyond standard C++. The folder
// system/ has a file for each system.
#pragma once

#include <chrono>
#include <cstdio>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace clfft::tools {

/// The file, emptied. One that this process is writing anyway, such as its log, is continued.
/// Null if it cannot be opened.
std::FILE* openOutput(const std::string& path);

/// By this process.
bool isBeingWritten(const std::string& path);
bool isStandardOutput(const std::string& path);
bool mayWrite(const std::string& path);
bool errorsGoToTerminal();

/// How long all threads of this process have run. Always 0 where the system counts that coarsely.
double processorSeconds();

std::string programPath();

/// The shared library that the loader takes a function from, or else the program itself.
std::string fileDefining(const char* function);

/// Null if it does not load. It stays loaded, and prefers its own symbols to the program's.
void* loadLibrary(const std::string& name);
/// The system's own words for why loadLibrary() has just failed.
std::string loadFailure();
/// Null if the library has no such symbol.
void* symbolIn(void* library, const char* name);

/// Runs `body` while no other process runs one for the same file, which is created if need be.
void takeTurn(const std::string& lockPath, const std::function<void()>& body);

struct ChildOutcome {
  enum class End { Exited, Crashed, TimedOut };

  End end = End::Exited;
  std::string cause;   ///< the exit status, or the name of the crash
  std::string output;  ///< its standard output; standard error is discarded
};

using Variables = std::map<std::string, std::string>;

/// Runs this program again with one flag, and with these variables added to its environment. The
/// process and its descendants are killed at the time limit. Not thread-safe.
ChildOutcome runAgain(const std::string& flag, const Variables& variables,
                      std::chrono::seconds limit);

/// Empty if it is not set. Not thread-safe.
std::string variable(const char* name);

struct Driver {
  std::string origin;  ///< the file, variable or registry key that names it
  std::string library;
};

/// The OpenCL drivers that a loader could find.
std::vector<Driver> installedDrivers();

/// The variables that show the loader this driver alone. None where the loader has no such way.
Variables isolating(const Driver& driver);

/// What to tell a user, in this system's terms. Each is whole lines, or empty.
struct DriverAdvice {
  std::string always;
  std::string ifNoneWorks;
  std::string ifOneIsFaulty;
  std::string ifOneIsUnseen;  ///< it works alone, but the loader does not offer it
};

DriverAdvice adviceOn(const std::vector<Driver>& drivers);

}  // namespace clfft::tools
