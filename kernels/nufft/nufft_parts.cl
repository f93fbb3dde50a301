// The first plane by whose end more than `parts` have left a carry.
INLINE uint planeOfCarry(__global const Crowd* crowd, uint parts) {
  uint plane = 0;
#pragma unroll 8
  for (uint i = 0; i < MOST_PLANES; ++i) plane += crowd->carriers[i] <= parts;
  return plane;
}

// Writes out the parts of each crowded tile.
KERNEL nufft_parts(__global const Crowd* restrict crowds, __global const Totals* restrict totals,
                   __global Part* restrict parts, ulong isNeeded) {
  if (!isNeeded) return;
  for (uint index = get_group_id(0); index < totals->crowds; index += get_num_groups(0)) {
    __global const Crowd* crowd = crowds + index;
    for (uint n = get_local_id(0); n <= crowd->carriers[MOST_PLANES - 1]; n += THREADS) {
      const Part part = {crowd->tile, n, n > 0 ? planeOfCarry(crowd, n - 1) : 0,
                         planeOfCarry(crowd, n)};
      parts[crowd->firstPart + n] = part;
    }
  }
}
