#include "tools/notation.hpp"

#include <algorithm>
#include <array>
#include <locale>
#include <stdexcept>

#include "tools/parsing.hpp"

namespace clfft::tools {
namespace {

auto namedLists(Transform& transform) {
  return std::array{std::pair("in=", &transform.in.window),
                    std::pair("out=", &transform.out.window),
                    std::pair("filter=", &transform.taps),
                    std::pair("origin=", &transform.origins),
                    std::pair("instart=", &transform.in.axisStarts),
                    std::pair("outstart=", &transform.out.axisStarts),
                    std::pair("inweights=", &transform.in.weighted),
                    std::pair("outweights=", &transform.out.weighted)};
}

void parseList(const std::string& field, Transform& transform) {
  if (field == "spectrum=whole" && transform.kind() == Kind::RealToComplex) {
    transform.storeWholeSpectrum();
    return;
  }
  if (field == "effort=quick") {
    transform.effort = CLFFT_EFFORT_QUICK;
    return;
  }
  if (field.starts_with("integers=")) {
    transform.in.encoding = parseIntegers(field.substr(field.find('=') + 1));
    return;
  }
  for (const clfftResultForm form : {CLFFT_RESULT_MAGNITUDE, CLFFT_RESULT_POWER}) {
    if (field != "form=" + std::string(kFormNames.at(form))) continue;
    transform.out.form = form;
    return;
  }
  for (const auto& [name, list] : namedLists(transform)) {
    if (!field.starts_with(name)) continue;
    *list = parseLengths(field.substr(field.find('=') + 1), field, 0);
    if (list->size() <= transform.lengths.size()) return;
  }
  throw std::invalid_argument(
      "\"" + field +
      "\" is not in=, out=, filter=, origin=, instart=, outstart=, inweights= or outweights= with "
      "at most one number for each axis, nor form=magnitude or form=power, nor integers=, nor "
      "spectrum=whole for "
      "r2c");
}

CaseName partsOf(const Transform& transform) {
  const char single = transform.in.holdsHalves() || transform.out.holdsHalves() ? 'h' : 's';
  return {.kinds = transform.kinds,
          .realInput = transform.in.isReal(),
          .realOutput = transform.out.isReal(),
          .lengths = transform.lengths,
          .precision = transform.precision == CLFFT_DOUBLE ? 'd' : single,
          .batch = transform.batch,
          .inLengths = transform.in.window,
          .outLengths = transform.out.window,
          .filterLengths = transform.taps,
          .filterOrigins = transform.origins,
          .inStarts = transform.in.axisStarts,
          .outStarts = transform.out.axisStarts,
          .inWeighted = transform.in.weighted,
          .outWeighted = transform.out.weighted,
          .form = transform.out.form,
          .wholeSpectrum = transform.hasWholeSpectrum(),
          .input = transform.in.encoding,
          .isQuick = transform.effort == CLFFT_EFFORT_QUICK};
}

/// In lower case, without dashes, and with our names for NumPy's.
std::string plainKind(const std::string& typed) {
  std::string name;
  for (const char c : typed) {
    if (c != '-' && c != '_' && c != ' ') name += std::tolower(c, std::locale::classic());
  }
  if (name == "fft" || name == "complex") return "c2c";
  if (name == "rfft" || name == "real") return "r2c";
  return name == "irfft" ? "c2r" : name;
}

/// Kinds are joined by x, X or commas. The word "complex" has an x of its own.
std::vector<std::string> splitKinds(std::string text) {
  if (plainKind(text) == "c2c") return {text};
  std::ranges::replace_if(
      text, [](char c) { return c == 'X' || c == ','; }, 'x');
  return split(text, "x");
}

}  // namespace

std::vector<size_t> parseLengths(const std::string& text, const std::string& what, size_t least) {
  std::vector<size_t> lengths;
  for (const std::string& length : split(text, "x"))
    lengths.push_back(parseCount(length, what, least));
  return lengths;
}

Encoding parseIntegers(const std::string& text) {
  std::string names;
  for (const EncodingRow& row : kEncodings) {
    if (!row.isInteger) continue;
    if (row.name == text) return row.value;
    names.append(names.empty() ? "" : ", ").append(row.name);
  }
  throw std::invalid_argument("\"" + text + "\" is not one of the integer types " + names);
}

void parseKind(const std::string& text, Transform& transform) {
  transform.kinds.clear();
  transform.in.layout = transform.out.layout = CLFFT_COMPLEX_INTERLEAVED;
  for (const std::string& typed : splitKinds(text)) {
    std::string name = plainKind(typed);
    if (transform.kinds.empty() && (name == "r2c" || name == "c2r")) {
      transform.in.layout = name == "r2c" ? CLFFT_REAL : CLFFT_HERMITIAN_INTERLEAVED;
      transform.out.layout = name == "r2c" ? CLFFT_HERMITIAN_INTERLEAVED : CLFFT_REAL;
      name = "c2c";
    }
    if (name == "r2c" || name == "c2r")
      throw std::invalid_argument("in " + text + ", " + name +
                                  " must come first: that axis is halved");
    const bool realFilter = name.starts_with("rco") || name.starts_with("rlco");
    const auto found =
        std::ranges::find(kAxisKinds, name.substr(realFilter ? 1 : 0), &AxisKind::name);
    if (found == kAxisKinds.end()) {
      throw std::invalid_argument((typed == text ? "\"" : "in " + text + ", \"") + typed +
                                  "\" is not one of the kinds c2c, r2c, c2r, dct1 to dct4, dst1 to "
                                  "dst4, [r][l]conv, [r][l]corr and batch");
    }
    transform.kinds.push_back(found->value);
    if (realFilter) transform.in.layout = transform.out.layout = CLFFT_REAL;
  }
  if (transform.kind() == Kind::Cosine) transform.in.layout = transform.out.layout = CLFFT_REAL;
  if (transform.kinds == std::vector{CLFFT_AXIS_FOURIER}) transform.kinds.clear();
}

std::string kindName(const Transform& transform) {
  return partsOf(transform).kind();
}

Transform parseCase(const std::string& text) {
  const std::vector<std::string> fields = split(text, ":");
  if (fields.size() < 3 || (fields[2] != "s" && fields[2] != "d" && fields[2] != "h")) {
    throw std::invalid_argument("\"" + text + "\" is not of the form KIND:LENGTHS:s|d|h[:BATCH]");
  }
  Transform transform{.lengths = parseLengths(fields[1]),
                      .batch = 0,
                      .precision = fields[2] == "d" ? CLFFT_DOUBLE : CLFFT_SINGLE};
  parseKind(fields[0], transform);
  if (fields[2] == "h") transform.in.encoding = transform.out.encoding = Encoding::Half;
  for (size_t i = 3; i < fields.size(); ++i) {
    if (i == 3 && fields[i].find('=') == std::string::npos) {
      transform.batch = parseCount(fields[i], "the batch", 1);
    } else {
      parseList(fields[i], transform);
    }
  }
  packUnsetStrides(transform);
  return transform;
}

std::string caseName(const Transform& transform) {
  return partsOf(transform).text();
}

}  // namespace clfft::tools
