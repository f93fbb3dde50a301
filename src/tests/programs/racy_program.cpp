// Has a race and a write out of bounds, to show that Oclgrind is set up to report them.
#include "opencl/program.hpp"
#include "tools/devices.hpp"

int main() try {
  using namespace clfft;
  const tools::Session session(tools::preferredDevice());
  const ProgramHandle program = buildFromSource(
      session.context(), session.device(),
      "__kernel void racy(__global int* out) { out[0] = get_local_id(0); out[1] = 0; }");
  const KernelHandle kernel = createKernel(program.get(), "racy");
  const BufferHandle buffer = createBuffer(session.context(), sizeof(cl_int));
  setArgument(kernel.get(), 0, buffer.get());
  launch(session.queue(), kernel.get(), 2, 2);
  session.finish();
  return 0;
} catch (const std::exception&) {
  return 1;
}
