// How a problem whose arrays lie on the host goes through a device.
//
// A trip takes all of the data there and back, a chunk at a time. One trip is enough if an item of
// the batch fits the device. If not, a filtered signal goes in overlapping sections, and any other
// array takes several trips, each for some of its axes: slabs, and then pencils.
#pragma once

#include "model/problem.hpp"

namespace clfft {

/// Where the data is before or after a trip. The work array is the library's own.
enum class HostArray { Input, Output, Work };

struct Chunk {
  std::size_t form = 0;  ///< its place in Trip::forms
  Count in = 0;          ///< where it starts, in the units of that side's strides
  Count out = 0;
  Count firstTap = 0;   ///< of its filters, among all. The forms' loops have their strides there.
  Count inOrdinal = 0;  ///< of its first element, for an indexed callback
  Count outOrdinal = 0;
};

struct Trip {
  HostArray from = HostArray::Input;
  HostArray to = HostArray::Output;
  std::vector<Problem> forms;  ///< with the strides of the host's arrays. The first is the largest.
  std::vector<Problem> packedForms;  ///< the same, as the device has them
  std::vector<Chunk> chunks;
};

struct Trips {
  std::vector<Trip> all;
  Count workBytes = 0;
};

/// For the packed data of one side of a chunk.
struct ChunkBytes {
  Count usual = 0;
  Count most = 0;
};

/// The problem with the weights that give each of its parts its own filters and indices.
Problem numbered(Problem problem);

/// For a problem that is numbered. Nothing if some part of it cannot be made small enough.
std::optional<Trips> tripsFor(const Problem& problem, ChunkBytes bytes);

/// The same work on arrays without gaps, whose indices lie in the same order.
Problem packed(Problem problem);

/// Of one buffer of the larger side, once it is packed.
Count packedBytes(const Problem& problem);

/// Where the filters of a form lie among all the taps, from its chunk's first on.
Array tapsOf(const Problem& form);

/// Whether a trip of several chunks is right if its input and its output start at one address.
bool mayRunInPlace(const Trip& trip);

}  // namespace clfft
