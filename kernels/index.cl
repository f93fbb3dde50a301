// Indices are signed, so that compilers fold constants into addresses. What is divided is never
// negative, and unsigned division by a constant is the cheaper kind.
#define CLFFT_DIV(x, divisor) ((clfft_index)((clfft_unsigned)(x) / (clfft_unsigned)(divisor)))
#define CLFFT_MOD(x, divisor) ((clfft_index)((clfft_unsigned)(x) % (clfft_unsigned)(divisor)))
