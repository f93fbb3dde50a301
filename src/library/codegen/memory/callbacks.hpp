// Calls to the user's code. A kernel calls small adapters, which are defined after the user's
// source at the end of the program, so that the user's macros cannot reach generated code.
#pragma once

#include "codegen/emitter.hpp"

namespace clfft {

/// The adapters' prototypes, to go before the kernel.
std::string callbackDeclarations(std::span<const ScheduledPass> passes);

/// The user's source and the adapters, to go after the kernel.
std::string callbackDefinitions(std::span<const ScheduledPass> passes);

/// Declares the local memory that the callbacks asked for, if any.
void declareCallbackMemory(Emitter& emitter);

/// The call for the element at an offset. `values` are the arguments that a store adds.
Code callbackCall(Emitter& emitter, Side side, const Index& offset, const Code& values = {});

/// The call of an indexed callback, for the element with this ordinal within the pass.
Code indexedCall(Emitter& emitter, const Call& call, Index ordinal, const Code& value);

}  // namespace clfft
