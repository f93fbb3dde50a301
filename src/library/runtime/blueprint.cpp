#include "runtime/blueprint.hpp"

#include "runtime/archive.hpp"
#include "runtime/sha256.hpp"

namespace clfft {

std::string blueprintKey(const Request& request, const DeviceTraits& device,
                         std::string_view tuning) {
  return sha256(archive::bytesOf(plannerDigest(), request, device, tuning));
}

std::string encodeBlueprint(const Blueprint& blueprint) {
  return archive::bytesOf(blueprint);
}

std::optional<Blueprint> decodeBlueprint(std::string_view bytes) {
  try {
    return archive::Reader(bytes).next<Blueprint>();
  } catch (const std::out_of_range&) {
    return std::nullopt;
  }
}

}  // namespace clfft
