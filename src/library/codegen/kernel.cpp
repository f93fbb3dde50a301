#include "codegen/kernel.hpp"

#include <algorithm>

#include "codegen/cpu/body.hpp"
#include "codegen/gpu/body.hpp"
#include "codegen/gpu/fused.hpp"
#include "codegen/memory/callbacks.hpp"
#include "codegen/memory/elements.hpp"
#include "embedded_kernels.hpp"
#include "model/describe.hpp"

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

std::string prelude(std::span<const ScheduledPass> passes) {
  bool wide = false;
  bool helpsCaches = false;
  for (const ScheduledPass& each : passes) {
    const auto* cpu = std::get_if<CpuSchedule>(&each.schedule);
    wide = wide || tilingOf(each.schedule).wideIndices;
    helpsCaches = helpsCaches || (cpu != nullptr && cpu->sourceUse != CacheUse::Plain);
  }
  const bool single = passes.front().pass.precision == Precision::Single;
  const char* index = wide ? "long" : "int";
  std::string text =
      concat(single ? kernels::kSingle : kernels::kDouble, "typedef ", index,
             " clfft_index;\ntypedef u", index, " clfft_unsigned;\n", kernels::kIndex);
  if (const Count lanes = laneCount(passes.front().schedule); lanes > 1)
    text +=
        concat("typedef ", single ? "float" : "double", lanes, " clfft_lanes;\n", kernels::kLanes);
  if (passes.size() > 1) text += kernels::kFusion;
  return helpsCaches ? concat(text, kernels::kCaches) : text;
}

/// NVIDIA's compiler ignores a limit on registers if it is told the size of a group.
std::string qualifiers(const LaunchPlan& launch) {
  if (launch.registerLimit)
    return concat("// at most ", *launch.registerLimit, " registers for each work-item\n__kernel");
  return concat("__kernel __attribute__((reqd_work_group_size(",
                groupSize(launch.passes.front().schedule), ", 1, 1)))");
}

/// A group takes the tile with its own number.
void emitTiles(Emitter& emitter, const GpuSchedule& schedule) {
  emitter.setTile(groupNumber(emitter.source()));
  emitGpuTile(emitter, schedule);
}

/// Each group takes an even share of consecutive tiles.
void emitTiles(Emitter& emitter, const CpuSchedule& schedule) {
  Source& source = emitter.source();
  const auto bound = [&](std::string_view group) {
    return source.define("clfft_index", splice("(clfft_index)(", emitter.use(CountRole::Tiles),
                                               " * ", group, " / get_num_groups(0))"));
  };
  const Value first = bound("get_group_id(0)");
  const Value end = bound("(get_group_id(0) + 1)");
  source.block(splice("for (clfft_index tile = ", first, "; tile < ", end, "; ++tile)"),
               [&] { emitCpuTile(emitter, schedule, Index::variable(source, {"tile"})); });
  if (schedule.sinkUse == CacheUse::Bypassed) source.effect(splice("CLFFT_END_STREAMS();"));
}

}  // namespace

KernelSource generateKernel(const LaunchPlan& launch) {
  const std::span passes(launch.passes);
  KernelScope scope(passes);
  if (launch.isFused()) {
    emitFusedPasses(scope, TileOrder(launch));
  } else {
    Emitter emitter(scope, 0);
    declareCallbackMemory(emitter);
    openViews(emitter);
    std::visit([&](const auto& schedule) { emitTiles(emitter, schedule); },
               passes.front().schedule);
  }

  const Pass& first = passes.front().pass;
  const Pass& last = passes.back().pass;
  const std::string name = "clfft_" + shortName(passes);
  return {.name = name,
          .text = concat(heading(passes, scope.tables()), "\n", prelude(passes),
                         callbackDeclarations(first, last), "\n", qualifiers(launch), " void ",
                         name, scope.text(), callbackDefinitions(first, last)),
          .bindings = scope.bindings(),
          .precision = scope.source().precision(),
          .tables = scope.tables(),
          .localBytes = scope.localBytes(),
          .registerLimit = launch.registerLimit};
}

}  // namespace clfft
