// Numbers and shapes as people type them. Each function throws std::invalid_argument, with the word
// that was wrong and the right form. `what` names where the word stood, such as "--lenX".
#pragma once

#include <string>
#include <vector>

namespace clfft::client {

/// base^exponent, or a plain number, which has a base of 0 and its value for an exponent.
struct Term {
  size_t base = 0;
  size_t exponent = 0;

  [[nodiscard]] size_t value(const std::string& what) const;
};

/// Such as "1024", "2^10" or "2**10". The message for any other text ends with `forms`.
Term readTerm(const std::string& text, const std::string& what, size_t least,
              const std::string& forms);

size_t readNumber(const std::string& text, const std::string& what, size_t least, size_t most,
                  const std::string& forms);

/// The pieces between x, X, * or the multiplication sign.
std::vector<std::string> splitAxes(const std::string& text);

/// A number for each axis, as in "64x32", "64X32", "64,32" or "(64, 32)".
std::vector<size_t> readList(const std::string& text, const std::string& what, size_t least,
                             const std::string& forms = "1024, 2^10, 64x32 or 64,32");

/// The user's word in quotes, fit for a message of one line.
std::string inQuotes(const std::string& word);

}  // namespace clfft::client
