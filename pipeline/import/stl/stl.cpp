#include "pipeline/import/stl/stl.hpp"

#include <fmt/core.h>

#include <bit>

#include "base/text/scanner.hpp"
#include "pipeline/import/common/mesh_builder.hpp"
#include "pipeline/import/common/text_file.hpp"
#include "pipeline/import/common/upright.hpp"

namespace meshkiln {
namespace {

constexpr size_t kHeaderBytes = 84, kFacetBytes = 50;

/// Numbers equal positions alike. Stored normals are not read: they are the facets', and often wrong.
class Welder {
 public:
  explicit Welder(size_t corners) : slots_(std::bit_ceil(corners / 4 + 16), kFree) { positions.reserve(corners / 5); }

  /// Call it some facets ahead: the table is larger than the processor's caches.
  void expect(vec3f position) const { __builtin_prefetch(&slots_[firstSlotOf(position)]); }

  uint32_t indexOf(vec3f position) {
    uint32_t& slot = slotOf(position);
    if (slot != kFree) return slot;
    const uint32_t index = slot = static_cast<uint32_t>(positions.size());
    positions.push_back(position);
    if (3 * positions.size() > 2 * slots_.size()) {
      slots_.assign(2 * slots_.size(), kFree);
      for (uint32_t i = 0; i < positions.size(); ++i) slotOf(positions[i]) = i;
    }
    return index;
  }

  std::vector<vec3f> positions;

 private:
  static constexpr uint32_t kFree = UINT32_MAX;

  static std::array<uint32_t, 3> bitsOf(vec3f position) {
    return std::bit_cast<std::array<uint32_t, 3>>(position + vec3f{0, 0, 0});
  }  // No negative zero.

  size_t firstSlotOf(vec3f position) const {
    const auto [x, y, z] = bitsOf(position);
    const uint64_t mixed = (uint64_t{x} << 32 | y) * 0x9E3779B97F4A7C15u;
    return ((mixed ^ mixed >> 32 ^ z) * 0xD6E8FEB86659FD93u >> 32) & (slots_.size() - 1);
  }

  uint32_t& slotOf(vec3f position) {
    size_t at = firstSlotOf(position);
    while (slots_[at] != kFree && bitsOf(positions[slots_[at]]) != bitsOf(position))
      at = (at + 1) & (slots_.size() - 1);
    return slots_[at];
  }

