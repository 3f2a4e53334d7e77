// How far a small change to a stored number moves the drawn surface. Lossy passes scale their tolerances by it.
#pragma once

#include <vector>

#include "pipeline/document/keys.hpp"

namespace meshkiln {

/// Distances are fractions of the diagonal of the model's bounds, and are estimated from the rest pose.
class Leverage {
 public:
  explicit Leverage(const Document& document);

  /// For one unit of a mesh's positions, where it is drawn largest. 0 if that is unknown.
  float ofMesh(size_t mesh) const { return meshes_[mesh]; }

  /// For one unit of any component of a track's values, if the other tracks along its limb err as much.
  float ofTrack(const Track& track) const;

 private:
  struct OfNode {
    float translation = 0;
    float rotation = 0;
    float scale = 0;
    float weight = 0;
    float chain = 1;  ///< Errors of the animated nodes along a limb add up, roughly as independent ones do.
  };

  std::vector<float> meshes_;
  std::vector<OfNode> nodes_;
};

}  // namespace meshkiln
