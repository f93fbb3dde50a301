#include "api/buffer_checks.hpp"

#include <algorithm>
#include <bit>

#include "api/to_problem.hpp"
#include "model/collisions.hpp"
#include "model/text.hpp"
#include "opencl/query.hpp"

namespace clfft {
namespace {

bool overlapsAny(const Region& region, const Regions& others) {
  return region.overlaps(others[0]) || region.overlaps(others[1]);
}

/// Such as "complex floats with the lengths (64, 3)". A buffer that seems too small is more often a
/// setting that is wrong, so the message says what the plan takes the buffer to hold.
std::string describeArray(Storage storage, Count bytesOfScalar, const std::vector<Count>& lengths) {
  const char* const scalars = bytesOfScalar == 8   ? "doubles"
                              : bytesOfScalar == 4 ? "floats"
                                                   : "halves";
  const char* const element = storage == Storage::Real     ? "real "
                              : storage == Storage::Planar ? "a plane of "
                                                           : "complex ";
  return concat(element, scalars, " with the lengths (", join(lengths, ", "), ")");
}

std::string describeSide(const Problem& problem, Side side) {
  std::vector<Count> lengths;
  std::vector<Count> strides;
  for (const Axis& axis : storedAxes(problem, side)) {
    if (axis.length == 1 && !lengths.empty()) continue;
    lengths.push_back(axis.length);
    strides.push_back(axis.stride(side));
  }
  return concat(describeArray(problem.storage(side), problem.storedBytes(side), lengths),
                " and the strides (", join(strides, ", "), ")");
}

}  // namespace

bool Region::overlaps(const Region& other) const {
  return allocation == other.allocation && begin < other.end && other.begin < end;
}

Overlap RunRegions::overlap() const {
  if (!overlapsAny(input[0], output) && !overlapsAny(input[1], output)) return Overlap::None;
  const auto coincide = [&](std::size_t i) {
    return input.at(i).allocation == output.at(i).allocation &&
           input.at(i).start == output.at(i).start;
  };
  return coincide(0) && coincide(1) ? Overlap::SameStart : Overlap::Arbitrary;
}

BufferChecks::BufferChecks(const Problem& problem, cl_context context)
    : context_(context),
      in_{.name = "input", .verb = "reads"},
      out_{.name = problem.overlap == Overlap::SameStart ? "in-place" : "output", .verb = "writes"},
      scalarBytes_(scalarBytes(problem.precision)),
      outputAxes_(storedAxes(problem, Side::Out)),
      outputCollides_(!problem.delegatesAccess(Side::Out) && outputCollides(outputAxes_)) {
  for (const Side side : {Side::In, Side::Out}) {
    Needs& needs = side == Side::In ? in_ : out_;
    needs.buffers = static_cast<std::size_t>(bufferCount(problem.storage(side)));
    if (!problem.delegatesAccess(side)) needs.bytes = bufferBytes(problem, side);
    needs.scalarBytes = problem.storedBytes(side);
    // Kernels move real samples in pairs too.
    needs.alignment = needs.scalarBytes * (problem.storage(side) == Storage::Planar ? 1 : 2);
    needs.scalarsPerStride = scalarsPerStride(problem.storage(side));
    needs.extent = extent(storedAxes(problem, side), side);
    needs.before = extentBefore(storedAxes(problem, side), side);
    needs.contents = describeSide(problem, side);
  }
}

Region BufferChecks::regionOf(cl_mem buffer, Count start, const Needs& needs) const {
  if (buffer == nullptr)
    throw Error(CLFFT_INVALID_MEM_OBJECT, concat(needs.name, " buffer is null"));
  if (query<cl_context>(buffer, CL_MEM_CONTEXT) != context_) {
    throw Error(CLFFT_INVALID_CONTEXT,
                concat(needs.name, " buffer belongs to another context than the plan"));
  }
  const Count size = saturated(query<size_t>(buffer, CL_MEM_SIZE));
  const Count skipped = saturatingProduct(start, needs.scalarBytes);
  const Count before = saturatingProduct(needs.before, needs.scalarsPerStride * needs.scalarBytes);
  if (before > skipped) {
    throw Error(CLFFT_INVALID_BUFFER_SIZE,
                concat("negative strides reach ", before, " bytes before element 0, but the ",
                       needs.name, " buffer's offset is ", skipped, " bytes: ", needs.contents));
  }
  const Count lowest = skipped - before;
  if (needs.bytes && lowest + *needs.bytes > size) {
    throw Error(CLFFT_INVALID_BUFFER_SIZE,
                concat(needs.name, " buffer holds ", size, " bytes, the plan ", needs.verb, " ",
                       *needs.bytes, lowest > 0 ? concat(" after an offset of ", lowest) : "", ": ",
                       needs.contents));
  }
  auto* const parent = query<cl_mem>(buffer, CL_MEM_ASSOCIATED_MEMOBJECT);
  const Count base = parent != nullptr ? saturated(query<size_t>(buffer, CL_MEM_OFFSET)) : 0;
  const auto flags = query<cl_mem_flags>(buffer, CL_MEM_FLAGS);
  void* const host =
      (flags & CL_MEM_USE_HOST_PTR) != 0 ? query<void*>(buffer, CL_MEM_HOST_PTR) : nullptr;
  const auto address = std::bit_cast<std::uintptr_t>(host);
  return {.allocation = parent != nullptr ? parent : buffer,
          .base = base,
          .begin = base + (needs.bytes ? lowest : 0),
          .end = base + (needs.bytes ? lowest + *needs.bytes : size),
          .start = base + skipped,
          .readable = (flags & CL_MEM_WRITE_ONLY) == 0,
          .writable = (flags & CL_MEM_READ_ONLY) == 0,
          .aligned = (address & static_cast<std::uintptr_t>(needs.alignment - 1)) == 0};
}

void BufferChecks::checkCallbackOffset(const Needs& needs, Count start) {
  if (start % needs.scalarsPerStride != 0) {
    throw Error(CLFFT_INVALID_ARG_VALUE,
                "in place, an odd offset leaves a callback's complex elements without a number");
  }
  if (start / needs.scalarsPerStride + needs.extent - needs.before > kCallbackElements) {
    throw Error(CLFFT_INVALID_BUFFER_SIZE,
                "the offset takes the data beyond what a callback's 32-bit offset can count");
  }
}

Regions BufferChecks::regionsOf(const Run& run, Side side) const {
  const bool in = side == Side::In;
  const Needs& needs = in ? in_ : out_;
  const Count start = run.start(in ? Buffer::Input : Buffer::Output);
  if (!needs.bytes) checkCallbackOffset(needs, start);
  Regions regions;
  for (std::size_t i = 0; i < needs.buffers; ++i)
    regions.at(i) = regionOf((in ? run.input : run.output).at(i), start, needs);
  return regions;
}

void BufferChecks::checkOutputPlanes(const Regions& planes) const {
  if (!out_.bytes || !planes[0].overlaps(planes[1])) return;
  // Planes that interleave are one more axis.
  std::vector<Axis> axes = outputAxes_;
  axes.push_back(
      {.length = 2, .out = std::abs(planes[1].start - planes[0].start) / out_.scalarBytes});
  if (!outputCollides(axes)) return;
  throw Error(CLFFT_INVALID_MEM_OBJECT,
              concat("the real and imaginary output planes ",
                     axes.back().out == 0 ? "are one buffer" : "overlap"));
}

RunRegions BufferChecks::checkData(const Run& run) const {
  if (outputCollides_) {
    throw Error(CLFFT_INVALID_PLAN, "the output strides and distance put two results in one place");
  }
  const auto callbackData = [&](const CallbackData& data) {
    if (data.buffer == nullptr) return Region();
    const Region region = regionOf(data.buffer, 0, {.name = "callback"});
    if (data.offset < region.end - region.begin) return region;
    throw Error(CLFFT_INVALID_BUFFER_SIZE,
                concat("callback buffer holds ", region.end - region.begin,
                       " bytes, and its offset is ", data.offset));
  };
  const RunRegions regions{regionsOf(run, Side::In),
                           regionsOf(run, Side::Out),
                           {callbackData(run.preData), callbackData(run.postData)}};
  checkOutputPlanes(regions.output);
  return regions;
}

bool BufferChecks::hasUsableScratch(const Run& run, const RunRegions& data,
                                    std::size_t bytes) const {
  // clFFT never looked at scratch that it did not need, so a query that fails is no error.
  cl_mem_object_type type = 0;
  const Count start = run.start(Buffer::Scratch);
  if (run.scratch == nullptr ||
      clGetMemObjectInfo(run.scratch, CL_MEM_TYPE, sizeof type, &type, nullptr) != CL_SUCCESS ||
      type != CL_MEM_OBJECT_BUFFER || query<cl_context>(run.scratch, CL_MEM_CONTEXT) != context_ ||
      saturated(query<size_t>(run.scratch, CL_MEM_SIZE)) <
          saturatingProduct(start, scalarBytes_) + saturated(bytes)) {
    return false;
  }
  const Region scratch = regionOf(
      run.scratch, start,
      {.bytes = saturated(bytes), .scalarBytes = scalarBytes_, .alignment = 2 * scalarBytes_});
  return scratch.readable && scratch.writable && scratch.aligned &&
         !overlapsAny(scratch, data.input) && !overlapsAny(scratch, data.output) &&
         !overlapsAny(scratch, data.callbackData);
}

void BufferChecks::checkFilter(const Problem& problem, FilterForm form, const Run& run) const {
  const bool real = problem.input == Storage::Real && form == FilterForm::Taps;
  const Storage storage = real ? Storage::Real : Storage::Interleaved;
  const std::vector<Axis> axes = filterAxes(problem, form);
  std::vector<Count> lengths;
  for (const Axis& axis : axes) lengths.push_back(axis.length);
  const Needs needs{
      .name = form == FilterForm::Taps ? "filter" : "spectrum",
      .verb = "reads",
      .bytes = saturatingProduct(elementCount(axes), scalarBytes_ * scalarsPerStride(storage)),
      .scalarBytes = scalarBytes_,
      .contents = describeArray(storage, scalarBytes_, lengths)};
  static_cast<void>(regionOf(run.input.front(), run.start(Buffer::Input), needs));
}

}  // namespace clfft
