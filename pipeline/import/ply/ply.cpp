#include "pipeline/import/ply/ply.hpp"

#include <bit>

#include "base/text/scanner.hpp"
#include "pipeline/import/common/classic_material.hpp"
#include "pipeline/import/common/mesh_builder.hpp"
#include "pipeline/import/common/text_file.hpp"
#include "pipeline/import/common/upright.hpp"
#include "pipeline/import/ply/header.hpp"

namespace meshkiln {
namespace ply {
namespace {

[[noreturn]] void refuseShort(ImportContext& context) {
  context.refuse(Code::MODEL_INVALID, "", "the file is too short for the elements that its header counts");
}

class TextValues {
 public:
  TextValues(std::string_view file, size_t start, ImportContext& context) : text_(file), context_(context) {
    text_.skip(start);
  }

  double next(Type /*type*/) {
    text_.skipSpace();
    double value = 0;
    if (text_.number(value)) return value;
    if (text_.atEnd()) refuseShort(context_);
    context_.findings.add(Code::MODEL_INVALID, "", "a number is expected").line = text_.line();
    throw ImportRefused();
  }

  /// Some writers declare a last list that they leave out.
  bool hasRowEnded() { return text_.atLineEnd(); }

  /// Some writers add values that they do not declare.
  void endRow() {
    text_.nextLine();
    context_.passed(text_.rest().data());
  }

 private:
  Scanner text_;
  ImportContext& context_;
};

template <bool kIsSwapped>
class BinaryValues {
 public:
  BinaryValues(std::string_view file, size_t start, ImportContext& context)
      : at_(file.data() + start), end_(file.data() + file.size()), context_(context) {}

  [[gnu::always_inline]] double next(Type type) {
    switch (type) {
      case Type::Int8:
        return take<int8_t>();
      case Type::Uint8:
        return take<uint8_t>();
      case Type::Int16:
        return take<int16_t>();
      case Type::Uint16:
        return take<uint16_t>();
      case Type::Int32:
        return take<int32_t>();
      case Type::Uint32:
        return take<uint32_t>();
      case Type::Float:
        return take<float>();
      case Type::Double:
        return take<double>();
      case Type::Int64:
        return static_cast<double>(take<int64_t>());
      default:
        return static_cast<double>(take<uint64_t>());
    }
  }

  static bool hasRowEnded() { return false; }
  void endRow() { context_.passed(at_); }

 private:
  template <class Value>
  Value take() {
    if (static_cast<size_t>(end_ - at_) < sizeof(Value)) refuseShort(context_);
    std::array<char, sizeof(Value)> bytes;
    std::memcpy(bytes.data(), at_, sizeof(Value));
    at_ += sizeof(Value);
    if constexpr (kIsSwapped) std::ranges::reverse(bytes);
    return std::bit_cast<Value>(bytes);
  }

  const char *at_, *end_;
  ImportContext& context_;
};

uint32_t toIndex(double value) { return value >= 0 && value < UINT32_MAX ? static_cast<uint32_t>(value) : UINT32_MAX; }

bool hasWholeColors(const Element& element) {
  const Property* red = element.find(Meaning::Red);
  return red != nullptr && red->type != Type::Float && red->type != Type::Double;
}

struct Content {
  VertexPools pools;
  FaceList faces;
};

template <class Values>
class DataReader {
 public:
  DataReader(std::string_view file, const Header& header, ImportContext& context)
      : values_(file, header.size, context), header_(header), context_(context) {}

  Content read() {
    const bool hasFaces = std::ranges::any_of(
        header_.elements, [](const Element& element) { return element.count > 0 && element.has(Meaning::Corners); });
    for (const Element& element : header_.elements) {
      if (element.properties.empty()) continue;
      row_ = {};
      row_[static_cast<size_t>(Meaning::Alpha)] = -1;
      if (element.name == "vertex" && content_.pools.positions.empty())
        readVertices(element);
      else if (element.name == "face")
        readFaces(element);
      else if (element.name == "tristrips")
        readStrips(element);
      else
        readOthers(element, element.name == "edge" && element.has(Meaning::EdgeStart) && !hasFaces);
    }
    FaceList& faces = content_.faces;
    if (!faces.colors.empty()) faces.colors.resize(faces.count, {1, 1, 1, 1});
    if (!faces.uvs.empty()) faces.uvs.resize(faces.corners.size());
    if (!faces.materials.empty()) faces.materials.resize(faces.count);
    return std::move(content_);
  }

