#include "client/command_line/spelling.hpp"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/join.hpp>
#include <map>
#include <optional>
#include <set>
#include <stdexcept>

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

bool isFlagOfClfft(const std::string& name) {
  static const std::set<std::string> kNames{
      "all", "batchSize", "clinfo",   "cpu",      "device",      "double",  "dumpKernels",
      "gpu", "help",      "iD",       "inLayout", "inv",         "isX",     "isY",
      "isZ", "lenX",      "lenY",     "lenZ",     "oD",          "osX",     "osY",
      "osZ", "outLayout", "outPlace", "platform", "printChosen", "profile", "version"};
  return kNames.contains(name);
}

std::vector<std::string> abbreviatedBy(const std::string& start, const Flags& known) {
  std::vector<std::string> names;
  for (const auto& flag : known.options()) {
    if (!start.empty() && flag->long_name().starts_with(start)) names.push_back(flag->long_name());
  }
  // Scripts for clFFT 2.12.2's client may use any abbreviation that was unique there.
  if (std::ranges::count_if(names, isFlagOfClfft) == 1)
    return {*std::ranges::find_if(names, isFlagOfClfft)};
  return names;
}

std::invalid_argument unknownFlag(const std::string& word) {
  return std::invalid_argument(inQuotes(word) + " is not a flag; --help lists them");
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
  if (names.empty()) throw unknownFlag(word);
  throw std::invalid_argument(inQuotes(word) + " could be --" + boost::join(names, " or --"));
}

/// Likewise for letters that run together, as in "-op5".
std::vector<std::string> longFormsOfLetters(const std::string& word, const Flags& known) {
  std::vector<std::string> forms;
  for (size_t i = 1; i < word.size(); ++i) {
    const Flag* flag = withLetter(word[i], known);
    const bool isAxis = word[i] >= 'X' && word[i] <= 'Z';
    if (isAxis) flag = known.find_nothrow(std::string("len") + word[i], false);
    if (flag == nullptr) throw unknownFlag(word);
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
