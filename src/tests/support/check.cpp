#include "support/check.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "shim/shim.hpp"
#include "support/counting_callback.hpp"
#include "support/guarded_buffers.hpp"
#include "support/indexed_callback.hpp"
#include "tools/reference.hpp"

namespace clfft::test {
namespace {

using tools::DataLayout;
using tools::HostData;

/// Exact in both precisions, and so large that reading it ruins a result.
constexpr double kPoison = 0x1p60;

void forEachElement(const Transform& transform, const DataLayout& side,
                    const std::function<void(size_t)>& visit) {
  for (size_t item = 0; item < transform.batch; ++item) transform.forEachOffset(side, item, visit);
}

HostData inputFor(const Case& test, bool shared) {
  const Transform& t = test.transform;
  HostData random(t, t.in, shared ? t.bufferBytes(t.out) : 0);
  HostData data = random;
  random.randomise(test.seed);
  data.fill(shared ? kPoison : std::nan(""));
  forEachElement(t, t.in, [&](size_t at) { data.setElement(t.in, at, random.element(t.in, at)); });
  return data;
}

HostData poisoned(HostData data) {
  data.fill(kPoison);
  return data;
}

/// Whether the output buffers differ only where the transform has elements.
bool gapsSurvive(const Transform& t, bool shared, HostData before, HostData after) {
  for (HostData* data : {&before, &after}) {
    forEachElement(t, t.out, [&](size_t at) { data->setElement(t.out, at, 0); });
    if (shared) forEachElement(t, t.in, [&](size_t at) { data->setElement(t.in, at, 0); });
  }
  return before == after;
}

/// Whether the output is a whole spectrum as it was computed, in which X[-k] is not conj(X[k]).
bool breaksSymmetry(const Case& test, const HostData& output) {
  const Transform& t = test.transform;
  if (!t.hasWholeSpectrum() || !t.out.window.empty() || !t.out.axisStarts.empty() ||
      !t.out.weighted.empty() || test.indexedPost) {
    return false;
  }
  for (size_t item = 0; item < t.batch; ++item) {
    const tools::Signal bins = output.signal(t, t.out, item);
    for (size_t at = 0; at < bins.size(); ++at) {
      size_t image = 0;
      for (size_t i = 0, stride = 1; i < t.lengths.size(); stride *= t.lengths[i++]) {
        const size_t k = at / stride % t.lengths[i];
        image += stride * (t.axis(i).kind == CLFFT_AXIS_FOURIER && k > 0 ? t.lengths[i] - k : k);
      }
      if (bins[image] != std::conj(bins[at])) return true;
    }
  }
  return false;
}

/// The indexed callbacks of the two sides.
struct Indexed {
  std::optional<IndexedCallback> pre;
  std::optional<IndexedCallback> post;
};

double errorOf(const Case& test, const Indexed& indexed, const HostData& input,
               const HostData& output) {
  const Transform& t = test.transform;
  const long double scale =
      (test.scale ? *test.scale : t.defaultScale()) * (test.preCallback ? 2 : 1);
  tools::ErrorMeter meter;
  for (size_t item = 0; item < t.batch; ++item) {
    tools::Signal given = input.signal(t, t.in, item);
    tools::Signal result = output.signal(t, t.out, item);
    if (indexed.pre) indexed.pre->apply(given, item, false);
    if (indexed.post) indexed.post->apply(result, item, true);
    for (auto& value : result) value /= test.postCallback ? 2 : 1;
    tools::Reference(t, given).compare(std::move(result), scale, meter);
  }
  return meter.relativeError();
}

/// Unless it is None or TheInput.
GuardedBuffers scratchFor(const Session& session, const Case& test, size_t needed) {
  const size_t scalar = test.transform.scalarBytes();
  const size_t bytes =
      test.scratchOffset * 2 * scalar + needed - (test.scratch == Scratch::Short ? scalar : 0);
  cl_mem_flags access = test.scratch == Scratch::ReadOnly ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE;
  if (test.scratch == Scratch::WriteOnly) access = CL_MEM_WRITE_ONLY;
  return {session, poisoned({test.transform.precision, 1, bytes}), access};
}

/// Unless `shortage` is 0, the device has no room for that fraction of the scratch: 2 is a half.
void run(const Session& session, const Case& test, const tools::Plan& plan, size_t shortage,
         Outcome& outcome) {
  const Transform& t = test.transform;
  if (test.scale)
    tools::require(clfftSetPlanScale(plan.get(), t.effectiveDirection(), *test.scale));
  std::optional<CountingCallback> pre;
  std::optional<CountingCallback> post;
  if (test.preCallback) pre.emplace(session, test, PRECALLBACK, plan);
  if (test.postCallback) post.emplace(session, test, POSTCALLBACK, plan);
  Indexed indexed;
  if (test.indexedPre) indexed.pre.emplace(session, t, CLFFT_INPUT, plan);
  if (test.indexedPost) indexed.post.emplace(session, t, CLFFT_OUTPUT, plan);
  plan.bake(session.queue());
  plan.loadFilter(session);
  outcome.plan = plan.description();
  outcome.scratchBytes = plan.scratchBytes();

  const bool shared = t.inPlace || test.oneBuffer;
  GuardedBuffers input(session, inputFor(test, shared), test.inputAccess);
  std::optional<GuardedBuffers> separate;
  std::optional<GuardedBuffers> scratch;
  if (!shared) separate.emplace(session, poisoned({t, t.out}), test.outputAccess);
  // Room before the data would be usable as scratch.
  const bool startsWithData = t.in.start == 0 && (!t.inPlace || t.firstOffset(t.in) == 0);
  cl_mem offered = test.scratch == Scratch::TheInput && test.scratchOffset == 0 && startsWithData
                       ? *input.get()
                       : nullptr;
  if (test.scratch != Scratch::None && test.scratch != Scratch::TheInput &&
      outcome.scratchBytes > 0)
    offered = *scratch.emplace(scratchFor(session, test, outcome.scratchBytes)).get();
  GuardedBuffers& output = separate ? *separate : input;
  if (shortage > 0) shim::refuseFrom(outcome.scratchBytes / shortage);
  plan.enqueue(session.queue(), input.get(), output.get(), nullptr, offered, test.scratchOffset);
  outcome.ranShort = shortage > 0 && outcome.scratchBytes > 0 && offered == nullptr;
  session.finish();

  const HostData result = output.read();
  if (scratch) scratch->read();
  outcome.error = errorOf(test, indexed, input.initial(), result);
  const auto expect = [](bool holds, const char* fault) {
    if (!holds) throw std::runtime_error(fault);
  };
  expect(outcome.error <= tolerance(t), "the error is too large");
  expect(!breaksSymmetry(test, result), "a bin is not the exact conjugate of its mirror image");
  expect(gapsSurvive(t, shared, output.initial(), result), "a gap was written");
  expect(!scratch || test.scratchOffset == 0 ||
             scratch->read().scalar(0, 2 * test.scratchOffset - 1) == kPoison,
         "scratch was written before its offset");
  expect(shared || input.read() == input.initial(), "the input was changed");
  expect(!pre || pre->ranOnceForEach(), "the pre-callback did not run once for each element");
  expect((!post || post->ranOnceForEach()) && (!indexed.post || indexed.post->ranOnceForEach()),
         "the post-callback did not run once for each element");
}

Outcome outcomeOf(const Session& session, const Case& test, const tools::Plan& plan,
                  size_t shortage) {
  Outcome outcome;
  try {
    run(session, test, plan, shortage, outcome);
  } catch (const std::exception& error) {
    std::ostringstream text;
    text << describe(test) << ": " << error.what() << "\nerror " << outcome.error << ", "
         << outcome.plan;
    outcome.fault = text.str();
  }
  shim::refuseFrom(0);
  return outcome;
}

/// The outermost loop is sliced first, so only a deep shortage reaches the others.
Outcome checkShortOfMemory(const Session& session, const Case& test) {
  Outcome last;
  for (size_t shortage = 1; shortage <= 64; shortage *= 2) {
    const Outcome outcome =
        outcomeOf(session, test, tools::Plan(session.context(), test.transform), shortage);
    if (outcome.fault.find("the device has no room") != std::string::npos) break;
    last = outcome;
    if (!last.fault.empty() || !last.ranShort) break;
  }
  return last;
}

/// Whether the library says that a buffer for this purpose would be too large.
bool lacksMemoryFor(std::string_view purpose, const Outcome& outcome) {
  return outcome.fault.find("for its " + std::string(purpose)) != std::string::npos;
}

Outcome checkInSmallBuffers(cl_device_id device, Case test) {
  // The library asks about a device once for each context.
  const Session session(device);
  Transform& t = test.transform;
  shim::limitBuffers(std::max(t.bufferBytes(t.in), t.bufferBytes(t.out)));
  const auto attempt = [&] { return check(session, test, tools::Plan(session.context(), t)); };
  const Outcome outcome = attempt();
  bool excused = lacksMemoryFor("tables", outcome) || lacksMemoryFor("filter", outcome);
  if (lacksMemoryFor("scratch", outcome)) {
    t.batch = 1;
    excused = lacksMemoryFor("", attempt());
  }
  shim::limitBuffers(0);
  return excused && outcome.plan.empty() ? Outcome() : outcome;
}

Outcome checkInSlices(cl_device_id device, const Case& test) {
  const Transform& t = test.transform;
  const size_t dataBytes = std::max(t.bufferBytes(t.in), t.bufferBytes(t.out));
  Outcome last;
  // A bank's scratch holds only the signals, so it needs a limit far below the data's size.
  for (size_t share = 2; share <= 32; share *= 2) {
    const Session session(device);
    shim::limitBuffers(std::max<size_t>(dataBytes / share, 1), false);
    const Outcome outcome = check(session, test, tools::Plan(session.context(), t));
    shim::limitBuffers(0);
    if (share > 2 && outcome.plan.empty() && lacksMemoryFor("", outcome)) break;
    last = outcome;
    if (!last.fault.empty() || last.plan.find("a later slice") != std::string::npos) break;
  }
  return last;
}

bool isSmooth(size_t length) {
  for (const size_t prime : {2, 3, 5, 7, 11, 13}) {
    while (length % prime == 0) length /= prime;
  }
  return length == 1;
}

}  // namespace

Case caseOf(const std::string& text, bool inPlace) {
  Transform transform = tools::parseCase(text);
  transform.batch = std::max<size_t>(transform.batch, 1);
  transform.inPlace = inPlace;
  for (DataLayout* side : {&transform.in, &transform.out}) {
    side->strides.clear();
    side->distance = 0;
  }
  packUnsetStrides(transform);
  return {transform};
}

std::string describe(const Case& test) {
  const Transform& t = test.transform;
  std::ostringstream text;
  text << caseName(t) << (t.direction == CLFFT_FORWARD ? " forward" : " backward");
  for (const DataLayout* side : {&t.in, &t.out}) {
    text << (side == &t.in ? ", in " : ", out ") << side->layout << " ("
         << tools::lengthsName(side->strides) << ") " << side->distance
         << (side->isNative() ? "" : " ") << rowOf(side->encoding).name << " from " << side->start
         << (side->reversed.empty() ? "" : " reversed ") << tools::lengthsName(side->reversed);
  }
  for (const auto& [applies, words] :
       {std::pair(t.inPlace, "in place"),
        {t.transposed, "transposed"},
        {test.scale.has_value(), "scaled"},
        {test.preCallback, "pre-callback"},
        {test.postCallback, "post-callback"},
        {test.indexedPre, "indexed pre-callback"},
        {test.indexedPost, "indexed post-callback"},
        {t.filterIsSpectrum, "filter as a spectrum"},
        {test.callbackLocalMemory, "local memory"},
        {test.scratch == Scratch::Enough, "caller's scratch"},
        {test.scratch > Scratch::Enough, "unusable scratch"},
        {test.inputAccess == CL_MEM_READ_ONLY, "read-only input"},
        {test.inputAccess == CL_MEM_WRITE_ONLY, "write-only input"},
        {test.outputAccess == CL_MEM_READ_ONLY, "read-only output"},
        {test.outputAccess == CL_MEM_WRITE_ONLY, "write-only output"},
        {test.smallBuffers, "small buffers"},
        {test.inSlices, "in slices"},
        {test.runsShort, "short of memory"},
        {t.exponentSign > 0, "opposite sign"},
        {test.oneBuffer, "one buffer"}}) {
    if (applies) text << ", " << words;
  }
  return text.str();
}

double tolerance(const Transform& transform) {
  if (transform.out.holdsHalves()) return 5e-4;
  if (transform.kind() == tools::Kind::Filter)
    return transform.precision == CLFFT_DOUBLE ? 2e-15 : 8e-7;
  // Type I has lengths of its own, and the other cosine transforms have more roundings.
  const bool smooth =
      std::ranges::none_of(transform.kinds,
                           [](clfftAxisKind kind) { return kind >= CLFFT_AXIS_DCT1; }) &&
      std::all_of(transform.lengths.begin(), transform.lengths.end(), isSmooth);
  if (transform.precision == CLFFT_DOUBLE) return smooth ? 1e-15 : 1.5e-15;
  return smooth ? 3e-7 : 5e-7;
}

Outcome check(const Session& session, const Case& test, const tools::Plan& plan) {
  return outcomeOf(session, test, plan, 0);
}

Outcome check(const Session& session, const Case& test) {
  if (test.smallBuffers) return checkInSmallBuffers(session.device(), test);
  if (test.runsShort) return checkShortOfMemory(session, test);
  if (test.inSlices) return checkInSlices(session.device(), test);
  return check(session, test, tools::Plan(session.context(), test.transform));
}

}  // namespace clfft::test
