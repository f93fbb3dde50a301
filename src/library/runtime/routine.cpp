#include "runtime/routine.hpp"

#include <algorithm>

#include "model/describe.hpp"
#include "model/overloaded.hpp"
#include "model/text.hpp"
#include "opencl/program.hpp"

namespace clfft {
namespace {

/// PoCL makes a kernel's machine code at its first launch, and only then has it in the binary.
/// It loads that code again for each launch with more groups than any before. Old versions
/// abort if smaller launches are running meanwhile. So the first launch is the largest of all.
void launchIdly(const Device& device, cl_program program, const KernelSource& source) {
  const std::vector<Binding>& bindings = source.bindings;
  if (!source.mayRunIdle) return;
  const QueueHandle queue = createQueue(device.context(), device.id());
  const KernelHandle kernel = createKernel(program, source.name);
  const bool single = source.precision == Precision::Single;
  for (cl_uint i = 0; i < bindings.size(); ++i) {
    std::visit(Overloaded{[&](TablesRole) { setArgument<cl_mem>(kernel.get(), i, nullptr); },
                          [&](BufferRole) { setArgument<cl_mem>(kernel.get(), i, nullptr); },
                          [&](CountRole) { setArgument<cl_ulong>(kernel.get(), i, 0); },
                          [&](RealRole) {
                            single ? setArgument<cl_float>(kernel.get(), i, 0)
                                   : setArgument<cl_double>(kernel.get(), i, 0);
                          },
                          [&](ScalarsRole) {
                            single ? setArgument(kernel.get(), i,
                                                 std::array<float, ValueFunction::kScalars>{})
                                   : setArgument(kernel.get(), i,
                                                 std::array<double, ValueFunction::kScalars>{});
                          }},
               bindings[i].role);
  }
  launch(queue.get(), kernel.get(), kMostCpuGroups, 1);
  check(clFinish(queue.get()), "clFinish");
}

/// Long tables go to the device in pieces, so that the host never holds them whole.
BufferHandle upload(const Device& device, const TableSet& tables, Precision precision) {
  constexpr Count kPieceEntries = Count{1} << 20;
  const auto bytes = static_cast<std::size_t>(tables.bytes(precision));
  if (tables.entries() <= kPieceEntries) {
    return createBuffer(device.context(), bytes, tables.compute(precision).data(),
                        CL_MEM_READ_ONLY);
  }
  BufferHandle buffer = createBuffer(device.context(), bytes, nullptr, CL_MEM_READ_ONLY);
  const QueueHandle queue = createQueue(device.context(), device.id());
  tables.compute(precision, kPieceEntries, [&](Count first, std::span<const std::byte> piece) {
    const auto offset = static_cast<std::size_t>(first * complexBytes(precision));
    check(clEnqueueWriteBuffer(queue.get(), buffer.get(), CL_TRUE, offset, piece.size(),
                               piece.data(), 0, nullptr, nullptr),
          "clEnqueueWriteBuffer");
  });
  // A blocking write may return before its data can be seen from another queue.
  check(clFinish(queue.get()), "clFinish");
  return buffer;
}

}  // namespace

BuiltKernel::BuiltKernel(std::shared_ptr<const Device> target, const KernelSource& source,
                         const Environment& environment)
    : device(std::move(target)),
      name(source.name),
      bindings(source.bindings),
      tableBytes(source.tables.bytes(source.precision)),
      plannedLocalBytes(source.localBytes),
      program(device->program(source, environment,
                              [&](cl_program built) { launchIdly(*device, built, source); })) {
  const KernelHandle kernel = createKernel(program.handle.get(), name);
  const KernelOn built{kernel.get(), device->id()};
  reported = {static_cast<Count>(query<size_t>(built, CL_KERNEL_WORK_GROUP_SIZE)),
              static_cast<Count>(query<cl_ulong>(built, CL_KERNEL_LOCAL_MEM_SIZE))};
  if (tableBytes > 0) tables = upload(*device, source.tables, source.precision);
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

std::size_t Routine::counterBytes() const {
  std::size_t most = 0;
  for (const Launch& launch : launches) most = std::max(most, launch.counterBytes);
  return most;
}

std::size_t tableBytesOf(const KernelSet& kernels) {
  std::size_t bytes = 0;
  for (const BuiltKernel* kernel : kernels) bytes += kernel->tableBytes;
  return bytes;
}

void Routine::listKernels(KernelSet& kernels) const {
  for (const Launch& launch : launches) kernels.insert(launch.kernel.get());
}

std::size_t Routine::cachedBytes() const {
  KernelSet kernels;
  listKernels(kernels);
  return tableBytesOf(kernels);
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
                     " in one launch, blocks ", launch.passes.front().pass.blockCount(), "\n");
    }
    text += concat("  groups ", launch.globalSize / launch.localSize, ", local memory ",
                   launch.kernel->plannedLocalBytes, " bytes\n");
  }
  for (const std::string& complaint : routine.tuningComplaints)
    text += concat("tuning: ", complaint, "\n");
  return text;
}

}  // namespace clfft
