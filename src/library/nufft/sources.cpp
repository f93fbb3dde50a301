#include "nufft/sources.hpp"

#include <bit>
#include <charconv>

#include "embedded_kernels.hpp"
#include "model/text.hpp"

namespace clfft::nufft {
namespace {

struct Arguments {
  Count buffers = 0;
  Count counts = 0;
  Count reals = 0;
};

std::string define(std::string_view name, Count value) {
  return concat("#define ", name, " ", value, "\n");
}

Source assemble(std::string_view name, Precision precision, Count threads, Arguments arguments,
                std::string_view text) {
  Source source{.threads = threads};
  KernelSource& kernel = source.kernel;
  kernel.name = concat("nufft_", name);
  kernel.text = concat(precision == Precision::Single ? kernels::kSingle : kernels::kDouble,
                       define("THREADS", threads), kernels::kNufftCommon, text);
  kernel.arguments.assign(arguments.buffers, BufferRole());
  kernel.otherBytes.assign(arguments.counts, sizeof(std::uint64_t));
  kernel.otherBytes.insert(kernel.otherBytes.end(), arguments.reals, scalarBytes(precision));
  kernel.precision = precision;
  kernel.mayRunIdle = threads == 1;
  return source;
}

std::string pointsText(const Scheme& scheme) {
  const Count bytes = scheme.pointBytes();
  return concat(define("DIMENSIONS", std::ssize(scheme.grid.lengths)),
                define("IS_DOUBLE", scheme.grid.precision == Precision::Double ? 1 : 0),
                define("HAS_FACTORS", scheme.hasFactors ? 1 : 0),
                define("POINT_ALIGNMENT", std::min<Count>(bytes & -bytes, 16)),
                kernels::kNufftPoints);
}

std::string tilesText(const Scheme& scheme) {
  const Triple tile = scheme.tiling.tile;
  const Triple sources = scheme.tiling.sources(scheme.grid);
  return concat(pointsText(scheme), define("WIDTH", scheme.grid.window.width),
                define("TILE_X", tile.x), define("TILE_Y", tile.y), define("TILE_Z", tile.z),
                define("SOURCES_X", sources.x), define("SOURCES_Y", sources.y),
                kernels::kNufftTiles);
}

std::string literal(double value, Precision precision) {
  std::array<char, 32> text{};
  char* const first = text.data();
  char* const last = std::next(first, text.size());
  constexpr auto kFormat = std::chars_format::scientific;
  if (precision == Precision::Double)
    return {first, std::to_chars(first, last, value, kFormat).ptr};
  return std::string(first, std::to_chars(first, last, static_cast<float>(value), kFormat).ptr) +
         "f";
}

/// Each coefficient stands `repeats` times, in vectors of `lanes`.
std::string tableText(std::string_view name, const Grid& grid, Count lanes, Count repeats) {
  const Count chunks = ceilDiv(grid.window.width * repeats, lanes);
  std::string text = concat("__constant ", lanes > 1 ? "Lanes " : "Real ", name, "[DEGREE + 1][",
                            chunks, "] = {\n");
  for (const std::vector<double>& row : grid.window.coefficients) {
    std::vector<std::string> entries;
    for (Count chunk = 0; chunk < chunks; ++chunk) {
      std::vector<std::string> scalars;
      for (Count k = chunk * lanes; k < (chunk + 1) * lanes; ++k)
        scalars.push_back(
            literal(k / repeats < std::ssize(row) ? row[k / repeats] : 0, grid.precision));
      entries.push_back(concat(lanes > 1 ? "(Lanes)(" : "(", join(scalars, ", "), ")"));
    }
    text += concat("  {", join(entries, ", "), "},\n");
  }
  return text + "};\n";
}

std::string weightsText(const Scheme& scheme) {
  const auto& [grid, tiling, hasFactors] = scheme;
  const std::string shared = define("DEGREE", grid.window.degree());
  if (!tiling.isForCpu)
    return concat(shared, tableText("kWindow", grid, 1, 1), kernels::kNufftWeightsGpu);
  return concat(shared, define("LANES", tiling.lanes), define("CHUNKS", tiling.chunks(grid)),
                "typedef ", grid.precision == Precision::Single ? "float" : "double", tiling.lanes,
                " Lanes;\n", tableText("kPlain", grid, tiling.lanes, 1),
                tableText("kPaired", grid, tiling.lanes, 2), kernels::kCaches,
                kernels::kNufftWeightsCpu);
}

/// A prime, so that no short cycle among the points escapes the folding.
Count foldPeriodOnCpu(Count safeAdditions) {
  for (const Count prime : {8191, 2039, 509, 127}) {
    if (prime <= safeAdditions) return prime;
  }
  return 31;
}

std::string spreadText(const Scheme& scheme, Count vectors) {
  const auto& [grid, tiling, hasFactors] = scheme;
  const std::string shared =
      concat(tilesText(scheme), weightsText(scheme), define("VECTORS", vectors));
  if (tiling.isForCpu) {
    return concat(shared, define("FOLD_EVERY", foldPeriodOnCpu(tiling.safeAdditions)),
                  define("RING_ROW_CELLS", tiling.ringRowCells(grid)), kernels::kNufftSpreadCpu);
  }
  const Count runs = tiling.mostPlanes(grid) * tiling.sources(grid).product();
  return concat(
      shared,
      define("FOLD_EVERY", tiling.folds() ? powerOfTwoFrom(tiling.safeAdditions + 1) / 2 : 0),
      define("SEARCH_STEPS", std::bit_width(static_cast<std::size_t>(runs - 1))),
      kernels::kNufftSpreadGpu);
}

Source interpolationSource(const Scheme& scheme, const Interpolator& way) {
  const std::string shared = concat(tilesText(scheme), weightsText(scheme));
  return assemble("interpolate", scheme.grid.precision, way.threads, {5, 10, 1},
                  scheme.tiling.isForCpu ? concat(shared, kernels::kNufftInterpolateCpu)
                                         : concat(shared, define("LANES", way.lanes),
                                                  define("RING_PLANES", way.ringPlanes),
                                                  kernels::kNufftInterpolateGpu));
}

Source sortSource(std::string_view name, std::string_view part, Arguments arguments,
                  const Scheme& scheme) {
  const Count threads = scheme.tiling.threads;
  return assemble(name, Precision::Single, threads, arguments,
                  concat(define(part, 1), define("DIGITS", Count{1} << scheme.digitBits()),
                         define("ITEMS", scheme.sortBlock() / threads), kernels::kNufftSort));
}

}  // namespace

Count Scheme::pointBytes() const {
  return (std::ssize(grid.lengths) + 1 + (hasFactors ? 2 : 0)) * scalarBytes(grid.precision);
}

Count Scheme::digitBits() const {
  return tiling.isForCpu ? 10 : std::countr_zero(static_cast<std::size_t>(tiling.threads));
}

Count Scheme::sortBlock() const {
  const DeviceTraits& device = tiling.device;
  const bool hasRoom =
      device.limits.localBytes >= 48 * kKiB && device.unit.registerUse == RegisterUse::Reused;
  return tiling.threads * (hasRoom ? 16 : 8);
}

Source sourceOf(Task task, const Scheme& scheme, Count vectors) {
  const auto& [grid, tiling, hasFactors] = scheme;
  const auto make = [&, precision = grid.precision](std::string_view name, Count threads,
                                                    Arguments arguments, const auto&... pieces) {
    return assemble(name, precision, threads, arguments, concat(pieces...));
  };
  const Count threads = tiling.threads;
  switch (task) {
    case Task::Place:
      return make("place", threads, {4, 9, hasFactors ? 20 : 2}, pointsText(scheme),
                  kernels::kNufftPlace);
    case Task::Modulate:
      return make("modulate", threads, {4, 8, 1}, pointsText(scheme), kernels::kNufftModulate);
    case Task::Bins:
      return make("bins", threads, {2, 4}, tilesText(scheme), kernels::kNufftBins);
    case Task::CountDigits:
      return sortSource("count", "NUFFT_COUNT", {2, 3}, scheme);
    case Task::ScanDigits:
      return sortSource("scan", "NUFFT_SCAN", {1, 1}, scheme);
    case Task::ScatterDigits:
      return sortSource("scatter", "NUFFT_SCATTER", {3, 3}, scheme);
    case Task::Arrange:
      return make("arrange", threads, {5, 2}, pointsText(scheme), kernels::kNufftArrange);
    case Task::Crowds:
      return make("crowds", tiling.tileThreads, {4, 5}, tilesText(scheme), kernels::kNufftCrowds);
    case Task::Parts:
      return make("parts", threads, {3, 1}, tilesText(scheme), kernels::kNufftParts);
    case Task::Spread:
      return make("spread", tiling.tileThreads, {7, 13, 1}, spreadText(scheme, vectors));
    case Task::Merge:
      return make("merge", threads, {4, 10}, tilesText(scheme), kernels::kNufftMerge);
    case Task::InterpolateScattered:
      return interpolationSource(scheme, tiling.scattered);
    case Task::InterpolateNear:
      return interpolationSource(scheme, tiling.nearby);
  }
  return {};
}

Source extentSource(Precision precision, const DeviceTraits& device) {
  const auto threads =
      static_cast<Count>(std::bit_floor(static_cast<std::size_t>(device.limits.threads)));
  return assemble("extent", precision, threads, {4, 6}, kernels::kNufftExtent);
}

}  // namespace clfft::nufft
