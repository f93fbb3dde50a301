#include "planning/formulas.hpp"

#include "api/formula/lengths.hpp"

namespace clfft::test {
namespace {

constexpr const char* kWelch = R"(
in real signal[hop*frame + n], window[n]
out power[k] = mean(abs2(rfft(window * signal, n -> k)), frame)
)";

constexpr const char* kDenoise = R"(
in real noisy[hop*frame + n], window[n]
scalar level
bins = rfft(window * noisy, n -> k)
out clean[hop*frame + n] = window * irfft(where(abs2(bins) > level, bins, 0), k -> n)
)";

constexpr const char* kChanneliser = R"(
in complex signal[len(n)*frame + len(n)*tap + n]
in real taps[tap, n]
out channels[frame, k] = fft(sum(taps * signal, tap), n -> k)
)";

constexpr const char* kRefocus = R"(
in complex hologram[y, x]
scalar step, pitch
phase = step * index(depth) * sqrt(max(1 - pitch^2 * (mode(ky)^2 + mode(kx)^2), 0))
field = ifft(fft(hologram, y -> ky, x -> kx) * cis(phase), ky -> y, kx -> x)
out image[depth, y, x] = abs2(field)
)";

constexpr const char* kSplitStep = R"(
in complex psi[y, x]
in real trap[y, x]
scalar dt, g, kinetic
kicked = fft(psi * cis(-dt * (trap + g * abs2(psi))), y -> ky, x -> kx)
out next[y, x] = ifft(kicked * cis(-kinetic * (mode(ky)^2 + mode(kx)^2)), ky -> y, kx -> x)
)";

constexpr const char* kPhaseCorrelation = R"(
in real a[pair, y, x], b[pair, y, x]
cross = rfft(a, y -> ky, x -> kx) * conj(rfft(b, y -> ky, x -> kx))
out peaks[pair, y, x] = irfft(cross / (abs(cross) + 1e-20), ky -> y, kx -> x)
)";

constexpr const char* kNavierStokes = R"(
in complex U[kz, ky, kx], V[kz, ky, kx], W[kz, ky, kx]
u = irfft(U, kz -> z : N, ky -> y : N, kx -> x : N)
v = irfft(V, kz -> z : N, ky -> y : N, kx -> x : N)
w = irfft(W, kz -> z : N, ky -> y : N, kx -> x : N)
p = irfft(1j * (mode(ky) * W - mode(kz) * V), kz -> z : N, ky -> y : N, kx -> x : N)
q = irfft(1j * (mode(kz) * U - mode(kx) * W), kz -> z : N, ky -> y : N, kx -> x : N)
r = irfft(1j * (mode(kx) * V - mode(ky) * U), kz -> z : N, ky -> y : N, kx -> x : N)
out A[kz, ky, kx] = rfft(v * r - w * q, z -> kz : N, y -> ky : N, x -> kx : N)
out B[kz, ky, kx] = rfft(w * p - u * r, z -> kz : N, y -> ky : N, x -> kx : N)
out C[kz, ky, kx] = rfft(u * q - v * p, z -> kz : N, y -> ky : N, x -> kx : N)
)";

constexpr const char* kChirpZ = R"(
in complex signal[item, n], before[n], chirp[k], after[m]
out zoom[item, m] = after * ifft(chirp * fft(before * signal, n -> k : padded), k -> m : padded)
)";

constexpr const char* kAnalytic = R"(
in real signal[item, n]
gain = where(mode(k) > 0, 2, (mode(k) == 0) + (2 * mode(k) == -len(k)))
out analytic[item, n] = ifft(gain * fft(signal, n -> k), k -> n)
)";

}  // namespace

std::vector<FormulaJob> formulaJobs() {
  const std::map<std::string, Count> frames{{"hop", 256}, {"n", 1024}, {"frame", 262141}};
  return {{"welch", kWelch, frames},
          {"denoise", kDenoise, frames},
          {"channeliser", kChanneliser, {{"n", 1024}, {"tap", 8}, {"frame", 65529}}},
          {"refocus", kRefocus, {{"depth", 16}, {"y", 1024}, {"x", 1024}}},
          {"split_step", kSplitStep, {{"y", 2048}, {"x", 2048}}},
          {"phase_correlation", kPhaseCorrelation, {{"pair", 64}, {"y", 1024}, {"x", 1024}}},
          {"navier_stokes", kNavierStokes, {{"N", 256}, {"kz", 171}, {"ky", 171}, {"kx", 86}}},
          {"chirp_z", kChirpZ, {{"item", 4096}, {"n", 1000}, {"m", 500}, {"padded", 2048}}},
          {"analytic", kAnalytic, {{"item", 4096}, {"n", 4096}}}};
}

Request requestFor(const FormulaJob& job) {
  const ParsedFormula parsed = parseFormula(job.text, Precision::Single);
  GivenLengths given{.arrays = std::vector<GivenArray>(parsed.arrayNames.size())};
  for (const std::string& name : parsed.axisNames)
    given.lengths.push_back(job.lengths.contains(name) ? job.lengths.at(name) : 0);
  return {programOf(withLengths(parsed, given), Precision::Single)};
}

}  // namespace clfft::test
