// How the runtime's enumerators are spelt.
#pragma once

#include <iterator>
#include <string_view>

#include "meshkiln/model.hpp"
#include "pipeline/document/material_table.hpp"

namespace meshkiln {

struct Enumerator {
  std::string_view type;
  std::string_view name;  ///< Empty for a value that has none.
};

#define MESHKILN_ENUMERATORS(Type, ...)                             \
  inline Enumerator enumeratorOf(g3::Type value) {                  \
    static constexpr std::string_view kNames[] = {__VA_ARGS__};     \
    const auto index = static_cast<size_t>(value);                  \
    return {#Type, index < std::size(kNames) ? kNames[index] : ""}; \
  }

MESHKILN_ENUMERATORS(AlphaMode, "Opaque", "Mask", "Blend")
MESHKILN_ENUMERATORS(Encoding, "Float32", "Uint16", "Uint32", "Packed")
MESHKILN_ENUMERATORS(Filter, "Linear", "Nearest")
MESHKILN_ENUMERATORS(Interpolation, "Step", "Linear", "Cubic")
MESHKILN_ENUMERATORS(LightType, "Directional", "Point", "Spot")
MESHKILN_ENUMERATORS(FieldType, "Float32", "Float16", "Snorm16", "Unorm16", "Uint16", "Snorm8", "Unorm8", "Uint8")
MESHKILN_ENUMERATORS(Property, "NodeVisible", "MaterialParameter", "MapOffset", "MapRotation", "MapScale", "LightColor",
                     "LightIntensity", "LightRange", "LightInnerCone", "LightOuterCone", "CameraFovY",
                     "CameraHalfHeight", "CameraAspect", "CameraNear", "CameraFar", "CameraOrthographic")
MESHKILN_ENUMERATORS(MipFilter, "Linear", "Nearest", "None")
MESHKILN_ENUMERATORS(PixelFormat, "RGBA8888", "RGB888", "RGB565", "RGB565_SWAPPED", "ARGB4444", "RGB444", "GRAY1",
                     "BC1", "BC3", "BC5", "ENCODED")
MESHKILN_ENUMERATORS(Semantic, "Position", "Normal", "Tangent", "Uv0", "Uv1", "Color", "Joints", "Weights",
                     "SkinMethod", "SkinPivot", "EdgeScale")
MESHKILN_ENUMERATORS(SphereMode, "Multiply", "Add")
MESHKILN_ENUMERATORS(Topology, "", "Points", "Lines", "Triangles")
MESHKILN_ENUMERATORS(TrackTarget, "Translation", "Rotation", "Scale", "MorphWeights", "FieldOfView")
MESHKILN_ENUMERATORS(Wrap, "Repeat", "Clamp", "Mirror")

#undef MESHKILN_ENUMERATORS

inline Enumerator enumeratorOf(g3::MapRole role) { return {"MapRole", kMapRows[static_cast<size_t>(role)].name}; }
inline Enumerator enumeratorOf(g3::Parameter parameter) {
  return {"Parameter", kParameterRows[static_cast<size_t>(parameter)].name};
}

}  // namespace meshkiln
