#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <type_traits>

#include "base/file/input_file.hpp"
#include "meshkiln/skinning.hpp"
#include "pipeline/emit/cpp_text.hpp"
#include "pipeline/emit/scene_writer.hpp"

namespace meshkiln {
namespace {

/// Longer arrays are written as bytes, for the compiler's sake.
constexpr size_t kLongestListBytes = 64 * 1024;

/// The row type of each table, in the order of g3::forEachTable().
constexpr const char* kRowTypes[] = {"char",
                                     "int32_t",
                                     "int32_t",
                                     "g3::mat4f",
                                     "float",
                                     "g3::SceneRecord",
                                     "g3::NodeRecord",
                                     "g3::MeshRecord",
                                     "g3::MorphRecord",
                                     "g3::PrimitiveRecord",
                                     "g3::AttributeRecord",
                                     "g3::TargetRecord",
                                     "g3::LodRecord",
                                     "g3::MaterialRecord",
                                     "g3::MapRecord",
                                     "g3::TextureRecord",
                                     "g3::SkinRecord",
                                     "g3::ClipRecord",
                                     "g3::TrackRecord",
                                     "g3::CameraRecord",
                                     "g3::LightRecord",
                                     "g3::VariantRecord",
                                     "g3::ParameterRecord",
                                     "g3::NoteRecord",
                                     "g3::PropertyTrackRecord",
                                     "g3::UvTargetRecord",
                                     "g3::VertexFieldRecord",
                                     "g3::VertexArrayRecord",
                                     "g3::TextureLevelRecord"};

class HeaderWriter : SceneWriter {
 public:
  HeaderWriter(const BakedModel& baked, const HeaderSettings& settings, const LimitReporter& limits)
      : SceneWriter(baked, settings, limits, false) {}

  Emitted write() {
    result_.bytes =
        originComment(settings_.sourceName, settings_.credit, "") +
        fmt::format(
            "// Draw `scene` or a node_ object as it is, or pose `model` with g3::evaluatePose().\n"
            "#pragma once\n\n#include \"meshkiln/g3.hpp\"\n\n"
            "static_assert(MESHKILN_HEADER_VERSION >= {}, \"this header needs a newer meshkiln runtime\");\n\n"
            "namespace {} {{\n\nnamespace g3 = ::meshkiln::g3;\n\n",
            formatVersionOf(model_), settings_.cppNamespace);
    writeTables();
    writeStaticScenes();
    result_.bytes += fmt::format("\n}}  // namespace {}\n", settings_.cppNamespace);
    return std::move(result_);
  }

  const Emitted& writeTables() {
    result_.sizes = measureSizes(baked_);
    result_.bytes += "namespace data {\n\n";
    for (int32_t i = 0; i < std::ssize(baked_.arrays()); ++i) writeArray(i);
    writeModel();
    writeConstants();
    return result_;
  }

 private:
  std::string arrayName(int32_t index) const { return fmt::format("{}{}", baked_.arrays()[index].role, index); }

  template <class Element>
  void writeNumbers(const char* type, int32_t index, size_t perLine) {
    const std::span<const uint8_t> bytes = baked_.arrays()[index].bytes;
    appendList(declare(type, arrayName(index) + "[]"), bytes.size() / sizeof(Element), perLine,
               [&](size_t i) { return cppValue(loadValue<Element>(&bytes[i * sizeof(Element)])); });
  }

  void writeArray(int32_t index) {
    const BakedArray& array = baked_.arrays()[index];
    if (array.scalar == Scalar::Uint16) {  // Always typed, as g3::Primitive::indices points to them.
      writeNumbers<uint16_t>("uint16_t", index, 18);
    } else if (array.scalar == Scalar::Uint8 || array.bytes.size() > kLongestListBytes) {
      appendBytes(result_.bytes += fmt::format("alignas(4) inline const unsigned char {}[]", arrayName(index)),
                  array.bytes);
      result_.sizes.addFlash(array.part, 4);  // The closing NUL.
    } else if (array.scalar == Scalar::Float) {
      writeNumbers<float>("float", index, 6);
    } else {
      writeNumbers<uint32_t>("uint32_t", index, 9);
    }
  }

