#include "client/command_line/spelling.hpp"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/join.hpp>
#include <map>
#include <numeric>
#include <optional>
#include <set>
#include <stdexcept>
#include <utility>

#include "client/command_line/typed_values.hpp"

namespace clfft::client {
namespace {

using Flag = boost::program_options::option_description;
using Flags = boost::program_options::options_description;

/// What is left of a name when case, dashes and underscores do not count.
std::string folded(const std::string& name) {
  std::string letters = boost::to_lower_copy(name, std::locale::classic());
  std::erase_if(letters, [](char c) { return c == '-' || c == '_'; });
  return letters;
}

/// From each folded name or synonym to the flag, which may come with its value.
std::map<std::string, std::string> spellingsOf(const Flags& known) {
  std::map<std::string, std::string> spellings{{"inverse", "inv"},
                                               {"backward", "inv"},
                                               {"outofplace", "outPlace"},
                                               {"single", "precision=single"},
                                               {"float", "precision=single"},
                                               {"half", "storage=half"},
                                               {"real", "kind=r2c"},
                                               {"r2c", "kind=r2c"},
                                               {"c2r", "kind=c2r"},
                                               {"c2c", "kind=c2c"},
                                               {"type", "kind"},
                                               {"size", "shape"},
                                               {"length", "shape"},
                                               {"lengths", "shape"},
                                               {"dims", "shape"},
                                               {"sizes", "sweep"},
                                               {"batch", "batchSize"},
                                               {"runs", "profile"},
                                               {"iterations", "profile"},
                                               {"repeat", "profile"},
                                               {"baseline", "compare"},
                                               {"devices", "clinfo"},
                                               {"listdevices", "clinfo"}};
  for (const auto& flag : known.options()) spellings[folded(flag->long_name())] = flag->long_name();
  return spellings;
}

/// An abbreviation goes to the oldest flag that it fits, so a new flag never takes one away.
int generationOf(const std::string& name) {
  static const std::set<std::string> kClfft{
      "all", "batchSize", "clinfo",   "cpu",      "device",      "double",  "dumpKernels",
      "gpu", "help",      "iD",       "inLayout", "inv",         "isX",     "isY",
      "isZ", "lenX",      "lenY",     "lenZ",     "oD",          "osX",     "osY",
      "osZ", "outLayout", "outPlace", "platform", "printChosen", "profile", "version"};
  static const std::set<std::string> kThird{"forward", "inPlace", "pad", "precision", "rounds"};
  static const std::set<std::string> kFourth{"form",      "reverse-in", "reverse-out", "start-in",
                                             "start-out", "weigh-in",   "weigh-out"};
  if (kClfft.contains(name)) return 0;
  if (name == "spectrum") return 4;
  if (kFourth.contains(name)) return 3;
  return kThird.contains(name) ? 2 : 1;
}

std::vector<std::string> abbreviatedBy(const std::string& start, const Flags& known) {
  std::map<int, std::vector<std::string>> byGeneration;
  for (const auto& flag : known.options()) {
    const std::string& name = flag->long_name();
    if (!start.empty() && name.starts_with(start)) byGeneration[generationOf(name)].push_back(name);
  }
  return byGeneration.empty() ? std::vector<std::string>() : byGeneration.begin()->second;
}

/// How many letters must be added, dropped or replaced.
size_t editDistance(const std::string& a, const std::string& b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), size_t{0});
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

std::invalid_argument unknownFlag(const std::string& word, const Flags& known) {
  const std::string typed = folded(word.substr(0, std::min<size_t>(word.find('='), 64)));
  std::string advice = "--help lists them";
  size_t least = typed.size() < 4 ? 1 : typed.size() / 4 + 2;
  for (const auto& [spelling, flag] : spellingsOf(known)) {
    if (const size_t distance = editDistance(typed, spelling); distance < least) {
      least = distance;
      advice = "did you mean --" + flag + "?";
    }
  }
  return std::invalid_argument(inQuotes(word) + " is not a flag; " + advice);
}

const Flag* withLetter(char letter, const Flags& known) {
  return known.find_nothrow(std::string{'-', letter}, false);
}

/// The same word with the flag's own name, and without dashes.
std::string longForm(const std::string& word, const Flags& known) {
  const size_t start = word.starts_with("--") ? 2 : 1;
  const size_t end = std::min(word.find('='), word.size());
  const std::string name = word.substr(start, end - start);
  const std::string value = word.substr(end);
  if (const std::string flag = flagSpelledBy(name, known); !flag.empty())
    return flag.substr(2) + value;
  const std::vector<std::string> names = abbreviatedBy(name, known);
  if (names.size() == 1) return names.front() + value;
  if (const Flag* flag = name.size() == 1 ? withLetter(name[0], known) : nullptr)
    return flag->long_name() + value;
  if (names.empty()) throw unknownFlag(word, known);
  throw std::invalid_argument(inQuotes(word) + " could be --" + boost::join(names, " or --"));
}

/// Likewise for letters that run together, as in "-op5".
std::vector<std::string> longFormsOfLetters(const std::string& word, const Flags& known) {
  std::vector<std::string> forms;
  for (size_t i = 1; i < word.size(); ++i) {
    const Flag* flag = withLetter(word[i], known);
    const bool isAxis = word[i] >= 'X' && word[i] <= 'Z';
    if (isAxis) flag = known.find_nothrow(std::string("len") + word[i], false);
    if (flag == nullptr) throw unknownFlag(word, known);
    forms.push_back(flag->long_name());
    if (flag->semantic()->max_tokens() == 0 || i + 1 == word.size()) continue;
    forms.back().append(word[i + 1] == '=' ? "" : "=").append(word, i + 1);
    break;
  }
  return forms;
}

/// A negative number is a value, if a wrong one, and so is a file such as "-1.svg".
bool looksLikeFlag(const std::string& word) {
  if (word.starts_with("--")) return true;
  return word.starts_with('-') && word.find_first_of("0123456789") != 1 &&
         word.find_first_of("./\\") == std::string::npos;
}

std::invalid_argument lacksValue(const std::string& word, const Flag& flag,
                                 const std::optional<std::string>& next) {
  const std::string parameter = flag.format_parameter();
  return std::invalid_argument(
      word + " needs a value" + (next ? ", but is followed by " + inQuotes(*next) : "") +
      "; write --" + flag.long_name() + " " + parameter.substr(0, parameter.find(' ')));
}

}  // namespace

