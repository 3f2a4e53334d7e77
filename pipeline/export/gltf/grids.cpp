// KHR_mesh_quantization: whole numbers in the buffers, and the scale that undoes that in a transform.
#include <algorithm>
#include <numbers>

#include "pipeline/document/extent.hpp"
#include "pipeline/document/keys.hpp"
#include "pipeline/document/vertices.hpp"
#include "pipeline/export/gltf/output.hpp"

namespace meshkiln::gltf_out {
namespace {

constexpr float kLargest = UINT16_MAX;

vec3f rounded(vec3f v) { return {std::round(v.x), std::round(v.y), std::round(v.z)}; }

/// From the grid to the mesh's space. Nothing for an extent that is a point.
std::optional<g3::Transform> gridFor(const Extent& extent, float error) {
  // Rounding moves a point by at most half a cell's diagonal.
  const float step = extent.diagonal() * std::max(2 * error / std::numbers::sqrt3_v<float>, 1 / (kLargest - 1));
  return std::isnormal(step) ? std::optional(g3::Transform{extent.low, quatf::identity(), {step, step, step}})
                             : std::nullopt;
}

void moveOntoGrid(Mesh& mesh, const g3::Transform& grid) {
  for (Primitive& primitive : mesh.primitives) {
    for (vec3f& position : primitive.positions) position = rounded((position - grid.translation) / grid.scale.x);
    for (MorphTarget& target : primitive.targets)
      for (vec3f& offset : target.positions) offset = rounded(offset / grid.scale.x);
  }
}

/// A volume's thickness is in the mesh's units, which a grid would change.
bool hasVolume(const Document& document, const Mesh& mesh) {
  return std::ranges::any_of(mesh.primitives, [&](const Primitive& primitive) {
    return std::ranges::any_of(materialsOf(primitive),
                               [&](int material) { return document.materials[material].surface.thickness > 0; });
  });
}

/// Skins undo the grid in their bind matrices, so all skinned meshes share one.
std::vector<bool> quantizePositions(Document& document, float error) {
  std::vector<bool> isSkinned(document.meshes.size()), isMoved(document.nodes.size());
  for (const Node& node : document.nodes)
    if (node.skin != kNone) isSkinned[node.mesh] = true;
  for (const Clip& clip : document.clips)
    for (const Track& track : clip.tracks)
      isMoved[track.node] = isMoved[track.node] || track.target != TrackTarget::MorphWeights;
  for (const Skin& skin : document.skins)
    for (const int joint : skin.joints) isMoved[joint] = true;

  Extent ofSkinned;
  bool skinsStay = false;
  for (size_t i = 0; i < isSkinned.size(); ++i) {
    if (!isSkinned[i]) continue;
    for (const vec3f corner : {extentOf(document.meshes[i]).low, extentOf(document.meshes[i]).high})
      ofSkinned.add(corner);
    skinsStay |= hasVolume(document, document.meshes[i]);
  }
  const std::optional<g3::Transform> skinGrid = skinsStay ? std::nullopt : gridFor(ofSkinned, error);
  for (Skin& skin : document.skins)
    for (mat4f& matrix : skin.jointFromMesh) matrix = matrix * skinGrid.value_or(g3::Transform()).matrix();

  std::vector<std::optional<g3::Transform>> grids;
  std::vector<bool> isOnGrid;
  for (Mesh& mesh : document.meshes) {
    grids.push_back(isSkinned[grids.size()]     ? skinGrid
                    : hasVolume(document, mesh) ? std::nullopt
                                                : gridFor(extentOf(mesh), error));
    isOnGrid.push_back(grids.back().has_value());
    if (grids.back()) moveOntoGrid(mesh, *grids.back());
  }
  for (int index = 0; index < std::ssize(isMoved); ++index) {
    const Node& node = document.nodes[index];
    if (node.mesh == kNone || node.skin != kNone || !grids[node.mesh]) continue;
    const g3::Transform grid = *grids[node.mesh];
    const bool isPlainLeaf = node.children.empty() && !isMoved[index] && node.camera == kNone && node.light == kNone;
    g3::Transform& own = document.nodes[isPlainLeaf ? index : moveMeshToChild(document, index)].transform;
    own = {own.matrix().transformPoint(grid.translation), own.rotation, own.scale * grid.scale};
  }
  return isOnGrid;
}

/// One grid for the whole document, as materials are shared. The results are fractions of the largest whole number.
bool quantizeUvs(Document& document, size_t set, float texelError) {
  int longestSide = 0;
  for (const Material& material : document.materials)
    for (const TextureMap& map : material.maps)
      if (const float* rows = map.sampling.uvTransform; map.image != kNone && map.sampling.uvSet == set) {
        const float zoom =
            std::clamp(std::max(std::hypot(rows[0], rows[3]), std::hypot(rows[1], rows[4])), 1e-3f, 1e3f);
        longestSide = std::max(
            longestSide, static_cast<int>(zoom * static_cast<float>(std::max(document.images[map.image].width,
                                                                             document.images[map.image].height))));
      }
  Extent extent;
  for (const Mesh& mesh : document.meshes) {
    for (const Primitive& primitive : mesh.primitives) {
      for (const vec2f uv : primitive.uvs[set]) extent.add({uv.x, uv.y, 0});
      if (std::ranges::any_of(primitive.targets, [](const MorphTarget& target) { return !target.uvs.empty(); }))
        return false;
    }
  }
  constexpr int kLeastSide = 512;  // A small texture is often a palette, whose texels must not be missed.
  const float step = 2 * texelError / static_cast<float>(std::max(longestSide, kLeastSide));
  const bool scrolls = std::ranges::any_of(document.clips, [](const Clip& clip) {
    return std::ranges::any_of(clip.properties, movesMap, &PropertyTrack::property);
  });
  if (longestSide == 0 || scrolls || extent.isEmpty() || !(extent.diagonal() / step < kLargest)) return false;

  for (Mesh& mesh : document.meshes)
    for (Primitive& primitive : mesh.primitives)
      for (vec2f& uv : primitive.uvs[set])
        uv = {std::round((uv.x - extent.low.x) / step) / kLargest, std::round((uv.y - extent.low.y) / step) / kLargest};
  for (Material& material : document.materials) {
    for (TextureMap& map : material.maps) {
      if (map.sampling.uvSet != set) continue;
      for (float* row : {map.sampling.uvTransform, map.sampling.uvTransform + 3}) {
        row[2] += row[0] * extent.low.x + row[1] * extent.low.y;
        row[0] *= step * kLargest;
        row[1] *= step * kLargest;
      }
    }
  }
  return true;
}

}  // namespace

Grids quantizeToGrids(Document& document, const Quantization& quantization) {
  return {quantizePositions(document, quantization.positionError),
          {quantizeUvs(document, 0, quantization.texelError), quantizeUvs(document, 1, quantization.texelError)}};
}

}  // namespace meshkiln::gltf_out
