#include "runtime/routine.hpp"

#include <algorithm>

#include "model/describe.hpp"
#include "model/text.hpp"
#include "opencl/program.hpp"

namespace clfft {
namespace {

/// PoCL makes a kernel's machine code at its first launch, and only then has it in the binary.
/// It loads that code again for each launch with more groups than any before. Old versions
/// abort if smaller launches are running meanwhile. So the first launch is the largest of all.
void launchIdly(const Device& device, cl_program program, const KernelSource& source) {
  if (!source.mayRunIdle) return;
  const QueueHandle queue = createQueue(device.context(), device.id());
  const KernelHandle kernel = createKernel(program, source.name);
  cl_uint index = 0;
  const auto setZeros = [&](std::size_t bytes) {
    const NumberVector zeros{};
    check(clSetKernelArg(kernel.get(), index++, bytes, zeros.data()), "clSetKernelArg");
  };
  for (const Role& role : source.arguments) {
    setZeros(std::holds_alternative<ScalarsRole>(role)
                 ? ValueFunction::kScalars * static_cast<std::size_t>(scalarBytes(source.precision))
                 : sizeof(cl_mem));
  }
  // A kernel may divide by the numbers of its passes.
  const auto idleBits = [](const Number& number) {
    return std::holds_alternative<PassNumber>(number.role) ? 1 : 0;
  };
  for (std::size_t i = 0; i < vectorsFor(source.numbers.size()); ++i)
    setArgument(kernel.get(), index++, vectorOf(source.numbers, i, idleBits));
  for (const std::size_t bytes : source.otherBytes) setZeros(bytes);
  launch(queue.get(), kernel.get(), kMostCpuGroups, 1);
  check(clFinish(queue.get()), "clFinish");
}

}  // namespace

BuiltKernel::BuiltKernel(std::shared_ptr<const Device> target, const KernelSource& source,
                         const Environment& environment)
    : device(std::move(target)),
      name(source.name),
      arguments(source.arguments),
      numbers(source.numbers),
      entriesRead(source.entriesRead),
      plannedLocalBytes(source.localBytes) {
  std::future<TableBuffer> computed = std::async(policyFor(*device, source.tables), [&] {
    return TableBuffer(*device, source.tables, source.precision);
  });
  program = device->program(source, environment,
                            [&](cl_program built) { launchIdly(*device, built, source); });
  const KernelHandle kernel = createKernel(program.handle.get(), name);
  const KernelOn built{kernel.get(), device->id()};
  reported = {static_cast<Count>(query<size_t>(built, CL_KERNEL_WORK_GROUP_SIZE)),
              static_cast<Count>(query<cl_ulong>(built, CL_KERNEL_LOCAL_MEM_SIZE))};
  tables = computed.get();
}

Launch::Launch(LaunchPlan plan, std::shared_ptr<const BuiltKernel> built)
    : LaunchPlan(std::move(plan)),
      kernel(std::move(built)),
      name(shortName(passes)),
      localSize(groupSize(passes.front().schedule)),
      globalSize(groupCount(*this) * localSize),
      counterBytes(groupsWait() ? TileOrder(*this).counterBytes() : 0) {
  for (const ScheduledPass& each : passes) {
    bytesRead += accessOf(each.pass, Side::In).bytes;
    bytesWritten += accessOf(each.pass, Side::Out).bytes;
  }
}

Launch::Launch(std::shared_ptr<const BuiltKernel> built, std::size_t global, std::size_t local)
    : kernel(std::move(built)),
      name(kernel->name),
      localSize(local),
      globalSize(global),
      counterBytes(0) {}

void addStepTables(const Device& device, std::span<Launch> launches) {
  const auto forEachTable = [&](const auto& visit) {
    for (Launch& launch : launches) {
      for (const auto& [role, entries] : launch.kernel->entriesRead) {
        const Table& table = std::get<Multiply>(launch.passes.front().pass.steps[role.step]).table;
        visit(table, entries, launch.stepTables[role]);
      }
    }
  };
  std::map<std::string, TableSet> sets;
  forEachTable([&](const Table& table, Count entries, const auto& /*buffer*/) {
    TableSet& set = sets[describe(table)];
    set.place(table);
    set.allowReadsUpTo(entries);
  });
  std::map<std::string, std::shared_future<std::shared_ptr<const TableBuffer>>> buffers;
  for (const auto& [name, set] : sets) {
    const Precision precision = launches.front().passes.front().pass.precision;
    device.requireBuffer(set.bytes(precision), CL_MEM_OBJECT_ALLOCATION_FAILURE,
                         "for its tables the plan needs");
    const auto compute = [&device, &tables = set, precision] {
      return std::make_shared<const TableBuffer>(device, tables, precision);
    };
    const std::launch policy = buffers.empty() ? std::launch::deferred : policyFor(device, set);
    buffers[name] = std::async(policy, compute);
  }
  forEachTable([&](const Table& table, Count /*entries*/, auto& buffer) {
    buffer = buffers.at(describe(table)).get();
  });
}

std::size_t Routine::counterBytes() const {
  std::size_t most = 0;
  for (const Launch& launch : launches) most = std::max(most, launch.counterBytes);
  return most;
}

std::size_t tableBytesOf(const KernelSet& kernels) {
  std::size_t bytes = 0;
  for (const BuiltKernel* kernel : kernels) bytes += kernel->tables.bytes;
  return bytes;
}

void Routine::listKernels(KernelSet& kernels) const {
  for (const Launch& launch : launches) kernels.insert(launch.kernel.get());
}

std::size_t Routine::stepTableBytes() const {
  std::set<const TableBuffer*> distinct;
  std::size_t bytes = 0;
  for (const Launch& launch : launches) {
    for (const auto& [role, table] : launch.stepTables)
      bytes += distinct.insert(table.get()).second ? table->bytes : 0;
  }
  return bytes;
}

std::size_t Routine::cachedBytes() const {
  KernelSet kernels;
  listKernels(kernels);
  return tableBytesOf(kernels) + stepTableBytes();
}

std::string describe(const Routine& routine) {
  std::size_t passes = 0;
  for (const Launch& launch : routine.launches) passes += launch.passes.size();
  std::string text =
      concat("passes ", passes, ", scratch ", routine.scratchBytes, " bytes, tables ",
             routine.cachedBytes(), " bytes",
             routine.spectrum ? concat(", filter ", routine.spectrumBytes, " bytes\n") : "\n");
  std::size_t number = 0;
  for (const Launch& launch : routine.launches) {
    for (const auto& [pass, schedule] : launch.passes) {
      text += concat("pass ", ++number, ": ", shortName(pass), ", ", describeBuffers(pass),
                     pass.isLaterSlice ? ", a later slice" : "", "\n  steps: ", describeSteps(pass),
                     "\n  schedule: ", describe(schedule), launch.tuned ? " (tuned)" : "", "\n");
    }
    if (launch.isFused()) {
      text += concat("  fused: passes ", number + 1 - launch.passes.size(), " to ", number,
                     " in one launch, blocks ", launch.passes.front().pass.blockCount(),
                     launch.ringBlocks() > 0 ? concat(", in a ring of ", launch.ringBlocks()) : "",
                     "\n");
    }
    text += concat("  groups ", launch.globalSize / launch.localSize, ", local memory ",
                   launch.kernel->plannedLocalBytes, " bytes",
                   launch.passes.front().pass.isQuick ? ", a shared kernel\n" : "\n");
  }
  if (routine.isCalibrated) text += "planned with the device's calibration\n";
  for (const std::string& complaint : routine.tuningComplaints)
    text += concat("tuning: ", complaint, "\n");
  return text;
}

}  // namespace clfft
