#pragma once

#include <span>

#include "pipeline/document/document.hpp"

namespace meshkiln {

/// Appends triangles that cover the polygon, which may be concave, and keep its winding.
/// `corners` are indices into `positions`.
void triangulate(std::span<const uint32_t> corners, std::span<const vec3f> positions, std::vector<uint32_t>& triangles);

/// Makes `outline` a polygon that also runs around `hole`, by way of a cut. `laterHoles` are kept clear of the cut.
void joinHole(std::vector<uint32_t>& outline, std::vector<uint32_t> hole,
              std::span<const std::vector<uint32_t>> laterHoles, std::span<const vec3f> positions);

}  // namespace meshkiln
