// Features and the circumstances that they must work in. A feature that is tested alone can still
// break where it meets one of those, so the property test draws every pair.
#pragma once

#include <span>
#include <string_view>

#include "support/check.hpp"
#include "support/invented_devices.hpp"

namespace clfft::test {

/// Something that a user can ask for.
struct Feature {
  std::string_view name;
  bool (*isIn)(const Case&);

  /// If the planner has a rule of its own for it, what that rule puts in a plan's description.
  std::string_view route = "";

  [[nodiscard]] bool wasTaken(const Case& test, const Outcome& outcome) const {
    return isIn(test) && outcome.plan.find(route) != std::string::npos;
  }
};

/// Something that a device or a run's buffers make the library do.
struct Circumstance {
  std::string_view name;

  /// The invented devices on which it can arise. Draws take them in turn.
  std::vector<shim::Disguise> devices;
  std::size_t mostPoints = 0;

  /// Changes a case to make it likely. False if it cannot arise there.
  bool (*invite)(Case&);

  /// Whether it did arise.
  bool (*arose)(const Case&, const shim::Disguise&, const Outcome&);
};

std::span<const Feature> features();

/// Columns of a long prime length, by Rader's algorithm. Quick effort has no such rule.
const Feature& primeColumns();

std::span<const Circumstance> circumstances();

/// A random case that has the feature, and invites the circumstance.
Case randomCaseWith(const Feature& feature, const Circumstance& circumstance, unsigned seed,
                    std::size_t mostPoints);

}  // namespace clfft::test
