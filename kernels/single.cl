typedef float clfft_real;
typedef float2 clfft_complex;
