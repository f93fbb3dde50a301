// Non-uniform FFTs with their points, drawn at random, and their check against direct sums.
#pragma once

#include "shim/shim.hpp"
#include "support/dice.hpp"
#include "tools/nufft.hpp"

namespace clfft::test {

using tools::Places;
using tools::Signal;

enum class Scatter { Uniform, Clustered, Radial, OnEdges, FarAway, AllEqual };

/// Numbers of the transform's precision, within a few periods unless they are FarAway.
Places drawPoints(Dice& dice, const tools::Nufft& nufft, Scatter scatter, size_t count);

/// Parts from -1 to 1, which single precision holds exactly.
Signal drawValues(Dice& dice, size_t count);

struct NufftCase {
  tools::Nufft nufft;
  Places points;
  Places frequencies;
  std::vector<double> weights;  ///< none for 1
  size_t vectors = 1;
  size_t offset = 0;  ///< of all data in its buffers
};

struct RandomNufft {
  NufftCase test;
  std::string device;
  shim::Disguise disguise;
  bool isOutOfOrder = false;
};

/// `size` bounds the number of points and of modes.
RandomNufft randomNufft(unsigned seed, size_t size, bool hasDouble);
std::string describe(const RandomNufft& drawn);

/// A plan that has the case's points.
class NufftRig {
 public:
  NufftRig(const tools::Session& session, NufftCase test);

  [[nodiscard]] const tools::NufftPlan& plan() const { return plan_; }
  [[nodiscard]] clfftNufftHandle handle() const { return plan_.handle(); }

  void setPoints(Places points, Places frequencies = {});

  /// The length of all vectors that the operation takes.
  [[nodiscard]] size_t inputLength(clfftNufftOperation operation) const;

  /// Throws if the run changes its input, or what lies before its output.
  [[nodiscard]] Signal run(clfftNufftOperation operation, const Signal& input) const;

  /// The relative error of a run, in units of the tolerance. Cells are checked as the modes that
  /// they stand for, so the input of TO_POINTS is then those modes.
  [[nodiscard]] double errorOf(clfftNufftOperation operation, const Signal& input) const;
  [[nodiscard]] double errorOf(clfftNufftOperation operation, Dice& dice) const;

 private:
  [[nodiscard]] size_t otherLength() const;
  [[nodiscard]] Signal eachVector(const Places& sources, const Signal& values,
                                  const Places& targets, int sign) const;
  [[nodiscard]] Signal corrected(Signal modes) const;

  const tools::Session& session_;
  NufftCase case_;
  Places others_;  ///< modes or frequencies
  tools::NufftPlan plan_;
};

}  // namespace clfft::test
