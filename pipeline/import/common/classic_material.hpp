// Materials as formats before glTF describe them, and their way to metallic-roughness.
#pragma once

#include "pipeline/import/common/textures.hpp"

namespace meshkiln {

/// Colours are linear. Each map has one purpose, and its image is an index into the model's encoded images.
struct ClassicSurface {
  vec3f diffuse = {0.6f, 0.6f, 0.6f};
  vec3f specular = {0, 0, 0};
  vec3f emissive = {0, 0, 0};
  float opacity = 1;
  float shininess = 0;  ///< The exponent of the highlight.
  float metallic = 0;
  std::optional<float> roughness;  ///< Replaces `specular` and `shininess`.
  bool doubleSided = true;
  TextureMap diffuseMap, opacityMap, emissiveMap, occlusionMap, roughnessMap, metallicMap;
  TextureMap normalMap;  ///< Files put height maps here too.
  TextureMap sphereMap;
  g3::SphereMode sphereMode = g3::SphereMode::Multiply;
  float bumpScale = 1;
  bool mapHoldsGloss = false;  ///< `roughnessMap` is 1 where the surface is smooth.
};

struct ClassicMaterial {
  std::string name;
  ClassicSurface surface;
};

/// Fills the document's materials and images. Separate opacity, roughness and metallic maps are packed as glTF's are.
void convertClassicMaterials(std::span<const ClassicMaterial> materials, const std::vector<EncodedImage>& images,
                             Document& document, ImportContext& context);

/// A texture or vertex colours stand in for a grey that exporters leave beside them, and are tinted by a colour.
void whitenGrey(ClassicSurface& surface, bool hasVertexColors);

/// Of a map whose coordinates are scaled, turned by `radians` and then moved, in a space where v points up.
void setUvTransform(g3::Sampling& sampling, vec2f scale, float radians, vec2f offset);

vec3f linearFromSrgb(vec3f color);

}  // namespace meshkiln
