#include "pipeline/import/threemf/package.hpp"

#include <fmt/core.h>

#include <cfloat>
#include <charconv>

#include "base/text/scanner.hpp"

namespace meshkiln::threemf {
namespace {

using Kind = PropertyGroup::Kind;

double numberOf(std::string_view text, double fallback) {
  Scanner(text).number(fallback);
  return fallback;
}

float floatOf(std::string_view text, float fallback) {
  const double value = numberOf(text, fallback);
  return std::fabs(value) < FLT_MAX ? static_cast<float>(value) : fallback;
}

std::vector<std::string_view> wordsOf(std::string_view text) {
  std::vector<std::string_view> words;
  for (Scanner scanner(text); !scanner.atLineEnd();) words.push_back(scanner.word());
  return words;
}

std::vector<uint32_t> idsOf(std::string_view text) {
  std::vector<uint32_t> ids;
  for (const std::string_view word : wordsOf(text)) ids.push_back(idOf(word));
  return ids;
}

/// From #RRGGBB or #RRGGBBAA.
colorf colorOf(std::string_view text) {
  std::array<uint8_t, 4> levels = {203, 203, 203, 255};
  for (size_t i = 0; i < levels.size() && 2 * i + 3 <= text.size(); ++i)
    std::from_chars(&text[2 * i + 1], &text[2 * i + 1] + 2, levels[i], 16);
  const auto fraction = [&](size_t i) { return static_cast<float>(levels[i]) / 255; };
  return {fraction(0), fraction(1), fraction(2), fraction(3)};
}

g3::Wrap wrapOf(std::string_view style) {
  if (style == "mirror") return g3::Wrap::Mirror;
  return style == "clamp" || style == "none" ? g3::Wrap::Clamp : g3::Wrap::Repeat;
}

float metresIn(std::string_view unit) {
  constexpr std::pair<std::string_view, float> kUnits[] = {
      {"micron", 1e-6f}, {"centimeter", 0.01f}, {"inch", 0.0254f}, {"foot", 0.3048f}, {"meter", 1}};
  for (const auto& [name, metres] : kUnits)
    if (unit == name) return metres;
  return 0.001f;
}

class PartReader {
 public:
  PartReader(ModelPart& part, ImportContext& context) : part_(part), context_(context) {}

  void visit(const XmlTag& tag) {
    if (object_ != nullptr && visitInObject(tag)) return;
    if (group_ != nullptr) visitInGroup(tag);
    if (tag.name == "model") part_.metresInUnit = metresIn(tag["unit"]);
    if (tag.name == "item") part_.build.push_back(placementOf(tag));
    if (tag.name == "object") {
      object_ = &(part_.objects[idOf(tag["id"])] = {std::string(tag["name"]), tag["type"] != "other"});
      const uint32_t entry = idOf(tag["pindex"]) == kNoId ? 0 : idOf(tag["pindex"]);
      object_->paint = {idOf(tag["pid"]), {entry, entry, entry}};
    }
    startGroup(tag);
  }

 private:
  Placement placementOf(const XmlTag& tag) {
    Placement placement{std::string(tag["path"]), idOf(tag["objectid"]), mat4f::identity()};
    const std::vector<std::string_view> words = wordsOf(tag["transform"]);
    if (!words.empty() && words.size() != 12)
      context_.refuse(Code::MODEL_INVALID, "", "a transform does not have 12 numbers");
    for (size_t i = 0; i < words.size(); ++i) placement.parentFromObject.m[i / 3 * 4 + i % 3] = floatOf(words[i], NAN);
    return placement;
  }

  Paint paintOf(const XmlTag& tag, const Paint& inherited) const {
    const uint32_t group = idOf(tag["pid"]), first = idOf(tag["p1"]), second = idOf(tag["p2"]), third = idOf(tag["p3"]);
    if (first == kNoId) return inherited;
    return {group == kNoId ? inherited.group : group,
            {first, second == kNoId ? first : second, third == kNoId ? first : third}};
  }