  std::vector<uint32_t> slots_;
};

/// Magics has a colour in the header, which bit 15 selects, and red in the low bits. In VisCAM's files bit 15 says
/// that there is a colour, and blue is in the low bits. Empty if the file has no colours, and one if all are equal.
std::vector<colorf> facetColors(std::string_view header, std::span<const uint16_t> attributes) {
  constexpr uint16_t kFlag = 0x8000;
  const size_t mark = header.find("COLOR=");
  const bool isMagics = mark <= header.size() - 10;
  if (!isMagics && std::ranges::none_of(attributes, [](uint16_t bits) { return bits >= kFlag; })) return {};
  const auto headerLevel = [&](size_t i) {
    return static_cast<float>(isMagics ? static_cast<uint8_t>(header[mark + 6 + i]) : 203);
  };
  const bool isUniform = std::ranges::count(attributes, attributes[0]) == std::ssize(attributes);

  std::vector<colorf> colors;
  for (const uint16_t bits : attributes.first(isUniform ? 1 : attributes.size())) {
    const auto level = [&](int shift) { return std::round(static_cast<float>(bits >> shift & 31) * 255 / 31); };
    if ((bits >= kFlag) == isMagics || (isUniform && bits == 0))
      colors.push_back({headerLevel(0), headerLevel(1), headerLevel(2), -1});
    else
      colors.push_back({level(isMagics ? 0 : 10), level(5), level(isMagics ? 10 : 0), -1});
  }
  decodeColors(colors, true);
  return colors;
}

size_t facetCountOf(Bytes file, ImportContext& context) {
  if (file.size() < kHeaderBytes) context.refuse(Code::MODEL_INVALID, "", "the file ends inside its header");
  const size_t stated = loadValue<uint32_t>(&file[kHeaderBytes - 4]), held = (file.size() - kHeaderBytes) / kFacetBytes;
  const bool isWhole = (file.size() - kHeaderBytes) % kFacetBytes == 0;
  if (stated > held)
    context.refuse(
        Code::MODEL_INVALID, "",
        fmt::format("the header counts {} facets and the file holds {}, so it may be cut short", stated, held));
  if (stated < held && (stated == 0 || isWhole)) {
    context.noteRepair("", fmt::format("the header counts {} facets, and the file holds {}", stated, held));
    return held;
  }
  if (stated < held || !isWhole) context.noteRepair("", "bytes follow the last facet");
  return stated;
}

void readBinary(Bytes file, Document& document, ImportContext& context) {
  constexpr size_t kLookAhead = 8;
  const size_t count = facetCountOf(file, context);
  context.checkLimit(&InputLimits::elements, 3 * count, "");
  const auto cornerOf = [&](size_t facet, size_t corner) {
    return loadValue<vec3f>(&file[kHeaderBytes + facet * kFacetBytes + (corner + 1) * sizeof(vec3f)]);
  };

  VertexPools pools;
  FaceList faces;
  faces.corners.reserve(3 * count);
  std::vector<uint16_t> attributes(count);
  {
    Welder welder(3 * count);
    for (size_t facet = 0; facet < count; ++facet) {
      for (size_t corner = 0; corner < 3; ++corner) {
        if (facet + kLookAhead < count) welder.expect(cornerOf(facet + kLookAhead, corner));
        faces.corners.push_back(welder.indexOf(cornerOf(facet, corner)));
      }
      const uint8_t* last = &file[kHeaderBytes + (facet + 1) * kFacetBytes - 2];
      attributes[facet] = loadValue<uint16_t>(last);
      context.passed(last);
    }
    pools.positions = std::move(welder.positions);
  }
  faces.count = count;
  if (count > 0) faces.colors = facetColors(asText(file.first(kHeaderBytes - 4)), attributes);
  Material& material = document.materials.emplace_back(plainMaterial(!faces.colors.empty()));
  if (faces.colors.size() == 1) material.surface.baseColor = std::exchange(faces.colors, {})[0];
  addMeshNode(document, meshOf(std::move(pools), std::move(faces), context), {});
}

/// Reads from after "solid" to the end of the "endsolid" line.
void readSolid(Scanner& text, Document& document, ImportContext& context) {
  std::string name;
  for (Scanner ahead = text; !ahead.atLineEnd(); text = ahead) {
    const std::string_view word = ahead.word();
    if (isKeyword(word, "facet")) break;
    name.append(name.empty() ? "" : " ").append(word);
  }
  VertexPools pools;
  FaceList faces;
  size_t corners = 0;
  while (true) {
    text.skipSpace();
    const std::string_view word = text.word();
    if (word.empty())
      context.refuse(Code::MODEL_INVALID, "", "the last solid has no endsolid, so the file may be cut short");
    if (isKeyword(word, "vertex")) {
      double x = 0, y = 0, z = 0;
      if (!text.number(x) || !text.number(y) || !text.number(z)) x = NAN;
      pools.addPosition(x, y, z);
      ++corners;
      context.passed(word.data());
    } else if (corners > 0) {
      faces.endFace(std::exchange(corners, 0));
    }
    if (isKeyword(word.substr(0, 8), "endsolid") || (isKeyword(word, "end") && isKeyword(text.word(), "solid"))) break;
  }
  text.nextLine();
  pools.finishPositions();
  Welder welder(pools.positions.size());
  for (const vec3f position : pools.positions) faces.corners.push_back(welder.indexOf(position));
  pools.positions = std::move(welder.positions);
  const vec3f origin = pools.origin;
  Mesh mesh = meshOf(std::move(pools), std::move(faces), context);
  mesh.name = toUtf8(name);
  addMeshNode(document, std::move(mesh), origin);
}

/// Binary files often start with "solid" too.
bool isText(std::string_view text) {
  Scanner start(text.substr(0, 1024));
  start.skipSpace();
  return isKeyword(start.word().substr(0, 5), "solid") &&
         text.substr(0, 2 * kHeaderBytes).find('\0') == std::string_view::npos;
}

}  // namespace

Document importStl(Bytes file, ImportContext& context) {
  Document document{.format = "stl"};
  const bool hasExactSize = file.size() >= kHeaderBytes &&
                            file.size() - kHeaderBytes == kFacetBytes * loadValue<uint32_t>(&file[kHeaderBytes - 4]);
  const TextFile decoded(hasExactSize ? Bytes() : file);
  if (isText(decoded.text())) {
    document.materials.push_back(plainMaterial(false));
    Scanner text(decoded.text());
    for (text.skipSpace(); isKeyword(text.word().substr(0, 5), "solid"); text.skipSpace())
      readSolid(text, document, context);
  } else {
    readBinary(file, document, context);
  }
  if (document.meshes.empty()) context.refuse(Code::MODEL_INVALID, "", "the file has no facets");
  placeUpright(document, context.settings, {.rotation = uprightRotation(UpAxis::Z)});
  return document;
}

}  // namespace meshkiln
