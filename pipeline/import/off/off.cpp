#include "pipeline/import/off/off.hpp"

#include "base/text/scanner.hpp"
#include "pipeline/import/common/mesh_builder.hpp"
#include "pipeline/import/common/text_file.hpp"
#include "pipeline/import/common/upright.hpp"

namespace meshkiln {
namespace {

class OffReader {
 public:
  OffReader(std::string_view text, ImportContext& context) : text_(text), context_(context) {}

  Document read() {
    skipComments();
    // ModelNet's files have the counts right after the keyword, as in "OFF490 518 0".
    if (const size_t at = Scanner(text_).word().find("OFF"); at != std::string_view::npos) {
      prefix_ = text_.rest().substr(0, at);
      text_.skip(at + 3);
    }
    if (isKeyword(Scanner(text_).word(), "binary") || (has('n') && count() != 3))
      context_.refuse(Code::MODEL_INVALID, "", "only OFF files of text, in three dimensions, are read");
    const size_t vertexCount = count(), faceCount = count();
    double edges = 0;
    text_.number(edges);
    for (size_t i = 0; i < vertexCount; ++i) readVertex();
    for (size_t i = 0; i < faceCount; ++i) readFace();

    pools_.finishPositions();
    decodeColors(pools_.colors, false);
    if (!faces_.colors.empty()) faces_.colors.resize(faceCount, faces_.colors.back());
    decodeColors(faces_.colors, false);
    Document document{.format = "off", .materials = {plainMaterial(!pools_.colors.empty() || !faces_.colors.empty())}};
    const vec3f origin = pools_.origin;
    addMeshNode(document, meshOf(std::move(pools_), std::move(faces_), context_), origin);
    return document;
  }

 private:
  bool has(char letter) const { return prefix_.find(letter) != std::string_view::npos; }

  void skipComments() {
    while (!text_.atEnd() && text_.atLineEnd()) text_.nextLine();
  }

  double number() {
    skipComments();
    double value = 0;
    if (text_.number(value)) return value;
    context_.findings
        .add(Code::MODEL_INVALID, "",
             text_.atEnd() ? "the file is too short for what its header counts" : "a number is expected")
        .line = text_.line();
    throw ImportRefused();
  }

  float real() { return static_cast<float>(number()); }

  size_t count() {
    const double value = number();
    if (!(value >= 0)) context_.refuse(Code::MODEL_INVALID, "", "a count is below 0");
    const auto whole = static_cast<size_t>(std::min(value, 1e18));
    context_.checkLimit(&InputLimits::elements, whole, "");
    return whole;
  }

  std::vector<float> restOfLine() {
    std::vector<float> numbers;
    for (double value = 0; text_.number(value);) numbers.push_back(static_cast<float>(value));
    text_.nextLine();
    return numbers;
  }

  static colorf colorOf(std::span<const float> levels) {
    return {levels[0], levels[1], levels[2], levels.size() > 3 ? levels[3] : -1};
  }

  void readVertex() {
    const double x = number(), y = number(), z = number(), weight = has('4') ? number() : 1;
    pools_.addPosition(x / weight, y / weight, z / weight);
    if (has('N')) pools_.normals.push_back({real(), real(), real()});
    std::vector<float> rest = restOfLine();
    if (has('S')) {
      rest.resize(std::max<size_t>(rest.size(), 2));
      pools_.uvs.push_back({rest[rest.size() - 2], 1 - rest.back()});
      rest.resize(rest.size() - 2);
    }
    if (has('C')) pools_.colors.push_back(rest.size() >= 3 ? colorOf(rest) : colorf{1, 1, 1, -1});
  }

  void readFace() {
    const size_t size = count();
    for (size_t i = 0; i < size; ++i) {
      const double index = number();
      faces_.corners.push_back(index >= 0 && index < UINT32_MAX ? static_cast<uint32_t>(index) : UINT32_MAX);
    }
    faces_.endFace(size);
    if (const std::vector<float> rest = restOfLine(); rest.size() >= 3)
      faces_.colors.resize(faces_.count, colorOf(rest));
  }

  Scanner text_;
  ImportContext& context_;
  std::string_view prefix_;
  VertexPools pools_;
  FaceList faces_;
};

}  // namespace

Document importOff(Bytes file, ImportContext& context) {
  const TextFile text(file);
  Document document = OffReader(text.text(), context).read();
  placeUpright(document, context.settings);
  return document;
}

}  // namespace meshkiln
