#include "base/image/srgb.hpp"
#include "pipeline/document/keys.hpp"
#include "pipeline/optimize/geometry/passes.hpp"
#include "pipeline/optimize/scene/passes.hpp"

namespace meshkiln {
namespace {

constexpr mat4f kMirrorZ = mat4f::scaling(1, 1, -1);

void mirrorTrack(Track& track) {
  for (size_t i = 0; i < track.values.size(); ++i)
    if ((track.target == TrackTarget::Translation && i % 3 == 2) ||
        (track.target == TrackTarget::Rotation && i % 4 < 2))
      track.values[i] = -track.values[i];
}

void flipVertices(Primitive& primitive) {
  for (std::vector<vec2f>& set : primitive.uvs)
    for (vec2f& uv : set) uv.y = 1 - uv.y;
  for (MorphTarget& target : primitive.targets)
    for (vec2f& offset : target.uvs) offset.y = -offset.y;
}

/// An offset is flipped under the rotation and scale that the map has at rest.
void flipTrack(PropertyTrack& track, const g3::Sampling& rest) {
  for (size_t i = 0; i < track.values.size(); ++i) {
    float& value = track.values[i];
    if (track.property == g3::Property::MapRotation || (track.property == g3::Property::MapOffset && i % 2 == 1))
      value = -value;
    const bool isTangent = track.interpolation == Interpolation::Cubic && i / 2 % 3 != 1;
    if (track.property == g3::Property::MapOffset && !isTangent)
      value += i % 2 == 0 ? rest.uvTransform[1] : 1 - rest.uvTransform[4];
  }
}

}  // namespace

void switchHandedness(Document& document) {
  for (Mesh& mesh : document.meshes)
    for (Primitive& primitive : mesh.primitives) transformPrimitive(primitive, kMirrorZ);
  for (Node& node : document.nodes) {
    const quatf rotation = node.transform.rotation;
    node.transform.rotation = {-rotation.x, -rotation.y, rotation.z, rotation.w};
    node.transform.translation.z = -node.transform.translation.z;
    if (node.matrix) node.matrix = kMirrorZ * *node.matrix * kMirrorZ;
  }
  for (Skin& skin : document.skins)
    for (mat4f& matrix : skin.jointFromMesh) matrix = kMirrorZ * matrix * kMirrorZ;
  for (Clip& clip : document.clips)
    for (Track& track : clip.tracks) mirrorTrack(track);
}

void flipV(Document& document) {
  for (Mesh& mesh : document.meshes)
    for (Primitive& primitive : mesh.primitives) flipVertices(primitive);
  for (Clip& clip : document.clips)
    for (PropertyTrack& track : clip.properties)
      if (movesMap(track.property)) flipTrack(track, document.materials[track.object].maps[track.part].sampling);
  for (Material& material : document.materials) {
    for (TextureMap& map : material.maps) {
      float* t = map.sampling.uvTransform;  // Becomes flip * t * flip.
      t[2] += t[1];
      t[5] = 1 - t[4] - t[5];
      t[1] = 0 - t[1];
      t[3] = 0 - t[3];
    }
  }
}

void keepOnlyBaseColorMaps(Document& document) {
  for (Mesh& mesh : document.meshes) {
    for (Primitive& primitive : mesh.primitives) {
      if (primitive.material == kNone) continue;
      const g3::Sampling& sampling = document.materials[primitive.material].map(g3::MapRole::BaseColor).sampling;
      const float* t = sampling.uvTransform;
      primitive.uvs = {std::move(primitive.uvs[sampling.uvSet]), {}};
      for (vec2f& uv : primitive.uvs[0]) uv = {t[0] * uv.x + t[1] * uv.y + t[2], t[3] * uv.x + t[4] * uv.y + t[5]};
    }
  }
  std::vector<bool> used(document.images.size());
  for (Material& material : document.materials) {
    const int image = material.map(g3::MapRole::BaseColor).image;
    material.maps = {};
    material.map(g3::MapRole::BaseColor).image = image;
    if (image != kNone) used[image] = true;
  }
  for (size_t i = 0; i < used.size(); ++i)
    if (!used[i]) document.images[i] = {};
}

void encodeColorsAsSrgb(Document& document) {
  const auto encode = [](colorf& color) {
    color = {srgbFromLinear(color.r), srgbFromLinear(color.g), srgbFromLinear(color.b), color.a};
  };
  for (Material& material : document.materials) encode(material.surface.baseColor);
  for (Mesh& mesh : document.meshes)
    for (Primitive& primitive : mesh.primitives) std::ranges::for_each(primitive.colors, encode);
}

}  // namespace meshkiln
