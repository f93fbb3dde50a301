// Tries each OpenCL driver alone, and then the loader as the user has it.
#include "client/doctor/doctor.hpp"

#include <iostream>
#include <set>

#include "client/doctor/probe.hpp"

namespace clfft::client {
namespace {

class Examination {
 public:
  explicit Examination(std::chrono::seconds limit) : limit_(limit) {}

  void examine(const tools::Driver& driver) {
    std::cout << driver.origin << ": " << driver.library << std::endl;
    if (driver.library.empty()) return report("offers no device: it names no library");

    const tools::Variables alone = tools::isolating(driver);
    ProbeResult result = alone.empty() ? ProbeResult{} : runProbe({.variables = alone}, limit_);
    // A loader passes over a library that does not load, and does not say why.
    if (!result.faulty && result.devices.empty())
      result = runProbe({.library = driver.library}, limit_);

    if (result.faulty) return blame(driver.origin, "the driver " + result.verdict);
    if (!result.verdict.empty()) return report(result.verdict);
    if (result.devices.empty())
      report(alone.empty() ? "loads, and has a platform"
                           : "offers no device: it finds no hardware");
    for (size_t index = 0; index < result.devices.size(); ++index)
      tryOut(driver.origin, result.devices[index], {.variables = alone, .device = index});
  }

  /// Devices that were tried with their driver alone are not tried again.
  void examineLoader() {
    const std::string origin = "the loader";
    std::cout << "The loader, as programs get it" << std::endl;
    const ProbeResult result = runProbe({}, limit_);
    if (result.faulty) return blame(origin, "a driver " + result.verdict);
    if (result.devices.empty()) report("offers no device");

    const std::set<std::string> triedAlone = tried_;
    for (size_t index = 0; index < result.devices.size(); ++index) {
      const std::string& name = result.devices[index];
      if (triedAlone.contains(name)) {
        report("offers " + name);
      } else {
        tryOut(origin, name, {.device = index});
      }
    }
    const std::set<std::string> offered(result.devices.begin(), result.devices.end());
    for (const std::string& name : working_) {
      (offered.contains(name) ? offersOne_ : missesOne_) = true;
      if (!offered.contains(name)) report("does not offer " + name);
    }
  }

  /// Throws unless programs can work.
  void conclude(const tools::DriverAdvice& advice) const {
    if (!advice.always.empty()) std::cout << "\n" << advice.always;
    if (working_.empty()) std::cout << "\nNo device works. " << advice.ifNoneWorks;
    if (missesOne_)
      std::cout << "\nA driver works, but the loader does not find it.\n" << advice.ifOneIsUnseen;
    if (!faulty_.empty()) {
      std::cout << "\nA faulty driver can break every OpenCL program.\n"
                << advice.ifOneIsFaulty
                << "If only its kernels are at fault, try CLFFT_KERNELS=plain.\n";
      std::string names;
      for (const std::string& origin : faulty_)
        names.append(names.empty() ? "" : ", ").append(origin);
      throw std::runtime_error("faulty drivers: " + names);
    }
    if (working_.empty()) throw std::runtime_error("no OpenCL device works");
    if (!offersOne_) throw std::runtime_error("the loader offers no device that works");
  }

 private:
  static void report(const std::string& line) { std::cout << "  " << line << std::endl; }

  void blame(const std::string& origin, const std::string& line) {
    report(line);
    faulty_.insert(origin);
  }

  void tryOut(const std::string& origin, const std::string& device, const Probe& probe) {
    const ProbeResult result = runProbe(probe, limit_);
    tried_.insert(device);
    if (result.faulty) return blame(origin, device + " " + result.verdict);
    report(device + " " + result.verdict);
    working_.insert(device);
  }

  std::chrono::seconds limit_;
  std::set<std::string> tried_;    ///< names of devices
  std::set<std::string> working_;  ///< names of devices
  std::set<std::string> faulty_;   ///< origins of drivers
  bool offersOne_ = false;         ///< of the working devices, by the loader
  bool missesOne_ = false;
};

}  // namespace

void runDoctor(size_t timeLimitSeconds) {
  serveProbe();
  const std::vector<tools::Driver> drivers = tools::installedDrivers();
  Examination examination{std::chrono::seconds(timeLimitSeconds)};
  for (const tools::Driver& driver : drivers) examination.examine(driver);
  examination.examineLoader();
  examination.conclude(tools::adviceOn(drivers));
}

}  // namespace clfft::client
