// What Linux does in its own way. Other systems with .icd files, such as FreeBSD, use this too.
#include <algorithm>
#include <filesystem>
#include <fstream>

#include "tools/parsing.hpp"
#include "tools/system.hpp"

namespace clfft::tools {
namespace {

Driver driverIn(const std::filesystem::path& file) {
  Driver driver{file.string(), ""};
  std::getline(std::ifstream(file) >> std::ws, driver.library);
  driver.library.erase(driver.library.find_last_not_of(" \t\r") + 1);
  return driver;
}

}  // namespace

std::string programPath() {
  std::error_code unknown;
  return std::filesystem::canonical("/proc/self/exe", unknown);
}

std::vector<Driver> installedDrivers() {
  namespace fs = std::filesystem;
  std::vector<Driver> drivers;
  for (const std::string& library : split(variable("OCL_ICD_FILENAMES"), ":")) {
    if (!library.empty()) drivers.push_back({"OCL_ICD_FILENAMES", library});
  }
  const std::string chosen = variable("OCL_ICD_VENDORS");
  const std::string usual = variable("OPENCL_VENDOR_PATH");
  fs::path folder = usual.empty() ? "/etc/OpenCL/vendors" : usual;
  std::error_code missing;
  if (fs::is_directory(chosen, missing)) {
    folder = chosen;
  } else if (chosen.ends_with(".icd")) {
    // As in ocl-icd, a bare name is first looked for among the installed files.
    const bool installed =
        chosen.find('/') == std::string::npos && fs::exists(folder / chosen, missing);
    drivers.push_back(driverIn(installed ? folder / chosen : fs::path(chosen)));
    return drivers;
  } else if (!chosen.empty()) {
    drivers.push_back({"OCL_ICD_VENDORS", chosen});
    return drivers;
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, missing)) {
    if (entry.path().extension() == ".icd") drivers.push_back(driverIn(entry.path()));
  }
  std::sort(drivers.begin(), drivers.end(),
            [](const Driver& a, const Driver& b) { return a.origin < b.origin; });
  return drivers;
}

Variables isolating(const Driver& driver) {
  // The first is ocl-icd's way, and the second is Khronos's.
  return {{"OCL_ICD_VENDORS", driver.library}, {"OCL_ICD_FILENAMES", driver.library}};
}

DriverAdvice adviceOn(const std::vector<Driver>& drivers) {
  DriverAdvice advice{
      .ifNoneWorks =
          "Install your GPU vendor's OpenCL driver, or one for the CPU.\n"
          "With apt:\n"
          "    sudo apt install pocl-opencl-icd\n"
          "With conda, if this program came from there:\n"
          "    conda install -c conda-forge pocl\n"
          "With pip, in a virtual environment on x86-64:\n"
          "    pip install intel-opencl-rt intel-cmplr-lib-rt\n"
          "    export OCL_ICD_VENDORS=\"$VIRTUAL_ENV/lib/libintelocl.so\"\n",
      .ifOneIsFaulty =
          "Update it, move its .icd file away, or set OCL_ICD_VENDORS to a folder without it.\n",
      .ifOneIsUnseen =
          "Write its library's path, and nothing else, into an .icd file in /etc/OpenCL/vendors\n"
          "or in a folder that OCL_ICD_VENDORS names. The loader ocl-icd ignores "
          "OCL_ICD_FILENAMES.\n"
          "Conda's loader finds the system's drivers once you install ocl-icd-system.\n"};
  const bool listsNvidia = std::any_of(drivers.begin(), drivers.end(), [](const Driver& driver) {
    return driver.library.find("nvidia") != std::string::npos;
  });
  if (!listsNvidia && std::filesystem::exists("/dev/nvidiactl")) {
    advice.always =
        "There is an NVIDIA GPU, but no OpenCL driver is registered for it. Install\n"
        "nvidia-opencl-icd, or write libnvidia-opencl.so.1 into /etc/OpenCL/vendors/nvidia.icd.\n";
  }
  return advice;
}

}  // namespace clfft::tools
