#include "api/formula/tokens.hpp"

#include <algorithm>
#include <locale>
#include <sstream>
#include <utility>

#include "model/text.hpp"

namespace clfft {
namespace {

constexpr std::string_view kDecimalDigits = "0123456789";
constexpr std::string_view kNameCharacters =
    "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// Where the run of these characters that begins at `start` ends.
std::size_t endOfRun(std::string_view text, std::string_view characters, std::size_t start = 0) {
  return std::min(text.find_first_not_of(characters, start), text.size());
}

std::string aboutStray(char stray, const Lexeme& before) {
  if (stray <= ' ' || stray > '~') {
    const bool isFirst = before.type == Lexeme::Type::EndOfLine;
    return concat("the character ",
                  isFirst ? "that starts the line" : concat("after ", before.described()),
                  " is not printable ASCII");
  }
  const auto advice = [&] {
    if (stray == '.') return ": call functions by their own names, as in real(z)";
    return stray == '&' || stray == '|' ? ": join comparisons by * or by max()" : "";
  };
  return concat(inQuotes({&stray, 1}), " has no meaning in a formula", advice());
}

}  // namespace

std::string Lexeme::described() const {
  if (type == Type::EndOfLine || type == Type::EndOfText) return "the end of the line";
  return inQuotes(text);
}

Lexeme Tokens::take() {
  skipSpace();
  const Lexeme taken = next_;
  next_.line = line_;  // where a mistake in the next token is reported
  next_ = scan();
  return taken;
}

bool Tokens::accept(std::string_view text) {
  if (!nextIs(text)) return false;
  take();
  return true;
}

void Tokens::expect(std::string_view text) {
  if (!accept(text))
    throw FormulaMistake(concat("expected ", inQuotes(text), ", but found ", next_.described()));
}

std::string_view Tokens::expectName(std::string_view what) {
  if (next_.type != Lexeme::Type::Name)
    throw FormulaMistake(concat("expected ", what, ", but found ", next_.described()));
  return take().text;
}

void Tokens::skipSpace() {
  while (!rest_.empty()) {
    if (rest_.front() == '#') {
      rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
    } else if (rest_.front() == '\n' && openBrackets_ > 0) {
      ++line_;
      rest_.remove_prefix(1);
    } else if (const std::size_t blanks = endOfRun(rest_, " \t\r"); blanks > 0) {
      rest_.remove_prefix(blanks);
    } else {
      return;
    }
  }
}

Lexeme Tokens::cut(Lexeme::Type type, std::size_t length) {
  const Lexeme token{type, rest_.substr(0, length), 0, line_};
  rest_.remove_prefix(length);
  return token;
}

Lexeme Tokens::scan() {
  if (rest_.empty()) return cut(Lexeme::Type::EndOfText, 0);
  const char first = rest_.front();
  if (first == '\n' || first == ';') {
    const Lexeme end = cut(Lexeme::Type::EndOfLine, 1);
    line_ += first == '\n' ? 1 : 0;
    return end;
  }
  const std::size_t point = first == '.' ? 1 : 0;
  if (endOfRun(rest_, kDecimalDigits, point) > point) return scanNumber();
  if (const std::size_t length = endOfRun(rest_, kNameCharacters); length > 0)
    return cut(Lexeme::Type::Name, length);
  for (const std::string_view sign : {"->", "**", "<=", ">=", "==", "!="}) {
    if (rest_.starts_with(sign)) return cut(Lexeme::Type::Sign, sign.size());
  }
  if (std::string_view("+-*/^<>=,:()[]").find(first) == std::string_view::npos)
    throw FormulaMistake(aboutStray(first, next_));
  openBrackets_ += first == '(' || first == '[' ? 1 : 0;
  openBrackets_ -= first == ')' || first == ']' ? 1 : 0;
  return cut(Lexeme::Type::Sign, 1);
}

Lexeme Tokens::scanNumber() {
  const auto isAt = [&](std::size_t place, std::string_view any) {
    return endOfRun(rest_, any, place) > place;
  };
  std::size_t end = endOfRun(rest_, "0123456789.");
  if (isAt(end, "eE")) end = endOfRun(rest_, kDecimalDigits, end + (isAt(end + 1, "+-") ? 2 : 1));
  const bool isImaginary = isAt(end, "j");
  std::istringstream digits{std::string(rest_.substr(0, end))};
  digits.imbue(std::locale::classic());
  Lexeme token = cut(isImaginary ? Lexeme::Type::Imaginary : Lexeme::Type::Number,
                     end + (isImaginary ? 1 : 0));
  if (!(digits >> token.value) || !digits.eof())
    throw FormulaMistake(concat(token.described(), " is not a number"));
  return token;
}

}  // namespace clfft