 private:
  double exact(Meaning meaning) const { return row_[static_cast<size_t>(meaning)]; }
  float value(Meaning meaning) const { return static_cast<float>(exact(meaning)); }
  colorf color() const {
    return {value(Meaning::Red), value(Meaning::Green), value(Meaning::Blue), value(Meaning::Alpha)};
  }

  /// Corners are appended to `corners`.
  void readRow(const Element& element, std::vector<uint32_t>& corners) {
    for (const Property& property : element.properties) {
      if (!property.countType) {
        row_[static_cast<size_t>(property.meaning)] = values_.next(property.type);
        continue;
      }
      const bool isLeftOut = &property != element.properties.data() && values_.hasRowEnded();
      const uint32_t count = isLeftOut ? 0 : toIndex(values_.next(*property.countType));
      if (property.meaning == Meaning::CornerUvs) cornerUvs_.clear();
      for (uint32_t i = 0; i < count; ++i) {
        const double item = values_.next(property.type);
        if (property.meaning == Meaning::Corners) corners.push_back(toIndex(item));
        if (property.meaning == Meaning::CornerUvs) cornerUvs_.push_back(static_cast<float>(item));
      }
    }
    values_.endRow();
  }

  void readVertices(const Element& element) {
    if (!element.has(Meaning::X) || !element.has(Meaning::Y))
      context_.refuse(Code::MODEL_INVALID, "", "the vertices have no x and y");
    constexpr float kFirstHarmonic = 0.28209479f;
    const bool hasNormals = element.has(Meaning::NormalX), hasUvs = element.has(Meaning::U) && element.has(Meaning::V);
    const bool hasColors = element.has(Meaning::Red), isSplat = !hasColors && element.has(Meaning::SplatRed);
    const auto splatLevel = [&](Meaning meaning) {
      return std::clamp(0.5f + kFirstHarmonic * value(meaning), 0.0f, 1.0f);
    };
    VertexPools& pools = content_.pools;
    pools.positions.reserve(element.count);
    pools.normals.reserve(hasNormals ? element.count : 0);
    pools.uvs.reserve(hasUvs ? element.count : 0);
    pools.colors.reserve(hasColors || isSplat ? element.count : 0);
    for (size_t i = 0; i < element.count; ++i) {
      readRow(element, unusedCorners_);
      pools.addPosition(exact(Meaning::X), exact(Meaning::Y), exact(Meaning::Z));
      if (hasNormals)
        pools.normals.push_back({value(Meaning::NormalX), value(Meaning::NormalY), value(Meaning::NormalZ)});
      if (hasUvs) pools.uvs.push_back({value(Meaning::U), 1 - value(Meaning::V)});
      if (hasColors) pools.colors.push_back(color());
      if (isSplat)
        pools.colors.push_back(
            {splatLevel(Meaning::SplatRed), splatLevel(Meaning::SplatGreen), splatLevel(Meaning::SplatBlue), -1});
    }
    pools.finishPositions();
    decodeColors(pools.colors, hasWholeColors(element));
  }

