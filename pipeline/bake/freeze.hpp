// Changes to a Document that need its poses, which only the runtime evaluates.
#pragma once

#include "pipeline/document/document.hpp"

namespace meshkiln {

/// Makes a clip's state at one time the rest state.
void adoptPose(Document& document, int clip, float seconds);

/// Applies skins and morphs at rest to the vertices, then drops them and all clips.
void makeRigid(Document& document);

/// Moves mirroring out of node transforms into copies of the meshes, for engines that never reverse their culling.
/// The document must be rigid.
void removeMirroring(Document& document);

}  // namespace meshkiln
