#include "codegen/kernel.hpp"

#include <algorithm>
#include <cstring>

#include "codegen/cpu/groups.hpp"
#include "codegen/fixed.hpp"
#include "codegen/gpu/body.hpp"
#include "codegen/gpu/fused.hpp"
#include "codegen/memory/callbacks.hpp"
#include "codegen/memory/elements.hpp"
#include "codegen/steps/evaluate.hpp"
#include "embedded_kernels.hpp"
#include "model/describe.hpp"
#include "model/device_traits.hpp"
#include "model/outline.hpp"

namespace clfft {
namespace {

std::string heading(std::span<const ScheduledPass> passes, const TableSet& tables) {
  std::string text;
  for (const auto& [pass, schedule] : passes)
    text += concat("// ", describeSteps(pass), "\n// ", describe(schedule), "\n");
  for (const auto& [table, offset] : tables.tables())
    text += concat("// tables[", offset, "]: ", describe(table), "\n");
  return text;
}

std::string prelude(const LaunchPlan& launch) {
  const std::span passes(launch.passes);
  bool wide = false;
  bool helpsCaches = false;
  for (const ScheduledPass& each : passes) {
    const auto* cpu = std::get_if<CpuSchedule>(&each.schedule);
    wide = wide || tilingOf(each.schedule).wideIndices;
    helpsCaches = helpsCaches || (cpu != nullptr && cpu->helpsCaches());
  }
  const bool single = passes.front().pass.precision == Precision::Single;
  const char* index = wide ? "long" : "int";
  std::string text =
      concat(single ? kernels::kSingle : kernels::kDouble, "typedef ", index,
             " clfft_index;\ntypedef u", index, " clfft_unsigned;\n", kernels::kIndex);
  if (const Count lanes = laneCount(passes.front().schedule); lanes > 1)
    text +=
        concat("typedef ", single ? "float" : "double", lanes, " clfft_lanes;\n", kernels::kLanes);
  text += functionsForTerms(passes);
  if (launch.groupsWait()) text += kernels::kFusion;
  if (launch.streams()) text += streamingSource(passes.front().pass.precision);
  if (const auto& kernel = passes.front().pass.kernel) text += kernel->source;
  return helpsCaches ? concat(text, kernels::kCaches) : text;
}

/// kernels/embedded_tables.cl, with the words that it needs.
std::string embedded(const TableSet& tables, Precision precision) {
  const std::vector<std::byte> bytes = tables.compute(precision);
  std::string text = "#define CLFFT_TABLE_WORDS";
  for (std::size_t i = 0; i < bytes.size(); i += sizeof(std::uint64_t)) {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes[i], sizeof word);
    text += concat(i % 32 == 0 ? " \\\n " : "", " CLFFT_WORD(", word, "U)");
  }
  return concat(text, "\n", kernels::kEmbeddedTables);
}

/// NVIDIA's compiler ignores a limit on registers if it is told the size of a group.
std::string qualifiers(const LaunchPlan& launch) {
  if (launch.registerLimit)
    return concat("// at most ", *launch.registerLimit, " registers for each work-item\n__kernel");
  return concat("__kernel __attribute__((reqd_work_group_size(",
                groupSize(launch.passes.front().schedule), ", 1, 1)))");
}

/// A group takes the tile with its own number.
void emitGpuPass(KernelScope& scope) {
  Emitter emitter(scope, 0);
  declareCallbackMemory(emitter);
  openViews(emitter);
  const auto& schedule = std::get<GpuSchedule>(scope.pass(0).schedule);
  if (emitter.pass().takesTurns) return emitGpuTurns(emitter, schedule);
  emitter.setTile(groupNumber(emitter.source()));
  emitGpuTile(emitter, schedule);
}

void emitPasses(KernelScope& scope, const LaunchPlan& launch) {
  const auto& [pass, schedule] = launch.passes.front();
  if (pass.kernel) return emitFixedCall(scope);
  if (std::holds_alternative<CpuSchedule>(schedule)) return emitCpuPasses(scope, launch);
  launch.isFused() ? emitFusedPasses(scope, launch) : emitGpuPass(scope);
}

}  // namespace

std::string streamingSource(Precision precision) {
  const bool single = precision == Precision::Single;
  return concat("#define CLFFT_PTX_TYPE ", single ? R"(".f32")" : R"(".f64")",
                "\n#define CLFFT_PTX_REGISTER ", single ? R"("f")" : R"("d")", "\n",
                kernels::kStreaming);
}

KernelSource generateKernel(const LaunchPlan& whole) {
  LaunchPlan launch = outlineOf(whole);
  const std::span passes(launch.passes);
  const Precision precision = passes.front().pass.precision;
  KernelScope scope(passes, launch.embedsTables);
  emitPasses(scope, launch);
  // Larger tables in the source would slow the compiler, so they go in a buffer.
  constexpr Count kMostEmbeddedBytes = 48 * kKiB;
  if (const Count bytes = scope.tables().bytes(precision);
      launch.embedsTables && (bytes == 0 || bytes > kMostEmbeddedBytes)) {
    launch.embedsTables = false;
    return generateKernel(launch);
  }

  const std::string name = "clfft_" + shortName(passes);
  return {.name = name,
          .text = concat(heading(passes, scope.tables()), "\n", prelude(launch),
                         launch.embedsTables ? embedded(scope.tables(), precision) : "",
                         callbackDeclarations(passes), "\n", qualifiers(launch), " void ", name,
                         scope.text(), callbackDefinitions(passes)),
          .arguments = scope.arguments(),
          .numbers = scope.numbers(),
          .precision = precision,
          .tables = launch.embedsTables ? TableSet() : scope.tables(),
          .entriesRead = scope.entriesRead(),
          .localBytes = scope.localBytes(),
          .registerLimit = launch.registerLimit,
          .mayRunIdle = std::holds_alternative<CpuSchedule>(passes.front().schedule)};
}

}  // namespace clfft
