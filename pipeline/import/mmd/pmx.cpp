#include <fmt/core.h>

#include <bit>

#include "base/text/unicode.hpp"
#include "pipeline/import/common/cursor.hpp"
#include "pipeline/import/mmd/model.hpp"

namespace meshkiln::mmd {
namespace {

class PmxReader {
 public:
  PmxReader(Bytes file, ImportContext& context) : in_(file, context), context_(context) {}

  Model read() {
    readHeader();
    readList("vertices", model_.vertices, 37, &PmxReader::readVertex);
    in_.enter("faces");
    model_.indices.resize(in_.count(indexBytes_[kVertexIndex], sizeof(uint32_t)));
    for (uint32_t& vertex : model_.indices) vertex = static_cast<uint32_t>(index(kVertexIndex));
    in_.enter("textures");
    textures_.resize(in_.count(4, sizeof(std::string)));
    for (std::string& path : textures_) path = text();
    readList("materials", model_.materials, 84, &PmxReader::readMaterial);
    readList("bones", model_.bones, 28, &PmxReader::readBone);
    readList("morphs", model_.morphs, 14, &PmxReader::readMorph);
    skipDisplayFrames();
    readPhysics();
    return std::move(model_);
  }

 private:
  enum IndexKind { kVertexIndex, kTextureIndex, kMaterialIndex, kBoneIndex, kMorphIndex, kBodyIndex, kIndexKinds };
  enum WeightType { kBdef1, kBdef2, kBdef4, kSdef, kQdef };
  enum MaterialFlag { kBothSides = 1, kEdge = 0x10, kVertexColors = 0x20, kPoints = 0x40, kLines = 0x80 };
  enum BoneFlag {
    kTailIsBone = 1,
    kIk = 0x20,
    kLocalAppend = 0x80,
    kAppendRotation = 0x100,
    kAppendTranslation = 0x200,
    kFixedAxis = 0x400,
    kLocalAxes = 0x800,
    kAfterPhysics = 0x1000,
    kExternalParent = 0x2000,
  };

  template <class Item>
  void readList(const char* section, std::vector<Item>& items, size_t leastBytes, void (PmxReader::*readItem)(Item&)) {
    in_.enter(section);
    items.resize(in_.count(leastBytes, sizeof(Item)));
    for (Item& item : items) (this->*readItem)(item);
  }

  std::string text() {
    const std::string_view bytes = asText(in_.take(in_.read<uint32_t>()));
    return utf8_ ? std::string(bytes) : fromUtf16(bytes);
  }

  /// The Japanese name, or the English one that follows it if that is all there is.
  std::string names() {
    const std::string japanese = text(), english = text();
    return japanese.empty() ? english : japanese;
  }

  int index(IndexKind kind) {
    if (indexBytes_[kind] == 4) return in_.read<int32_t>();
    if (kind == kVertexIndex) return indexBytes_[kind] == 2 ? in_.read<uint16_t>() : in_.read<uint8_t>();
    return indexBytes_[kind] == 2 ? in_.read<int16_t>() : in_.read<int8_t>();
  }

  std::string texturePath() {
    const int texture = index(kTextureIndex);
    if (texture >= std::ssize(textures_)) in_.refuse(fmt::format("names texture {} of {}", texture, textures_.size()));
    return texture < 0 ? "" : textures_[texture];
  }

  void readHeader() {
    in_.take(4);
    if (const auto version = in_.read<float>(); !(version >= 2 && version < 2.15f))
      in_.refuse(fmt::format("is PMX {}, and meshkiln reads PMX 2.0 and 2.1", version));
    const Bytes globals = in_.take(in_.read<uint8_t>());
    if (globals.size() < 2 + kIndexKinds || globals[0] > 1 || globals[1] > 4) in_.refuse("has an invalid header");
    utf8_ = globals[0] == 1;
    extraUvs_ = globals[1];
    for (size_t kind = 0; kind < kIndexKinds; ++kind) {
      indexBytes_[kind] = globals[2 + kind];
      if (!std::has_single_bit(indexBytes_[kind]) || indexBytes_[kind] > 4)
        in_.refuse(fmt::format("has indices of {} bytes", indexBytes_[kind]));
    }
    model_.name = names();
    names();  // The comments.
  }

