// What a conversion is asked to do, and the options that ask it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/bake/bake.hpp"
#include "pipeline/export/export.hpp"
#include "pipeline/import/import.hpp"
#include "pipeline/optimize/shape.hpp"
#include "tasks/options/option.hpp"
#include "tasks/options/pose_options.hpp"

namespace meshkiln {

enum class OutputKind : uint8_t { Header, ShapoGfxHeader, Blob, Obj, Gltf };

enum class Target : uint8_t { Meshkiln, ShapoGfx, Gpu };

struct FitSettings {
  std::optional<size_t> bytes;  ///< The flash that the result may take.
  float minPsnr = 24;           ///< Decibels against the source.
  std::filesystem::path picture;
  int displaySide = 0;                 ///< The shorter side of the screen on which looks are judged, or 0.
  size_t vertices = 0, triangles = 0;  ///< The most that the result may have; 0 is unlimited.
};

struct ConvertSettings {
  std::vector<std::filesystem::path> inputs;  ///< Models and folders.
  std::filesystem::path output;               ///< Like the other outputs, it may hold {model}.
  std::filesystem::path depfile;
  std::filesystem::path depfileTarget;  ///< If empty, the output.
  ImportSettings import;
  PoseSettings pose;
  std::vector<std::string> clips;  ///< Names or indices; empty keeps all.
  bool noClips = false;
  Target target = Target::Meshkiln;
  bool isAnimated = false;  ///< For ShapoGFX.
  bool strict = false;
  bool rowMajor = false;
  HeaderSettings header;  ///< An empty namespace is taken from the model's file name.
  FitSettings fit;

  // Passes that `compact` or the target turns on, unless they are switched here.
  bool compact = false;
  std::optional<bool> weld, prune, pruneAttributes, cacheOrder, quantize, packIndices, reduceKeys, powerOfTwo;
  std::optional<MergeMode> merge;
  std::optional<NormalMode> normals;
  std::optional<TextureFormat> textureFormat;
  std::optional<ImageCodec> imageCodec;  ///< In place of that, for glTF.
  int imageQuality = 85;
  std::optional<bool> mipLevels;
  std::optional<VertexLayout> vertexLayout;
  MeshCompression compression = MeshCompression::None;

  ShapeSettings shape;  ///< For the other passes.
  Quantization quantization;
  Dither dither = Dither::None;
};

/// From a list such as "position:f32,normal:snorm8,uv0:f16". Throws a Fault::Call.
VertexLayout parseVertexLayout(std::string_view text);

/// The options of `convert`.
Options convertOptions(ConvertSettings& settings);

/// The options of `gltf2cpp`, spelt as in ShapoGFX's tool of that name. It also sets `target`.
Options gltf2cppOptions(ConvertSettings& settings);

}  // namespace meshkiln
