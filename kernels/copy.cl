// One trip through memory and nothing else: the ceiling that transforms are measured against.
__kernel void clfft_copy(__global const float4* in, __global float4* out, const ulong count) {
  const size_t i = get_global_id(0);
  if (i < count) out[i] = in[i];
}
