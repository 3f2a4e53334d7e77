// What a conversion is asked to do, and the options that ask it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/bake/bake.hpp"
#include "pipeline/emit/emit.hpp"
#include "pipeline/import/import.hpp"
#include "pipeline/optimize/shape.hpp"
#include "tasks/options/option.hpp"
#include "tasks/options/pose_options.hpp"

namespace meshkiln {

enum class OutputKind : uint8_t { Header, ShapoGfxHeader, Blob, Obj };

struct FitSettings {
  std::optional<size_t> bytes;  ///< The flash that the result may take.
  float minPsnr = 24;           ///< Decibels against the source.
  std::filesystem::path picture;
};

struct ConvertSettings {
  std::filesystem::path model;
  std::filesystem::path output;
  std::filesystem::path depfile;
  std::filesystem::path depfileTarget;  ///< If empty, the output.
  ImportSettings import;
  PoseSettings pose;
  std::vector<std::string> clips;  ///< Names or indices; empty keeps all.
  bool noClips = false;
  bool shapoGfx = false;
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

  ShapeSettings shape;  ///< For the other passes.
  Quantization quantization;
  Dither dither = Dither::None;
};

/// The options of `convert`.
Options convertOptions(ConvertSettings& settings);

/// The options of `gltf2cpp`, spelt as in ShapoGFX's tool of that name. It also sets `shapoGfx`.
Options gltf2cppOptions(ConvertSettings& settings);

}  // namespace meshkiln
