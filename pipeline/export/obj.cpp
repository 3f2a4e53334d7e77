#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/image/probe.hpp"
#include "base/image/srgb.hpp"
#include "pipeline/bake/host_pose.hpp"
#include "pipeline/export/export.hpp"

namespace meshkiln {
namespace {

/// As one word of a line.
std::string toWord(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char c) { return c <= ' ' || c == '\\' || c == '#' || c == '"'; }, '_');
  return name;
}

std::string shown(float red, float green, float blue) {
  return fmt::format("{:.6g} {:.6g} {:.6g}", srgbFromLinear(red), srgbFromLinear(green), srgbFromLinear(blue));
}

class MtlWriter {
 public:
  MtlWriter(const g3::Model& model, std::span<const Image> images, std::string stem)
      : model_(model), images_(images), stem_(std::move(stem)) {}

  const std::string& nameOf(int32_t material) {
    const auto [entry, isNew] = names_.try_emplace(material);
    if (!isNew) return entry->second;
    std::string name = material == kNone ? "" : toWord(model_.nameOf(model_.materials[material]));
    if (name.empty()) name = "material";
    while (!taken_.insert(name).second) name += fmt::format("_{}", names_.size());
    text_ += fmt::format("newmtl {}\n", name);
    describe(material == kNone ? g3::MaterialRecord{} : model_.materials[material]);
    return entry->second = name;
  }

  std::vector<Companion> finish() {
    std::vector<Companion> files = {{stem_ + ".mtl", std::move(text_)}};
    for (const auto& [image, name] : textures_) files.push_back({name, std::string(asText(images_[image].file.bytes))});
    return files;
  }

 private:
  void describe(const g3::MaterialRecord& material) {
    const g3::Surface& surface = material.surface;
    const bool isOpaque = surface.alphaMode == g3::AlphaMode::Opaque;
    const float shininess = std::min(2 / std::pow(std::max(surface.roughness, 0.01f), 4.0f) - 2, 1000.0f);
    text_ += fmt::format("Kd {}\nKs 0.2 0.2 0.2\nNs {:.4g}\nKe {}\nd {}\nPr {}\nPm {}\nillum 2\n",
                         shown(surface.baseColor.r, surface.baseColor.g, surface.baseColor.b), shininess,
                         shown(surface.emissive.x, surface.emissive.y, surface.emissive.z),
                         isOpaque ? 1 : surface.baseColor.a, surface.roughness, surface.metallic);
    using enum g3::MapRole;
    for (const auto& [keyword, role] : {std::pair("map_Kd", BaseColor),
                                        {"map_d", BaseColor},
                                        {"map_Ke", Emissive},
                                        {"map_Bump", Normal},
                                        {"map_Pr -imfchan g", MetallicRoughness},
                                        {"map_Pm -imfchan b", MetallicRoughness}}) {
      const g3::MapRecord* map = model_.map(material, role);
      if (map == nullptr || (isOpaque && keyword == std::string_view("map_d"))) continue;
      const bool isJpeg = probeImage(images_[map->texture].file.bytes).format == ImageFormat::Jpeg;
      const std::string& file = textures_[map->texture] =
          fmt::format("{}_{}.{}", stem_, map->texture, isJpeg ? "jpg" : "png");
      text_ += fmt::format("{} {}{}\n", keyword, map->sampling.wrapU == g3::Wrap::Clamp ? "-clamp on " : "", file);
    }
    text_ += '\n';
  }

  const g3::Model& model_;
  std::span<const Image> images_;
  std::string stem_, text_;
  std::map<int32_t, std::string> names_, textures_;
  std::set<std::string> taken_;
};

class ObjWriter {
 public:
  ObjWriter(const std::string& stem, MtlWriter& materials)
      : text(fmt::format("# Posed by meshkiln: world space, metres, +Y up\nmtllib {}.mtl\n", stem)),
        materials_(materials) {}

  std::string text;

