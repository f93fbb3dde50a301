#include "client/command_line/bare_size.hpp"

#include <algorithm>
#include <stdexcept>

#include "client/command_line/typed_values.hpp"
#include "client/common/excerpt.hpp"
#include "tools/notation.hpp"

namespace clfft::client {
namespace {

bool hasFlag(const Words& words, const std::string& start) {
  return std::ranges::any_of(words.flags,
                             [&](const std::string& flag) { return flag.starts_with(start); });
}

bool startsLikeSize(const std::string& word) {
  return word.find_first_of("0123456789([") == 0;
}

bool looksLikeCase(const std::string& word) {
  return !startsLikeSize(word) && std::ranges::count(word, ':') >= 2;
}

std::string adviceOnStray(const std::string& word, const Words& words,
                          const boost::program_options::options_description& known) {
  // Word processors and web pages turn "--" into a dash, U+2013 or U+2014.
  if (word.starts_with("\xe2\x80")) return "type a flag with plain hyphens, as in -x or --json";
  if (const std::string flag = flagSpelledBy(word, known); !flag.empty())
    return "did you mean " + flag + "?";
  for (const std::string format : {"--json", "--csv"}) {
    if (hasFlag(words, format))
      return "to save the results, write " + format + " > " + excerpt(word);
  }
  return "--help has examples";
}

std::vector<std::string> flagsForCase(const std::string& name, const Words& words,
                                      const std::string& sizeFlag) {
  const tools::Transform t = tools::parseCase(name);
  std::vector<std::string> flags{
      "--kind=" + name.substr(0, name.find(':')),
      t.precision == CLFFT_DOUBLE ? "--precision=double" : "--precision=single"};
  if (t.out.form != CLFFT_RESULT_PLAIN)
    flags.push_back("--form=" + std::string(kFormNames.at(t.out.form)));
  if (t.hasWholeSpectrum()) flags.emplace_back("--spectrum=whole");
  if (t.out.holdsHalves()) flags.emplace_back("--storage=half");
  if (t.in.holdsIntegers()) flags.push_back("--integers=" + std::string(rowOf(t.in.encoding).name));
  if (t.batch > 0) flags.push_back("--batchSize=" + std::to_string(t.batch));
  for (const auto& [flag, list] :
       {std::pair(sizeFlag.c_str(), t.lengths), std::pair("--stored-in=", t.in.window),
        std::pair("--stored-out=", t.out.window), std::pair("--filter=", t.taps),
        std::pair("--origin=", t.origins), std::pair("--start-in=", t.in.axisStarts),
        std::pair("--start-out=", t.out.axisStarts), std::pair("--weigh-in=", t.in.weighted),
        std::pair("--weigh-out=", t.out.weighted)}) {
    if (!list.empty()) flags.push_back(flag + tools::lengthsName(list));
  }
  for (const std::string& flag : flags) {
    const std::string start = flag.substr(0, flag.find('='));
    if (hasFlag(words, start))
      throw std::invalid_argument(inQuotes(name) + " already sets " + start);
  }
  return flags;
}

}  // namespace

Words withCaseSpelledOut(Words words) {
  for (const std::string sizeFlag : {"--pad=", "--shape=", "--sweep="}) {
    const auto flag = std::ranges::find_if(words.flags, [&](const std::string& each) {
      return each.starts_with(sizeFlag) && looksLikeCase(each.substr(sizeFlag.size()));
    });
    if (flag == words.flags.end()) continue;
    const std::string name = flag->substr(sizeFlag.size());
    words.flags.erase(flag);
    std::ranges::copy(flagsForCase(name, words, sizeFlag), std::back_inserter(words.flags));
  }
  return words;
}

std::vector<std::string> flagsForBareSize(
    const Words& words, const boost::program_options::options_description& known) {
  for (const std::string& word : words.bare) {
    if (startsLikeSize(word) || looksLikeCase(word)) continue;
    throw std::invalid_argument(inQuotes(word) + " is not a size such as 1024 or 64x32; " +
                                adviceOnStray(word, words, known));
  }
  const std::string& word = words.bare.back();
  if (words.bare.size() > 1 || hasFlag(words, "--len") || hasFlag(words, "--shape") ||
      hasFlag(words, "--sweep") || hasFlag(words, "--pad")) {
    throw std::invalid_argument(inQuotes(word) +
                                " is a second size; write 64x32 for two axes, "
                                "or --sweep 64,32 for two sizes");
  }
  if (looksLikeCase(word)) return flagsForCase(word, words, "--shape=");
  if (word.find("..") != std::string::npos) return {"--sweep=" + word};
  return {"--shape=" + tools::lengthsName(readList(word, "the size", 1))};
}

}  // namespace clfft::client
