#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "base/text/unicode.hpp"
#include "pipeline/import/common/cursor.hpp"
#include "pipeline/import/mmd/model.hpp"

namespace meshkiln::mmd {
namespace {

class PmdReader {
 public:
  PmdReader(Bytes file, ImportContext& context) : in_(file, context) {}

  Model read() {
    in_.take(3);
    if (const auto version = in_.read<float>(); version != 1)
      in_.refuse(fmt::format("is PMD {}, and meshkiln reads PMD 1", version));
    model_.name = name();
    in_.take(kCommentBytes);
    readVertices();
    readMaterials();
    readBones();
    readChains();
    readMorphs();
    readExtensions();
    for (size_t i = 0; i < toonOfMaterial_.size(); ++i)
      if (toonOfMaterial_[i] < toons_.size()) model_.materials[i].toon = toons_[toonOfMaterial_[i]];
    return std::move(model_);
  }

 private:
  static constexpr size_t kNameBytes = 20, kCommentBytes = 256, kGroupNameBytes = 50, kToonPathBytes = 100;
  enum BoneType : uint8_t { kFollowsRotation = 5, kTwist = 8, kSharesRotation = 9 };

  std::string name() { return fromCp932(in_.field(kNameBytes)); }

  int boneIndex() {
    const int index = in_.read<uint16_t>();
    return index == UINT16_MAX ? kNone : index;
  }

  void readVertices() {
    in_.enter("vertices");
    model_.vertices.resize(in_.count(38, sizeof(Vertex)));
    for (Vertex& vertex : model_.vertices) {
      vertex = {in_.read<vec3f>(), in_.read<vec3f>(), in_.read<vec2f>()};
      vertex.bones = {boneIndex(), boneIndex(), kNone, kNone};
      const float share = std::min<float>(in_.read<uint8_t>(), 100) / 100;
      vertex.weights = {share, 1 - share};
      in_.take(1);
    }
    in_.enter("faces");
    model_.indices.resize(in_.count(2, sizeof(uint32_t)));
    for (uint32_t& index : model_.indices) index = in_.read<uint16_t>();
  }

  /// One field holds the texture, the sphere map, or both with a star between them.
  static void assignTextures(const std::string& paths, Material& material) {
    const size_t star = paths.find('*');
    for (const std::string& path : {paths.substr(0, star), star == std::string::npos ? "" : paths.substr(star + 1)}) {
      const std::string extension = extensionOf(path);
      const bool isSphere = extension == ".sph" || extension == ".spa" || (star != 0 && !material.texture.empty());
      if (!path.empty()) (isSphere ? material.sphere : material.texture) = path;
      if (extension == ".spa") material.sphereMode = g3::SphereMode::Add;
    }
  }

  void readMaterials() {
    in_.enter("materials");
    model_.materials.resize(in_.count(70, sizeof(Material)));
    for (Material& material : model_.materials) {
      material.diffuse = in_.read<colorf>();
      material.shininess = in_.read<float>();
      material.specular = in_.read<vec3f>();
      material.ambient = in_.read<vec3f>();
      material.doubleSided = material.diffuse.a < 1;
      toonOfMaterial_.push_back(in_.read<uint8_t>());
      material.edgeWidth = in_.read<uint8_t>() != 0 ? 1 : 0;
      material.indexCount = in_.read<uint32_t>();
      assignTextures(name(), material);
    }
  }

  void readBones() {
    in_.enter("bones");
    model_.bones.resize(in_.count<uint16_t>(39));
    std::vector<std::pair<Bone*, int>> twists;
    for (Bone& bone : model_.bones) {
      bone.name = name();
      bone.parent = boneIndex();
      const int tail = boneIndex(), type = in_.read<uint8_t>(), other = in_.read<int16_t>();
      bone.position = in_.read<vec3f>();
      if (type == kFollowsRotation) bone.append = {other, 1, true};
      if (type == kSharesRotation) bone.append = {tail, static_cast<float>(other) / 100, true};
      if (type == kTwist) twists.emplace_back(&bone, tail);
    }
    for (const auto& [bone, tail] : twists)
      if (tail > 0 && tail < std::ssize(model_.bones)) bone->fixedAxis = model_.bones[tail].position - bone->position;
  }

