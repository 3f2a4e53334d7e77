// From a 3MF object's properties to materials, vertex colours and textures.
#pragma once

#include "pipeline/import/common/mesh_builder.hpp"
#include "pipeline/import/common/textures.hpp"
#include "pipeline/import/threemf/package.hpp"

namespace meshkiln::threemf {

class Painter {
 public:
  Painter(Package& package, Document& document, ImportContext& context)
      : package_(package), document_(document), context_(context) {}

  /// Takes the object's vertices and triangles.
  Mesh meshOf(const ModelPart& part, Object& object);
  /// Loads the textures, and paints the triangles whose layers no material can hold into an image of their own.
  void finish();

 private:
  /// One layer at the three corners of a triangle.
  struct Layer {
    std::array<colorf, 3> colors{};
    std::array<vec2f, 3> uvs{};
    TextureMap texture;
    bool multiplies = false;
  };

  /// Its triangles have a square each, in rows.
  struct Atlas {
    int material = kNone;
    size_t cellsAcross = 0, cellSide = 0;
    std::vector<std::vector<Layer>> triangles;
  };

  std::optional<Layer> layerOf(const ModelPart& part, const Paint& paint);
  /// Empty if the paint names what does not exist.
  std::vector<Layer> layersOf(const ModelPart& part, const Paint& paint);
  int materialFor(const PropertyGroup* group, uint32_t entry, const std::function<Material()>& make);
  int uniformMaterial(const ModelPart& part, const Paint& paint);
  int paintTriangle(const ModelPart& part, const Paint& paint, std::span<Corner> corners, VertexPools& pools,
                    Atlas& atlas);
  Image paintAtlas(const Atlas& atlas) const;

  Package& package_;
  Document& document_;
  ImportContext& context_;
  std::map<std::pair<const PropertyGroup*, uint32_t>, int> materials_;
  std::map<std::string, int> imageIndices_;
  std::vector<EncodedImage> images_;
  std::vector<Atlas> atlases_;
};

}  // namespace meshkiln::threemf
