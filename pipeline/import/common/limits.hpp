// Bounds on what an input may ask of time and memory.
#pragma once

#include <cstdint>
#include <string_view>

namespace meshkiln {

struct InputLimits {
  uint64_t fileBytes = uint64_t{16} << 30;    ///< Of the model, and of each side file.
  uint64_t jsonDepth = 256;                   ///< Arrays and objects inside one another.
  uint64_t jsonValues = 10'000'000;           ///< In one file.
  uint64_t elements = 100'000'000;            ///< In one array of vertices, indices or keys.
  uint64_t nodes = 1'000'000;                 ///< With one for each instance.
  uint64_t instancedElements = 200'000'000;   ///< Vertices, or triangles, counted once for each node that draws them.
  uint64_t imageSide = 16384;                 ///< Pixels.
  uint64_t decodedBytes = uint64_t{4} << 30;  ///< All geometry, keys and pixels, once unpacked.
  uint64_t assimpSeconds = 60;                ///< Of processor time, for one file that assimp reads.
  uint64_t assimpBytes = uint64_t{3} << 30;   ///< Of address space, likewise.
};

using Limit = uint64_t InputLimits::*;

struct LimitName {
  std::string_view name;  ///< As --limit takes it.
  Limit limit;
};

inline constexpr LimitName kLimitNames[] = {
    {"file-bytes", &InputLimits::fileBytes},
    {"json-depth", &InputLimits::jsonDepth},
    {"json-values", &InputLimits::jsonValues},
    {"elements", &InputLimits::elements},
    {"nodes", &InputLimits::nodes},
    {"instanced-elements", &InputLimits::instancedElements},
    {"image-side", &InputLimits::imageSide},
    {"decoded-bytes", &InputLimits::decodedBytes},
    {"assimp-seconds", &InputLimits::assimpSeconds},
    {"assimp-bytes", &InputLimits::assimpBytes},
};

}  // namespace meshkiln