  template <class Row>
  void writeTable(const char* type, const char* name, g3::Table<Row> table) {
    std::string& text = declare(type, fmt::format("{}[]", name));
    if constexpr (std::is_same_v<Row, char>) {
      appendBytes(text, asBytes({table.rows, table.size() - 1}));
    } else {
      appendList(text, table.size(), std::is_class_v<Row> ? 1 : 16, [&](size_t i) { return cppValue(table[i]); });
    }
  }

  void writeModel() {
    std::vector<std::string> members;
    const char* const* type = kRowTypes;
    const auto addTable = [&](const char* name, auto table) {
      if (!table.empty()) writeTable(*type, name, table);
      ++type;
      members.push_back(table.empty() ? "{}" : fmt::format("{{data::{}, {}}}", name, table.size()));
    };
    g3::forEachFirstTable(model_, addTable);
    members.insert(members.end(), {cppValue(model_.defaultScene), cppValue(model_.conventions)});
    if (!baked_.arrays().empty()) {
      appendList(declare("const void*", "arrays[]"), baked_.arrays().size(), 8,
                 [&](size_t i) { return arrayName(static_cast<int32_t>(i)); });
      members.emplace_back("data::arrays");
    }
    if (formatVersionOf(model_) > 1) {
      members.insert(members.end(), baked_.arrays().empty() ? 3 : 2, "nullptr");
      g3::forEachLaterTable(model_, addTable);
    }
    result_.bytes += "\n}  // namespace data\n\n";
    appendList(declare("g3::Model", "model"), members.size(), 4, [&](size_t i) { return members[i]; });
  }

  void writeConstants() {
    result_.bytes += "\n// The memory for g3::poseIn(), and the matrices for g3::jointMatrices() (at least 1).\n";
    declare("size_t", "poseBytes") += fmt::format(" = {};\n", std::max<size_t>(g3::poseBytes(model_), 1));
    declare("size_t", "maxJoints") += fmt::format(" = {};\n", std::max(g3::maxJointCount(model_), 1u));
    std::set<std::string> taken;
    for (uint32_t i = 0; i < model_.clips.size(); ++i) {
      const std::string_view name = model_.nameOf(model_.clips[i]);
      const std::string byName = "clip_" + toIdentifier(name);
      declare("int32_t", !name.empty() && taken.insert(byName).second ? byName : fmt::format("clip{}", i)) +=
          fmt::format(" = {};\n", i);
    }
  }

  std::string pixelsOf(size_t texture) override { return "data::" + arrayName(model_.textures[texture].array); }

  std::string indicesOf(const g3::PrimitiveRecord& primitive, const std::string& /*name*/) override {
    return primitive.indices.encoding == g3::Encoding::Uint16 ? "data::" + arrayName(primitive.indices.array)
                                                              : "nullptr";
  }

  std::vector<Member> vertexBufferOf(const g3::PrimitiveRecord& primitive, const std::string& /*name*/) override {
    return {{"vertexCount", cppValue(primitive.vertexCount)},
            {"vertices", "nullptr"},
            {"packed", "nullptr"},
            {"fixed", "nullptr"},
            {"scale", "{1, 1, 1}"},
            {"bias", "{0, 0, 0}"},
            {"model", "&model"},
            {"primitive", cppValue(&primitive - model_.primitives.begin())}};
  }
};

}  // namespace

Emitted emitModelTables(const BakedModel& baked, const HeaderSettings& settings, const LimitReporter& limits) {
  return HeaderWriter(baked, settings, limits).writeTables();
}

Emitted emitHeader(const BakedModel& baked, const HeaderSettings& settings, const LimitReporter& limits) {
  return HeaderWriter(baked, settings, limits).write();
}

}  // namespace meshkiln
