// A whole vector at the address of any scalar. Some compilers break vloadn into scalar loads.
typedef struct __attribute__((packed)) {
  clfft_lanes value;
} clfft_unaligned;
#define CLFFT_LOAD_LANES(address) (((__global const clfft_unaligned*)(address))->value)
#define CLFFT_STORE_LANES(address, lanes) (((__global clfft_unaligned*)(address))->value = (lanes))

// The same load, for a vector of any type.
#define CLFFT_LOAD_UNALIGNED(type, address) \
  (((__global const struct __attribute__((packed)) { type value; }*)(address))->value)

// The same permutation twice: as the operands of Clang's builtin, and in standard OpenCL C. Given a
// chain of the latter, LLVM traces each lane to its origin and moves them one by one.
#ifdef __clang__
#define CLFFT_SHUFFLE(operands, standard) __builtin_shufflevector operands
#else
#define CLFFT_SHUFFLE(operands, standard) standard
#endif
