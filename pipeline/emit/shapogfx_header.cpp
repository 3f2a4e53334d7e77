#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/file/input_file.hpp"
#include "meshkiln/scene.hpp"
#include "pipeline/emit/cpp_text.hpp"
#include "pipeline/emit/scene_writer.hpp"

namespace meshkiln {
namespace {

/// With more pixel data than this, it is written as bytes, for the compiler's sake.
constexpr size_t kMostListedPixelBytes = 512 * 1024;

constexpr float kPackedPositionLimit = 32767, kPackedUvUnits = 1024, kPackedNormalUnits = 127;

bool uvsFitPacked(const std::vector<g3::Vertex>& vertices) {
  return std::ranges::all_of(vertices, [](const g3::Vertex& vertex) {
    return std::max(std::fabs(vertex.uv.x), std::fabs(vertex.uv.y)) * kPackedUvUnits <= INT16_MAX;
  });
}

std::string floatVertex(const g3::Vertex& vertex) {
  return fmt::format("{{{}, {}, {{{}, {}}}, 0x{:08X}u}}", cppValue(vertex.position), cppValue(vertex.normal),
                     cppValue(vertex.uv.x), cppValue(vertex.uv.y), vertex.color);
}

std::string packedVertex(const g3::Vertex& vertex, vec3f scale, vec3f bias) {
  const auto whole = [](float value, float limit) { return std::lround(std::clamp(value, -limit, limit)); };
  const auto triple = [&](vec3f v, float limit) {
    return fmt::format("{{{}, {}, {}}}", whole(v.x, limit), whole(v.y, limit), whole(v.z, limit));
  };
  const vec3f offset = vertex.position - bias;
  return fmt::format("{{{}, {{{}, {}}}, {}, {{{}, {}, {}}}}}",
                     triple({offset.x / scale.x, offset.y / scale.y, offset.z / scale.z}, kPackedPositionLimit),
                     std::lround(vertex.uv.x * kPackedUvUnits), std::lround(vertex.uv.y * kPackedUvUnits),
                     triple(vertex.normal * kPackedNormalUnits, kPackedNormalUnits), vertex.color >> 16 & 255,
                     vertex.color >> 8 & 255, vertex.color & 255);
}

class ShapoGfxWriter : SceneWriter {
 public:
  ShapoGfxWriter(const BakedModel& baked, const BakedModel* rig, const HeaderSettings& settings,
                 const LimitReporter& limits)
      : SceneWriter(baked, settings, limits, true), rig_(rig), posedVertices_(model_.primitives.size(), "nullptr") {
    if (rig != nullptr) linkage_ = "inline";  // Every source file must see the one copy that a Player writes.
  }

  Emitted write() {
    result_.bytes = originComment(settings_.sourceName, settings_.credit, ", for ShapoGFX") +
                    fmt::format(
                        "// Draw `scene` with Graphics3D::putScene(), or a node_ object with putNode().\n"
                        "#pragma once\n\n{}#include \"shapoco/gfx3d/gfx3d.hpp\"\n\n"
                        "namespace {} {{\n\nnamespace g2 = ::shapoco::gfx2d;\nnamespace g3 = ::shapoco::gfx3d;\n",
                        rig_ != nullptr ? "#include \"meshkiln/shapogfx_player.hpp\"\n" : "", settings_.cppNamespace);
    writeStaticScenes();
    if (rig_ != nullptr) writePlayer();
    result_.bytes += fmt::format("\n}}  // namespace {}\n", settings_.cppNamespace);
    return std::move(result_);
  }

 private:
  void writePlayer() {
    const Emitted tables = emitModelTables(*rig_, settings_, limits_);
    for (size_t part = 0; part < kPartCount; ++part)
      result_.sizes.addFlash(static_cast<Part>(part), tables.sizes.flashByPart[part]);
    result_.sizes.poseRam = tables.sizes.poseRam;
    result_.sizes.jointRam = tables.sizes.jointRam;
    result_.sizes.ram += tables.sizes.ram;
    holders_.resize(model_.nodes.size());
    result_.bytes += fmt::format(
        "\nnamespace rig {{\n\nnamespace g3 = ::meshkiln::g3;\n\n{}\n}}  // namespace rig\n\n"
        "struct PlayerParts {{\n  using Visitor = g3::NodeVisitor;\n  using Node = g3::Node;\n  using Matrix = "
        "g3::mat4f;\n"
        "  static constexpr const ::meshkiln::g3::Model& model = rig::model;\n"
        "  static constexpr size_t poseBytes = rig::poseBytes, maxJoints = rig::maxJoints;\n"
        "  static constexpr const Node* const* nodes = scene.nodes;\n"
        "  static constexpr int32_t holders[] = {{{}}};\n  static constexpr g3::Vertex* posedVertices[] = "
        "{{{}}};\n}};\n\n"
        "// player.seek(rig::clip_NAME, seconds), then putScene(scene, &player).\n"
        "using Player = ::meshkiln::g3::ShapoGfxPlayer<PlayerParts>;\n",
        tables.bytes, fmt::join(holders_, ", "), fmt::join(posedVertices_, ", "));
  }

