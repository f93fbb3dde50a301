#include "api/host_plan.hpp"

#include <algorithm>
#include <atomic>
#include <functional>
#include <thread>

#include "api/library.hpp"
#include "api/to_case_name.hpp"
#include "api/to_problem.hpp"
#include "model/collisions.hpp"
#include "model/text.hpp"
#include "runtime/threads.hpp"

namespace clfft {
namespace {

std::shared_ptr<Compiler> compilerOf(cl_context context, cl_device_id device) {
  Library& library = Library::instance();
  return library.compilerFor(context, device, library.environment()->style);
}

/// A chunk has an input, an output, and perhaps more scratch than either.
Count mostChunkBytes(const DeviceFacts& facts, const Problem& problem) {
  const Count planes = std::max(bufferCount(problem.input), bufferCount(problem.output));
  return std::min(facts.largestBuffer, facts.memoryBytes / 4 / planes);
}

bool fitsWhereItLies(const DeviceFacts& facts, const Problem& problem, const HostRun& request,
                     bool inPlace) {
  const auto fits = [&](Side side) {
    return arrayOf(problem, side).bytes(problem.precision) <= mostChunkBytes(facts, problem);
  };
  // Buffers must not overlap, so these two need copies: planes that interleave, and an output that
  // meets the input without being in its place.
  const bool isPlanar = problem.input == Layout::Planar || problem.output == Layout::Planar;
  const bool apart = !overlap(problem, request.input, request.output);
  return facts.isCpu && !isPlanar && (inPlace || apart) && fits(Side::In) && fits(Side::Out);
}

void requireSeparateResults(const Problem& problem) {
  const std::vector<Axis> axes = storedAxes(problem, Side::Out);
  if (outputCollides(axes)) refuseCollision(axes);
}

const char* whyUncut(const Problem& problem) {
  return problem.axes.front().isFiltered() ? "only a linear axis with no start, no weights and a "
                                             "short filter is cut into sections"
                                           : "one line is too long";
}

/// A packed copy of the filters of one form, which start at the `first` of all the taps.
BufferHandle uploadTaps(cl_context context, const Problem& form, const std::vector<std::byte>& all,
                        Count first) {
  const Array taps = tapsOf(form);
  const auto start = static_cast<std::size_t>(first * Array{taps.view}.bytes(form.precision));
  // NOLINTNEXTLINE(*-const-cast): the box is only read
  const HostBox box(const_cast<std::byte*>(&all.at(start)), taps, form.precision);
  std::vector<std::byte> own(static_cast<std::size_t>(box.bytes()));
  box.gather(0, own);
  return createBuffer(context, own.size(), own.data());
}

Trips tripsOrThrow(const Problem& problem, Count mostBytes) {
  if (std::optional<Trips> trips = tripsFor(problem, {Channel::kUsualChunkBytes, mostBytes}))
    return std::move(*trips);
  throw Error(CLFFT_INVALID_BUFFER_SIZE,
              concat("the arrays take up to ", packedBytes(problem),
                     " bytes, and cannot be cut into chunks of the ", mostBytes,
                     " bytes that the device has room for, because ", whyUncut(problem)));
}

/// Takes a chunk's planes through the pinned memory of several channels, which share its pieces.
/// Gives the seconds that this took.
double move(Side side, std::span<const HostBox> boxes, const Planes& buffers,
            std::span<Channel* const> channels) {
  const double start = hostSeconds();
  for (std::size_t plane = 0; plane < boxes.size(); ++plane) {
    const HostBox& box = boxes[plane];
    const Count threads =
        std::min<Count>(std::ssize(channels), ceilDiv(box.bytes(), Channel::kPieceBytes));
    inParallel(static_cast<std::size_t>(threads), [&](std::size_t thread) {
      const auto transfer = side == Side::In ? &Channel::send : &Channel::receive;
      for (Count first = static_cast<Count>(thread) * Channel::kPieceBytes; first < box.bytes();
           first += threads * Channel::kPieceBytes) {
        std::invoke(transfer, channels[thread], box, first, buffers.at(plane),
                    channels[0]->queue());
      }
    });
  }
  return hostSeconds() - start;
}

}  // namespace

HostPlan::HostPlan(clfftPlanHandle handle, Settings settings)
    : handle_(handle), settings_(std::move(settings)), problem_(numbered(toProblem(settings_))) {
  if (problem_.hasAccessor(Side::In) || problem_.hasAccessor(Side::Out)) {
    throw Error(CLFFT_NOTIMPLEMENTED,
                "a callback of clfftSetPlanCallback may reach any part of its array, so the plan "
                "cannot tell what to copy from the host: use an indexed callback");
  }
  for (const Side side : {Side::In, Side::Out}) {
    const Count bytes =
        std::max(arrayOf(problem_, side).bytes(problem_.precision), packedBytes(problem_));
    if (bytes > kMostBytes) {
      throw Error(CLFFT_INVALID_BUFFER_SIZE,
                  concat("an array of ", bytes, " bytes or more is beyond the host's addresses"));
    }
  }
}

std::uint64_t HostPlan::heldBytes() {
  const std::lock_guard lock(mutex_);
  std::uint64_t bytes = 0;
  for (const Baked& baked : baked_) bytes += baked.plan->heldBytes();
  return bytes;
}

// An adjoint is a correlation with the same taps, so its chunks are baked as such.
const Problem& HostPlan::problemFor(bool isAdjoint) {
  const std::lock_guard lock(mutex_);
  std::optional<Problem>& known = checked_.at(isAdjoint ? 1 : 0);
  if (known) return *known;
  if (isAdjoint) requireAdjoint(problem_);
  Problem problem = isAdjoint ? adjointOf(problem_) : problem_;
  requireSeparateResults(problem);
  return known.emplace(std::move(problem));
}

const Trips& HostPlan::tripsOf(bool isAdjoint, Count mostBytes) {
  const Problem& problem = problemFor(isAdjoint);
  const std::lock_guard lock(mutex_);
  for (const Itinerary& known : itineraries_) {
    if (known.isAdjoint == isAdjoint && known.mostBytes == mostBytes) return known.trips;
  }
  itineraries_.push_back({isAdjoint, mostBytes, tripsOrThrow(problem, mostBytes)});
  return itineraries_.back().trips;
}

HostPlan::Baked& HostPlan::bakedFor(const Problem& problem, bool inPlace, Place place) {
  const std::lock_guard lock(mutex_);
  for (Baked& baked : baked_) {
    if (baked.place == place && baked.inPlace == inPlace && baked.plan->problem() == problem)
      return baked;
  }
  const double start = hostSeconds();
  auto plan = std::make_unique<BakedPlan>(problem, inPlace, settings_, place.context, place.device);
  if (plan->wantsProfile()) {
    CaseName name = toCaseName(settings_);
    if (problem.axes.size() == problem_.axes.size())
      name.batch = static_cast<std::size_t>(elementCount(problem.loops));
    plan->profileAs(std::move(name), start);
  }
  plan->report(handle_);
  return baked_.emplace_back(Baked{place, inPlace, std::move(plan)});
}

void HostPlan::enqueue(Baked& baked, const Run& run, const Taps& taps) {
  const std::lock_guard lock(mutex_);
  if (baked.taps != taps) {
    const BufferHandle own =
        uploadTaps(baked.place.context, baked.plan->problem(), *taps.all, taps.first);
    Run preparation{.queue = run.queue};
    preparation[Buffer::Input].planes = {own.get()};
    baked.taps = {};  // a failure may lose the old ones
    baked.plan->enqueueFilter(FilterForm::Taps, preparation, nullptr);
    baked.taps = taps;
  }
  baked.plan->enqueue(run, nullptr, nullptr);
}

void HostPlan::runWhereItLies(const Problem& problem, const HostRun& request, Place place) {
  const bool inPlace = settings_.location == CLFFT_INPLACE;
  Baked& baked = bakedFor(problem, inPlace, place);
  std::span<std::byte> read = bytesOf(problem, Side::In, request.input[0]);
  std::span<std::byte> written = bytesOf(problem, Side::Out, request.output[0]);
  if (inPlace) {
    read = written = {std::min(read.data(), written.data()),
                      std::max(std::to_address(read.end()), std::to_address(written.end()))};
  }
  const auto wrap = [&](std::span<std::byte> bytes, cl_mem_flags access) {
    return BufferHandle::create("clCreateBuffer", clCreateBuffer, place.context,
                                access | CL_MEM_USE_HOST_PTR, bytes.size(), bytes.data());
  };
  const BufferHandle output = wrap(written, CL_MEM_READ_WRITE);
  const BufferHandle input = inPlace ? BufferHandle() : wrap(read, CL_MEM_READ_ONLY);

  Channels::Lease channels(Library::instance().channelsFor(place.context, place.device), 1);
  Run run = request.run;
  run.queue = channels[0].queue();
  run[Buffer::Input] = {{(inPlace ? output : input).get()},
                        (request.input[0] - read.data()) / problem.storedBytes(Side::In)};
  run[Buffer::Output] = {{output.get()},
                         (request.output[0] - written.data()) / problem.storedBytes(Side::Out)};
  enqueue(baked, run, {request.filter});
  // If the driver has kept no copy, this only waits.
  check(clEnqueueReadBuffer(run.queue, output.get(), CL_TRUE, 0, written.size(), written.data(), 0,
                            nullptr, nullptr),
        "clEnqueueReadBuffer");
}

// Several chunks are under way at once, each in a stream of its own, so that copies overlap with
// kernels. Large chunks have fewer streams, and more threads to each.
void HostPlan::runChunks(const Trip& trip, const HostArrays& arrays, const HostRun& request,
                         Place place, std::size_t first, std::size_t stride) {
  if (first >= trip.chunks.size()) return;
  const Count chunks =
      ceilDiv(std::ssize(trip.chunks) - static_cast<Count>(first), static_cast<Count>(stride));
  const Count bytes = packedBytes(trip.forms.front());
  const Count pieces = ceilDiv(bytes, Channel::kPieceBytes);
  const std::shared_ptr<Compiler> compiler = compilerOf(place.context, place.device);
  const auto cores = static_cast<Count>(std::thread::hardware_concurrency() / stride);
  const Count threads =
      isThreadSafe(compiler->facts()) ? std::clamp<Count>(cores, 2, Channels::kMostKept) : 1;
  const Count room = mostChunkBytes(compiler->facts(), problem_);
  const Count streams =
      std::max<Count>(std::min({chunks, room / bytes, threads,
                                bytes > 2 * Channel::kUsualChunkBytes ? Count{2} : threads}),
                      1);
  const auto each = static_cast<std::size_t>(std::min(threads / streams, pieces));

  std::vector<Baked*> baked;
  for (const Problem& form : trip.packedForms) baked.push_back(&bakedFor(form, false, place));
  Channels::Lease lease(Library::instance().channelsFor(place.context, place.device),
                        static_cast<std::size_t>(streams) * each);
  std::atomic<std::size_t> next = first;
  inParallel(static_cast<std::size_t>(streams), [&](std::size_t stream) {
    std::vector<Channel*> channels;
    for (std::size_t i = 0; i < each; ++i) channels.push_back(&lease[stream * each + i]);
    Run run = request.run;
    run.queue = channels[0]->queue();
    for (std::size_t i = 0; (i = next.fetch_add(stride)) < trip.chunks.size();) {
      const Chunk& chunk = trip.chunks[i];
      const std::vector<HostBox> in = arrays.boxesOf(trip, chunk, Side::In);
      const std::vector<HostBox> out = arrays.boxesOf(trip, chunk, Side::Out);
      for (std::size_t plane = 0; plane < in.size(); ++plane)
        run[Buffer::Input].planes.at(plane) = channels[0]->buffer(Side::In, plane, in[0].bytes());
      for (std::size_t plane = 0; plane < out.size(); ++plane)
        run[Buffer::Output].planes.at(plane) =
            channels[0]->buffer(Side::Out, plane, out[0].bytes());
      run.preOrdinal = chunk.inOrdinal;
      run.postOrdinal = chunk.outOrdinal;
      Baked& own = *baked[chunk.form];
      const double sending = move(Side::In, in, run[Buffer::Input].planes, channels);
      enqueue(own, run, {request.filter, chunk.firstTap});
      own.plan->recordTransfer(sending +
                               move(Side::Out, out, run[Buffer::Output].planes, channels));
    }
  });
}

void HostPlan::run(const HostRun& given) {
  HostRun request = given;
  const Problem& problem = problemFor(std::exchange(request.run.isAdjoint, false));
  std::vector<Place> places;
  Count mostBytes = kUnbounded;
  bool areThreadSafe = true;
  for (cl_command_queue queue : request.queues) {
    const auto [context, device] = places.emplace_back(Place{
        query<cl_context>(queue, CL_QUEUE_CONTEXT), query<cl_device_id>(queue, CL_QUEUE_DEVICE)});
    const std::shared_ptr<Compiler> compiler = compilerOf(context, device);
    mostBytes = std::min(mostBytes, mostChunkBytes(compiler->facts(), problem));
    areThreadSafe = areThreadSafe && isThreadSafe(compiler->facts());
    // The caller may have queued the writing of a callback's data.
    if (problem.pre || problem.post) check(clFinish(queue), "clFinish");
  }

  if (places.size() == 1 &&
      fitsWhereItLies(compilerOf(places[0].context, places[0].device)->facts(), problem, request,
                      settings_.location == CLFFT_INPLACE)) {
    return runWhereItLies(problem, request, places[0]);
  }
  const Trips& trips = tripsOf(given.run.isAdjoint, mostBytes);
  // Whatever a bake refuses, it refuses before any array has changed.
  for (const Trip& trip : trips.all) {
    for (std::size_t i = 0; i < std::min(places.size(), trip.chunks.size()); ++i) {
      for (const Problem& form : trip.packedForms) bakedFor(form, false, places[i]);
    }
  }
  const HostArrays arrays(problem, trips, request.input, request.output);
  for (const Trip& trip : trips.all) {
    request.run.scale = &trip == &trips.all.back() ? given.run.scale : 1;
    const std::size_t threads = areThreadSafe ? places.size() : 1;
    inParallel(threads, [&](std::size_t thread) {
      for (std::size_t i = thread; i < places.size(); i += threads)
        runChunks(trip, arrays, request, places[i], i, places.size());
    });
  }
}

}  // namespace clfft