  void add(const g3::PosedPrimitive& posed) {
    if (posed.node != node_) startObject(*posed.model, posed.node);
    const g3::Geometry& geometry = posed.geometry;
    const int32_t material = posed.primitive->material;
    text += fmt::format("usemtl {}\n", materials_.nameOf(material));
    const g3::MapRecord* map =
        material == kNone ? nullptr : posed.model->map(posed.model->materials[material], g3::MapRole::BaseColor);
    sampling_ = map != nullptr && geometry.uvs[map->sampling.uvSet] ? map->sampling : g3::Sampling();
    const auto corners = static_cast<uint32_t>(geometry.topology);
    std::vector<size_t> ordinals(geometry.vertexCount);  // From 1; 0 until the vertex is written.
    size_t written = 0;
    for (uint32_t i = 0; i < geometry.indexCount; ++i) {
      if (ordinals[geometry.index(i)] != 0) continue;
      ordinals[geometry.index(i)] = ++written;
      addVertex(posed, geometry.index(i));
    }
    const bool reversed = corners == 3 && posed.mirrored();
    for (uint32_t first = 0; first < geometry.indexCount; first += corners) {
      text += corners == 3 ? 'f' : corners == 2 ? 'l' : 'p';
      for (uint32_t i = 0; i < corners; ++i)
        addCorner(geometry, ordinals[geometry.index(first + (reversed ? 2 - i : i))]);
      text += '\n';
    }
    positions_ += written;
    uvs_ += geometry.uvs[0] ? written : 0;
    normals_ += geometry.normals ? written : 0;
  }

 private:
  void startObject(const g3::Model& model, uint32_t node) {
    const std::string name = toWord(model.nameOf(model.nodes[node]));
    text += fmt::format("o {}\n", name.empty() ? fmt::format("node{}", node) : name);
    node_ = node;
  }

  void addVertex(const g3::PosedPrimitive& posed, uint32_t index) {
    const auto [position, normal, tangent] = posed.vertex(index);
    text += fmt::format("v {} {} {}", position.x, position.y, position.z);
    if (posed.geometry.colors) {
      const colorf color = posed.geometry.color(index);
      text += ' ' + shown(color.r, color.g, color.b);
    }
    text += '\n';
    if (posed.geometry.normals) text += fmt::format("vn {} {} {}\n", normal.x, normal.y, normal.z);
    if (!posed.geometry.uvs[0]) return;
    const vec2f uv = posed.geometry.uv(sampling_.uvSet, index);
    const float* rows = sampling_.uvTransform;
    text += fmt::format("vt {} {}\n", rows[0] * uv.x + rows[1] * uv.y + rows[2],
                        1 - (rows[3] * uv.x + rows[4] * uv.y + rows[5]));
  }

  void addCorner(const g3::Geometry& geometry, size_t ordinal) {
    text.append(" ").append(std::to_string(positions_ + ordinal));
    if (geometry.topology != Topology::Triangles) return;
    if (geometry.uvs[0]) text.append("/").append(std::to_string(uvs_ + ordinal));
    if (geometry.normals) text.append(geometry.uvs[0] ? "/" : "//").append(std::to_string(normals_ + ordinal));
  }

  MtlWriter& materials_;
  g3::Sampling sampling_;  ///< Of the base colour, whose uv set and transform the vertices get.
  uint32_t node_ = UINT32_MAX;
  size_t positions_ = 0, uvs_ = 0, normals_ = 0;  ///< Written for earlier primitives.
};

}  // namespace

Emitted exportObj(const g3::Model& model, std::span<const Image> images, const std::string& stem) {
  MtlWriter materials(model, images, toWord(stem));
  ObjWriter writer(toWord(stem), materials);
  forEachPosedPrimitive(model, model.defaultScene, kNone, 0,
                        [&](const g3::PosedPrimitive& posed) { writer.add(posed); });
  return {std::move(writer.text), {}, materials.finish()};
}

}  // namespace meshkiln