  std::string pixelsOf(size_t texture) override {
    const g3::TextureRecord& record = model_.textures[texture];
    const std::span<const uint8_t> bytes = baked_.arrays()[record.array].bytes;
    std::string name = fmt::format("tex{}Data", texture);
    result_.sizes.addFlash(Part::Textures, bytes.size() + 4);
    result_.bytes += "alignas(4) ";
    if (result_.sizes.flashByPart[static_cast<size_t>(Part::Textures)] > kMostListedPixelBytes) {
      appendBytes(result_.bytes += fmt::format("{} const uint8_t {}[]", linkage_, name), bytes);
    } else if (g3::minStride(record.format, 8) == 16) {
      appendList(declare("uint16_t", name + "[]"), bytes.size() / 2, 14,
                 [&](size_t i) { return fmt::format("0x{:04X}", loadValue<uint16_t>(&bytes[i * 2])); });
    } else {
      appendList(declare("uint8_t", name + "[]"), bytes.size(), 18,
                 [&](size_t i) { return fmt::format("0x{:02X}", bytes[i]); });
    }
    return name;
  }

  std::string indicesOf(const g3::PrimitiveRecord& primitive, const std::string& name) override {
    const g3::StreamView indices = model_.view(primitive.indices);
    appendList(declare("uint16_t", name + "Indices[]"), primitive.indexCount, 18,
               [&](size_t i) { return cppValue(indices.integer(i)); });
    result_.sizes.addFlash(Part::Indices, (primitive.indexCount + 1) / 2 * sizeof(uint32_t));
    return name + "Indices";
  }

  std::vector<Member> vertexBufferOf(const g3::PrimitiveRecord& primitive, const std::string& name) override {
    const g3::Geometry geometry = g3::geometryOf(model_, primitive);
    std::vector<g3::Vertex> vertices;
    for (uint32_t i = 0; i < geometry.vertexCount; ++i) vertices.push_back(g3::vertexOf(geometry, i));
    if (rig_ != nullptr && (primitive.jointCount > 0 || primitive.targets.count > 0)) {
      posedVertices_[&primitive - model_.primitives.begin()] = name + "Vertices";
      appendList(result_.bytes += fmt::format("inline g3::Vertex {}Vertices[]", name), vertices.size(), 1,
                 [&](size_t i) { return floatVertex(vertices[i]); });
      result_.sizes.addFlash(Part::Vertices, vertices.size() * sizeof(g3::Vertex));
      result_.sizes.ram += vertices.size() * sizeof(g3::Vertex);
      return {{"vertexCount", cppValue(vertices.size())}, {"vertices", name + "Vertices"}};
    }
    if (settings_.packedVertices && uvsFitPacked(vertices)) return writePacked(vertices, name + "Vertices");
    if (settings_.packedVertices)
      limits_.exceeded(name, "the primitive has texture coordinates past the 32 that a packed vertex holds",
                       "written with float vertices");
    appendList(declare("g3::Vertex", name + "Vertices[]"), vertices.size(), 1,
               [&](size_t i) { return floatVertex(vertices[i]); });
    result_.sizes.addFlash(Part::Vertices, vertices.size() * sizeof(g3::Vertex));
    return {{"vertexCount", cppValue(vertices.size())}, {"vertices", name + "Vertices"}};
  }

  std::vector<Member> writePacked(const std::vector<g3::Vertex>& vertices, const std::string& name) {
    vec3f low = vertices[0].position, high = low;
    for (const g3::Vertex& vertex : vertices) {
      low = componentMin(low, vertex.position);
      high = componentMax(high, vertex.position);
    }
    const auto orOne = [](float step) { return step > 0 ? step : 1; };
    const vec3f bias = low * 0.5f + high * 0.5f, step = (high - bias) / kPackedPositionLimit;
    const vec3f scale{orOne(step.x), orOne(step.y), orOne(step.z)};
    appendList(declare("g3::PackedVertex", name + "[]"), vertices.size(), 2,
               [&](size_t i) { return packedVertex(vertices[i], scale, bias); });
    result_.sizes.addFlash(Part::Vertices, vertices.size() * sizeof(g3::PackedVertex));
    return {{"vertexCount", cppValue(vertices.size())},
            {"packed", name},
            {"scale", cppValue(scale)},
            {"bias", cppValue(bias)}};
  }

  const BakedModel* rig_;
  std::vector<std::string> posedVertices_;  ///< For each primitive, the array in RAM that a Player writes, if any.
};

}  // namespace

Emitted emitShapoGfxHeader(const BakedModel& baked, const BakedModel* rig, const HeaderSettings& settings,
                           const LimitReporter& limits) {
  return ShapoGfxWriter(baked, rig, settings, limits).write();
}

}  // namespace meshkiln
