// Shows whether a group of CLFFT_THREADS work-items can share CLFFT_WORDS words of local memory.
// Each work-item sums words that others wrote, so a smaller group or array changes the result.
__kernel __attribute__((reqd_work_group_size(CLFFT_THREADS, 1, 1))) void clfft_limits_trial(
    __global uint* sums) {
  __local uint words[CLFFT_WORDS];
  const uint thread = (uint)get_local_id(0);
  for (uint i = thread; i < CLFFT_WORDS; i += CLFFT_THREADS) words[i] = i * i;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint sum = 0;
  for (uint i = thread; i < CLFFT_WORDS; i += CLFFT_THREADS) sum += words[CLFFT_WORDS - 1 - i];
  sums[thread] = sum;
}
