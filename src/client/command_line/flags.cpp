#include "client/command_line/flags.hpp"

#include <boost/program_options/value_semantic.hpp>
#include <sstream>

namespace clfft::client {
namespace {

namespace po = boost::program_options;

constexpr const char* kIntroduction = R"(Examples:
  clfft-client 1100x1100                        check and time one transform
  clfft-client -x 2^12 -b 1000 --kind r2c -p 50 a batch of real ones, timed 50 times
  clfft-client --sweep 2^4..2^20 --plot a.svg   many sizes, as a table and a chart
  clfft-client --pad 1100x1100                  would a larger size be faster?
  clfft-client 4096 -b 1000 --json > old.json   save the times,
  clfft-client 4096 -b 1000 --compare old.json  and see later whether they have changed
  clfft-client 1000 -b 4096 --tune              find and keep the fastest kernels
  clfft-client 256x256 --nufft 10^6             a non-uniform FFT of a million points
  clfft-client --calibrate                      fit all later plans to this GPU
  clfft-client --doctor                         why is there no device?

Usage: clfft-client [SIZE] [flags]
Runs, checks and times Fourier transforms. A SIZE is such as 1000, 2^10 or 64x32, fastest axis first.
)";

/// Numbers are taken as text, because Boost would turn -1 into a huge unsigned one.
po::typed_value<std::string>* value(const char* name, const char* initial = nullptr) {
  auto* const typed = po::value<std::string>()->value_name(name);
  return initial != nullptr ? typed->default_value(initial) : typed;
}

constexpr unsigned kWidth = 100;

// clang-format off
po::options_description deviceFlags() {
  po::options_description flags("Device (the first GPU, or else the first device)", kWidth);
  flags.add_options()
    ("gpu,g", "a GPU")
    ("cpu,c", "a CPU")
    ("all,a", "a device of any type")
    ("platform", value("N"), "this platform, counting from 0")
    ("device", value("N"), "this device of the platform, among those of the chosen type")
    ("printChosen", "describe the chosen platform and device")
    ("clinfo,i", "describe all platforms and devices, and exit");
  return flags;
}

po::options_description transformFlags() {
  po::options_description flags("Transform", kWidth);
  flags.add_options()
    ("lenX,x", value("N", "1024"), "length of the first, fastest axis")
    ("lenY,y", value("N", "1"), "length of the second axis")
    ("lenZ,z", value("N", "1"), "length of the third axis")
    ("batchSize,b", value("N", "1"), "transforms in one run")
    ("isX", value("N", "1"), "input stride of the first axis")
    ("isY", value("N", "0"), "input stride of the second axis; 0 is packed")
    ("isZ", value("N", "0"), "input stride of the third axis")
    ("iD", value("N", "0"), "input distance between transforms")
    ("osX", value("N", "1"), "output stride of the first axis")
    ("osY", value("N", "0"), "output stride of the second axis")
    ("osZ", value("N", "0"), "output stride of the third axis")
    ("oD", value("N", "0"), "output distance between transforms")
    ("inLayout", value("N", "1"), "1 complex interleaved, 2 complex planar, 3 Hermitian interleaved, "
                                  "4 Hermitian planar, 5 real; or a word, such as real")
    ("outLayout", value("N", "1"), "likewise")
    ("outPlace,o", "out of place")
    ("inPlace", "in place, which is the default")
    ("double", "double precision")
    ("precision", value("single|double"), "single is the default")
    ("inv", "backward, or a filter's adjoint; also --inverse")
    ("forward", "forward, which is the default")
    ("sweep", value("SIZES"), "many sizes, such as 100,64x64,16..32,100..200:10,2^4..2^20,8x8..64x64:8")
    ("pad", value("SIZE"), "time this size, or a case such as r2c:61:d, and the larger ones that may be faster, and rank them")
    ("fill", value("MIB"), "in --sweep or --pad without -b, or in --self-test, the size that each batch fills (256 on a GPU, else 32)");
  return flags;
}

po::options_description extensionFlags() {
  po::options_description flags("Beyond clFFT (a LIST has a number for each axis, such as 64x32 or 64,32)", kWidth);
  flags.add_options()
    ("kind", value("KIND"), "c2c, r2c, c2r, dct1 to dct4, dst1 to dst4, batch; conv (circular), lconv (linear), rconv and "
                            "rlconv (of real data), and the same with corr; or one for each axis, such as dct2xdst2")
    ("shape", value("LIST"), "the lengths of up to 32 axes")
    ("stored-in", value("LIST"), "read only this much of each axis, as if zeros followed; 0 is all")
    ("stored-out", value("LIST"), "write only this much of each axis")
    ("filter", value("LIST"), "the lengths of a convolution's filter; a batch axis's own length gives each item its own")
    ("origin", value("LIST"), "its tap that has no delay")
    ("start-in", value("LIST"), "where the stored part of each axis starts; it wraps around the end")
    ("start-out", value("LIST"), "likewise; half of each length centres a spectrum")
    ("weigh-in", value("LIST"), "1 for each axis that gets a Hamming window")
    ("weigh-out", value("LIST"), "1 for each axis whose results get a ramp")
    ("reverse-in", value("LIST"), "1 for each axis with a negative stride; one more number is for the batch")
    ("reverse-out", value("LIST"), "likewise, out of place")
    ("form", value("plain|magnitude|power"), "what is stored of each result")
    ("spectrum", value("half|whole"), "which bins an r2c stores")
    ("skip-in", value("N", "0"), "elements before the input")
    ("skip-out", value("N", "0"), "elements before the output, out of place")
    ("storage", value("full|half"), "how the numbers are kept in memory")
    ("integers", value("TYPE"), "the input is [u]int8, [u]int16 or [u]int32")
    ("effort", value("full|quick"), "quick takes kernels that many sizes share");
  return flags;
}

po::options_description measuringFlags() {
  po::options_description flags("Checking and timing", kWidth);
  flags.add_options()
    ("profile,p", value("N", "1"), "time this many runs; 1 is no timing")
    ("rounds", value("N"), "then time this many short rounds against a fixed kernel, for --compare (16 with --json or "
                           "--compare, else 0)")
    ("verify", "also check random data against FFTW")
    ("tune", "first time several kernels, and keep the fastest for later plans")
    ("explain", "show the plan's passes")
    ("json", "print the results as JSON")
    ("csv", "print the results as CSV")
    ("trace", value("FILE"), "write each kernel's start and end, for Perfetto")
    ("plot", value("FILE.svg"), "draw the speeds against the copy ceiling")
    ("compare", value("OLD.json"), "compare with an earlier --json");
  return flags;
}

po::options_description otherFlags() {
  po::options_description flags("Other", kWidth);
  flags.add_options()
    ("nufft", value("POINTS"), "check and time the non-uniform FFT between this many random points and the SIZE's modes")
    ("tolerance", value("EPS", "1e-5"), "of --nufft")
    ("calibrate", "measure the device, keep the results for all later plans, and exit")
    ("precompile", "only put the kernels in the cache")
    ("cache-info", "describe the kernel cache, and exit")
    ("cache-clear", "empty the kernel cache, and exit")
    ("doctor", "try each installed OpenCL driver, and exit")
    ("time-limit", value("SECONDS", "60"), "how long --doctor waits for a device")
    ("self-test", "check and time a varied set of transforms, and write a report for a bug")
    ("report", value("FILE", "clfft-self-test.txt"), "where --self-test writes it")
    ("cases", value("N"), "run only the first N cases of --self-test")
    ("dumpKernels,d", "write each kernel's source to the working directory")
    ("version,v", "print the versions, then go on")
    ("help,h", "print this text, and exit");
  return flags;
}
// clang-format on

}  // namespace

po::options_description knownFlags() {
  po::options_description all(kWidth);
  all.add(deviceFlags())
      .add(transformFlags())
      .add(extensionFlags())
      .add(measuringFlags())
      .add(otherFlags());
  return all;
}

std::string helpText() {
  std::ostringstream text;
  text << kIntroduction << knownFlags();
  return text.str();
}

}  // namespace clfft::client
