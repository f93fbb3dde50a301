// The jobs of the folder "formulas". All arithmetic between two transforms is one kernel.
#include <map>

#include "bench/pipelines/builder.hpp"

namespace clfft::bench {
namespace {

/// The spectra of a signal's frames, under a window.
struct ShortTime {
  ShortTime(const Cuda& cuda, Builder& builder, const FormulaJob& job)
      : length(job.inputs[1].values.size()),
        hop(job.sizes[0].second),
        count((job.inputs[0].values.size() - length) / hop + 1),
        bins(length / 2 + 1),
        window(builder.upload(job.inputs[1].values)),
        frames(builder.allocate(count * length * sizeof(float))),
        spectra(builder.allocate(count * bins * kComplexBytes)) {
    builder.define("quads", length / 4);
    builder.define("hop", hop / 4);
    builder.define("frames", count);
    builder.define("bins", bins);
    builder.add(count * length / 4, "float4* y, const float4* x, const float4* window",
                "const float4 a = x[i / quads * hop + i % quads], w = window[i % quads];"
                "y[i] = {a.x * w.x, a.y * w.y, a.z * w.z, a.w * w.w};",
                {frames, builder.upload(job.inputs[0].values), window});
    builder.add(cuda.plan(transformOf("r2c", {length}, count)), frames, spectra);
  }

