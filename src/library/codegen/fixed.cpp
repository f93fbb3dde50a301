#include "codegen/fixed.hpp"

#include "codegen/gpu/body.hpp"
#include "codegen/memory/elements.hpp"

namespace clfft {
namespace {

/// The arguments for one array: where the line starts, and its strides.
Code argumentsFor(Emitter& emitter, Side side, const Line& line) {
  const Pass& pass = emitter.pass();
  const Count scalars = scalarsPerStride(pass.view(side).format.layout);
  std::vector<Count> strides;
  for (const Axis& axis : pass.tile) strides.push_back(axis.stride(side) * scalars);
  const char* name = side == Side::In ? "from_strides" : "to_strides";
  emitter.source().effect(splice("const clfft_index ", name, "[] = {", join(strides, ", "), "};"));
  const Index start = (side == Side::In ? line.in : line.out) * scalars;
  return splice(emitter.dataPointers(side).front(), " + ", start.code(), ", ", name);
}

}  // namespace

void emitFixedCall(KernelScope& scope) {
  Emitter emitter(scope, 0);
  const FixedKernel& kernel = emitter.pass().kernel.value();
  openViews(emitter);
  const auto [line, group] = groupNumber(scope.source()).divide(kernel.groups);
  emitter.setTile(line);
  const Line own = emitter.line(0);
  const Code from = argumentsFor(emitter, Side::In, own);
  const Code to = argumentsFor(emitter, Side::Out, own);
  const Code shared = scope.localArray("clfft_real", "shared", kernel.localScalars,
                                       scalarBytes(emitter.pass().precision));
  scope.source().effect(
      splice(kernel.name, "(", from, ", ", to, ", ", group.code(), ", ", shared, ");"));
}

}  // namespace clfft
