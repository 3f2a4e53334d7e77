// Built-in meshes, about one metre across and centred on the origin.
#pragma once

#include <optional>
#include <string_view>

#include "pipeline/document/document.hpp"

namespace meshkiln {

enum class BuiltInShape : uint8_t { Tetrahedron, Cube, Sphere, Plane };
inline constexpr std::string_view kShapeNames[] = {"tetrahedron", "cube", "sphere", "plane"};

/// `color` is linear. Without one the tetrahedron has a colour for each corner, and the others are light grey.
Document makeShape(BuiltInShape shape, std::optional<g3::colorf> color);

}  // namespace meshkiln
