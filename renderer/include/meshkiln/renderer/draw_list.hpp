// What one frame shows.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "meshkiln/renderer/geometry.hpp"
#include "meshkiln/renderer/material.hpp"

namespace meshkiln::render {

/// A way to colour surfaces. There is one for each file in renderer/material/modes/.
struct ShadingMode {
  std::string_view name;
  std::string_view summary;
  bool exact = false;        ///< Pixels are data: they are never averaged or blended.
  bool outlined = false;     ///< Surfaces get a toon outline.
  bool lit = false;          ///< It reads the lighting, its shadows and what lies behind glass.
  bool gray16 = false;       ///< It draws a grey that Film::nearness holds in 16 bits.
  bool jointColors = false;  ///< Vertex colours are replaced by a mix of one hue for each joint.
};

std::span<const ShadingMode> shadingModes();

/// The position of the named mode in shadingModes().
std::optional<int> findShadingMode(std::string_view name);

enum class Culling : uint8_t { ByMaterial, None, Back, Front };

struct DrawStyle {
  int mode = *findShadingMode("pbr");
  Culling culling = Culling::ByMaterial;
  bool wireframe = false;  ///< Draws visible edges over the shading.
  bool onTop = false;      ///< Nothing hides it. For points and lines only.
  float lineWidth = 1.5f;  ///< In pixels. Points that are too few to make a surface are twice this wide.
  float pointSize = 0;     ///< In pixels, for all points. With 0, those of a cloud are just large enough to close it.
};

/// A run of DrawList::jointMatrices or DrawList::morphWeights.
struct Slice {
  uint32_t first = 0;
  uint32_t count = 0;
};

struct Draw {
  const Geometry* geometry = nullptr;
  const Material* material = nullptr;
  g3::mat4f worldFromLocal = g3::mat4f::identity();  ///< Applies after skinning.
  DrawStyle style;
  Slice joints;  ///< Empty, or covers every joint that the geometry names.
  Slice morphWeights;
  uint32_t objectId = 0;  ///< What the object-id mode shows.
  bool reversed = false;  ///< Swaps front and back faces, besides what a mirroring `worldFromLocal` does.
  uint32_t materialId = 0;
};

struct PlacedLight {
  g3::Light light;
  g3::mat4f worldFromLight;
};

/// Geometry and materials must outlive the list. Of two surfaces at the same depth, the later one is seen.
struct DrawList {
  std::vector<Draw> draws;
  std::vector<PlacedLight> lights;
  std::vector<g3::mat4f> jointMatrices;
  std::vector<float> morphWeights;
  std::vector<std::shared_ptr<const Geometry>> ownedGeometry;   ///< Made for this frame alone.
  std::vector<std::shared_ptr<const Material>> ownedMaterials;  ///< Likewise.
};

/// For each direction, the largest dot product with a posed vertex of `list`: minus infinity if there is none.
std::vector<float> extentsOf(const DrawList& list, std::span<const g3::vec3f> directions);

/// The tight box around the posed vertices.
Box boundsOf(const DrawList& list);

}  // namespace meshkiln::render
