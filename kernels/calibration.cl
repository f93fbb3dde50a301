// The kernels that measure a device's memory. Each work-item of the first two has one uint4.

// Some devices move zeros faster than data.
__kernel void clfft_calibration_fill(__global uint4* data) {
  const uint i = (uint)get_global_id(0);
  const uint4 x = ((uint4)(0, 1, 2, 3) + 4 * i) * 2654435761u;
  data[i] = (x ^ (x >> 15)) * 2246822519u;
}

__kernel void clfft_calibration_copy(__global uint4* data, const uint distance) {
  const uint i = (uint)get_global_id(0);
  data[i + distance] = data[i];
}

// Each work-item reads a word from CLFFT_READS of the first `pieces` stretches of
// CLFFT_PIECE_WORDS. Steps of the golden ratio defeat prefetching, and come back to a piece only
// after most others.
__kernel void clfft_calibration_scatter(__global uint* data, const uint pieces) {
  const uint threads = (uint)get_local_size(0);
  const uint first = (uint)get_group_id(0) * threads * CLFFT_READS + (uint)get_local_id(0);
  uint sum = 0;
#pragma unroll
  for (uint i = 0; i < CLFFT_READS; ++i)
    sum += data[mul_hi((first + i * threads) * 2654435769u, pieces) * CLFFT_PIECE_WORDS];
  if (sum == pieces) data[1] = sum;  // hardly ever, but the compiler cannot know
}
