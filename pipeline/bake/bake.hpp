// Freezes a Document into the runtime's tables.
#pragma once

#include <optional>

#include "pipeline/bake/baked_model.hpp"
#include "pipeline/document/document.hpp"

namespace meshkiln {

enum class TextureFormat : uint8_t {
  Rgba8888,
  Rgb888,
  Rgb565,
  Rgb565Swapped,
  Argb4444,
  Rgb444,
  Gray1,
  Bc1,
  Bc3,
  Bc5,
  Source,    ///< The source's own PNG, JPEG, WebP or KTX2 file, or else a PNG.
  Lossless,  ///< Rgb888 for an opaque image, else Rgba8888.
  Auto,      ///< Argb4444 where a material uses the image's alpha, else Rgb565Swapped. Directions stay lossless.
  Smallest,  ///< Argb4444 where a material uses the image's alpha, Bc5 for normals, else Bc1.
  Blocks,    ///< Bc3 where a material uses the image's alpha, Bc5 for normals, else Bc1.
};

enum class Dither : uint8_t { None, Diffusion, Pattern };

/// How coarsely numbers may be stored.
struct Quantization {
  float positionError = 0.0001f;  ///< The farthest that rounding moves a vertex, as a fraction of the model's size.
  float motionError = 0.001f;     ///< The same, for the rounding of animation keys.
  int normalBits = 8;             ///< For each of two octahedral coordinates.
  float texelError = 0.25f;       ///< The farthest that rounding moves a texture coordinate, in texels.
  int colorBits = 8;
  int weightBits = 7;
};

/// One attribute of an interleaved vertex.
struct VertexField {
  g3::Semantic semantic;
  g3::FieldType type;
};

struct VertexLayout {
  std::vector<VertexField> fields;  ///< A primitive gets each, with a default where it has no such attribute.
  int influences = 4;               ///< Joints and weights take a field for each four.
  bool isAsNeeded = false;          ///< A primitive gets only the fields that it has data for.
};

/// The defaults lose nothing.
struct BakeSettings {
  std::optional<Quantization> quantization;
  bool packIndices = false;  ///< Otherwise indices take 16 bits where they can, else 32.
  TextureFormat textureFormat = TextureFormat::Rgba8888;
  Dither dither = Dither::None;
  uint32_t conventions = 0;  ///< Bits such as g3::kLeftHanded. Bake transposes matrices; passes do the rest.
  std::optional<VertexLayout> vertexLayout;  ///< For a GPU, in place of the runtime's streams.
  bool mipLevels = false;
};

/// Scenes, nodes, meshes, materials, images, skins, clips, cameras, lights and variants keep their indices.
/// A moved-in document gives up its pixels and vertices without a copy. A map whose image has no pixels is left out.
BakedModel bake(Document document, const BakeSettings& settings = {});

}  // namespace meshkiln
