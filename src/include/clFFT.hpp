// The C interface for C++17: objects that own their handles, and exceptions in place of statuses.
#ifndef CLFFT_HPP
#define CLFFT_HPP

#include "clFFT/formula.hpp"
#include "clFFT/nufft.hpp"
#include "clFFT/plan.hpp"

#endif
