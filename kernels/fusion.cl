// Lets a work-group wait for others of its launch. OpenCL C 1.2 has no fence that reaches beyond a
// group, so this is written for each compiler, and any other refuses it.
#if defined(__NV_CL_C_VERSION) || defined(__NVPTX__)
#define CLFFT_POLLS_PER_SECOND (1u << 20)  // roughly
static inline uint clfft_acquire(__global uint* counter) {
  uint count;
  asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(count) : "l"(counter) : "memory");
  return count;
}

// Both add 1, or go back to 0 from `last`.
static inline void clfft_count(__global uint* counter, uint last) {
  asm volatile("red.relaxed.gpu.global.inc.u32 [%0], %1;" ::"l"(counter), "r"(last) : "memory");
}
static inline void clfft_release(__global uint* counter, uint last) {
  asm volatile("red.release.gpu.global.inc.u32 [%0], %1;" ::"l"(counter), "r"(last) : "memory");
}
#elif defined(POCL_DEVICE_ADDRESS_BITS)
// The tests have PoCL pose as a GPU. It polls far faster, and a busy system may suspend the thread
// that is waited for.
#define CLFFT_POLLS_PER_SECOND (1u << 30)
static inline uint clfft_acquire(__global uint* counter) {
  return __atomic_load_n(counter, __ATOMIC_ACQUIRE);
}
static inline void clfft_count(__global uint* counter, uint last) {
  if (__atomic_fetch_add(counter, 1, __ATOMIC_RELEASE) == last)
    __atomic_store_n(counter, 0, __ATOMIC_RELAXED);
}
#define clfft_release clfft_count
#else
#error "this compiler has no known way to order memory between work-groups"
#endif

// Of the groups that share a counter, `signallers` call the first of these and `waiters` the
// second. What the former did before is visible to the latter after their next barrier, and the
// counter ends at 0. Unless it is `due`, neither touches the counter.
#define CLFFT_SIGNAL(due, counter, signallers, waiters) \
  barrier(CLK_GLOBAL_MEM_FENCE);                        \
  if ((due) && get_local_id(0) == 0) clfft_release(counter, (signallers) + (waiters)-1)

#define CLFFT_WAIT(due, counter, signallers, waiters) \
  if ((due) && get_local_id(0) == 0) {                \
    while (clfft_acquire(counter) < (signallers)) {   \
    }                                                 \
    clfft_count(counter, (signallers) + (waiters)-1); \
  }
