// Accesses to data that a fused launch is done with. They tell the cache to drop it first, which
// leaves room for the data that waits between the passes. The generator defines CLFFT_PTX_TYPE and
// CLFFT_PTX_REGISTER, which say what a clfft_real is in NVIDIA's assembly language.
#if defined(__NV_CL_C_VERSION) || defined(__NVPTX__)
#define CLFFT_EVICT(when, instruction, operands)                \
  "{ .reg .b64 policy; createpolicy.fractional.L2::evict_" when \
  ".b64 policy, 1.0; " instruction CLFFT_PTX_TYPE " " operands ", policy; }"

static inline clfft_real clfft_stream_in(__global const clfft_real* address) {
  clfft_real x;
  asm volatile(CLFFT_EVICT("first", "ld.global.L2::cache_hint", "%0, [%1]")
               : "=" CLFFT_PTX_REGISTER(x)
               : "l"(address)
               : "memory");
  return x;
}

static inline clfft_complex clfft_stream_pair_in(__global const clfft_complex* address) {
  clfft_real x, y;
  asm volatile(CLFFT_EVICT("first", "ld.global.L2::cache_hint.v2", "{%0, %1}, [%2]")
               : "=" CLFFT_PTX_REGISTER(x), "=" CLFFT_PTX_REGISTER(y)
               : "l"(address)
               : "memory");
  return (clfft_complex)(x, y);
}

static inline void clfft_stream_out(__global clfft_real* address, clfft_real x) {
  asm volatile(CLFFT_EVICT("first", "st.global.L2::cache_hint", "[%0], %1")
               :
               : "l"(address), CLFFT_PTX_REGISTER(x)
               : "memory");
}

static inline void clfft_stream_pair_out(__global clfft_complex* address, clfft_complex z) {
  asm volatile(CLFFT_EVICT("first", "st.global.L2::cache_hint.v2", "[%0], {%1, %2}")
               :
               : "l"(address), CLFFT_PTX_REGISTER(z.x), CLFFT_PTX_REGISTER(z.y)
               : "memory");
}

// Asks the cache to drop this last. It is only for lines that will be discarded.
static inline void clfft_keep_pair(__global clfft_complex* address, clfft_complex z) {
  asm volatile(CLFFT_EVICT("last", "st.global.L2::cache_hint.v2", "[%0], {%1, %2}")
               :
               : "l"(address), CLFFT_PTX_REGISTER(z.x), CLFFT_PTX_REGISTER(z.y)
               : "memory");
}

// Drops the 128 bytes that start here from the cache, without writing them back.
static inline void clfft_discard(__global clfft_real* line) {
  if ((size_t)line % 128 == 0) asm volatile("discard.global.L2 [%0], 128;" ::"l"(line) : "memory");
}
#else
// The tests see a line that was still needed.
static inline void clfft_discard(__global clfft_real* line) {
  for (int i = 0; (size_t)line % 128 == 0 && i < 128 / sizeof(clfft_real); ++i) line[i] = NAN;
}

#define clfft_stream_in(address) (*(address))
#define clfft_stream_pair_in clfft_stream_in
#define clfft_stream_out(address, value) (*(address) = (value))
#define clfft_stream_pair_out clfft_stream_out
#define clfft_keep_pair clfft_stream_out
#endif
