#include "client/self_test/cases.hpp"

namespace clfft::client {

// Compiling takes most of the time, so each case covers several things at once.
std::vector<SelfTestCase> selfTestCases() {
  return {
      // Complex, in one pass.
      {"-x 16 -b 3"},
      {"--sweep 1024 -o"},
      {"-x 4096 -b 5 --inv"},
      {"-x 2048 -b 3 -o --double"},
      {"-x 1155 -b 7 -o --inLayout 2 --outLayout 2"},
      {"-x 60 -b 33 -o --isX 33 --iD 1 --osX 2 --oD 125 --outLayout 2"},
      {"-x 243 -b 10 --isX 3 --double --inv"},
      // Primes: a butterfly of their own, Rader's algorithm and Bluestein's.
      {"-x 13 -b 100 -o"},
      {"-x 31 -b 50 --double"},
      {"-x 257 -b 9"},
      {"-x 1019 -b 4 -o --inv"},
      {"-x 100003 -o"},
      // Several passes, or several axes.
      {"--sweep 1048576 -o"},
      {"-x 200000 -b 2 --double"},
      {"--sweep 512x512"},
      {"-x 20 -y 18 -z 14 -b 2 -o --osY 23 --inv"},
      {"--kind c2cxbatchxc2c --shape 6x5x8x3 --skip-in 3"},
      // Real.
      {"--kind r2c --sweep 4096 -o"},
      {"--kind c2r -x 1000 -b 3 --double"},
      {"--kind r2c -x 67 -b 5"},
      {"-x 135 -b 4 -o --inLayout 4 --outLayout 5"},
      {"--kind r2c -x 120 -y 50 -b 2 --double"},
      {"--kind c2r -x 64 -y 48 -b 2 -o"},
      {"--kind r2c -x 262144"},
      // Cosines and sines.
      {"--kind dct2xdct3 -x 64 -y 30 -b 2"},
      {"--kind dct1xdst1 -x 33 -y 15 -o"},
      {"--kind dst2xdst3 -x 25 -y 16 --double"},
      {"--kind dct4xdst4 -x 48 -y 21 -o"},
      // Filters.
      {"--kind conv -x 256 -b 4"},
      {"--kind rlconv -x 100 -y 40 --filter 7x5 --origin 3x2 -o"},
      {"--kind lcorr -x 90 -b 3 --filter 11 --double"},
      // Padding, halves and callbacks.
      {"-x 128 -b 6 -o --stored-in 50 --stored-out 100 --skip-out 5"},
      {"-x 256 -b 8 -o --storage half"},
      {"-x 16 -b 3", true},
  };
}

void addCallbacks(const tools::Plan& plan) {
  constexpr const char* kLoad = R"(
float2 load(__global void* in, uint offset, __global void* user) {
  return 4.0f * ((__global float2*)in)[offset];
})";
  constexpr const char* kStore = R"(
void store(__global void* out, uint offset, __global void* user, float2 value) {
  ((__global float2*)out)[offset] = 2.0f * value;
})";
  tools::require(clfftSetPlanCallback(plan.get(), "load", kLoad, 0, PRECALLBACK, nullptr, 0));
  tools::require(clfftSetPlanCallback(plan.get(), "store", kStore, 0, POSTCALLBACK, nullptr, 0));
  tools::require(clfftSetPlanScaleDouble(plan.get(), CLFFT_FORWARD, 1.0 / 8));
}

}  // namespace clfft::client
