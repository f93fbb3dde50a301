// A row of a window is CHUNKS vectors of type Lanes, each of LANES scalars. The scalars beyond the
// window have weights of 0.
#define ROW_CELLS (CHUNKS * LANES / 2)
#define PLAIN_CHUNKS ((WIDTH + LANES - 1) / LANES)

typedef struct __attribute__((packed, may_alias)) {
  Lanes value;
} Unaligned;
#define LANES_AT(space, address) (((space Unaligned*)(address))->value)

// Row n of a table has the coefficients of place^n. kPaired has each twice, for a cell's two parts.
#define WEIGH(table, chunks, place, weights)                                  \
  UNROLLED(chunk, chunks) {                                                   \
    Lanes sum_ = table[DEGREE][chunk];                                        \
    UNROLLED(n, DEGREE) sum_ = sum_ * (place) + table[DEGREE - 1 - n][chunk]; \
    (weights)[chunk] = sum_;                                                  \
  }

typedef union {
  Lanes chunks[PLAIN_CHUNKS];
  Real each[PLAIN_CHUNKS * LANES];
} Weights;

// How many points ahead the value is fetched, as the caller's order is not the plan's.
#define LOOK_AHEAD 16

#if LANES == 2
#define REPEATED(value) (value)
#elif LANES == 4
#define REPEATED(value) (value).s0101
#elif LANES == 8
#define REPEATED(value) (value).s01010101
#else
#define REPEATED(value) (value).s0101010101010101
#endif

INLINE Complex sumOfCells(Lanes lanes) {
#if LANES == 2
  return lanes;
#elif LANES == 4
  return lanes.lo + lanes.hi;
#elif LANES == 8
  return (lanes.lo + lanes.hi).lo + (lanes.lo + lanes.hi).hi;
#else
#define QUARTERS ((lanes.lo + lanes.hi).lo + (lanes.lo + lanes.hi).hi)
  return QUARTERS.lo + QUARTERS.hi;
#endif
}
