// How surfaces, lights and cameras are described. Meanings and defaults are glTF's.
#pragma once

#include <cstdint>

#include "meshkiln/math.hpp"

namespace meshkiln::g3 {

enum class AlphaMode : uint8_t { Opaque, Mask, Blend };

/// How a sphere map, looked up by the view-space normal, combines with the colour.
enum class SphereMode : uint8_t { Multiply, Add };

/// The numbers of a material. Colours are linear.
struct Surface {
  colorf baseColor = {1, 1, 1, 1};
  float metallic = 1;
  float roughness = 1;
  vec3f emissive = {0, 0, 0};  ///< Includes the emissive strength, so it may pass 1.
  AlphaMode alphaMode = AlphaMode::Opaque;
  bool doubleSided = false;
  bool unlit = false;
  SphereMode sphereMode = SphereMode::Multiply;
  float alphaCutoff = 0.5f;
  float normalScale = 1;
  float occlusionStrength = 1;
  float ior = 1.5f;
  float specular = 1;
  vec3f specularColor = {1, 1, 1};
  float clearcoat = 0;
  float clearcoatRoughness = 0;
  float clearcoatNormalScale = 1;
  vec3f sheenColor = {0, 0, 0};
  float sheenRoughness = 0;
  float transmission = 0;
  float thickness = 0;            ///< In the mesh's units; 0 is a thin wall.
  float attenuationDistance = 0;  ///< In metres; 0 means that nothing is absorbed.
  vec3f attenuationColor = {1, 1, 1};
  colorf outlineColor = {0, 0, 0, 1};  ///< For toon shading.
  float outlineWidth = 1;              ///< Multiplies the toon outline's width; 0 draws none.
};

/// What a texture of a material controls. Channels are glTF's; `Toon` is a ramp from lit (top) to shaded (bottom).
enum class MapRole : uint8_t {
  BaseColor,
  MetallicRoughness,
  Normal,
  Occlusion,
  Emissive,
  Specular,
  SpecularColor,
  Clearcoat,
  ClearcoatRoughness,
  ClearcoatNormal,
  SheenColor,
  SheenRoughness,
  Transmission,
  Thickness,
  Sphere,
  Toon,
};
inline constexpr int kMapRoleCount = 16;

/// Whether the colour channels of such a map are sRGB-encoded. Alpha never is.
constexpr bool holdsColor(MapRole role) {
  return role == MapRole::BaseColor || role == MapRole::Emissive || role == MapRole::SpecularColor ||
         role == MapRole::SheenColor || role == MapRole::Sphere || role == MapRole::Toon;
}

enum class Wrap : uint8_t { Repeat, Clamp, Mirror };
enum class Filter : uint8_t { Linear, Nearest };
enum class MipFilter : uint8_t { Linear, Nearest, None };

/// How a material reads one texture. The origin of uv is the image's top left corner.
struct Sampling {
  Wrap wrapU = Wrap::Repeat;
  Wrap wrapV = Wrap::Repeat;
  Filter magnify = Filter::Linear;
  Filter minify = Filter::Linear;
  MipFilter mip = MipFilter::Linear;
  uint8_t uvSet = 0;  ///< 0 or 1.
  /// Rows of an affine map: u' = t[0] u + t[1] v + t[2], v' = t[3] u + t[4] v + t[5].
  float uvTransform[6] = {1, 0, 0, 0, 1, 0};
};

enum class LightType : uint8_t { Directional, Point, Spot };

/// Sits at its node's origin and shines along its -Z.
struct Light {
  LightType type = LightType::Point;
  vec3f color = {1, 1, 1};
  float intensity = 1;  ///< Lux if directional, else candela.
  float range = 0;      ///< In metres; 0 is unlimited.
  float innerConeAngle = 0;
  float outerConeAngle = kPi / 4;
};

/// Sits at its node's origin and looks along its -Z, with +Y up.
struct Lens {
  bool orthographic = false;
  float fovY = kPi / 4;  ///< Perspective only.
  float halfHeight = 1;  ///< Orthographic only, in metres.
  float aspect = 0;      ///< Width over height; 0 follows the image.
  float zNear = 0.1f;
  float zFar = 0;  ///< 0 is unlimited.
};

}  // namespace meshkiln::g3
