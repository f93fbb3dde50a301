#include <algorithm>

#include "bench/pipelines/builder.hpp"

namespace clfft::bench {
namespace {

/// Transforms a filter, with the scale that a forward and a backward transform lack. What that
/// takes is freed before the job's other buffers are allocated.
DevicePointer spectrumOf(const Cuda& cuda, Builder& builder, const Transform& forward,
                         Floats filter) {
  for (float& value : filter) value /= static_cast<float>(forward.points());
  const DevicePointer spectrum = builder.allocate(forward.bufferBytes(forward.out));
  const CudaBuffer taps = cuda.allocate(filter.size() * sizeof(float));
  cuda.write(*taps, std::as_bytes(std::span(filter)));
  const CufftPlan transform = cuda.plan(forward);
  transform(*taps, spectrum);
  cuda.finish();
  return spectrum;
}

}  // namespace

Pipeline withCufft(const Cuda& cuda, const FilterBank& job, Values signal, Values taps,
                   size_t block) {
  const size_t width = job.floatsPerSample();
  const size_t bins = job.isReal ? block / 2 + 1 : block;
  // cuFFT needs each real block to start at an even sample.
  const size_t hop = block == job.samples ? block : (block - job.taps + 1) / 2 * 2;
  const size_t blocks = (job.results() + hop - 1) / hop;
  const size_t products = job.filters * blocks * bins;
  const std::string forward = job.isReal ? "r2c" : "c2c";
  const std::string sample = job.isReal ? "float" : "float2";
  Builder builder(cuda);
  builder.define("samples", job.samples);
  builder.define("block", block);
  builder.define("blocks", blocks);
  builder.define("bins", bins);
  builder.define("hop", hop);

  Floats padded(job.filters * block * width);
  for (size_t f = 0; f < job.filters; ++f)
    std::ranges::copy(taps.subspan(f * job.taps * width, job.taps * width),
                      &padded[f * block * width]);
  const DevicePointer filters =
      spectrumOf(cuda, builder, transformOf(forward, {block}, job.filters), padded);
  padded.assign(signal.begin(), signal.end());
  padded.resize(((blocks - 1) * hop + block) * width);
  const DevicePointer input = builder.upload(padded);

  const DevicePointer spectra = builder.allocate(blocks * bins * kComplexBytes);
  const DevicePointer product =
      job.filters == 1 ? spectra : builder.allocate(products * kComplexBytes);
  const DevicePointer filtered =
      job.isReal ? builder.allocate(job.filters * blocks * block * sizeof(float)) : product;
  builder.add(cuda.plan(transformOf(forward, {block}, blocks), hop), input, spectra);
  builder.add(products, "float2* y, const float2* x, const float2* h",
              "const float2 tap = h[i / (blocks * bins) * bins + i % bins];"
              "y[i] = times(x[i % (blocks * bins)], {tap.x, -tap.y});",
              {product, spectra, filters});
  builder.add(cuda.plan(transformOf(job.isReal ? "c2r" : "c2c", {block}, job.filters * blocks,
                                    CLFFT_BACKWARD)),
              product, filtered);
  const size_t floats = job.filters * signal.size();
  if (block == job.samples) return builder.withResult(filtered, floats);

  const DevicePointer output = builder.allocate(floats * sizeof(float));
  builder.add(job.filters * job.samples, sample + "* y, const " + sample + "* x",
              "const unsigned n = i % samples;"
              "if (n < blocks * hop) y[i] = x[(i / samples * blocks + n / hop) * block + n % hop];",
              {output, filtered});
  return builder.withResult(output, floats);
}

Pipeline withCufft(const Cuda& cuda, const Spectrogram& job, Values signal, Values window) {
  const size_t bins = job.frames() * job.bins();
  Builder builder(cuda);
  builder.define("quads", job.frame / 4);
  builder.define("hop", job.hop / 4);
  const DevicePointer input = builder.upload(signal);
  const DevicePointer frames = builder.allocate(job.frames() * job.frame * sizeof(float));
  const DevicePointer spectra = builder.allocate(bins * kComplexBytes);
  const DevicePointer power = builder.allocate(bins * sizeof(float));
  builder.add(job.frames() * job.frame / 4, "float4* y, const float4* x, const float4* window",
              "const float4 a = x[i / quads * hop + i % quads], w = window[i % quads];"
              "y[i] = {a.x * w.x, a.y * w.y, a.z * w.z, a.w * w.w};",
              {frames, input, builder.upload(window)});
  builder.add(cuda.plan(transformOf("r2c", {job.frame}, job.frames())), frames, spectra);
  builder.add(bins, "float* y, const float2* x",
              "const float2 a = x[i]; y[i] = a.x * a.x + a.y * a.y;", {power, spectra});
  return builder.withResult(power, bins);
}

Pipeline withCufft(const Cuda& cuda, const Deconvolution& job, Values image, Values spread) {
  const std::vector<size_t> lengths(job.lengths.begin(), job.lengths.end());
  const Transform r2c = transformOf("r2c", lengths, 1);
  const size_t bins = r2c.out.distance;
  Builder builder(cuda);
  const DevicePointer transfer = spectrumOf(cuda, builder, r2c, {spread.begin(), spread.end()});
  const DevicePointer measured = builder.upload(image);
  const DevicePointer estimate = builder.upload(image);
  const DevicePointer between = builder.allocate(image.size_bytes());
  const DevicePointer spectrum = builder.allocate(bins * kComplexBytes);
  const CufftPlan forward = cuda.plan(r2c);
  const CufftPlan backward = cuda.plan(transformOf("c2r", lengths, 1, CLFFT_BACKWARD));

  builder.add(forward, estimate, spectrum);
  builder.add(bins, "float2* x, const float2* h", "x[i] = times(x[i], h[i]);",
              {spectrum, transfer});
  builder.add(backward, spectrum, between);
  builder.add(job.voxels(), "float* x, const float* image", "x[i] = image[i] / x[i];",
              {between, measured});
  builder.add(forward, between, spectrum);
  builder.add(bins, "float2* x, const float2* h", "x[i] = times(x[i], {h[i].x, -h[i].y});",
              {spectrum, transfer});
  builder.add(backward, spectrum, between);
  builder.add(job.voxels(), "float* x, const float* factor", "x[i] *= factor[i];",
              {estimate, between});
  return builder.withResult(estimate, job.voxels());
}

}  // namespace clfft::bench
