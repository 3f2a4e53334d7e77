#include "renderer/graphics3d/plain_scene.hpp"

#include <bit>

#include "renderer/scene/srgb.hpp"

namespace meshkiln::render {

namespace {

/// A colour of a material with these flags, or of its vertices, as linear light.
g3::colorf linearColorOf(const g3::colorf& color, uint32_t flags) {
  if ((flags & g3::MaterialFlags::DISPLAY_COLORS) == 0) return color;
  return {linearOfSrgb(color.r), linearOfSrgb(color.g), linearOfSrgb(color.b), color.a};
}

}  // namespace

Geometry plainGeometry(const g3::DrawCall& call, const g3::mat4f& viewFromLocal) {
  const auto corners = static_cast<size_t>(g3::topologyOf(call.primitive.type));
  Geometry geometry{.shape = corners == 3 ? Shape::Triangles : corners == 2 ? Shape::Lines : Shape::Points};
  g3::forEachElement(call.primitive, [&](const uint16_t* element) {
    for (size_t i = 0; i < corners; ++i) geometry.indices.push_back(element[i]);
  });

  const uint32_t flags = call.material != nullptr ? call.material->flags : 0;
  const g3::mat4f forNormals = g3::normalMatrix(viewFromLocal);
  for (uint32_t i = 0; i < call.primitive.vertexBuffer->vertexCount; ++i) {
    auto [position, normal, uv, color] = g3::vertexOf(*call.primitive.vertexBuffer, i);
    if ((flags & g3::MaterialFlags::ENV_MAP) != 0) {
      const g3::vec3f seen = g3::normalize(forNormals.transformDir(normal));
      uv = {0.5f + seen.x / 2, 0.5f - seen.y / 2};
    }
    geometry.hasNormals = geometry.hasNormals || (corners == 3 && g3::dot(normal, normal) > 0);
    geometry.positions.push_back({position.x, position.y, position.z, uv.x});
    geometry.normals.push_back({normal.x, normal.y, normal.z, uv.y});
    const auto channel = [packed = color](int shift) { return static_cast<float>(packed >> shift & 255) / 255; };
    if ((flags & g3::MaterialFlags::VERTEX_COLOR) != 0)
      geometry.colors.push_back(
          std::bit_cast<g3::vec4f>(linearColorOf({channel(16), channel(8), channel(0), 1}, flags)));
  }
  if (geometry.indices.empty()) return {};
  finishGeometry(geometry);
  return geometry;
}

bool isTextured(const g3::Material& material) {
  return material.texture != nullptr && material.texture->pixels != nullptr && material.texture->width > 0 &&
         material.texture->height > 0 &&
         (material.flags & (g3::MaterialFlags::TEXTURE | g3::MaterialFlags::ENV_MAP)) != 0;
}

Material plainMaterial(const g3::Material& material, std::shared_ptr<const Texture> texture) {
  const bool blended = material.blendMode != g3::BlendMode::NONE || (texture && !texture->opaque);
  Material result{{.baseColor = linearColorOf(material.diffuse, material.flags),
                   .metallic = 0,
                   .roughness = 0.8f,
                   .alphaMode = blended ? g3::AlphaMode::Blend : g3::AlphaMode::Opaque,
                   .doubleSided = (material.flags & g3::MaterialFlags::DOUBLE_SIDED) != 0}};
  result.map(g3::MapRole::BaseColor).texture = std::move(texture);
  result.additive = material.blendMode == g3::BlendMode::ADD;
  return result;
}

}  // namespace meshkiln::render
