// Shows whether a group can wait for one with a lower number, and then see what that one stored.
// It calls every function of fusion.cl and streaming.cl. Group g adds 1 to the word of group
// g - CLFFT_LAG. It waits for about a second, and stores 0 if it gives up or reads a wrong number.
// After the words come the counters, and then two cache lines for each of the first CLFFT_LAG
// groups.
#define CLFFT_LINE (128 / sizeof(clfft_real))

static inline void clfft_hand_on(__global clfft_real* lines, clfft_real x) {
  clfft_keep_pair((__global clfft_complex*)lines, (clfft_complex)(x + 1, x + 2));
  clfft_stream_pair_out((__global clfft_complex*)(lines + CLFFT_LINE),
                        (clfft_complex)(x + 3, x + 4));
  clfft_stream_out(lines + CLFFT_LINE + 2, x + 5);
}

// Discarding the first line must spare the second.
static inline bool clfft_take_over(__global clfft_real* lines, clfft_real x) {
  const clfft_complex kept = clfft_stream_pair_in((__global clfft_complex*)lines);
  if (kept.x != x + 1 || kept.y != x + 2) return false;
  clfft_discard(lines);
  const clfft_complex pair = clfft_stream_pair_in((__global clfft_complex*)(lines + CLFFT_LINE));
  return pair.x == x + 3 && pair.y == x + 4 && clfft_stream_in(lines + CLFFT_LINE + 2) == x + 5;
}

__kernel void clfft_fusion_trial(__global uint* words) {
  const uint group = (uint)get_group_id(0);
  __global uint* const counters = words + get_num_groups(0);
  __global clfft_real* const lines =
      (__global clfft_real*)(counters + get_num_groups(0)) + group % CLFFT_LAG * 2 * CLFFT_LINE;
  const clfft_real mark = (clfft_real)(group % CLFFT_LAG * 8);
  uint word = 1;
  if (group < CLFFT_LAG) {
    clfft_hand_on(lines, mark);
  } else {
    __global uint* const counter = counters + group - CLFFT_LAG;
    uint polls = 0;
    while (clfft_acquire(counter) == 0 && ++polls < CLFFT_POLLS_PER_SECOND) {
    }
    word = polls < CLFFT_POLLS_PER_SECOND ? words[group - CLFFT_LAG] + 1 : 0;
    if (group < 2 * CLFFT_LAG && !clfft_take_over(lines, mark)) word = 0;
    clfft_count(counter, 1);
  }
  words[group] = word;
  if (group + CLFFT_LAG < get_num_groups(0)) clfft_release(counters + group, 1);
}
