#include "client/cache/cache.hpp"

#include <iostream>

#include "client/common/device_choice.hpp"
#include "client/common/progress.hpp"
#include "client/common/session.hpp"
#include "client/common/text_output.hpp"
#include "client/run/run.hpp"
#include "client/tuning/tuning.hpp"
#include "report/numbers.hpp"
#include "tools/plan.hpp"

namespace clfft::client {

void precompile(const Options& options) {
  if (tools::textFrom(clfftGetCachePath).empty()) {
    throw std::runtime_error("the kernel cache is off, so there is nothing to precompile into");
  }
  cl_device_id device = chooseDevice(options.device);
  beginReport(options, device);
  const std::vector<tools::Transform> transforms = transformsFor(options, device);
  const ClientSession session(device);
  {
    Progress progress(options.tune ? 1 : transforms.size());
    size_t number = 0;
    for (const tools::Transform& transform : transforms) {
      progress.begin(caseName(transform));
      if (options.tune) tuneAloud(options, session, transform, ++number, transforms.size());
      tools::Plan(session.context(), transform).bake(session.queue());
    }
  }
  std::cout << "Plans:      " << transforms.size() << " baked\n";
  showCache();
}

void showCache() {
  const std::string path = tools::textFrom(clfftGetCachePath);
  cl_ulong entries = 0;
  cl_ulong bytes = 0;
  cl_ulong limit = 0;
  tools::require(clfftGetCacheUsage(&entries, &bytes, &limit));
  std::cout << "Cache:      " << (path.empty() ? "off" : path) << "\nEntries:    " << entries
            << ", " << fixed(static_cast<double>(bytes) / (1 << 20), 1) << " of " << (limit >> 20)
            << " MiB\n";
}

void clearCache() {
  tools::require(clfftClearCache());
  showCache();
}

}  // namespace clfft::client
