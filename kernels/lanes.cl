// A whole vector at the address of any scalar. Some compilers break vloadn into scalar loads.
typedef struct __attribute__((packed)) {
  clfft_lanes value;
} clfft_unaligned;
#define CLFFT_LOAD_LANES(address) (((__global const clfft_unaligned*)(address))->value)
#define CLFFT_STORE_LANES(address, lanes) (((__global clfft_unaligned*)(address))->value = (lanes))
