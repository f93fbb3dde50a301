// One pass of a stable radix sort of (key, index) pairs. Each group has a span of the pairs.
// `counts` has a row for each digit with an entry for each group, and then each digit's total.
#define DIGIT(pair) ((pair).x >> (uint)shift & ((1u << (uint)bits) - 1))
#define BLOCK (THREADS * ITEMS)

#ifdef NUFFT_COUNT
KERNEL nufft_count(__global const uint2* pairs, __global uint* counts, ulong count, ulong shift,
                   ulong bits) {
  __local uint seen[DIGITS];
  if (count == 0) return;
  const uint me = get_local_id(0), group = get_group_id(0);
  for (uint digit = me; digit < DIGITS; digit += THREADS) seen[digit] = 0;
  BARRIER();
  const uint end = spanStart(group + 1, count, BLOCK);
#pragma unroll 4
  for (uint i = spanStart(group, count, BLOCK) + me; i < end; i += THREADS) {
#if THREADS == 1
    ++seen[DIGIT(pairs[i])];
#else
    atomic_inc(&seen[DIGIT(pairs[i])]);
#endif
  }
  BARRIER();
  for (uint digit = me; digit < DIGITS; digit += THREADS)
    counts[digit * get_num_groups(0) + group] = seen[digit];
}
#endif

#ifdef NUFFT_SCAN
// Replaces each entry of a row by the sum of those before it.
KERNEL nufft_scan(__global uint* counts, ulong spans) {
  __local uint sums[THREADS];
  if (spans == 0) return;
  const uint me = get_local_id(0), each = ((uint)spans + THREADS - 1) / THREADS;
  const uint begin = me * each, end = min(begin + each, (uint)spans);
  for (uint digit = get_group_id(0); digit < DIGITS; digit += get_num_groups(0)) {
    __global uint* row = counts + digit * spans;
    uint own = 0;
    for (uint i = begin; i < end; ++i) own += row[i];
    uint sum = sumBefore(own, sums);
    for (uint i = begin; i < end; ++i) {
      const uint entry = row[i];
      row[i] = sum;
      sum += entry;
    }
    if (me == THREADS - 1) counts[DIGITS * spans + digit] = sum;
  }
}
#endif

#if defined(NUFFT_SCATTER) && THREADS == 1
KERNEL nufft_scatter(__global const uint2* pairs, __global const uint* counts,
                     __global uint2* sorted, ulong count, ulong shift, ulong bits) {
  __local uint next[DIGITS];
  if (count == 0) return;
  const uint group = get_group_id(0), groups = get_num_groups(0);
  for (uint digit = 0, sum = 0; digit < DIGITS; ++digit) {
    next[digit] = sum + counts[digit * groups + group];
    sum += counts[DIGITS * groups + digit];
  }
  const uint end = spanStart(group + 1, count, BLOCK);
  for (uint i = spanStart(group, count, BLOCK); i < end; ++i) {
    const uint2 pair = pairs[i];
    sorted[next[DIGIT(pair)]++] = pair;
  }
}
#elif defined(NUFFT_SCATTER)
// A block is sorted in local memory first, so that neighbours store together. A team of 32
// work-items ranks 32 pairs at a time: each sets its bit in the mask of its digit, and counts the
// bits below. There is a work-item for each digit.
#define TEAMS (THREADS / 32)
KERNEL nufft_scatter(__global const uint2* pairs, __global const uint* counts,
                     __global uint2* sorted, ulong count, ulong shift, ulong bits) {
  __local uint2 staged[BLOCK];
  __local ushort seen[TEAMS][DIGITS];
  __local uint sums[THREADS], moves[DIGITS];
  const uint me = get_local_id(0), team = me / 32, lane = me % 32;
  const uint group = get_group_id(0), groups = get_num_groups(0);
  __local uint* const masks = (__local uint*)staged + team * DIGITS;
  uint next = sumBefore(counts[DIGITS * groups + me], sums) + counts[me * groups + group];

  const uint end = spanStart(group + 1, count, BLOCK);
  for (uint base = spanStart(group, count, BLOCK); base < end; base += BLOCK) {
    const uint first = base + team * 32 * ITEMS + lane;
    uint2 own[ITEMS];
    uint ranks[ITEMS];
    // Beyond the end, pairs get the last digit, and so stay behind all others.
    UNROLLED(k, ITEMS) own[k] = first + 32 * k < end ? pairs[first + 32 * k] : (uint2)(UINT_MAX);
    UNROLLED(t, TEAMS)((__local uint*)staged)[t * DIGITS + me] = seen[t][me] = 0;
    BARRIER();
    UNROLLED(k, ITEMS) {
      const uint digit = DIGIT(own[k]);
      atomic_or(&masks[digit], 1u << lane);
      BARRIER();
      const uint peers = masks[digit];
      ranks[k] = seen[team][digit] + popcount(peers & ((1u << lane) - 1));
      BARRIER();
      if (peers >> lane == 1) masks[digit] = 0, seen[team][digit] = ranks[k] + 1;
      BARRIER();
    }
    uint total = 0;
    UNROLLED(t, TEAMS) total += seen[t][me];
    uint start = sumBefore(total, sums);
    moves[me] = next - start;
    next += total;
    UNROLLED(t, TEAMS) {
      const uint entry = seen[t][me];
      seen[t][me] = start;
      start += entry;
    }
    BARRIER();
    UNROLLED(k, ITEMS) staged[seen[team][DIGIT(own[k])] + ranks[k]] = own[k];
    BARRIER();
    UNROLLED(k, ITEMS) {
      const uint i = k * THREADS + me;
      if (base + i < end) sorted[moves[DIGIT(staged[i])] + i] = staged[i];
    }
    BARRIER();
  }
}
#endif
