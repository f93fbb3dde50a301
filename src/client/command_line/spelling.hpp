// Turns the words that people type into those that Boost's parser knows.
#pragma once

#include <boost/program_options/options_description.hpp>
#include <string>
#include <vector>

namespace clfft::client {

struct Words {
  std::vector<std::string> flags;  ///< each as "--name" or "--name=value"
  std::vector<std::string> bare;   ///< those that belong to no flag
};

/// A long flag may be abbreviated, have one dash, any case, other dashes inside, or be a synonym.
/// Throws for an unknown or ambiguous flag, and for one that lacks its value.
Words spellOut(const std::vector<std::string>& arguments,
               const boost::program_options::options_description& known);

/// The flag that a word without dashes spells, such as "--help" for "help", or else "".
std::string flagSpelledBy(const std::string& word,
                          const boost::program_options::options_description& known);

}  // namespace clfft::client
