// Sizes of waves, register files and local memory follow the vendors' queries and the sources of
// ROCm, NVIDIA's CCCL, Intel's compute runtime and Mesa. Rates are estimates from data sheets. Only
// NVIDIA's capability 9.0 has been timed.
#include "model/gpu_families.hpp"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <string_view>

#include "model/text.hpp"

namespace clfft {
namespace {

/// Whether a word of the text starts with one of the prefixes, which are in lower case. A prefix
/// that ends in a space is a whole word: "g71 " is found in "Mali-G71", and not in "Mali-G710".
bool hasWord(std::string text, std::initializer_list<std::string_view> prefixes) {
  for (char& c : text) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    if ((c < 'a' || c > 'z') && (c < '0' || c > '9')) c = ' ';
  }
  text = concat(" ", text, " ");
  return std::any_of(prefixes.begin(), prefixes.end(), [&](std::string_view prefix) {
    return text.find(concat(" ", prefix)) != std::string::npos;
  });
}

// A work-item can name 256 registers on AMD's GPUs and 128 on Intel's. The models allow fewer, as a
// margin for the table loads that compilers move early. CDNA has 256 more for what does not fit.
// clang-format off
//                              wave threads  local       registers    per cycle:
//                                                           all each  memory single double local
constexpr ComputeUnit kGcn       {64,  2560,   64 * kKiB,  65536, 208,    7.0,    64,    4,  128};
constexpr ComputeUnit kCdna1     {64,  2560,   64 * kKiB,  65536, 256,    7.0,    64,   32,  128};
constexpr ComputeUnit kCdna2     {64,  2048,   64 * kKiB, 131072, 256,    8.5,    64,   64,  128};
constexpr ComputeUnit kRdna      {32,  2048,  128 * kKiB, 131072, 208,    7.0,   128,    8,  256};
constexpr ComputeUnit kLargeRdna {32,  2048,  128 * kKiB, 196608, 208,    8.0,   128,    4,  256};
constexpr ComputeUnit kApple     {32,  1024,   64 * kKiB,  53248, 128,    7.0,   128,    1,  128};
constexpr ComputeUnit kAdreno    {64,  1024,   32 * kKiB,  32768, 128,    8.0,   128,    1,   64};
// A Mali's local memory is ordinary memory. It has a cache's speed while the tiles fit in one.
constexpr ComputeUnit kMidgard   { 1,   256,   32 * kKiB,   4096,  64,    3.0,    16,    4,   16};
constexpr ComputeUnit kBifrost4  { 4,   384,   32 * kKiB,  24576,  64,    3.0,    12,    1,   64};
constexpr ComputeUnit kBifrost8  { 8,   768,   32 * kKiB,  24576,  64,    3.0,    24,    1,   64};
constexpr ComputeUnit kValhall   {16,  1024,   32 * kKiB,  32768,  64,    3.0,    32,    1,   64};
constexpr ComputeUnit kUnknown   {32,  2048,   64 * kKiB,  65536, 128,    8.0,    64,    4,  128};

struct NvidiaRow {
  int fromCapability = 0;
  Count groups = 0;
  ComputeUnit unit;
  GroupLimits unreported{0, 0};
};

// The last row also serves a driver that tells no capability.
constexpr std::array<NvidiaRow, 15> kNvidiaRows{{
  {120, 24,                      {32,  1536,  100 * kKiB,  65536, 255,    4.0,   128,    2}, {1024,  96 * kKiB}},
  {110, 24,                      {32,  1536,  228 * kKiB,  65536, 255,    4.0,   128,    2}, {1024, 220 * kKiB}},
  {103, 32,                      {32,  2048,  228 * kKiB,  65536, 255,   16.0,   128,    2}, {1024, 220 * kKiB}},
  { 90, 32,                      {32,  2048,  228 * kKiB,  65536, 255,   16.0,   128,   64}, {1024, 220 * kKiB}},
  { 89, 24,                      {32,  1536,  100 * kKiB,  65536, 255,    5.0,   128,    2}, {1024,  96 * kKiB}},
  { 88, 16,                      {32,  1536,  100 * kKiB,  65536, 255,    5.0,   128,    2}, {1024,  96 * kKiB}},
  { 87, 16,                      {32,  1536,  164 * kKiB,  65536, 255,    5.0,   128,    2}, {1024, 160 * kKiB}},
  { 86, 16,                      {32,  1536,  100 * kKiB,  65536, 255,    5.0,   128,    2}, {1024,  96 * kKiB}},
  { 80, 32,                      {32,  2048,  164 * kKiB,  65536, 255,   10.0,    64,   32}, {1024, 160 * kKiB}},
  { 75, 16,                      {32,  1024,   64 * kKiB,  65536, 255,    5.0,    64,    2}},
  { 70, 32,                      {32,  2048,   96 * kKiB,  65536, 255,    7.0,    64,   32}},
  { 62, 32,                      {32,  2048,   64 * kKiB,  65536, 255,    7.0,   128,    4}},
  { 61, 32,                      {32,  2048,   96 * kKiB,  65536, 255,    7.0,   128,    4}},
  { 60, 32,                      {32,  2048,   64 * kKiB,  65536, 255,    7.0,    64,   32}},
  {  0, 32,                      {32,  2048,   96 * kKiB,  65536, 255,    7.0,    64,    4}},
}};
// clang-format on

GpuModel modelOf(std::string_view family, const ComputeUnit& unit, Count computeUnits) {
  return {family, unit, std::max<Count>(computeUnits, 1), {0, 0}};
}

GpuModel nvidia(const DeviceFacts& facts) {
  const NvidiaRow& row = *std::find_if(
      kNvidiaRows.begin(), kNvidiaRows.end() - 1,
      [&](const NvidiaRow& each) { return facts.nvidiaCapability >= each.fromCapability; });
  GpuModel model{"nvidia", row.unit, facts.computeUnits, row.unreported};
  model.unit.groups = row.groups;
  model.unit.allocation = {.reserved = facts.nvidiaCapability >= 80 ? kKiB : 0, .granule = 1};
  model.unit.registerUse = RegisterUse::Reused;
  // The row is an H200's, which has the same chip and faster memory.
  if (hasWord(facts.name, {"h100 ", "h800 "})) model.unit.memoryBytesPerCycle = 11.5;
  // A partition of the GPU has the same share of the cache as of the compute units.
  if (facts.nvidiaCapability == 90) {
    model.cacheBytes = model.fusionCacheBytes = facts.computeUnits * 384 * kKiB;
    model.wasTimed = hasWord(facts.name, {"h100 ", "h200 "});
  } else if (facts.nvidiaCapability >= 80) {
    // Earlier ones lack `createpolicy`. The cache differs between the models of a generation, and
    // the driver does not tell it, so these are estimates from below.
    model.fusionCacheBytes = facts.computeUnits * (facts.nvidiaCapability >= 89 ? 256 : 64) * kKiB;
  }
  return model;
}

/// ROCm names a GPU by its instruction set, as in "gfx90a:sramecc+". Mesa may name the chip.
const ComputeUnit& amdUnit(const DeviceFacts& facts) {
  const std::string& name = facts.name;
  if (hasWord(name, {"gfx908", "mi100", "arcturus"})) return kCdna1;
  if (hasWord(name, {"gfx90a", "gfx94", "gfx95", "mi200", "aldebaran"})) return kCdna2;
  if (hasWord(name, {"gfx1100", "gfx1101", "gfx1151", "gfx12", "navi31", "navi32"}))
    return kLargeRdna;
  const bool rdna = facts.amdWaveWidth == 32 ||
                    hasWord(name, {"gfx1", "navi", "vangogh", "rembrandt", "raphael", "phoenix"});
  return rdna ? kRdna : kGcn;
}

GpuModel amd(const DeviceFacts& facts) {
  ComputeUnit unit = amdUnit(facts);
  unit.allocation = {.granule = 512};
  unit.registerUse = RegisterUse::SideBySide;
  // On RDNA a group runs on a work-group processor: two compute units, with four SIMDs in all.
  // ROCm counts those processors, and Mesa counts compute units.
  const bool countsHalves = unit.waveWidth == 32 && facts.amdSimdsPerUnit != 4;
  return modelOf("amd", unit, countsHalves ? facts.computeUnits / 2 : facts.computeUnits);
}

/// A group runs on a subslice of 8 or 16 execution units (EUs). Intel's driver counts the EUs, and
/// Mesa, which lacks the queries, counts subslices.
GpuModel intel(const DeviceFacts& facts) {
  const auto known = [](Count answer, Count usual) { return answer > 0 ? answer : usual; };
  const Count eus = known(facts.intelEusPerSubslice, 16);
  const Count waves = eus * known(facts.intelThreadsPerEu, 7);
  // A wave has 128 registers, each as wide as the smallest subgroup. The compiler prefers waves of
  // twice that width, and falls back on the smallest when a work-item needs more than 64. The
  // simplest kernels get waves of 32.
  const Count width = known(facts.intelSmallestSubgroup, 8);
  const auto lanes = static_cast<double>(eus * width);
  return modelOf("intel",
                 {.waveWidth = 2 * width,
                  .threads = waves * 32,
                  .localBytes = std::max(eus * width * kKiB, facts.limits.localBytes),
                  .registers = waves * width * 128,
                  .threadRegisters = 112,
                  .memoryBytesPerCycle = lanes / 16,
                  .singleOpsPerCycle = lanes,
                  .doubleOpsPerCycle = lanes / 4,
                  .localBytesPerCycle = lanes,
                  .allocation = {.powersOfTwo = true},
                  .registerUse = RegisterUse::SideBySide},
                 facts.computeUnits / known(facts.intelEusPerSubslice, 1));
}

const ComputeUnit& maliCore(const std::string& name) {
  if (hasWord(name, {"t6", "t7", "t8"})) return kMidgard;
  if (hasWord(name, {"g51 ", "g71 ", "g72 "})) return kBifrost4;
  return hasWord(name, {"g31 ", "g52 ", "g76 "}) ? kBifrost8 : kValhall;
}

}  // namespace

GpuModel gpuModel(const DeviceFacts& facts) {
  const std::string& vendor = facts.vendor;
  if (hasWord(vendor, {"nvidia"})) return nvidia(facts);
  if (hasWord(vendor, {"amd ", "advanced micro"})) return amd(facts);
  if (hasWord(vendor, {"intel"})) return intel(facts);
  if (hasWord(vendor, {"apple"})) return modelOf("apple", kApple, facts.computeUnits);
  if (hasWord(vendor, {"arm "}) || hasWord(facts.name, {"mali "}))
    return modelOf("mali", maliCore(facts.name), facts.computeUnits);
  if (hasWord(vendor, {"qualcomm"}) || hasWord(facts.name, {"adreno"}))
    return modelOf("adreno", kAdreno, facts.computeUnits);
  return modelOf("other", kUnknown, facts.computeUnits);
}

}  // namespace clfft
