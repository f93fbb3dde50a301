/* The version of these headers. clfftGetVersion gives the version of the library. */
#ifndef CLFFT_VERSION_H
#define CLFFT_VERSION_H

#define clfftVersionMajor 2
#define clfftVersionMinor 16
#define clfftVersionPatch 0

#endif