  /// Whether the tag was one of an object's.
  bool visitInObject(const XmlTag& tag) {
    if (tag.name == "vertex") {
      object_->vertices.addPosition(numberOf(tag["x"], NAN), numberOf(tag["y"], NAN), numberOf(tag["z"], NAN));
    } else if (tag.name == "triangle") {
      if (tag.find("p1") != nullptr) {
        object_->paints.resize(object_->corners.size() / 3, object_->paint);
        object_->paints.push_back(paintOf(tag, object_->paint));
      }
      for (const char* corner : {"v1", "v2", "v3"}) object_->corners.push_back(idOf(tag[corner]));
    } else if (tag.name == "component") {
      object_->components.push_back(placementOf(tag));
    } else {
      return visitInLattice(tag);
    }
    return true;
  }

  bool visitInLattice(const XmlTag& tag) {
    if (tag.name == "beamlattice") {
      const bool isRounded = tag["cap"] != "butt";
      const float radius = floatOf(tag["radius"], 0);
      usualBeam_ = {{}, {radius, radius}, {isRounded, isRounded}, object_->paint};
      if (const uint32_t entry = idOf(tag["pindex"]); entry != kNoId)
        usualBeam_.paint = {idOf(tag["pid"]), {entry, entry, entry}};
      ballRadius_ = floatOf(tag["ballradius"], 0);
      hasBallAtEveryEnd_ = tag["ballmode"] == "all";
      if (tag["clippingmode"] == "inside" || tag["clippingmode"] == "outside")
        context_.findings.add(Code::FEATURE_DROPPED, "/meshes", "beams are not cut by their clipping mesh");
    } else if (tag.name == "beam") {
      const float first = floatOf(tag["r1"], usualBeam_.radii[0]);
      const auto isRounded = [&](const char* cap) {
        return tag[cap].empty() ? usualBeam_.isRounded[0] : tag[cap] != "butt";
      };
      const Beam beam{{idOf(tag["v1"]), idOf(tag["v2"])},
                      {first, floatOf(tag["r2"], first)},
                      {isRounded("cap1"), isRounded("cap2")},
                      paintOf(tag, usualBeam_.paint)};
      object_->beams.push_back(beam);
      for (const uint32_t end : beam.ends)
        if (hasBallAtEveryEnd_) addBall(end, ballRadius_);
    } else if (tag.name == "ball") {
      addBall(idOf(tag["vindex"]), floatOf(tag["r"], ballRadius_));
    } else {
      return false;
    }
    return true;
  }

  void addBall(uint32_t vertex, float radius) {
    object_->beams.push_back({{vertex, vertex}, {radius, radius}, {true, true}, usualBeam_.paint});
  }

  void startGroup(const XmlTag& tag) {
    const auto start = [&](Kind kind, const char* related) {
      group_ = &(part_.groups[idOf(tag["id"])] = {.kind = kind, .related = idOf(tag[related])});
    };
    if (tag.name == "basematerials") start(Kind::BaseMaterials, "displaypropertiesid");
    if (tag.name == "colorgroup") start(Kind::Colors, "displaypropertiesid");
    if (tag.name == "texture2dgroup") start(Kind::Coordinates, "texid");
    if (tag.name == "pbmetallicdisplayproperties") start(Kind::Finishes, "");
    if (tag.name == "compositematerials") {
      start(Kind::Colors, "matid");
      mixed_ = idsOf(tag["matindices"]);
    } else if (tag.name == "multiproperties") {
      start(Kind::Layers, "");
      group_->layerGroups = idsOf(tag["pids"]);
      for (const std::string_view method : wordsOf(tag["blendmethods"]))
        group_->multiplies.push_back(method == "multiply");
      group_->multiplies.resize(group_->layerGroups.size());
    } else if (tag.name == "texture2d") {
      start(Kind::Texture, "");
      group_->path = tag["path"];
      group_->sampling = {wrapOf(tag["tilestyleu"]), wrapOf(tag["tilestylev"]),
                          tag["filter"] == "nearest" ? g3::Filter::Nearest : g3::Filter::Linear};
    }
  }

