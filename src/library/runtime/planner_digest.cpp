// A file of its own, since each change to the planner compiles it again.
#include "runtime/blueprint.hpp"

namespace clfft {

std::string_view plannerDigest() {
  return
#include "planner_digest.inc"
      ;
}

}  // namespace clfft
