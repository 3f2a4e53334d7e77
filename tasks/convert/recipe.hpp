// The passes and encodings of one conversion, and the step that applies them.
#pragma once

#include "tasks/convert/settings.hpp"

namespace meshkiln {

struct Recipe {
  OutputKind kind;
  ShapeSettings shape;
  BakeSettings bake;
  HeaderSettings header;
  GltfSettings gltf;
  ImageCodec imageCodec = ImageCodec::Source;
  int imageQuality = 0;
  std::string outputStem;
  bool isAnimated = false;
};

/// Resolves the settings' defaults for their kind of output. Throws a Fault::Call if they contradict one another.
Recipe recipeFor(const ConvertSettings& settings, const std::filesystem::path& model,
                 const std::filesystem::path& output);

/// Whether the output holds images as files, so that the source's own may serve.
inline bool keepsImageFiles(const Recipe& recipe) {
  return recipe.kind == OutputKind::Gltf || recipe.kind == OutputKind::Obj ||
         recipe.bake.textureFormat == TextureFormat::Source;
}

struct Counts {
  size_t vertices = 0, triangles = 0, textures = 0, clips = 0;
  size_t poseInstructions = 0;  ///< An estimate for the dearest clip, with every vertex's position and normal.
};

Counts countsOf(const Document& document, bool isQuantized);

struct Product {
  Counts counts;
  Emitted emitted;  ///< An OBJ file has no sizes.
};

/// Shapes, bakes and emits the document.
Product produce(Document document, const Recipe& recipe, const LimitReporter& limits);

}  // namespace meshkiln