  void visitInGroup(const XmlTag& tag) {
    if (tag.name == "base") {
      group_->colors.push_back(colorOf(tag["displaycolor"]));
      group_->names.emplace_back(tag["name"]);
    }
    if (tag.name == "color") group_->colors.push_back(colorOf(tag["color"]));
    if (tag.name == "tex2coord") group_->pairs.push_back({floatOf(tag["u"], 0), 1 - floatOf(tag["v"], 0)});
    if (tag.name == "pbmetallic")
      group_->pairs.push_back({floatOf(tag["metallicness"], 0), floatOf(tag["roughness"], 1)});
    if (tag.name == "composite") group_->colors.push_back(mixtureOf(wordsOf(tag["values"])));
    if (tag.name == "multi") group_->stacks.emplace_back(idsOf(tag["pindices"])).resize(group_->layerGroups.size());
  }

  colorf mixtureOf(std::span<const std::string_view> shares) const {
    const auto bases = part_.groups.find(group_->related);
    vec3f sum{};
    float total = 0;
    for (size_t i = 0; bases != part_.groups.end() && i < std::min(shares.size(), mixed_.size()); ++i) {
      if (mixed_[i] >= bases->second.colors.size()) continue;
      const colorf& color = bases->second.colors[mixed_[i]];
      const float share = std::max(floatOf(shares[i], 0), 1e-9f);
      sum += vec3f{color.r, color.g, color.b} * share;
      total += share;
    }
    return total > 0 ? colorf{sum.x / total, sum.y / total, sum.z / total, 1} : colorOf("");
  }

  ModelPart& part_;
  ImportContext& context_;
  Object* object_ = nullptr;
  PropertyGroup* group_ = nullptr;
  std::vector<uint32_t> mixed_;
  Beam usualBeam_{};
  float ballRadius_ = 0;
  bool hasBallAtEveryEnd_ = false;
};

}  // namespace

uint32_t idOf(std::string_view text) {
  int64_t value = 0;
  return Scanner(text).integer(value) && value >= 0 && value < kNoId ? static_cast<uint32_t>(value) : kNoId;
}

const ZipArchive::Entry* Package::find(const std::string& name) const {
  const ZipArchive::Entry* entry = archive_.find(name);
  return entry != nullptr ? entry : archive_.find(decodePercentEscapes(name));
}

bool Package::readXml(const std::string& name, const std::function<void(const XmlTag&)>& visit) {
  const ZipArchive::Entry* entry = find(name);
  if (entry == nullptr) return false;
  context_.checkLimit(&InputLimits::fileBytes, entry->size, "");
  context_.reserveDecoded(entry->size / 3, "");  // No tag is held in more than a third of its text's size.
  XmlReader reader(visit);
  archive_.read(*entry, [&](std::string_view piece) { reader.feed(piece); });
  reader.finish();
  return true;
}

std::string Package::rootName() {
  std::string name = "3D/3dmodel.model";
  readXml("_rels/.rels", [&](const XmlTag& tag) {
    if (tag["Type"].ends_with("/3dmodel")) name = tag["Target"];
  });
  return name;
}

ModelPart& Package::part(const std::string& name) {
  const auto [entry, isNew] = parts_.try_emplace(find(name));
  if (!isNew) return entry->second;
  PartReader reader(entry->second, context_);
  if (!readXml(name, [&](const XmlTag& tag) { reader.visit(tag); }))
    context_.refuse(Code::MODEL_INVALID, "", fmt::format("the package has no \"{}\"", name));
  for (auto& [id, object] : entry->second.objects) object.vertices.finishPositions();
  return entry->second;
}

std::optional<SharedBytes> Package::bytesOf(const std::string& name) {
  const ZipArchive::Entry* entry = find(name);
  if (entry == nullptr) return std::nullopt;
  context_.reserveDecoded(entry->size, "/images");
  std::vector<uint8_t> bytes;
  archive_.read(*entry, [&](std::string_view piece) { bytes.insert(bytes.end(), piece.begin(), piece.end()); });
  return share(std::move(bytes));
}

}  // namespace meshkiln::threemf
