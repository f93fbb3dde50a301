// When the stages of a command took place. Every reader of an event's times comes here.
#pragma once

#ifdef __APPLE__
#include <mach/mach_time.h>
#endif

#include "opencl/query.hpp"

namespace clfft {

/// Its length in nanoseconds, as a fraction.
struct MachTick {
  cl_ulong numerator = 1;
  cl_ulong denominator = 1;
};

/// 125/3 on Apple's own processors, and 1 everywhere else.
inline MachTick machTick() {
#ifdef __APPLE__
  mach_timebase_info_data_t timebase{1, 1};
  mach_timebase_info(&timebase);
  return {timebase.numer, timebase.denom};
#else
  return {};
#endif
}

inline bool isOnApplesPlatform(cl_event event) {
  auto* const context = query<cl_context>(event, CL_EVENT_CONTEXT);
  auto* const device = queryList<cl_device_id>(context, CL_CONTEXT_DEVICES).at(0);
  return queryText(query<cl_platform_id>(device, CL_DEVICE_PLATFORM), CL_PLATFORM_NAME) == "Apple";
}

/// On the device's clock. Apple's driver counts Mach ticks, where OpenCL asks for nanoseconds.
inline cl_ulong nanosecondsAt(cl_event event, cl_profiling_info moment,
                              MachTick tick = machTick()) {
  const auto time = query<cl_ulong>(TimesOf{event}, moment);
  if (tick.numerator == tick.denominator || !isOnApplesPlatform(event)) return time;
  return time / tick.denominator * tick.numerator +
         time % tick.denominator * tick.numerator / tick.denominator;
}

}  // namespace clfft
