#include "pipeline/import/obj/obj.hpp"

#include <fmt/core.h>

#include <cfloat>
#include <charconv>

#include "base/text/scanner.hpp"
#include "pipeline/import/common/mesh_builder.hpp"
#include "pipeline/import/common/text_file.hpp"
#include "pipeline/import/common/upright.hpp"
#include "pipeline/import/obj/mtl.hpp"

namespace meshkiln {
namespace {

/// Numbers names in the order of their first use.
struct NameList {
  std::vector<std::string> names;
  std::unordered_map<std::string, int> numbers;

  int numberOf(const std::string& name) {
    const auto [entry, isNew] = numbers.try_emplace(name, names.size());
    if (isNew) names.push_back(name);
    return entry->second;
  }
};

class ObjReader {
 public:
  ObjReader(std::string_view text, ImportContext& context)
      : line_(text), context_(context), builder_(pools_), library_(context) {
    line_.joinsLines = true;
  }

  Document read() {
    for (; !line_.atEnd(); line_.nextLine()) {
      readStatement(line_.word());
      context_.passed(line_.rest().data());
    }
    if (pools_.positions.empty()) context_.refuse(Code::MODEL_INVALID, "", "the file has no vertices");
    pools_.finishPositions();
    finishColors();
    addEarlyFaces();
    context_.leaveOut(lostFaces_, faces_, firstFault_, firstFaultLine_);
    if (mostUvs_ > pools_.uvs.size() || mostNormals_ > pools_.normals.size())
      context_.noteRepair("", "faces name texture coordinates or normals that the file lacks");
    if (hasCurves_) context_.findings.add(Code::FEATURE_DROPPED, "", "free-form curves and surfaces are left out");

    Document document{.format = "obj"};
    addMeshes(document);
    addMaterials(document);
    return document;
  }

 private:
  struct EarlyFace {
    int object, material;
    std::vector<Corner> corners;
  };

  void readStatement(std::string_view keyword) {
    if (keyword == "v") return readPosition();
    if (keyword == "f") return readElement(0);
    if (keyword == "vt" || keyword == "vn") {
      double numbers[3] = {};
      for (double& number : numbers) line_.number(number);
      const vec3f value = {static_cast<float>(numbers[0]), static_cast<float>(numbers[1]),
                           static_cast<float>(numbers[2])};
      return keyword == "vt" ? pools_.uvs.push_back({value.x, 1 - value.y}) : pools_.normals.push_back(value);
    }
    if (keyword == "p") return readElement(1);
    if (keyword == "l") return readElement(2);
    if (keyword == "o" || keyword == "g") {
      objectName_ = toUtf8(line_.restOfLine());
      object_ = kNone;
    } else if (keyword == "usemtl") {
      materialName_ = toUtf8(obj::unquoted(line_.restOfLine()));
      material_ = kNone;
    } else if (keyword == "s") {
      int64_t group = 0;
      if (!line_.integer(group)) group = line_.word() == "on" ? 1 : 0;
      smoothing_ = group > 0 ? Corner::kSmoothed + static_cast<uint32_t>(group % INT32_MAX) : Corner::kAbsent;
    } else if (keyword == "mtllib") {
      library_.load(line_.restOfLine());
    } else if (keyword == "#MRGB") {
      readPolypaint(line_.word());
    }
    hasCurves_ |= keyword == "curv" || keyword == "surf";
  }

  void readPosition() {
    double numbers[7] = {};
    size_t count = 0;
    while (count < std::size(numbers) && line_.number(numbers[count])) ++count;
    if (count < 3) numbers[0] = NAN;  // Its faces are reported with all that are not finite.
    const double weight = count == 4 && numbers[3] != 0 ? numbers[3] : 1;
    pools_.addPosition(numbers[0] / weight, numbers[1] / weight, numbers[2] / weight);
    if (pools_.positions.size() > context_.settings.limits.elements)
      context_.checkLimit(&InputLimits::elements, pools_.positions.size(), "");
    if (count < 6) return;
    pools_.colors.resize(pools_.positions.size() - 1, kNoColor);
    pools_.colors.push_back({static_cast<float>(numbers[3]), static_cast<float>(numbers[4]),
                             static_cast<float>(numbers[5]), count == 7 ? static_cast<float>(numbers[6]) : -1});
  }

  /// ZBrush's vertex colours: mask, red, green and blue in hexadecimal.
  void readPolypaint(std::string_view digits) {
    for (uint32_t color = 0; digits.size() >= 8; digits.remove_prefix(8)) {
      std::from_chars(digits.data(), digits.data() + 8, color, 16);
      pools_.colors.push_back({static_cast<float>(color >> 16 & 255), static_cast<float>(color >> 8 & 255),
                               static_cast<float>(color & 255), -1});
    }
  }

  void finishColors() {
    if (pools_.colors.empty()) return;
    pools_.colors.resize(pools_.positions.size(), kNoColor);
    std::vector<bool> isAbsent;
    for (const colorf& color : pools_.colors) isAbsent.push_back(color.r == kNoColor.r);
    decodeColors(pools_.colors, false);
    for (size_t i = 0; i < isAbsent.size(); ++i)
      if (isAbsent[i]) pools_.colors[i] = {1, 1, 1, 1};
  }

