// Every flag, with its default and its line of help.
#pragma once

#include <boost/program_options/options_description.hpp>
#include <string>

namespace clfft::client {

/// Each value is a std::string.
boost::program_options::options_description knownFlags();

std::string helpText();

}  // namespace clfft::client
