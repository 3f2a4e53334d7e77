// FBX's Model objects as a tree of plain transforms.
#pragma once

#include "pipeline/import/fbx/takes.hpp"

namespace meshkiln::fbx {

bool isUniform(vec3f scale);

struct RigModel {
  const Object* object;
  int parent = kNone;
  bool undoesParentScale = false;  ///< Its InheritType keeps the parent's scale out of its own axes.
  int scaleSource = kNone;         ///< The model whose scale it then takes, axis by axis.
  bool hasUniformScale = true;     ///< In every take, with what it takes from its source.
  int node = kNone;
  /// A parent's scale that is not uniform must be undone before the rotation, which takes a second node. That one has
  /// the translation. Otherwise this is `node`.
  int outerNode = kNone;
};

/// Parents come before their children.
using Rig = std::vector<RigModel>;

/// Adds each model's nodes, at rest, and the scene.
Rig buildRig(const Graph& graph, const std::vector<Take>& takes, Document& document);

/// The transforms of a rig's nodes through one take, or at rest if the take is null.
class RigMotion {
 public:
  RigMotion(const Rig& rig, const Take* take);

  vec3f translation(size_t model, double seconds) const;
  quatf rotation(size_t model, double seconds) const;
  vec3f scale(size_t model, double seconds) const;
  vec3f outerScale(size_t model, double seconds) const;

  /// The properties on which that part of the model's nodes depends.
  std::vector<const Value*> inputs(size_t model, TrackTarget target) const;

 private:
  struct Values {
    Value translation, rotation, scale, preRotation, postRotation;
    Value rotationOffset, rotationPivot, scaleOffset, scalePivot;
    bool hasRotationSpace;  ///< Otherwise the order and the pre- and post-rotations do not apply.
    RotationOrder order;
    vec3f restScale;  ///< Both with what comes from the scale's source.
    bool isScaleAnimated;
  };

  vec3f inheritedScale(int model, double seconds) const;

  const Rig& rig_;
  std::vector<Values> values_;
};

}  // namespace meshkiln::fbx
