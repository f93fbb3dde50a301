// Runs a transform through the public interface, and compares everything that it touched with
// what it should have done.
#pragma once

#include <optional>
#include <string>

#include "tools/devices.hpp"
#include "tools/host_data.hpp"
#include "tools/plan.hpp"

namespace clfft::test {

using tools::Session;
using tools::Transform;

/// What the caller passes as scratch.
enum class Scratch { None, Enough, Short, ReadOnly, WriteOnly, TheInput };

struct Case {
  Transform transform;
  std::optional<float> scale;
  bool preCallback = false;
  bool postCallback = false;
  bool callbackLocalMemory = false;
  bool indexedPre = false;  ///< in place of the other kind
  bool indexedPost = false;
  Scratch scratch = Scratch::None;
  size_t scratchOffset = 0;
  bool oneBuffer = false;  ///< an out-of-place plan is given its input as its output
  cl_mem_flags inputAccess = CL_MEM_READ_WRITE;  ///< of the one buffer too; Oclgrind checks it
  cl_mem_flags outputAccess = CL_MEM_READ_WRITE;
  bool smallBuffers = false;  ///< the device allows no buffer that is larger than the data
  bool inSlices = false;   ///< it reports a limit of half the data's size or less, and grants more
  bool runsShort = false;  ///< after the bake, it has room for less and less of the plan's scratch
  unsigned seed = 1;
};

/// A packed case from the notation of tools::parseCase; the batch is 1 unless given.
Case caseOf(const std::string& text, bool inPlace = false);

/// All of a case's settings, on one line.
std::string describe(const Case& test);

/// The relative L2 error that the documentation promises.
double tolerance(const Transform& transform);

struct Outcome {
  std::string fault;  ///< empty if all was well
  double error = 0;
  size_t scratchBytes = 0;
  std::string plan;       ///< its description
  bool ranShort = false;  ///< the run needed less scratch than the baked plan

  [[nodiscard]] size_t passes() const { return std::stoul(plan.substr(plan.find(' '))); }
};

/// Checks the result against FFTW, that gaps, guard zones and an out-of-place input are untouched,
/// and that each callback ran once for each element. Gaps in the input hold NaN. With small
/// buffers, Bake may refuse a case of which not even one item fits; the outcome then has no plan.
/// A run that is short of memory is repeated with half the room, until it is refused.
Outcome check(const Session& session, const Case& test);

/// The same with the caller's plan, which must be set up for the case, apart from callbacks and
/// small buffers.
Outcome check(const Session& session, const Case& test, const tools::Plan& plan);

}  // namespace clfft::test
