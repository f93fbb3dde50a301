#pragma once

#include "client/command_line/spelling.hpp"

namespace clfft::client {

/// Where a flag has a case in place of a size, as in "--pad r2c:61:d", puts the flags that the case
/// stands for. Throws if the others give one of them too.
Words withCaseSpelledOut(Words words);

/// The flags that the one word without a flag stands for. It is a size such as "64x32", a range
/// such as "2^4..2^8", or a case as the client prints it, such as "r2c:64x32:d:10". Throws for any
/// other word, for a second one, and if the flags give a size too.
std::vector<std::string> flagsForBareSize(const Words& words,
                                          const boost::program_options::options_description& known);

}  // namespace clfft::client
