#include "api/observer.hpp"

namespace clfft {

void Observer::tell(const Routine& routine, const std::vector<EventHandle>& events) const {
  if (function == nullptr) return;
  for (cl_uint i = 0; i < events.size(); ++i) {
    const Launch& launch = routine.launches[i];
    const clfftKernelInfo info{.event = events[i].get(),
                               .name = launch.name.c_str(),
                               .index = i,
                               .count = static_cast<cl_uint>(events.size()),
                               .globalWorkSize = launch.globalSize,
                               .localWorkSize = launch.localSize,
                               .bytesRead = static_cast<cl_ulong>(launch.bytesRead),
                               .bytesWritten = static_cast<cl_ulong>(launch.bytesWritten)};
    function(&info, userData);
  }
}

}  // namespace clfft