  size_t length, hop, count, bins;
  DevicePointer window, frames, spectra;
};

Pipeline welch(const Cuda& cuda, const FormulaJob& job) {
  Builder builder(cuda);
  const ShortTime stft(cuda, builder, job);
  // The frames are free by now, and hold the partial sums.
  const DevicePointer power = builder.allocate(stft.bins * sizeof(float));
  builder.add(4096 * stft.bins, "float* y, const float2* x",
              "float sum = 0;\n#pragma unroll 8\n"
              "for (unsigned j = i; j < frames * bins; j += 4096 * bins)"
              "  sum += x[j].x * x[j].x + x[j].y * x[j].y;"
              "y[i] = sum;",
              {stft.frames, stft.spectra});
  builder.add(64 * stft.bins, "float* x",
              "float sum = 0; for (unsigned j = 0; j < 64; ++j) sum += x[i + j * 64 * bins];"
              "x[i] = sum;",
              {stft.frames});
  builder.add(stft.bins, "float* y, const float* x",
              "float sum = 0; for (unsigned j = 0; j < 64; ++j) sum += x[i + j * bins];"
              "y[i] = sum / frames;",
              {power, stft.frames});
  return builder.withResult(power, stft.bins);
}

Pipeline denoise(const Cuda& cuda, const FormulaJob& job) {
  Builder builder(cuda);
  const ShortTime stft(cuda, builder, job);
  const size_t samples = job.inputs[0].values.size();
  const DevicePointer clean = builder.allocate(samples * sizeof(float));
  builder.add(stft.count * stft.bins, "float2* x",
              "const float2 a = x[i]; const float p = a.x * a.x + a.y * a.y;"
              "const float gain = p / (p + 100) / (4 * quads); x[i] = {a.x * gain, a.y * gain};",
              {stft.spectra});
  builder.add(cuda.plan(transformOf("c2r", {stft.length}, stft.count, CLFFT_BACKWARD)),
              stft.spectra, stft.frames);
  builder.add(
      samples / 4, "float4* y, const float4* x, const float4* window",
      "float4 sum = {};"
      "for (unsigned back = 0; back < quads / hop; ++back) {"
      "  const unsigned frame = i / hop - back, n = i % hop + back * hop;"
      "  if (frame >= frames) continue;"
      "  const float4 a = x[frame * quads + n], w = window[n];"
      "  sum = {sum.x + a.x * w.x, sum.y + a.y * w.y, sum.z + a.z * w.z, sum.w + a.w * w.w};"
      "}"
      "y[i] = sum;",
      {clean, stft.frames, stft.window});
  return builder.withResult(clean, samples);
}

Pipeline channeliser(const Cuda& cuda, const FormulaJob& job) {
  const size_t taps = job.inputs[1].lengths[0];
  const size_t channels = job.inputs[1].lengths[1];
  const size_t frames = job.inputs[0].lengths[0] / channels - taps + 1;
  constexpr size_t kFramesEach = 8;  // so that a thread uses each sample for several frames
  Builder builder(cuda);
  builder.define("taps", taps);
  builder.define("channels", channels);
  builder.define("frames", frames);
  builder.define("each", kFramesEach);
  const DevicePointer output = builder.allocate(frames * channels * kComplexBytes);
  builder.add((frames + kFramesEach - 1) / kFramesEach * channels,
              "float2* __restrict__ y, const float2* __restrict__ x, const float* __restrict__ h",
              "const unsigned first = i / channels * each, n = i % channels;"
              "float2 held[each + taps - 1];\n#pragma unroll\n"
              "for (unsigned j = 0; j < each + taps - 1; ++j)"
              "  held[j] = x[min(first + j, frames + taps - 2) * channels + n];\n#pragma unroll\n"
              "for (unsigned j = 0; j < each; ++j) {"
              "  float2 sum = {};\n#pragma unroll\n"
              "  for (unsigned t = 0; t < taps; ++t) {"
              "    sum.x += held[j + t].x * h[t * channels + n];"
              "    sum.y += held[j + t].y * h[t * channels + n];"
              "  }"
              "  if (first + j < frames) y[(first + j) * channels + n] = sum;"
              "}",
              {output, builder.upload(job.inputs[0].values), builder.upload(job.inputs[1].values)});
  builder.add(cuda.plan(transformOf("c2c", {channels}, frames)), output, output);
  return builder.withResult(output, 2 * frames * channels);
}

Pipeline splitStep(const Cuda& cuda, const FormulaJob& job) {
  const size_t n = job.inputs[0].lengths[0];
  Builder builder(cuda);
  builder.define("n", n);
  const DevicePointer next = builder.allocate(n * n * kComplexBytes);
  builder.add(n * n, "float2* y, const float2* x, const float* potential",
              "const float2 a = x[i]; float2 turn;"
              "sincosf(-0.01f * (potential[i] + a.x * a.x + a.y * a.y), &turn.y, &turn.x);"
              "y[i] = times(a, turn);",
              {next, builder.upload(job.inputs[0].values), builder.upload(job.inputs[1].values)});
  builder.add(cuda.plan(transformOf("c2c", {n, n}, 1)), next, next);
  builder.add(n * n, "float2* x",
              "const float a = min(i % n, n - i % n), b = min(i / n, n - i / n); float2 turn;"
              "sincosf(-1e-6f * (a * a + b * b), &turn.y, &turn.x);"
              "x[i] = times(x[i], {turn.x / (n * n), turn.y / (n * n)});",
              {next});
  builder.add(cuda.plan(transformOf("c2c", {n, n}, 1, CLFFT_BACKWARD)), next, next);
  return builder.withResult(next, 2 * n * n);
}

Pipeline phaseCorrelation(const Cuda& cuda, const FormulaJob& job) {
  const size_t pairs = job.inputs[0].lengths[0];
  const size_t n = job.inputs[0].lengths[1];
  const size_t bins = pairs * n * (n / 2 + 1);
  Builder builder(cuda);
  builder.define("n", n);
  const CufftPlan forward = cuda.plan(transformOf("r2c", {n, n}, pairs));
  std::vector<DevicePointer> spectra;
  for (const FormulaJob::Input& input : job.inputs) {
    spectra.push_back(builder.allocate(bins * kComplexBytes));
    builder.add(forward, builder.upload(input.values), spectra.back());
  }
  builder.add(bins, "float2* a, const float2* b",
              "const float2 c = times(a[i], {b[i].x, -b[i].y});"
              "const float gain = rsqrtf(c.x * c.x + c.y * c.y + 1e6f) / (n * n);"
              "a[i] = {c.x * gain, c.y * gain};",
              spectra);
  const DevicePointer peaks = builder.allocate(pairs * n * n * sizeof(float));
  builder.add(cuda.plan(transformOf("c2r", {n, n}, pairs, CLFFT_BACKWARD)), spectra[0], peaks);
  return builder.withResult(peaks, pairs * n * n);
}

Pipeline navierStokes(const Cuda& cuda, const FormulaJob& job) {
  const size_t n = job.sizes[0].second;
  const size_t highest = job.inputs[0].lengths[2] - 1;
  const size_t kept = job.inputs[0].values.size() / 2;
  const size_t bins = n * n * (n / 2 + 1);
  Builder builder(cuda);
  builder.define("n", n);
  builder.define("half", n / 2 + 1);
  builder.define("bins", bins);
  builder.define("points", n * n * n);
  builder.define("kept", kept);
  builder.define("highest", highest);
  builder.define("side", 2 * highest + 1);
  const DevicePointer spectra = builder.allocate(6 * bins * kComplexBytes);
  const DevicePointer fields = builder.allocate(6 * n * n * n * sizeof(float));
  const DevicePointer slope = builder.allocate(3 * kept * kComplexBytes);
  std::vector<DevicePointer> pointers{spectra};
  for (const FormulaJob::Input& input : job.inputs)
    pointers.push_back(builder.upload(input.values));
  builder.add(
      bins, "float2* y, const float2* us, const float2* vs, const float2* ws",
      "const auto mode = [&](int j) { return j <= (int)n / 2 ? j : j - (int)n; };"
      "const int a = i % half, b = mode(i / half % n), c = mode(i / half / n);"
      "float2 u = {}, v = {}, w = {};"
      "if (max(a, max(abs(b), abs(c))) <= (int)highest) {"
      "  const unsigned at = ((c + side) % side * side + (b + side) % side) * (highest + 1) + a;"
      "  const float2 scale = {1.0f / points, 0};"
      "  u = times(us[at], scale); v = times(vs[at], scale); w = times(ws[at], scale);"
      "}"
      "y[i] = u; y[i + bins] = v; y[i + 2 * bins] = w;"
      "y[i + 3 * bins] = {c * v.y - b * w.y, b * w.x - c * v.x};"
      "y[i + 4 * bins] = {a * w.y - c * u.y, c * u.x - a * w.x};"
      "y[i + 5 * bins] = {b * u.y - a * v.y, a * v.x - b * u.x};",
      pointers);
  builder.add(cuda.plan(transformOf("c2r", {n, n, n}, 6, CLFFT_BACKWARD)), spectra, fields);
  builder.add(n * n * n, "float* x",
              "float f[6]; for (unsigned j = 0; j < 6; ++j) f[j] = x[i + j * points];"
              "x[i] = f[1] * f[5] - f[2] * f[4];"
              "x[i + points] = f[2] * f[3] - f[0] * f[5];"
              "x[i + 2 * points] = f[0] * f[4] - f[1] * f[3];",
              {fields});
  builder.add(cuda.plan(transformOf("r2c", {n, n, n}, 3)), fields, spectra);
  builder.add(kept, "float2* y, const float2* x",
              "const auto mode = [&](int j) { return j <= (int)highest ? j : j - (int)side; };"
              "const int k[] = {(int)(i % (highest + 1)), mode(i / (highest + 1) % side),"
              "                 mode(i / (highest + 1) / side)};"
              "const unsigned at = ((k[2] + n) % n * n + (k[1] + n) % n) * half + k[0];"
              "const float k2 = max(k[0] * k[0] + k[1] * k[1] + k[2] * k[2], 1);"
              "float2 f[3], p = {};"
              "for (unsigned j = 0; j < 3; ++j) {"
              "  f[j] = x[at + j * bins]; p.x += k[j] * f[j].x; p.y += k[j] * f[j].y;"
              "}"
              "for (unsigned j = 0; j < 3; ++j)"
              "  y[i + j * kept] = {f[j].x - k[j] * (p.x / k2), f[j].y - k[j] * (p.y / k2)};",
              {slope, spectra});
  return builder.withResult(slope, 6 * kept);
}

}  // namespace

Pipeline withCufft(const Cuda& cuda, const FormulaJob& job) {
  const std::map<std::string, Pipeline (*)(const Cuda&, const FormulaJob&)> ways{
      {"welch", welch},
      {"denoise", denoise},
      {"channeliser", channeliser},
      {"split_step", splitStep},
      {"phase_correlation", phaseCorrelation},
      {"navier_stokes", navierStokes}};
  return ways.at(job.name)(cuda, job);
}

}  // namespace clfft::bench