  void readVertex(Vertex& vertex) {
    vertex = {in_.read<vec3f>(), in_.read<vec3f>(), in_.read<vec2f>()};
    if (extraUvs_ > 0) vertex.color = loadValue<colorf>(in_.take(extraUvs_ * sizeof(colorf)).data());
    const int type = in_.read<uint8_t>();
    if (type > kQdef) in_.refuse(fmt::format("has a vertex with the unknown weight type {}", type));
    const int bones = type == kBdef1 ? 1 : type == kBdef2 || type == kSdef ? 2 : 4;
    for (int slot = 0; slot < bones; ++slot) vertex.bones[slot] = index(kBoneIndex);
    const float share = bones == 2 ? in_.read<float>() : 1;
    vertex.weights = bones == 4 ? in_.read<std::array<float, 4>>() : std::array<float, 4>{share, 1 - share};
    if (type == kQdef) vertex.blend.method = g3::SkinMethod::DualQuaternion;
    if (type == kSdef) {
      const auto [centre, firstAnchor, secondAnchor] = in_.read<std::array<vec3f, 3>>();
      vertex.blend = {g3::SkinMethod::Spherical, centre, (firstAnchor - secondAnchor) / 2};
    }
    const auto edgeScale = in_.read<float>();
    vertex.edgeScale = edgeScale > 0 ? std::min(edgeScale, 8.0f) : 0;
  }

  void readMaterial(Material& material) {
    material = {names(), in_.read<colorf>(), in_.read<vec3f>(), in_.read<float>(), in_.read<vec3f>()};
    const int flags = in_.read<uint8_t>();
    material.doubleSided = (flags & kBothSides) != 0;
    material.vertexColors = (flags & kVertexColors) != 0;
    if ((flags & kLines) != 0) material.topology = Topology::Lines;
    if ((flags & kPoints) != 0) material.topology = Topology::Points;
    material.edgeColor = in_.read<colorf>();
    if (const auto width = in_.read<float>(); (flags & kEdge) != 0) material.edgeWidth = width;
    material.texture = texturePath();
    const std::string sphere = texturePath();
    const int sphereMode = in_.read<uint8_t>();
    if (sphereMode == 1 || sphereMode == 2) material.sphere = sphere;
    if (sphereMode == 2) material.sphereMode = g3::SphereMode::Add;
    if (sphereMode == 3 && !sphere.empty())
      context_.findings.add(Code::FEATURE_DROPPED, "/materials", "sub-textures are left out");
    material.toonIsShared = in_.read<uint8_t>() != 0;
    material.toon = material.toonIsShared ? fmt::format("toon{:02}.bmp", in_.read<uint8_t>() + 1) : texturePath();
    text();  // A memo.
    material.indexCount = in_.read<uint32_t>();
  }

  void readChain(int goal, int64_t layer) {
    IkChain chain{goal, index(kBoneIndex), in_.read<int32_t>(), in_.read<float>(), {}, layer, goal};
    chain.links.resize(in_.count(2, sizeof(IkLink)));
    for (IkLink& link : chain.links) {
      link.bone = index(kBoneIndex);
      if (in_.read<uint8_t>() == 0) continue;
      link.limits = in_.read<AngleLimits>();
      for (size_t axis = 0; axis < 3; ++axis)
        if (link.limits->low[axis] > link.limits->high[axis])
          std::swap(link.limits->low[axis], link.limits->high[axis]);
    }
    model_.chains.push_back(std::move(chain));
  }

  void readBone(Bone& bone) {
    bone = {names(), in_.read<vec3f>(), index(kBoneIndex), in_.read<int32_t>()};
    const int flags = in_.read<uint16_t>();
    const auto has = [flags](int flag) { return (flags & flag) != 0; };
    if (has(kAfterPhysics)) bone.layer += int64_t{1} << 32;
    in_.take(has(kTailIsBone) ? indexBytes_[kBoneIndex] : sizeof(vec3f));
    if (has(kAppendRotation | kAppendTranslation))
      bone.append = {index(kBoneIndex), in_.read<float>(), has(kAppendRotation), has(kAppendTranslation),
                     has(kLocalAppend)};
    if (has(kFixedAxis)) bone.fixedAxis = in_.read<vec3f>();
    in_.take((has(kLocalAxes) ? 2 * sizeof(vec3f) : 0) + (has(kExternalParent) ? 4 : 0));
    if (has(kIk)) readChain(static_cast<int>(&bone - model_.bones.data()), bone.layer);
  }

