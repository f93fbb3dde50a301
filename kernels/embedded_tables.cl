// Tables that are a part of the program, which spares each launch an argument. The generator
// defines CLFFT_TABLE_WORDS as a row of CLFFT_WORD(n), each for 64 bits of them.
#if defined(__NV_CL_C_VERSION)
// Constant memory serves a wave one address at a time, and OpenCL C 1.2 has no global variables.
#define CLFFT_TABLE_SPACE __global
#define CLFFT_WORD(bits) #bits ", "
static inline __global const clfft_complex* clfft_tables(void) {
  __global const clfft_complex* tables;
  asm("{ .global .align 128 .b64 words[] = {" CLFFT_TABLE_WORDS "0}; mov.u64 %0, words; }"
      : "=l"(tables));
  return tables;
}
#else
// The tests have other drivers pose as NVIDIA's.
#define CLFFT_TABLE_SPACE __constant
#define CLFFT_WORD(bits) bits##L,
__constant ulong clfft_words[] __attribute__((aligned(16))) = {CLFFT_TABLE_WORDS 0};
#define clfft_tables() ((__constant clfft_complex*)clfft_words)
#endif
