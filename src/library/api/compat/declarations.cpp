#include "api/compat/declarations.hpp"

#include <algorithm>
#include <vector>

namespace clfft {
namespace {

/// A word, or one character of punctuation.
struct Token {
  std::string_view text;
  bool conditional = false;  ///< under an #if
};

bool isWordCharacter(char c) {
  return c == '_' || (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z');
}

bool isName(std::string_view token) {
  return !token.empty() && token.front() > '9' && isWordCharacter(token.front());
}

bool isTagKeyword(std::string_view token) {
  return token == "struct" || token == "union" || token == "enum";
}

/// The length of the comment, literal, escaped line end, word or character that starts the text.
std::size_t lengthOfFirst(std::string_view text) {
  const auto upTo = [&](std::string_view end, std::size_t extra) {
    return std::min(std::min(text.find(end, 2), text.size()) + extra, text.size());
  };
  if (text.starts_with("//")) return upTo("\n", 0);
  if (text.starts_with("/*")) return upTo("*/", 2);
  if (text.starts_with("\\\n")) return 2;
  if (text.starts_with("\\\r\n")) return 3;
  std::size_t end = 1;
  if (text.front() == '"' || text.front() == '\'') {
    while (end < text.size() && text[end] != text.front() && text[end] != '\n')
      end += text[end] == '\\' ? 2 : 1;
    return std::min(end + 1, text.size());
  }
  while (isWordCharacter(text.front()) && end < text.size() && isWordCharacter(text[end])) ++end;
  return end;
}

/// The tokens outside directives. Notes the macros, and every name that appears.
std::vector<Token> tokenise(std::string_view source, Declarations& names) {
  std::vector<Token> tokens;
  std::vector<std::string_view> directive;
  int openConditions = 0;
  while (!source.empty()) {
    const std::string_view token = source.substr(0, lengthOfFirst(source));
    source.remove_prefix(token.size());
    if (token == "\n") directive.clear();
    if (token.front() <= ' ' || (token.size() > 1 && !isWordCharacter(token.front()))) continue;
    if (isName(token)) names.mentioned.emplace(token);
    if (token != "#" && directive.empty()) {
      tokens.push_back({token, openConditions > 0});
      continue;
    }
    directive.push_back(token);
    if (directive.size() == 2) {
      openConditions += token.starts_with("if") ? 1 : (token == "endif" ? -1 : 0);
      names.mayHideNames = names.mayHideNames || (token != "line" && token != "pragma");
    }
    if (directive.size() == 3 && directive[1] == "define") names.declared.emplace(token);
  }
  return tokens;
}

/// Leaves out attributes, and all within brackets of any kind but the braces of an enum:
///     struct S { int a; } s[2]; int f(int x) { return x; }    gives    struct S { s [ ; int f ( {
std::vector<Token> outline(const std::vector<Token>& tokens) {
  std::vector<Token> kept;
  const auto keptBack = [&](std::size_t back) {
    return kept.size() >= back ? kept[kept.size() - back].text : std::string_view();
  };
  int depth = 0;
  for (const Token& token : tokens) {
    const bool opens = token.text == "(" || token.text == "[" || token.text == "{";
    if (token.text == ")" || token.text == "]" || token.text == "}") {
      if (depth == 0) kept.push_back({","});  // it ends the last enumerator
      depth = std::max(depth - 1, 0);
      continue;
    }
    if (depth == 0 && opens && keptBack(1) == "__attribute__") {
      kept.pop_back();
    } else if (depth == 0) {
      const bool opensEnum = token.text == "{" && (keptBack(1) == "enum" || keptBack(2) == "enum");
      kept.push_back(token);
      if (opensEnum) continue;
    }
    depth += opens ? 1 : 0;
  }
  return kept;
}

}  // namespace

Declarations::Declarations(std::string_view source) {
  const std::vector<Token> tokens = outline(tokenise(source, *this));
  const auto at = [&](std::size_t i) {
    return i < tokens.size() ? tokens[i].text : std::string_view();
  };
  bool inInitialiser = false;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string_view next = at(i + 1);
    if (at(i) == "=" || at(i) == "," || at(i) == ";") inInitialiser = at(i) == "=";
    if (inInitialiser || !isName(at(i)) || isTagKeyword(at(i))) continue;
    // A prototype, or a tag without a body, may be repeated.
    const bool declares = i > 0 && isTagKeyword(at(i - 1))
                              ? next == "{"
                              : next == ";" || next == "," || next == "=" || next == "[" ||
                                    (next == "(" && at(i + 2) == "{");
    if (declares) declared.emplace(at(i));
    if (next == "(" && at(i + 2) == "{") functions.emplace(at(i));
    if (next == "(" && (at(i + 2) == ";" || at(i + 2) == ",")) prototypes.emplace(at(i));
    if (declares && !tokens[i].conditional) fixed.emplace(at(i));
  }
}

}  // namespace clfft
