#include "pipeline/import/threemf/painter.hpp"

#include <fmt/core.h>

#include "base/image/srgb.hpp"
#include "pipeline/document/image_use.hpp"
#include "pipeline/optimize/geometry/passes.hpp"

namespace meshkiln::threemf {
namespace {

using Kind = PropertyGroup::Kind;

/// Texels between a triangle and the edge of its square, against bleeding.
constexpr float kGutter = 1;

const PropertyGroup* groupOf(const ModelPart& part, uint32_t id) {
  const auto found = part.groups.find(id);
  return found == part.groups.end() ? nullptr : &found->second;
}

colorf toLinear(const colorf& color) {
  return {linearFromSrgb(color.r), linearFromSrgb(color.g), linearFromSrgb(color.b), color.a};
}

/// In linear light.
vec3f blend(vec3f under, const colorf& over, bool multiplies) {
  const vec3f color = {over.r, over.g, over.b};
  return multiplies ? vec3f{under.x * color.x, under.y * color.y, under.z * color.z} : under + (color - under) * over.a;
}

int texelOf(float coordinate, int side, g3::Wrap wrap) {
  if (wrap == g3::Wrap::Repeat) coordinate -= std::floor(coordinate);
  if (wrap == g3::Wrap::Mirror) coordinate = std::fabs(coordinate - 2 * std::round(coordinate / 2));
  return std::min(static_cast<int>(std::fmin(std::fmax(coordinate, 0.0f), 1.0f) * static_cast<float>(side)), side - 1);
}

}  // namespace

std::optional<Painter::Layer> Painter::layerOf(const ModelPart& part, const Paint& paint) {
  const PropertyGroup* group = groupOf(part, paint.group);
  if (group == nullptr) return std::nullopt;
  const PropertyGroup* texture = group->kind == Kind::Coordinates ? groupOf(part, group->related) : nullptr;
  if (std::ranges::max(paint.entries) >= (texture != nullptr ? group->pairs.size() : group->colors.size()))
    return std::nullopt;
  Layer layer;
  for (size_t i = 0; i < 3; ++i) {
    layer.colors[i] = texture != nullptr ? colorf{1, 1, 1, 1} : toLinear(group->colors[paint.entries[i]]);
    if (texture != nullptr) layer.uvs[i] = group->pairs[paint.entries[i]];
  }
  if (texture == nullptr) return layer;
  const auto [image, isNew] = imageIndices_.try_emplace(texture->path, images_.size());
  if (isNew) {
    const std::optional<SharedBytes> data = package_.bytesOf(texture->path);
    images_.push_back({texture->path.substr(texture->path.rfind('/') + 1), fmt::format("/images/{}", images_.size()),
                       data.value_or(SharedBytes()), data ? "" : "the package lacks it"});
  }
  layer.texture = {image->second, texture->sampling};
  return layer;
}

std::vector<Painter::Layer> Painter::layersOf(const ModelPart& part, const Paint& paint) {
  const PropertyGroup* group = groupOf(part, paint.group);
  if (group == nullptr || group->kind != Kind::Layers) {
    const std::optional<Layer> only = layerOf(part, paint);
    return only ? std::vector{*only} : std::vector<Layer>();
  }
  if (std::ranges::max(paint.entries) >= group->stacks.size()) return {};
  std::vector<Layer> layers;
  for (size_t i = 0; i < group->layerGroups.size(); ++i) {
    const auto entryAt = [&](size_t corner) { return group->stacks[paint.entries[corner]][i]; };
    const std::optional<Layer> layer = layerOf(part, {group->layerGroups[i], {entryAt(0), entryAt(1), entryAt(2)}});
    if (!layer) return {};
    layers.emplace_back(*layer).multiplies = i > 0 && group->multiplies[i - 1];
  }
  return layers;
}

int Painter::materialFor(const PropertyGroup* group, uint32_t entry, const std::function<Material()>& make) {
  const auto [known, isNew] = materials_.try_emplace({group, entry}, document_.materials.size());
  if (isNew) document_.materials.push_back(make());
  return known->second;
}

/// kNone unless one material says all that the paint does.
int Painter::uniformMaterial(const ModelPart& part, const Paint& paint) {
  if (paint.group == kNoId) return materialFor(nullptr, 0, [] { return plainMaterial(false); });
  const PropertyGroup* group = groupOf(part, paint.group);
  const uint32_t entry = paint.entries[0];
  if (group == nullptr || entry >= group->colors.size()) return kNone;
  const PropertyGroup* finishes = groupOf(part, group->related);
  const bool hasFinish = finishes != nullptr && finishes->kind == Kind::Finishes && entry < finishes->pairs.size();
  if (group->kind != Kind::BaseMaterials && !(hasFinish && std::ranges::count(paint.entries, entry) == 3)) return kNone;
  return materialFor(group, entry, [&] {
    Material material = plainMaterial(true);
    g3::Appearance& surface = material.surface;
    material.name = entry < group->names.size() ? group->names[entry] : "";
    surface.baseColor = toLinear(group->colors[entry]);
    if (surface.baseColor.a == 0) surface.baseColor.a = 1;  // CAD exporters write 00 for opaque.
    if (surface.baseColor.a < 1) surface.alphaMode = g3::AlphaMode::Blend;
    if (hasFinish)
      std::tie(surface.metallic, surface.roughness) =
          std::pair(std::clamp(finishes->pairs[entry].x, 0.0f, 1.0f), std::clamp(finishes->pairs[entry].y, 0.0f, 1.0f));
    return material;
  });
}

int Painter::paintTriangle(const ModelPart& part, const Paint& paint, std::span<Corner> corners, VertexPools& pools,
                           Atlas& atlas) {
  if (const int material = uniformMaterial(part, paint); material != kNone) return material;
  std::vector<Layer> layers = layersOf(part, paint);
  if (layers.empty()) {
    context_.noteRepair("/materials", "a triangle names a property that does not exist");
    return uniformMaterial(part, {});
  }
  const auto append = [](auto& pool, auto value) {
    if (pool.empty() || std::memcmp(&pool.back(), &value, sizeof value) != 0) pool.push_back(value);
    return static_cast<uint32_t>(pool.size() - 1);
  };

  if (std::ranges::all_of(layers, [](const Layer& layer) { return layer.texture.image == kNone; })) {
    for (size_t i = 0; i < 3; ++i) {
      vec3f color = {layers[0].colors[i].r, layers[0].colors[i].g, layers[0].colors[i].b};
      for (const Layer& layer : std::span(layers).subspan(1)) color = blend(color, layer.colors[i], layer.multiplies);
      corners[i].color = append(pools.colors, colorf{color.x, color.y, color.z, 1});
    }
    return materialFor(nullptr, 1, [] { return plainMaterial(true); });
  }
  if (layers.size() == 1) {
    for (size_t i = 0; i < 3; ++i) corners[i].uv = append(pools.uvs, layers[0].uvs[i]);
    return materialFor(groupOf(part, paint.group), 0, [&] {
      Material material = plainMaterial(true);
      material.name = images_[layers[0].texture.image].name;
      material.map(g3::MapRole::BaseColor) = layers[0].texture;
      return material;
    });
  }

  if (atlas.material == kNone) {
    atlas.material = static_cast<int>(document_.materials.size());
    document_.materials.emplace_back(plainMaterial(true)).name = "layers";
  }
  const size_t row = atlas.triangles.size() / atlas.cellsAcross, column = atlas.triangles.size() % atlas.cellsAcross;
  const auto side = static_cast<float>(atlas.cellSide), whole = side * static_cast<float>(atlas.cellsAcross);
  for (size_t i = 0; i < 3; ++i) {
    const vec2f texel = {static_cast<float>(column) * side + (i == 1 ? side - kGutter : kGutter),
                         static_cast<float>(row) * side + (i == 2 ? side - kGutter : kGutter)};
    corners[i].uv = append(pools.uvs, texel * (1 / whole));
  }
  atlas.triangles.push_back(std::move(layers));
  return atlas.material;
}

Mesh Painter::meshOf(const ModelPart& part, Object& object) {
  const size_t count = object.corners.size() / 3;
  if (count == 0) return {};
  if (const int material = object.paints.empty() ? uniformMaterial(part, object.paint) : kNone; material != kNone) {
    Mesh mesh =
        meshkiln::meshOf(std::move(object.vertices), {.corners = std::move(object.corners), .count = count}, context_);
    mesh.primitives[0].material = material;
    return mesh;
  }

  object.paints.resize(count, object.paint);
  const auto layered = std::ranges::count_if(object.paints, [&](const Paint& paint) {
    const PropertyGroup* group = groupOf(part, paint.group);
    return group != nullptr && group->kind == Kind::Layers;
  });
  constexpr size_t kAtlasSide = 2048, kLeastCellSide = 4, kMostCellSide = 512;
  Atlas atlas{.cellsAcross = static_cast<size_t>(std::sqrt(layered)) + 1};
  atlas.cellSide = std::clamp(kAtlasSide / atlas.cellsAcross, kLeastCellSide, kMostCellSide);

  MeshBuilder builder(object.vertices);
  size_t lost = 0;
  for (size_t i = 0; i < count; ++i) {
    const std::span vertices(&object.corners[3 * i], 3);
    std::array<Corner, 3> corners = {{{vertices[0]}, {vertices[1]}, {vertices[2]}}};
    if (std::ranges::max(vertices) < object.vertices.positions.size())
      builder.addFace(0, paintTriangle(part, object.paints[i], corners, object.vertices, atlas), corners);
    else
      ++lost;
  }
  context_.leaveOut(lost, count, "a triangle names a vertex that does not exist");
  if (atlas.material != kNone) atlases_.push_back(std::move(atlas));
  Mesh mesh;
  for (MeshBuilder::Part& piece : builder.finish()) weld(mesh.primitives.emplace_back(std::move(piece.primitive)));
  return mesh;
}

Image Painter::paintAtlas(const Atlas& atlas) const {
  const size_t side = atlas.cellsAcross * atlas.cellSide;
  context_.reserveDecoded(side * side * sizeof(Rgba8), "/images");
  Image image{{static_cast<int>(side), static_cast<int>(side)}, "layers"};
  image.pixels.assign(side * side, {255, 255, 255, 255});
  const auto colorOf = [&](const Layer& layer, float second, float third) {
    const auto mixed = [&](auto a, auto b, auto c) { return a + (b - a) * second + (c - a) * third; };
    const auto channel = [&](float colorf::*member) {
      return mixed(layer.colors[0].*member, layer.colors[1].*member, layer.colors[2].*member);
    };
    if (layer.texture.image == kNone)
      return colorf{channel(&colorf::r), channel(&colorf::g), channel(&colorf::b), channel(&colorf::a)};
    const Image& texture = document_.images[layer.texture.image];
    const vec2f uv = mixed(layer.uvs[0], layer.uvs[1], layer.uvs[2]);
    const Rgba8 texel = texture.at(texelOf(uv.x, texture.width, layer.texture.sampling.wrapU),
                                   texelOf(uv.y, texture.height, layer.texture.sampling.wrapV));
    return colorf{linearFromByte(texel.r), linearFromByte(texel.g), linearFromByte(texel.b),
                  static_cast<float>(texel.a) / 255};
  };
  const auto weightAt = [&](size_t texel) {
    return (static_cast<float>(texel % atlas.cellSide) + 0.5f - kGutter) /
           (static_cast<float>(atlas.cellSide) - 2 * kGutter);
  };
  for (size_t i = 0; i < image.pixels.size(); ++i) {
    const size_t x = i % side, y = i / side, cell = y / atlas.cellSide * atlas.cellsAcross + x / atlas.cellSide;
    if (cell >= atlas.triangles.size()) continue;
    vec3f color = {1, 1, 1};
    for (const Layer& layer : atlas.triangles[cell])
      color = blend(color, colorOf(layer, weightAt(x), weightAt(y)),
                    layer.multiplies || &layer == atlas.triangles[cell].data());
    image.pixels[i] = {toByte(srgbFromLinear(color.x)), toByte(srgbFromLinear(color.y)),
                       toByte(srgbFromLinear(color.z)), 255};
  }
  return image;
}

void Painter::finish() {
  std::vector<TextureMap*> maps;
  for (Material& material : document_.materials) maps.push_back(&material.map(g3::MapRole::BaseColor));
  for (Atlas& atlas : atlases_)
    for (std::vector<Layer>& layers : atlas.triangles)
      for (Layer& layer : layers) maps.push_back(&layer.texture);
  document_.images = loadImages(images_, maps, context_);
  for (const Atlas& atlas : atlases_) {
    if (!context_.purpose.pixels) break;
    document_.materials[atlas.material].map(g3::MapRole::BaseColor).image = static_cast<int>(document_.images.size());
    document_.images.push_back(paintAtlas(atlas));
  }
  dropUnusedImages(document_);
}

}  // namespace meshkiln::threemf
