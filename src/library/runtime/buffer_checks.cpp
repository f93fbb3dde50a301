#include "runtime/buffer_checks.hpp"

#include <algorithm>
#include <bit>

#include "clFFT.h"
#include "model/collisions.hpp"
#include "model/text.hpp"
#include "opencl/query.hpp"

namespace clfft {
namespace {

/// Such as "complex floats with the lengths (64, 3) and the strides (1, 64)". A buffer that seems
/// too small is more often a setting that is wrong, so the message says what the plan takes the
/// buffer to hold.
std::string describe(const Array& array, Count bytesOfScalar) {
  std::vector<Count> lengths;
  std::vector<Count> strides;
  for (const auto& [length, stride] : array.shape) {
    if (length == 1 && !lengths.empty()) continue;
    lengths.push_back(length);
    strides.push_back(stride);
  }
  const Layout layout = array.view.format.layout;
  const char* const scalars = bytesOfScalar == 8   ? "doubles"
                              : bytesOfScalar == 4 ? "floats"
                                                   : "halves";
  const char* const element = layout == Layout::Real     ? "real "
                              : layout == Layout::Planar ? "a plane of "
                                                         : "complex ";
  return concat(element, scalars, " with the lengths (", join(lengths, ", "), ") and the strides (",
                join(strides, ", "), ")");
}

}  // namespace

bool Region::overlaps(const Region& other) const {
  return allocation == other.allocation && begin < other.end && other.begin < end;
}

Overlap RunRegions::overlap() const {
  if (!input[0].overlapsAny(output) && !input[1].overlapsAny(output)) return Overlap::None;
  const auto coincide = [&](std::size_t i) {
    return input.at(i).allocation == output.at(i).allocation &&
           input.at(i).start == output.at(i).start;
  };
  return coincide(0) && coincide(1) ? Overlap::SameStart : Overlap::Arbitrary;
}

BufferNeeds needsOf(const Array& array, Precision precision, std::string name, Side side) {
  const ElementFormat& format = array.view.format;
  const Count bytesOfScalar = scalarBytes(format.encoding, precision);
  return {.name = std::move(name),
          .verb = side == Side::In ? "reads" : "writes",
          .buffers = static_cast<std::size_t>(bufferCount(format.layout)),
          .bytes = format.accessor ? std::nullopt : std::optional(array.bytes(precision)),
          .scalarBytes = bytesOfScalar,
          // Kernels move real samples in pairs too.
          .alignment = bytesOfScalar * (format.layout == Layout::Planar ? 1 : 2),
          .scalarsPerStride = scalarsPerStride(format.layout),
          .extent = extent(array.axes(), side),
          .before = extentBefore(array.axes(), side),
          .contents = describe(array, bytesOfScalar)};
}

Region regionOf(cl_mem buffer, Count start, const BufferNeeds& needs, cl_context context) {
  if (buffer == nullptr)
    throw Error(CLFFT_INVALID_MEM_OBJECT, concat(needs.name, " buffer is null"));
  if (query<cl_context>(buffer, CL_MEM_CONTEXT) != context) {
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

void refuseCollision(std::span<const Axis> axes) {
  std::vector<std::string> each;
  for (const Axis& axis : axes) each.push_back(concat(axis.length, " at a stride of ", axis.out));
  throw Error(
      CLFFT_INVALID_PLAN,
      concat("the output strides and distance put two results in one place: ", join(each, ", ")));
}

BufferChecks::BufferChecks(const Program& program, const char* inputName, const char* outputName,
                           cl_context context)
    : context_(context),
      in_(needsOf(program.array(Side::In), program.precision, inputName, Side::In)),
      out_(needsOf(program.array(Side::Out), program.precision, outputName, Side::Out)),
      scalarBytes_(scalarBytes(program.precision)),
      outputAxes_(program.array(Side::Out).axes()),
      outputCollides_(!program.array(Side::Out).view.format.accessor &&
                      outputCollides(outputAxes_)) {}

void BufferChecks::checkCallbackOffset(const BufferNeeds& needs, Count start) {
  if (start % needs.scalarsPerStride != 0) {
    throw Error(CLFFT_INVALID_ARG_VALUE,
                "in place, an odd offset leaves a callback's complex elements without a number");
  }
  if (start / needs.scalarsPerStride + needs.extent - needs.before > Accessor::kMostElements) {
    throw Error(CLFFT_INVALID_BUFFER_SIZE,
                "the offset takes the data beyond what a callback's 32-bit offset can count");
  }
}

Regions BufferChecks::regionsOf(const Run& run, Side side) const {
  const bool in = side == Side::In;
  const BufferNeeds& needs = in ? in_ : out_;
  const auto& [planes, start] = run[in ? Buffer::Input : Buffer::Output];
  if (!needs.bytes) checkCallbackOffset(needs, start);
  Regions regions;
  for (std::size_t i = 0; i < needs.buffers; ++i)
    regions.at(i) = regionOf(planes.at(i), start, needs, context_);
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
  if (outputCollides_) refuseCollision(outputAxes_);
  const auto dataOf = [&](Side side) {
    const Memory& data = run[callbackData(side)];
    if (data.planes.front() == nullptr) return Region();
    const Region region = regionOf(data.planes.front(), 0, {.name = "callback"}, context_);
    if (data.start < region.end - region.begin) return region;
    throw Error(CLFFT_INVALID_BUFFER_SIZE,
                concat("callback buffer holds ", region.end - region.begin,
                       " bytes, and its offset is ", data.start));
  };
  const RunRegions regions{
      regionsOf(run, Side::In), regionsOf(run, Side::Out), {dataOf(Side::In), dataOf(Side::Out)}};
  checkOutputPlanes(regions.output);
  return regions;
}

bool BufferChecks::hasUsableScratch(const Run& run, const RunRegions& data,
                                    std::size_t bytes) const {
  // clFFT never looked at scratch that it did not need, so a query that fails is no error.
  cl_mem_object_type type = 0;
  cl_mem given = run[Buffer::Scratch].planes.front();
  const Count start = run[Buffer::Scratch].start;
  if (given == nullptr ||
      clGetMemObjectInfo(given, CL_MEM_TYPE, sizeof type, &type, nullptr) != CL_SUCCESS ||
      type != CL_MEM_OBJECT_BUFFER || query<cl_context>(given, CL_MEM_CONTEXT) != context_ ||
      saturated(query<size_t>(given, CL_MEM_SIZE)) <
          saturatingProduct(start, scalarBytes_) + saturated(bytes)) {
    return false;
  }
  const Region scratch = regionOf(
      given, start,
      {.bytes = saturated(bytes), .scalarBytes = scalarBytes_, .alignment = 2 * scalarBytes_},
      context_);
  return scratch.readable && scratch.writable && scratch.aligned &&
         !scratch.overlapsAny(data.input) && !scratch.overlapsAny(data.output) &&
         !scratch.overlapsAny(data.callbackData);
}

}  // namespace clfft
