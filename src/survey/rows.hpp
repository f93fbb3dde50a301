// A survey's timings, as one JSON object on each line. A line for the device comes before its rows:
//   {"device":{"name":"NVIDIA H200",...}}
//   {"shape":"tile:c2c:256:s:65536","schedule":"threaded radices=16x16 ...","microseconds":65.2,
//    "kernel":{"digest":"3f9c0a71d2e4","registers":64,...}}
#pragma once

#include <string>
#include <vector>

#include "model/device_facts.hpp"
#include "plan/scheduling/schedule_text.hpp"
#include "timed_kernel.hpp"

namespace clfft::survey {

struct Row {
  std::string shape;
  FusionChoice choice;  ///< one schedule, unless the shape is fused
  double microseconds = 0;
  std::optional<TimedKernel> kernel;  ///< a row in a file must have one
};

struct DeviceRows {
  DeviceFacts device;
  std::vector<Row> rows;
};

std::string lineOf(const DeviceFacts& device);
std::string lineOf(const Row& row);

/// One entry for each different device. Throws std::runtime_error, naming the line.
std::vector<DeviceRows> readRows(const std::string& path);

}  // namespace clfft::survey
