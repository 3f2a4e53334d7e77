// How surfaces, lights and cameras are described. Meanings and defaults are glTF's.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "meshkiln/math.hpp"

namespace meshkiln::g3 {

enum class AlphaMode : uint8_t { Opaque, Mask, Blend };

/// How a sphere map, looked up by the view-space normal, combines with the colour.
enum class SphereMode : uint8_t { Multiply, Add };

/// A material's numbers as a MaterialRecord stores them. It is frozen: appearanceOf() gives them with the later ones.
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

/// All the numbers of a material, with a member for each parameter of material_table.inc.
struct Appearance {
#define MESHKILN_PARAMETER(number, name, Type, extension, key, ...) Type name{__VA_ARGS__};
#include "meshkiln/material_table.inc"
  AlphaMode alphaMode = AlphaMode::Opaque;
  bool doubleSided = false;
  bool unlit = false;
  SphereMode sphereMode = SphereMode::Multiply;
};

enum class Parameter : uint8_t {
#define MESHKILN_PARAMETER(number, name, ...) name = (number),
#include "meshkiln/material_table.inc"
};

/// What a texture of a material controls.
enum class MapRole : uint8_t {
#define MESHKILN_MAP(number, Role, ...) Role = (number),
#include "meshkiln/material_table.inc"
};

/// What a map's red, green and blue hold. `Tangent` is a direction in tangent space.
enum class MapSpace : uint8_t { Linear, Srgb, Tangent };

namespace detail {

struct ParameterPlace {
  uint16_t offset;  ///< Bytes into an Appearance.
  uint16_t components;
};

inline constexpr ParameterPlace kParameterPlaces[] = {
#define MESHKILN_PARAMETER(number, name, Type, ...) {offsetof(Appearance, name), sizeof(Type) / 4},
#include "meshkiln/material_table.inc"
};

inline constexpr MapSpace kMapSpaces[] = {
#define MESHKILN_MAP(number, Role, space, ...) MapSpace::space,
#include "meshkiln/material_table.inc"
};

/// Copies what a Surface and an Appearance both have, in either direction.
template <class To, class From>
constexpr To withSurfaceOf(const From& from) {
  To to;
#define MESHKILN_SURFACE_PARAMETER(number, name, ...) to.name = from.name;
#include "meshkiln/material_table.inc"
  to.alphaMode = from.alphaMode;
  to.doubleSided = from.doubleSided;
  to.unlit = from.unlit;
  to.sphereMode = from.sphereMode;
  return to;
}

}  // namespace detail

inline constexpr int kParameterCount = sizeof detail::kParameterPlaces / sizeof(detail::ParameterPlace);
inline constexpr int kMapRoleCount = sizeof detail::kMapSpaces / sizeof(MapSpace);

constexpr MapSpace spaceOf(MapRole role) { return detail::kMapSpaces[static_cast<size_t>(role)]; }
constexpr bool holdsColor(MapRole role) { return spaceOf(role) == MapSpace::Srgb; }

/// From 1 to 4.
constexpr uint32_t componentsOf(Parameter parameter) {
  return detail::kParameterPlaces[static_cast<size_t>(parameter)].components;
}

/// Copies componentsOf(parameter) numbers.
inline void getParameter(const Appearance& appearance, Parameter parameter, float* numbers) {
  const detail::ParameterPlace place = detail::kParameterPlaces[static_cast<size_t>(parameter)];
  std::memcpy(numbers, reinterpret_cast<const char*>(&appearance) + place.offset, place.components * sizeof(float));
}
inline void setParameter(Appearance& appearance, Parameter parameter, const float* numbers) {
  const detail::ParameterPlace place = detail::kParameterPlaces[static_cast<size_t>(parameter)];
  std::memcpy(reinterpret_cast<char*>(&appearance) + place.offset, numbers, place.components * sizeof(float));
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
