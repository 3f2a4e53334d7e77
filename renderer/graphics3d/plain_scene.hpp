// Turns the hand-written kinds of vertices and materials into the renderer's.
#pragma once

#include "meshkiln/renderer/draw_list.hpp"
#include "meshkiln/scene_walker.hpp"

namespace meshkiln::render {

/// The sound elements of the call's primitive. `viewFromLocal` serves a material with an environment map.
Geometry plainGeometry(const g3::DrawCall& call, const g3::mat4f& viewFromLocal);

/// Whether the material's texture is drawn.
bool isTextured(const g3::Material& material);

/// A matt surface. `texture` is the material's own, made ready, or null.
Material plainMaterial(const g3::Material& material, std::shared_ptr<const Texture> texture);

}  // namespace meshkiln::render
