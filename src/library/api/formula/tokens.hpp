// The words and signs of a formula's text.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

namespace clfft {

/// Something wrong in a formula's text. The parser adds where it is.
struct FormulaMistake : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline std::string inQuotes(std::string_view name) {
  return std::string("\"").append(name).append("\"");
}

struct Lexeme {
  enum class Type { Name, Number, Imaginary, Sign, EndOfLine, EndOfText };

  Type type = Type::EndOfLine;
  std::string_view text;
  double value = 0;  ///< of a number
  std::size_t line = 1;

  /// For a message.
  [[nodiscard]] std::string described() const;
};

/// Reads one token ahead. The text must outlive it.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : rest_(text) {}

  /// At first, the end of a line.
  [[nodiscard]] const Lexeme& next() const { return next_; }
  [[nodiscard]] bool nextIs(std::string_view text) const { return next_.text == text; }
  Lexeme take();

  /// Takes the next token if it is this sign or name.
  bool accept(std::string_view text);
  void expect(std::string_view text);

  /// `what` says what kind of name, for the message.
  std::string_view expectName(std::string_view what);

 private:
  void skipSpace();
  Lexeme scan();
  Lexeme scanNumber();
  Lexeme cut(Lexeme::Type type, std::size_t length);

  std::string_view rest_;
  Lexeme next_;
  std::size_t line_ = 1;
  int openBrackets_ = 0;
};

}  // namespace clfft
