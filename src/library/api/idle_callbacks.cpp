#include "api/idle_callbacks.hpp"

#include "model/text.hpp"

namespace clfft {
namespace {

std::string idleSource(const Callback& callback, Side side, Layout layout,
                       const std::string& name) {
  const char* type = layout == Layout::Real ? "clfft_real" : "clfft_complex";
  const auto* accessor = std::get_if<Accessor>(&callback);
  if (accessor == nullptr) {
    return concat(type, " ", name, "(", type,
                  " x, const ulong* i, __global void* data, const clfft_real* s) { return x; }\n");
  }
  const bool planar = layout == Layout::Planar;
  const auto element = [&](const char* buffer) {
    return concat("((__global ", planar ? "clfft_real" : type, "*)", buffer, ")[i]");
  };
  const std::string head = concat(name, "(__global void* a, ", planar ? "__global void* b, " : "",
                                  "uint i, __global void* data");
  const char* tail = accessor->localBytes > 0 ? ", __local void* memory) { " : ") { ";
  if (side == Side::In) {
    return concat(type, " ", head, tail, "return (", type, ")(", element("a"),
                  planar ? ", " + element("b") : "", "); }\n");
  }
  return concat("void ", head, planar ? ", clfft_real x, clfft_real y" : concat(", ", type, " x"),
                tail, element("a"), " = x; ", planar ? element("b") + " = y; " : "", "}\n");
}

}  // namespace

Problem withIdleCallbacks(Problem problem) {
  for (const Side side : {Side::In, Side::Out}) {
    std::optional<Callback>& callback = side == Side::In ? problem.pre : problem.post;
    if (!callback) continue;
    const std::string name = side == Side::In ? "idle_pre" : "idle_post";
    codeOf(*callback) = {name, idleSource(*callback, side, problem.layout(side), name)};
  }
  return problem;
}

}  // namespace clfft
