// Writes a Document in the formats of other programs. The same Document always gives the same bytes.
#pragma once

#include "pipeline/bake/bake.hpp"
#include "pipeline/emit/emit.hpp"

namespace meshkiln {

enum class ImageCodec : uint8_t { Source, Png, Jpeg, WebP };

/// Gives every image that is used a file in `codec`, and the pixels that this file decodes to. `Source` keeps a file
/// of a format that glTF allows. An image whose alpha counts becomes a PNG in place of a JPEG.
void encodeImages(Document& document, ImageCodec codec, int quality);

enum class MeshCompression : uint8_t { None, Meshopt, Draco };

struct GltfSettings {
  bool isBinary = true;  ///< Otherwise one JSON file, with its data in base64.
  std::optional<Quantization> quantization;
  MeshCompression compression = MeshCompression::None;
};

/// Needs encodeImages(). What glTF cannot say is approximated, and reported once.
Emitted exportGltf(Document document, const GltfSettings& settings, const LimitReporter& limits);

/// A Wavefront OBJ file of the default scene at rest, in world space. Its MTL file and textures, which need
/// encodeImages(), are named after `stem`.
Emitted exportObj(const g3::Model& model, std::span<const Image> images, const std::string& stem);

}  // namespace meshkiln
