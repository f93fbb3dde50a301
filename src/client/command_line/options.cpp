#include "client/command_line/options.hpp"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/join.hpp>
#include <boost/lexical_cast/try_lexical_convert.hpp>
#include <boost/program_options.hpp>
#include <set>

#include "client/command_line/bare_size.hpp"
#include "client/command_line/flags.hpp"
#include "client/command_line/spelling.hpp"
#include "client/command_line/sweep.hpp"
#include "client/command_line/typed_values.hpp"
#include "tools/notation.hpp"

namespace clfft::client {
namespace {

namespace po = boost::program_options;

constexpr size_t kRunsWhenImplied = 20;
constexpr size_t kMostRuns = 100'000'000;
constexpr size_t kRoundsWhenImplied = 16;
constexpr size_t kMostRounds = 1000;

std::string formsOfNumber(const std::string& flag) {
  if (flag.starts_with("len")) return "1000 or 2^10, or --shape 64x32 for two axes";
  if (flag == "platform" || flag == "device") return "an index that -i lists, such as 0";
  if (flag.ends_with("Layout")) return "1 to 5";
  return flag == "fill" ? "the MiB, such as 32" : "one such as 20 or 2^4";
}

class FlagValues {
 public:
  explicit FlagValues(const std::vector<std::string>& arguments) {
    const po::options_description known = knownFlags();
    const Words words = withCaseSpelledOut(spellOut(arguments, known));
    po::store(po::command_line_parser(words.flags).options(known).run(), map_);
    if (words.bare.empty() || given("help")) return;
    po::store(po::command_line_parser(flagsForBareSize(words, known)).options(known).run(), map_);
    hasBareSize_ = true;
  }

  [[nodiscard]] bool hasBareSize() const { return hasBareSize_; }

  [[nodiscard]] bool given(const std::string& name) const {
    return map_.count(name) != 0 && !map_[name].defaulted();
  }

  [[nodiscard]] std::string text(const std::string& name) const {
    return map_.count(name) == 0 ? "" : map_[name].as<std::string>();
  }

  [[nodiscard]] size_t number(const std::string& name, size_t least = 0,
                              size_t most = SIZE_MAX) const {
    return readNumber(text(name), "--" + name, least, most, formsOfNumber(name));
  }

  /// One of the words, which may be typed in any case, or "" if the flag was not given.
  [[nodiscard]] std::string word(const std::string& name,
                                 const std::vector<std::string>& words) const {
    std::string typed = boost::to_lower_copy(text(name), std::locale::classic());
    if (!given(name) || std::ranges::count(words, typed) > 0) return typed;
    throw std::invalid_argument("--" + name + " is " + boost::join(words, " or ") + ", not " +
                                inQuotes(text(name)));
  }

  [[nodiscard]] std::optional<size_t> optionalNumber(const std::string& name) const {
    return given(name) ? std::optional(number(name)) : std::nullopt;
  }

  [[nodiscard]] std::vector<size_t> list(const std::string& name, size_t least = 0) const {
    return given(name) ? readList(text(name), "--" + name, least) : std::vector<size_t>();
  }

  [[nodiscard]] std::vector<size_t> list(const std::string& name, const std::string& forms) const {
    return given(name) ? readList(text(name), "--" + name, 0, forms) : std::vector<size_t>();
  }

  /// The value that goes with the flag that was given. At most one may be.
  template <class T>
  [[nodiscard]] T oneOf(const std::vector<std::pair<std::string, T>>& choices, T otherwise) const {
    std::string chosen;
    for (const auto& [name, meaning] : choices) {
      if (!given(name)) continue;
      if (!chosen.empty()) refuseTogether(chosen, name);
      chosen = name;
      otherwise = meaning;
    }
    return otherwise;
  }

  void refuseTogether(const std::string& a, const std::string& b) const {
    if (given(a) && given(b))
      throw std::invalid_argument("--" + a + " and --" + b + " exclude each other");
  }

