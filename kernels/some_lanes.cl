// For a vector at the edge of the data: `count` numbers that are `stride` apart, and then zeros.
__attribute__((noinline)) clfft_lanes clfft_some_lanes(__global const clfft_real* first,
                                                       clfft_index stride, clfft_index count) {
  union {
    clfft_lanes all;
    clfft_real each[sizeof(clfft_lanes) / sizeof(clfft_real)];
  } lanes;
  for (int i = 0; i < (int)(sizeof(clfft_lanes) / sizeof(clfft_real)); ++i)
    lanes.each[i] = i < count ? first[i * stride] : 0;
  return lanes.all;
}