  void readChains() {
    // PMD stores no limits: MMD knows the knees by their names.
    constexpr AngleLimits kKnee{{-g3::kPi, 0, 0}, {-g3::kPi / 360, 0, 0}};
    in_.enter("ik");
    for (size_t left = in_.count<uint16_t>(11); left > 0; --left) {
      IkChain chain{boneIndex(), boneIndex()};
      chain.links.resize(in_.read<uint8_t>());
      chain.iterations = in_.read<uint16_t>();
      chain.maxStep = in_.read<float>() * 4;
      chain.layer = 1;
      chain.index = static_cast<int>(model_.chains.size());
      for (IkLink& link : chain.links) {
        link.bone = boneIndex();
        if (static_cast<size_t>(link.bone) < model_.bones.size() &&
            (model_.bones[link.bone].name == "左ひざ" || model_.bones[link.bone].name == "右ひざ"))
          link.limits = kKnee;
      }
      model_.chains.push_back(std::move(chain));
    }
  }

  /// The first morph only lists the vertices that the others count through.
  void readMorphs() {
    in_.enter("morphs");
    std::vector<Morph> morphs(in_.count<uint16_t>(25));
    for (Morph& morph : morphs) {
      morph.name = name();
      morph.entries.resize(in_.count(16, sizeof(MorphEntry)));
      in_.take(1);
      for (MorphEntry& entry : morph.entries) {
        entry = {in_.read<uint32_t>(), in_.read<vec3f>()};
        if (&morph == morphs.data()) continue;
        if (entry.target >= std::ssize(morphs[0].entries))
          in_.refuse(fmt::format("has a morph \"{}\" that moves a vertex outside the base morph", morph.name));
        entry.target = morphs[0].entries[entry.target].target;
      }
    }
    if (!morphs.empty()) model_.morphs.assign(std::move_iterator(morphs.begin() + 1), std::move_iterator(morphs.end()));
  }

  /// Each section was added by a later MMD, so a file may end before any of them.
  void readExtensions() {
    for (int i = 1; i <= 10; ++i) toons_.push_back(fmt::format("toon{:02}.bmp", i));
    in_.enter("displayFrames");
    in_.take(in_.count<uint8_t>(2) * 2);
    const size_t groups = in_.count<uint8_t>(kGroupNameBytes);
    in_.take(groups * kGroupNameBytes);
    in_.take(in_.count(3) * 3);
    if (in_.atEnd()) return;
    in_.enter("englishNames");
    if (in_.read<uint8_t>() != 0)
      in_.take(kCommentBytes + (1 + model_.bones.size() + model_.morphs.size()) * kNameBytes +
               groups * kGroupNameBytes);
    if (in_.atEnd()) return;
    in_.enter("toons");
    for (std::string& path : toons_) path = fromCp932(in_.field(kToonPathBytes));
    if (in_.atEnd()) return;
    constexpr size_t kBodyBytes = 83, kJointBytes = 124;
    in_.enter("physics");
    for (size_t left = in_.count(kBodyBytes); left > 0; --left) {
      name();
      Body& body = model_.bodies.emplace_back(readBody(in_, boneIndex()));
      // PMD places a body from its bone, or from the first one.
      if (!model_.bones.empty())
        body.position += model_.bones[static_cast<size_t>(body.bone) < model_.bones.size() ? body.bone : 0].position;
    }
    for (size_t left = in_.atEnd() ? 0 : in_.count(kJointBytes); left > 0; --left) {
      name();
      model_.joints.push_back(readJoint(in_, in_.read<std::array<int32_t, 2>>()));
    }
  }

  Cursor in_;
  Model model_{"pmd"};
  std::vector<uint8_t> toonOfMaterial_;
  std::vector<std::string> toons_;
};

}  // namespace

Model readPmd(Bytes file, ImportContext& context) { return PmdReader(file, context).read(); }

}  // namespace meshkiln::mmd
