// How the runtime's enumerators are spelt.
#pragma once

#include <iterator>
#include <string_view>

#include "meshkiln/model.hpp"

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
MESHKILN_ENUMERATORS(MapRole, "BaseColor", "MetallicRoughness", "Normal", "Occlusion", "Emissive", "Specular",
                     "SpecularColor", "Clearcoat", "ClearcoatRoughness", "ClearcoatNormal", "SheenColor",
                     "SheenRoughness", "Transmission", "Thickness", "Sphere", "Toon")
MESHKILN_ENUMERATORS(MipFilter, "Linear", "Nearest", "None")
MESHKILN_ENUMERATORS(PixelFormat, "RGBA8888", "RGB888", "RGB565", "RGB565_SWAPPED", "ARGB4444", "RGB444", "GRAY1",
                     "BC1")
MESHKILN_ENUMERATORS(Semantic, "Position", "Normal", "Tangent", "Uv0", "Uv1", "Color", "Joints", "Weights",
                     "SkinMethod", "SkinPivot")
MESHKILN_ENUMERATORS(SphereMode, "Multiply", "Add")
MESHKILN_ENUMERATORS(Topology, "", "Points", "Lines", "Triangles")
MESHKILN_ENUMERATORS(TrackTarget, "Translation", "Rotation", "Scale", "MorphWeights", "FieldOfView")
MESHKILN_ENUMERATORS(Wrap, "Repeat", "Clamp", "Mirror")

#undef MESHKILN_ENUMERATORS

}  // namespace meshkiln
