// Writes a grey picture as a PGM file.
#pragma once

#include <algorithm>
#include <cmath>
#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

/// The pixels go row by row, from 0 for black to 1 for white.
inline void writePicture(const std::string& path, std::size_t width,
                         const std::vector<float>& pixels) {
  std::ofstream file(path, std::ios::binary);
  file << "P5\n" << width << " " << pixels.size() / width << "\n255\n";
  for (const float value : pixels)
    file.put(static_cast<char>(std::lround(255 * std::clamp(value, 0.0F, 1.0F))));
  if (!file.flush()) throw std::runtime_error("cannot write " + path);
}