 private:
  po::variables_map map_;
  bool hasBareSize_ = false;
};

clfftLayout layoutKind(const FlagValues& values, const std::string& name) {
  // In the order of their numbers.
  const std::vector<std::string> words{"interleaved", "planar", "hermitian", "hermitian-planar",
                                       "real"};
  if (values.text(name).find_first_of("0123456789") != std::string::npos)
    return static_cast<clfftLayout>(values.number(name, 1, CLFFT_REAL));
  const auto found = std::ranges::find(words, values.word(name, words));
  return static_cast<clfftLayout>(1 + (found - words.begin()));
}

clfftPrecision precisionOf(const FlagValues& values) {
  const std::string word = values.word("precision", {"single", "double"});
  if (word == "single" && values.given("double"))
    throw std::invalid_argument("--double and single precision exclude each other");
  return word == "double" || values.given("double") ? CLFFT_DOUBLE : CLFFT_SINGLE;
}

bool hasManySizes(const FlagValues& values) {
  return values.given("sweep") || values.given("pad");
}

tools::DataLayout layoutOf(const FlagValues& values, const std::string& side) {
  const std::string letter = side.substr(0, 1);
  return {
      layoutKind(values, side + "Layout"),
      {values.number(letter + "sX"), values.number(letter + "sY"), values.number(letter + "sZ")},
      values.number(letter + "D"),
      values.list("stored-" + side)};
}

void addExtensions(const FlagValues& values, tools::Transform& t) {
  if (values.given("kind")) tools::parseKind(values.text("kind"), t);
  if (values.word("spectrum", {"half", "whole"}) == "whole") {
    if (t.kind() != tools::Kind::RealToComplex)
      throw std::invalid_argument("--spectrum needs --kind r2c");
    t.storeWholeSpectrum();
  }
  if (values.given("shape")) t.lengths = values.list("shape", 1);
  if (values.given("pad")) t.lengths = values.list("pad", 1);
  t.taps = values.list("filter");
  t.origins = values.list("origin");
  if (values.word("storage", {"full", "half"}) == "half")
    t.in.encoding = t.out.encoding = Encoding::Half;
  if (values.given("integers")) t.in.encoding = tools::parseIntegers(values.text("integers"));
  if (const std::string effort = values.word("effort", {"full", "quick"}); !effort.empty())
    t.effort = effort == "quick" ? CLFFT_EFFORT_QUICK : CLFFT_EFFORT_FULL;
  if (t.effort == CLFFT_EFFORT_QUICK && values.given("tune"))
    throw std::invalid_argument("--tune and quick effort exclude each other");
  const std::string switches = "1 or 0 for each axis, such as 1x0";
  for (const auto& [side, name] : {std::pair(&t.in, "in"), std::pair(&t.out, "out")}) {
    side->axisStarts = values.list(std::string("start-") + name,
                                   "an index for each axis, and for -4 the length less 4");
    side->weighted = values.list(std::string("weigh-") + name, switches);
    side->reversed = values.list(std::string("reverse-") + (t.inPlace ? "in" : name), switches);
  }
  const std::string form = values.word("form", {kFormNames.begin(), kFormNames.end()});
  if (!form.empty())
    t.out.form =
        static_cast<clfftResultForm>(std::ranges::find(kFormNames, form) - kFormNames.begin());
  for (const std::string name : {"skip-out", "reverse-out", "integers"}) {
    if (t.inPlace && values.given(name)) throw std::invalid_argument("--" + name + " needs -o");
  }
  t.in.start = tools::product({values.number("skip-in"), t.in.scalarsPerStride()});
  t.out.start = t.inPlace ? t.in.start
                          : tools::product({values.number("skip-out"), t.out.scalarsPerStride()});
}

tools::Transform transformOf(const FlagValues& values) {
  tools::Transform transform{
      .lengths = {values.number("lenX", 1), values.number("lenY", 1), values.number("lenZ", 1)},
      .batch =
          hasManySizes(values) && !values.given("batchSize") ? 0 : values.number("batchSize", 1),
      .precision = precisionOf(values),
      .direction = values.given("inv") ? CLFFT_BACKWARD : CLFFT_FORWARD,
      .inPlace = !values.given("outPlace"),
      .in = layoutOf(values, "in"),
      .out = layoutOf(values, "out")};
  while (transform.lengths.size() > 1 && transform.lengths.back() == 1)
    transform.lengths.pop_back();
  addExtensions(values, transform);
  if (transform.inPlace && !transform.in.isHermitian() && !transform.out.isHermitian()) {
    transform.out.strides = transform.in.strides;
    transform.out.distance = transform.in.distance;
  }
  return transform;
}

void refuseContradictions(const FlagValues& values) {
  for (const char* name : {"lenX", "lenY", "lenZ", "isY", "isZ", "iD", "osY", "osZ", "oD"}) {
    values.refuseTogether("sweep", name);
    values.refuseTogether("pad", name);
  }
  for (const char* name : {"lenX", "lenY", "lenZ", "sweep", "pad"})
    values.refuseTogether("shape", name);
  for (const char* name : {"inLayout", "outLayout"}) values.refuseTogether("kind", name);
  values.refuseTogether("sweep", "pad");
  values.refuseTogether("calibrate", "tune");
  values.refuseTogether("fill", "batchSize");
  values.refuseTogether("inv", "forward");
  values.refuseTogether("outPlace", "inPlace");
  if (values.given("fill") && !hasManySizes(values) && !values.given("self-test"))
    throw std::invalid_argument("--fill needs --sweep, --pad or --self-test");
  for (const std::string name : {"report", "cases"}) {
    if (values.given(name) && !values.given("self-test"))
      throw std::invalid_argument("--" + name + " needs --self-test");
  }
}

void setRunsAndRounds(const FlagValues& values, Options& options) {
  bool needsTimes = false;
  for (const std::string name : {"trace", "plot", "compare", "pad", "rounds"}) {
    if (!values.given(name) || (name == "rounds" && values.number(name) == 0)) continue;
    needsTimes = true;
    if (values.given("profile") && values.number("profile") < 2)
      throw std::invalid_argument("--" + name + " needs -p of 2 or more");
  }
  const bool implied = needsTimes || values.given("sweep") || values.hasBareSize();
  options.runs = implied && !values.given("profile") ? kRunsWhenImplied
                                                     : values.number("profile", 0, kMostRuns);
  // JSON with times may become a baseline, though a ranking of paddings is not meant as one.
  const bool isCompared = values.given("compare") || (values.given("json") && !values.given("pad"));
  options.rounds = isCompared && options.runs > 1 ? kRoundsWhenImplied : 0;
  if (values.given("rounds")) options.rounds = values.number("rounds", 0, kMostRounds);
}

void setNufft(const FlagValues& values, Options& options) {
  if (options.command != Command::Nufft) {
    if (values.given("tolerance")) throw std::invalid_argument("--tolerance needs --nufft");
    return;
  }
  const std::set<std::string> suitable{"nufft",   "tolerance",   "lenX",   "lenY",      "lenZ",
                                       "shape",   "batchSize",   "double", "precision", "profile",
                                       "explain", "gpu",         "cpu",    "all",       "platform",
                                       "device",  "printChosen", "version"};
  const po::options_description known = knownFlags();
  for (const auto& flag : known.options()) {
    if (!suitable.contains(flag->long_name())) values.refuseTogether("nufft", flag->long_name());
  }
  options.nufftPoints = values.number("nufft", 1, 500'000'000);
  if (!values.given("profile")) options.runs = kRunsWhenImplied;
  if (!boost::conversion::try_lexical_convert(values.text("tolerance"), options.tolerance))
    throw std::invalid_argument("--tolerance is a number such as 1e-5, not " +
                                inQuotes(values.text("tolerance")));
}

}  // namespace

Options parseOptions(const std::vector<std::string>& arguments) {
  const FlagValues values(arguments);
  if (values.given("help")) return {.command = Command::Help};
  refuseContradictions(values);

  Options options;
  options.command = values.oneOf<Command>({{"clinfo", Command::ListDevices},
                                           {"nufft", Command::Nufft},
                                           {"doctor", Command::Doctor},
                                           {"self-test", Command::SelfTest},
                                           {"calibrate", Command::Calibrate},
                                           {"precompile", Command::Precompile},
                                           {"cache-info", Command::ShowCache},
                                           {"cache-clear", Command::ClearCache}},
                                          Command::Run);
  options.format =
      values.oneOf<Format>({{"json", Format::Json}, {"csv", Format::Csv}}, Format::Text);
  if (options.command != Command::Run && options.format != Format::Text) {
    values.refuseTogether("nufft", options.format == Format::Json ? "json" : "csv");
    throw std::invalid_argument("--json and --csv apply only to running transforms");
  }
  if (values.hasBareSize() && options.command != Command::Run &&
      options.command != Command::Precompile && options.command != Command::Nufft) {
    throw std::invalid_argument("a size applies only to running or precompiling transforms");
  }
  options.device = {
      values.oneOf<cl_device_type>(
          {{"gpu", CL_DEVICE_TYPE_GPU}, {"cpu", CL_DEVICE_TYPE_CPU}, {"all", CL_DEVICE_TYPE_ALL}},
          CL_DEVICE_TYPE_ALL),
      values.optionalNumber("platform"), values.optionalNumber("device")};
  options.transform = transformOf(values);
  if (values.given("sweep")) options.sweep = parseSweep(values.text("sweep"));
  options.pad = values.given("pad");
  if (values.given("fill")) options.fillMebibytes = values.number("fill", 1, SIZE_MAX >> 20);
  options.printVersion = values.given("version");
  options.printChosen = values.given("printChosen");
  options.dumpKernels = values.given("dumpKernels");
  options.verify = values.given("verify");
  options.tune = values.given("tune");
  options.explain = values.given("explain");
  options.tracePath = values.text("trace");
  options.plotPath = values.text("plot");
  options.comparePath = values.text("compare");
  options.timeLimitSeconds = values.number("time-limit", 1, 86400);
  options.reportPath = values.text("report");
  if (values.given("cases")) options.selfTestCases = values.number("cases", 1);
  setRunsAndRounds(values, options);
  setNufft(values, options);
  return options;
}

}  // namespace clfft::client
