// clfft-dump-nufft-kernels GPU FOLDER
// Writes the kernels of non-uniform FFTs that a GPU of planning/families.hpp would get, for its
// vendor's compiler. It needs no driver.
#include <cmath>
#include <fstream>
#include <iostream>
#include <set>
#include <span>

#include "model/text.hpp"
#include "nufft/sources.hpp"
#include "planning/families.hpp"

namespace {

using namespace clfft;
using namespace clfft::nufft;

void dump(const DeviceTraits& device, Precision precision, const std::string& folder) {
  std::set<std::string> seen;
  const auto write = [&](const std::string& name, const Source& source) {
    if (!seen.insert(source.kernel.text).second) return;
    if (!(std::ofstream(concat(folder, "/", name, "#", source.kernel.name, seen.size(), ".cl"))
          << source.kernel.text))
      throw std::runtime_error("cannot write in " + folder);
  };
  const bool isSingle = precision == Precision::Single;
  write(isSingle ? "s" : "d", extentSource(precision, device));
  for (const Lengths& modes : {Lengths{4096}, Lengths{256, 256}, Lengths{64, 64, 64}}) {
    for (const int digits : isSingle ? std::array{4, 6} : std::array{9, 13}) {
      const Grid grid =
          gridForModes(modes, product(modes), {precision, std::pow(10, -digits), device});
      const Scheme scheme{grid, nufft::Tiling(grid, device), digits == 6 || digits == 9};
      const std::string name = concat(modes.size(), "D:", isSingle ? "s" : "d", ":1e-", digits);
      for (int task = 0; task <= static_cast<int>(Task::InterpolateNear); ++task)
        write(name, sourceOf(static_cast<Task>(task), scheme));
      write(name, sourceOf(Task::Spread, scheme, scheme.tiling.mostVectors));
    }
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::span arguments(argv, argc);
  if (argc != 3) throw std::invalid_argument("usage: clfft-dump-nufft-kernels GPU FOLDER");
  const DeviceFacts facts = test::knownGpu(arguments[1]);
  dump(portableTraits(facts), Precision::Single, arguments[2]);
  if (facts.hasDouble) dump(portableTraits(facts), Precision::Double, arguments[2]);
  return 0;
} catch (const std::exception& error) {
  std::cerr << "clfft-dump-nufft-kernels: " << error.what() << "\n";
  return 2;
}