  /// From 1, or back from the end. Corner::kAbsent if there is none, or it can name nothing.
  uint32_t readIndex(size_t count) {
    int64_t index = 0;
    if (static_cast<uint8_t>(line_.peek()) <= ' ' || !line_.integer(index)) return Corner::kAbsent;
    index += index < 0 ? static_cast<int64_t>(count) : -1;
    return index >= 0 && index < Corner::kSmoothed ? static_cast<uint32_t>(index) : Corner::kAbsent;
  }

  /// `size` is that of each element of a point or line statement, and 0 for a face.
  void readElement(size_t size) {
    corners_.clear();
    uint32_t highest = 0;
    while (highest != Corner::kAbsent && !line_.atLineEnd()) {
      Corner& corner = corners_.emplace_back();
      corner.color = corner.position = readIndex(pools_.positions.size());
      if (line_.accept('/')) corner.uv = readIndex(pools_.uvs.size());
      if (line_.accept('/')) corner.normal = readIndex(pools_.normals.size());
      highest = std::max(highest, corner.position);
      mostUvs_ = std::max(mostUvs_, corner.uv + 1);
      mostNormals_ = std::max(mostNormals_, corner.normal + 1);
      if (corner.normal == Corner::kAbsent && size == 0) corner.normal = smoothing_;
    }
    ++faces_;
    if (highest == Corner::kAbsent) return loseFace("a face has a corner that is no vertex's number");
    if (corners_.empty() || (size == 0 && corners_.size() < 3 && line_.atEnd())) return loseFace("a face is cut short");
    if (object_ == kNone) object_ = objects_.numberOf(objectName_);
    if (material_ == kNone) material_ = materials_.numberOf(materialName_);
    if (size == 0) size = corners_.size();
    for (size_t first = 0; first + size <= corners_.size(); ++first) {
      const std::span element(&corners_[first], size);
      if (highest < pools_.positions.size())
        builder_.addFace(object_, material_, element);
      else
        earlyFaces_.push_back({object_, material_, {element.begin(), element.end()}});
    }
  }

  void loseFace(const std::string& fault) {
    if (lostFaces_++ > 0) return;
    firstFault_ = fault;
    firstFaultLine_ = line_.line();
  }

  void addEarlyFaces() {
    for (const EarlyFace& face : earlyFaces_) {
      const uint32_t highest = std::ranges::max(face.corners, {}, &Corner::position).position;
      if (highest < pools_.positions.size())
        builder_.addFace(face.object, face.material, face.corners);
      else if (lostFaces_++ == 0)
        firstFault_ = fmt::format("a face names vertex {}, and there are {}", highest + 1, pools_.positions.size());
    }
  }

  void addMeshes(Document& document) {
    const vec3f origin = pools_.origin;
    if (faces_ == 0) {
      if (pools_.normals.size() != pools_.positions.size()) pools_.normals = {};
      pools_.uvs = {};
      materials_.numberOf(materialName_);
      Mesh cloud = meshOf(std::move(pools_), {}, context_);
      cloud.name = objectName_;
      return addMeshNode(document, std::move(cloud), origin);
    }
    std::vector<Mesh> meshes;
    for (const std::string& name : objects_.names) meshes.push_back({name});
    for (MeshBuilder::Part& part : builder_.finish()) meshes[part.mesh].primitives.push_back(std::move(part.primitive));
    for (Mesh& mesh : meshes) addMeshNode(document, std::move(mesh), origin);
  }

  void addMaterials(Document& document) {
    std::vector<bool> hasColors(materials_.names.size(), true);
    for (const Mesh& mesh : document.meshes)
      for (const Primitive& primitive : mesh.primitives)
        if (primitive.colors.empty()) hasColors[primitive.material] = false;

    std::vector<ClassicMaterial> materials;
    for (const std::string& name : materials_.names) {
      const std::optional<ClassicSurface> defined =
          name.empty() && materials_.names.size() > 1 ? std::nullopt : library_.surfaceOf(name);
      const bool isPlaceholder = name.empty() || name == "(null)" || name == "None" || isKeyword(name, "default");
      if (!defined && !isPlaceholder && !library_.isIncomplete)
        context_.findings.add(Code::MATERIAL_LIBRARY_MISSING, "",
                              fmt::format("no library defines the material \"{}\"", name));
      ClassicSurface surface = defined.value_or(ClassicSurface());
      whitenGrey(surface, hasColors[materials.size()]);
      materials.push_back({name.empty() ? "DefaultMaterial" : name, surface});
    }
    convertClassicMaterials(materials, library_.files.images, document, context_);
  }

  static constexpr colorf kNoColor = {-FLT_MAX, 0, 0, -1};

  Scanner line_;
  ImportContext& context_;
  VertexPools pools_;
  MeshBuilder builder_;
  obj::MaterialLibrary library_;
  NameList objects_, materials_;
  std::string objectName_, materialName_;
  int object_ = kNone, material_ = kNone;  ///< kNone until a face follows the name.
  uint32_t smoothing_ = Corner::kAbsent;
  std::vector<Corner> corners_;
  std::vector<EarlyFace> earlyFaces_;  ///< Those that come before their vertices.
  size_t faces_ = 0, lostFaces_ = 0;
  std::string firstFault_;
  int firstFaultLine_ = 0;
  uint32_t mostUvs_ = 0, mostNormals_ = 0;
  bool hasCurves_ = false;
};

}  // namespace

Document importObj(Bytes file, ImportContext& context) {
  const TextFile text(file);
  Document document = ObjReader(text.text(), context).read();
  placeUpright(document, context.settings);
  return document;
}

}  // namespace meshkiln