std::string flagSpelledBy(const std::string& word, const Flags& known) {
  const std::map<std::string, std::string> spellings = spellingsOf(known);
  const auto found = spellings.find(folded(word));
  return found == spellings.end() ? "" : "--" + found->second;
}

Words spellOut(const std::vector<std::string>& arguments, const Flags& known) {
  Words words;
  for (auto next = arguments.begin(); next != arguments.end();) {
    const std::string& word = *next++;
    if (word == "--") {
      words.bare.insert(words.bare.end(), next, arguments.end());
      break;
    }
    if (word.size() < 2 || !word.starts_with('-')) {
      words.bare.push_back(word);
      continue;
    }
    // "-od" is -o and -d, not --oD.
    const std::string name = word.substr(0, word.find('='));
    const bool isLong =
        name.starts_with("--") || (name.size() > 3 && !flagSpelledBy(name, known).empty());
    for (std::string form :
         isLong ? std::vector{longForm(word, known)} : longFormsOfLetters(word, known)) {
      const Flag& flag = known.find(form.substr(0, form.find('=')), false);
      const bool hasValue = form.find('=') != std::string::npos;
      if (flag.semantic()->max_tokens() == 0) {
        if (hasValue) {
          throw std::invalid_argument(inQuotes(word) + " has a value; write just --" +
                                      flag.long_name());
        }
      } else if (!hasValue) {
        if (next == arguments.end()) throw lacksValue(word, flag, std::nullopt);
        if (next->empty() || looksLikeFlag(*next)) throw lacksValue(word, flag, *next);
        form.append("=").append(*next++);
      } else if (form.size() == flag.long_name().size() + 1) {
        throw lacksValue(word, flag, std::nullopt);
      }
      words.flags.push_back("--" + form);
    }
  }
  return words;
}

}  // namespace clfft::client
