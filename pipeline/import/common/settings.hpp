// What a call can say about how models are read.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "pipeline/import/common/limits.hpp"

namespace meshkiln {

enum class UpAxis : uint8_t { X, Y, Z };

enum class Retargeting : uint8_t { Auto, Off };

struct ImportSettings {
  std::vector<std::filesystem::path> searchPaths;   ///< Side files may lie here too.
  std::vector<std::filesystem::path> inputFolders;  ///< And here: the folders among the inputs of the call.
  InputLimits limits;

  bool allowMissingTextures = false;
  bool usualMaterialsOnly = false;  ///< Materials that only variants use lose their maps, which are then not decoded.
  uint32_t texturesWanted = UINT32_MAX;  ///< A bit for each g3::MapRole. Other maps are left out.
  bool alphaMapsOnly = false;            ///< Of base colour maps, only those whose alpha counts are kept.
  bool keepImageFiles = false;           ///< Fills Image::file.
  int maxTextureSide = 0;  ///< What the caller will shrink textures to, or 0. Very large sets shrink as they are read.
  bool makeTangents = true;  ///< For materials that need them, where the file has none.

  // Each of these replaces what the file says, or what its format implies.
  std::optional<UpAxis> up;
  std::optional<float> unitScale;  ///< Metres in one of the file's units.
  std::optional<float> tickRate;   ///< Ticks in a second, for formats that count time in ticks.
  /// By extension, in lower case and without its dot. They go before `up` and `unitScale`.
  std::map<std::string, UpAxis> upOfFormat;
  std::map<std::string, float> unitScaleOfFormat;

  std::vector<std::filesystem::path> motions;  ///< Files whose clips go before the model's own.
  Retargeting retargeting = Retargeting::Auto;
  std::filesystem::path boneMap;  ///< A JSON file that corrects which joints make up the humanoids.
  bool physics = false;           ///< Bakes rigid bodies and spring bones into every clip.
  std::vector<std::pair<std::string, float>> expressions;  ///< A VRM character's, with their weights.
  int ikIterations = 0;                                    ///< The least that an MMD model's IK chains get.
};

}  // namespace meshkiln