  void readFaces(const Element& element) {
    if (element.count > 0 && !element.has(Meaning::Corners))
      context_.refuse(Code::MODEL_INVALID, "", "the faces have no vertex_indices");
    FaceList& faces = content_.faces;
    const bool hasColors = element.has(Meaning::Red), hasUvs = element.has(Meaning::CornerUvs);
    const size_t textures = element.has(Meaning::Texture) ? header_.textures.size() : 0;
    faces.corners.reserve(3 * element.count);
    for (size_t i = 0; i < element.count; ++i) {
      const size_t first = faces.corners.size();
      readRow(element, faces.corners);
      const size_t size = faces.corners.size() - first;
      faces.endFace(size);
      if (hasColors) faces.colors.push_back(color());
      if (textures > 1)
        faces.materials.push_back(static_cast<int>(std::min<size_t>(toIndex(exact(Meaning::Texture)), textures - 1)));
      if (!hasUvs) continue;
      cornerUvs_.resize(2 * size);
      for (size_t corner = 0; corner < size; ++corner)
        faces.uvs.push_back({cornerUvs_[2 * corner], 1 - cornerUvs_[2 * corner + 1]});
    }
    decodeColors(faces.colors, hasWholeColors(element));
    // MeshLab writes white faces beside coloured vertices.
    if (std::ranges::all_of(faces.colors, [](const colorf& face) { return face.r + face.g + face.b == 3; }) &&
        !content_.pools.colors.empty())
      faces.colors = {};
  }

  void addFace(std::initializer_list<uint32_t> corners) {
    content_.faces.corners.insert(content_.faces.corners.end(), corners);
    content_.faces.endFace(corners.size());
  }

  /// An index of -1 starts a new strip.
  void readStrips(const Element& element) {
    for (size_t i = 0; i < element.count; ++i) {
      std::vector<uint32_t> strip;
      readRow(element, strip);
      for (size_t at = 0, run = 0; at < strip.size(); ++at) {
        run = strip[at] == UINT32_MAX ? 0 : run + 1;
        if (run < 3) continue;
        const uint32_t a = strip[at - 1 - run % 2], b = strip[at - 2 + run % 2], c = strip[at];
        if (a != b && b != c && c != a) addFace({a, b, c});
      }
    }
  }

  void readOthers(const Element& element, bool areLines) {
    for (size_t i = 0; i < element.count; ++i) {
      readRow(element, unusedCorners_);
      if (areLines) addFace({toIndex(exact(Meaning::EdgeStart)), toIndex(exact(Meaning::EdgeEnd))});
    }
  }

  Values values_;
  const Header& header_;
  ImportContext& context_;
  Content content_;
  std::array<double, static_cast<size_t>(Meaning::Other) + 1> row_{};
  std::vector<float> cornerUvs_;
  std::vector<uint32_t> unusedCorners_;
};

Content readContent(std::string_view file, const Header& header, ImportContext& context) {
  if (header.encoding == Encoding::Text) return DataReader<TextValues>(file, header, context).read();
  if (header.encoding == Encoding::BigEndian) return DataReader<BinaryValues<true>>(file, header, context).read();
  return DataReader<BinaryValues<false>>(file, header, context).read();
}

void addTexturedMaterials(const Header& header, Document& document, ImportContext& context) {
  ImageFiles files(context);
  std::vector<ClassicMaterial> materials;
  for (const std::string& texture : header.textures)
    materials.push_back({toUtf8(texture), {.diffuse = {1, 1, 1}, .diffuseMap = {files.indexOf(texture)}}});
  convertClassicMaterials(materials, files.images, document, context);
}

}  // namespace
}  // namespace ply

Document importPly(Bytes file, ImportContext& context) {
  const TextFile text(file);
  ply::Header header = ply::readHeader(text.text(), context);
  auto [pools, faces] = ply::readContent(text.text(), header, context);
  if (pools.positions.empty()) context.refuse(Code::MODEL_INVALID, "", "the file has no vertices");

  Document document{.format = "ply"};
  if (header.textures.empty() || (pools.uvs.empty() && faces.uvs.empty())) {
    faces.materials = {};
    document.materials.push_back(plainMaterial(!pools.colors.empty() || !faces.colors.empty()));
  } else {
    if (faces.materials.empty()) header.textures.resize(1);
    ply::addTexturedMaterials(header, document, context);
  }
  const vec3f origin = pools.origin;
  addMeshNode(document, meshOf(std::move(pools), std::move(faces), context), origin);
  placeUpright(document, context.settings);
  return document;
}

}  // namespace meshkiln
