// Shows whether a group can wait for one with a lower number, and then see what that one stored.
// Group g adds 1 to the word of group g - CLFFT_LAG. It waits for about a second, and stores 0 if
// it gives up.
__kernel void clfft_fusion_trial(__global uint* words) {
  const uint group = (uint)get_group_id(0);
  __global uint* const counters = words + get_num_groups(0);
  uint word = 1;
  if (group >= CLFFT_LAG) {
    __global uint* const counter = counters + group - CLFFT_LAG;
    uint polls = 0;
    while (clfft_acquire(counter) == 0 && ++polls < CLFFT_POLLS_PER_SECOND) {
    }
    word = polls < CLFFT_POLLS_PER_SECOND ? words[group - CLFFT_LAG] + 1 : 0;
    clfft_count(counter, 1);
  }
  words[group] = word;
  if (group + CLFFT_LAG < get_num_groups(0)) clfft_release(counters + group, 1);
}
