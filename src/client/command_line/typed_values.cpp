#include "client/command_line/typed_values.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <charconv>
#include <cstdint>
#include <optional>
#include <stdexcept>

#include "client/common/excerpt.hpp"
#include "tools/parsing.hpp"

namespace clfft::client {
namespace {

std::invalid_argument wrongWord(const std::string& what, const std::string& word,
                                const std::string& fault) {
  return std::invalid_argument(what + " is " + inQuotes(word) + ", which " + fault);
}

std::optional<size_t> digitsIn(const std::string& text, const std::string& what) {
  const std::string digits = boost::trim_copy(text);
  const char* const last = digits.data() + digits.size();
  size_t value = 0;
  const auto [end, error] =
      std::from_chars(digits.data() + (digits.starts_with('+') ? 1 : 0), last, value);
  if (error == std::errc::result_out_of_range) throw wrongWord(what, text, "is too large");
  return error == std::errc() && end == last ? std::optional(value) : std::nullopt;
}

/// Without the brackets of a tuple or a list, and the comma that ends a tuple of one.
std::string withoutBrackets(std::string text) {
  boost::trim(text);
  const bool enclosed = (text.starts_with('(') && text.ends_with(')')) ||
                        (text.starts_with('[') && text.ends_with(']'));
  if (!enclosed) return text;
  return text.substr(1, text.size() - (text.ends_with(",)") ? 3 : 2));
}

}  // namespace

size_t Term::value(const std::string& what) const {
  if (base == 0) return exponent;
  size_t power = 1;
  for (size_t i = 0; i < exponent; ++i) {
    if (power > SIZE_MAX / base)
      throw wrongWord(what, std::to_string(base) + "^" + std::to_string(exponent), "is too large");
    power *= base;
  }
  return power;
}

Term readTerm(const std::string& text, const std::string& what, size_t least,
              const std::string& forms) {
  const std::vector<std::string> pieces =
      tools::split(boost::replace_all_copy(text, "**", "^"), "^");
  const bool isPower = pieces.size() == 2;
  const std::optional<size_t> base = isPower ? digitsIn(pieces.front(), what) : 0;
  const std::optional<size_t> exponent = digitsIn(isPower ? pieces.back() : text, what);
  if (base && exponent && (!isPower || *base >= 2)) {
    const Term term{*base, *exponent};
    if (term.value(what) >= least) return term;
  }
  throw wrongWord(what, text,
                  "is not a whole number of " + std::to_string(least) + " or more; write " + forms);
}

size_t readNumber(const std::string& text, const std::string& what, size_t least, size_t most,
                  const std::string& forms) {
  const size_t number = readTerm(text, what, least, forms).value(what);
  if (number <= most) return number;
  throw std::invalid_argument(what + " is " + excerpt(text) + ", and may be at most " +
                              std::to_string(most));
}

std::vector<std::string> splitAxes(const std::string& text) {
  std::string plain = boost::replace_all_copy(text, "**", "^");
  for (const char* sign : {"X", "*", "\xc3\x97"}) boost::replace_all(plain, sign, "x");
  return tools::split(plain, "x");
}

std::vector<size_t> readList(const std::string& text, const std::string& what, size_t least,
                             const std::string& forms) {
  const std::string list = withoutBrackets(text);
  std::vector<std::string> pieces = tools::split(list, ",");
  const bool byCommas = pieces.size() > 1;
  if (!byCommas) pieces = splitAxes(list);

  std::vector<size_t> numbers;
  for (const std::string& piece : pieces) {
    // "1,024" is a thousand and more, not 1x24.
    if (byCommas && piece.size() == 3 && piece.starts_with('0')) {
      throw wrongWord(what, text, "has a comma inside a number; write 1024, or 64,32 for two axes");
    }
    const std::string place =
        pieces.size() > 1 ? "in " + what + " " + excerpt(text) + ", a number" : what;
    numbers.push_back(readTerm(piece, place, least, forms).value(place));
  }
  return numbers;
}

std::string inQuotes(const std::string& word) {
  return '"' + excerpt(word) + '"';
}

}  // namespace clfft::client