  void readMaterialMorph(Morph& morph) {
    morph.kind = MorphKind::Material;
    morph.changes.resize(in_.count(114, sizeof(MaterialChange)));
    for (MaterialChange& change : morph.changes) {
      change = {index(kMaterialIndex), in_.read<uint8_t>() != 0, in_.read<colorf>(), in_.read<vec3f>(),
                in_.read<float>(),     in_.read<vec3f>(),        in_.read<colorf>(), in_.read<float>()};
      in_.take(3 * sizeof(colorf));  // Tints of the texture, the sphere map and the ramp.
    }
  }

  void readMorph(Morph& morph) {
    enum Type { kGroup, kVertex, kBone, kUv, kLastUv = 7, kMaterial, kFlip, kImpulse };
    morph.name = names();
    in_.take(1);  // The panel that lists it.
    const int type = in_.read<uint8_t>();
    if (type > kImpulse) in_.refuse(fmt::format("has a morph of the unknown type {}", type));
    if (type == kMaterial) return readMaterialMorph(morph);
    if (type > kUv && type != kFlip) {
      const size_t entryBytes = type <= kLastUv ? indexBytes_[kVertexIndex] + 16 : indexBytes_[kBodyIndex] + 25;
      morph.kind = MorphKind::Unsupported;
      in_.take(in_.count(entryBytes) * entryBytes);
      return;
    }
    morph.kind = type == kVertex  ? MorphKind::Vertex
                 : type == kUv    ? MorphKind::Uv
                 : type == kBone  ? MorphKind::Bone
                 : type == kGroup ? MorphKind::Group
                                  : MorphKind::Flip;
    morph.entries.resize(in_.count(5, sizeof(MorphEntry)));
    for (MorphEntry& entry : morph.entries) {
      if (type == kVertex)
        entry = {index(kVertexIndex), in_.read<vec3f>()};
      else if (type == kUv)
        entry = {index(kVertexIndex), loadValue<vec3f>(in_.take(sizeof(vec4f)).data())};
      else if (type == kBone)
        entry = {index(kBoneIndex), in_.read<vec3f>(), normalize(in_.read<quatf>())};
      else
        entry = {.target = index(kMorphIndex), .ratio = in_.read<float>()};
    }
  }

  void skipDisplayFrames() {
    in_.enter("displayFrames");
    for (size_t frames = in_.count(13); frames > 0; --frames) {
      names();
      in_.take(1);
      for (size_t items = in_.count(2); items > 0; --items) index(in_.read<uint8_t>() == 0 ? kBoneIndex : kMorphIndex);
    }
  }

  void readPhysics() {
    constexpr size_t kBodyBytes = 61, kJointBytes = 97;  // Besides names and indices.
    in_.enter("physics");
    for (size_t bodies = in_.count(kBodyBytes); bodies > 0; --bodies) {
      names();
      model_.bodies.push_back(readBody(in_, index(kBoneIndex)));
    }
    for (size_t joints = in_.count(kJointBytes); joints > 0; --joints) {
      names();
      in_.take(1);  // The kind. MMD takes each for a joint with six degrees of freedom and springs.
      const std::array bodies = {index(kBodyIndex), index(kBodyIndex)};
      model_.joints.push_back(readJoint(in_, bodies));
    }
  }

  Cursor in_;
  ImportContext& context_;
  Model model_{"pmx"};
  bool utf8_ = false;
  size_t extraUvs_ = 0;
  std::array<size_t, kIndexKinds> indexBytes_{};
  std::vector<std::string> textures_;
};

}  // namespace

Model readPmx(Bytes file, ImportContext& context) { return PmxReader(file, context).read(); }

}  // namespace meshkiln::mmd
