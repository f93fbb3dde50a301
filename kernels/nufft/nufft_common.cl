// What all kernels of the non-uniform FFT share. nufft/sources.cpp defines the names in capitals.
// A kernel takes its buffers, then its counts, then its real numbers. With counts of 0 it touches
// no memory.
typedef clfft_real Real;
typedef clfft_complex Complex;

#define KERNEL __kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void
#define UNROLLED(i, count) _Pragma("unroll") for (int i = 0; i < (count); ++i)
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)

// Oclgrind cannot run what is left of an inlined function that returns a struct.
#ifdef __OPTIMIZE__
#define INLINE static inline __attribute__((always_inline))
#else
#define INLINE static inline
#endif

// Each group has a span of [0, count). All but the last are multiples of `granule` long.
INLINE uint spanStart(uint group, ulong count, uint granule) {
  const uint groups = get_num_groups(0);
  const uint granules = ((uint)count + granule - 1) / granule;
  return min(group * ((granules + groups - 1) / groups) * granule, (uint)count);
}

// Shares [0, count) among all work-items.
#define FOR_EACH(i, count)                                                    \
  for (uint i = spanStart(get_group_id(0), count, THREADS) + get_local_id(0), \
            end_ = spanStart(get_group_id(0) + 1, count, THREADS);            \
       i < end_; i += THREADS)

// The sum of `own` over the earlier work-items. `sums` then has each one's sum with its own.
INLINE uint sumBefore(uint own, __local uint* sums) {
  const uint me = get_local_id(0);
  uint sum = sums[me] = own;
  for (uint step = 1; step < THREADS; step *= 2) {
    BARRIER();
    sum += me >= step ? sums[me - step] : 0;
    BARRIER();
    sums[me] = sum;
  }
  BARRIER();
  return sum - own;
}
