// Intel's runtime for CPUs compiles for SPIR first, and only it has this extension.
#if defined(__SPIR__) && defined(cl_intel_vec_len_hint)
#define CLFFT_INTEL_CPU
#endif

// Hints for data that outgrows a CPU's caches. An address may lie outside its buffer, which the
// standard prefetch() does not promise to allow.
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__) || defined(CLFFT_INTEL_CPU))
#define CLFFT_PREFETCH(address) __builtin_prefetch(address, 0, 2)
#else
#define CLFFT_PREFETCH(address)
#endif

// A streaming store spares the core from reading a cache line that it is about to replace. It needs
// an alignment that a run's offset may take away, and is not ordered until a fence.
#if defined(__clang__) && (defined(__x86_64__) || defined(CLFFT_INTEL_CPU))
#ifdef CLFFT_INTEL_CPU
// Without volatile, its optimiser joins the two branches below into one ordinary store.
#define CLFFT_STORE_INSTEAD(address, lanes) \
  (((volatile __global clfft_unaligned*)(address))->value = (lanes))
#define CLFFT_END_STREAMS() mem_fence(CLK_GLOBAL_MEM_FENCE)
#else
#define CLFFT_STORE_INSTEAD(address, lanes) CLFFT_STORE_LANES(address, lanes)
#define CLFFT_END_STREAMS() __builtin_ia32_sfence()
#endif
#define CLFFT_STREAM_LANES(start, address, lanes)                          \
  if ((size_t)(start) % 64 + (size_t)(start) % sizeof(clfft_lanes) == 0) { \
    __builtin_nontemporal_store(lanes, (__global clfft_lanes*)(address));  \
  } else                                                                   \
    CLFFT_STORE_INSTEAD(address, lanes)
#else
#define CLFFT_STREAM_LANES(start, address, lanes) CLFFT_STORE_LANES(address, lanes)
#define CLFFT_END_STREAMS()
#endif

// The same for whole cache lines, from the first that starts at or after the address. The private
// array has the scalars from the address on.
#define CLFFT_STREAM_CACHE_LINES(address, array, count)                                           \
  do {                                                                                            \
    const size_t skipped = -(size_t)(address) % 64 / sizeof(clfft_real);                          \
    __global clfft_lanes* to = (__global clfft_lanes*)((address) + skipped);                      \
    const clfft_unaligned* from = (const clfft_unaligned*)((const clfft_real*)(array) + skipped); \
    for (size_t v = 0; v < (count)*64 / sizeof(clfft_lanes); ++v) {                               \
      CLFFT_STREAM_LANES(to, to + v, from[v].value);                                              \
    }                                                                                             \
  } while (0)
