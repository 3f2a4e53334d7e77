// Writes a baked model in each of the output formats. The same model always gives the same bytes.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "pipeline/bake/sizes.hpp"
#include "pipeline/optimize/shape.hpp"

namespace meshkiln {

/// Vertices or indices that a primitive of a static scene can count.
inline constexpr size_t kMaxStaticCount = UINT16_MAX;

struct Emitted {
  std::string bytes;
  ModelSizes sizes;  ///< For a header, on a target with 32-bit pointers.
};

/// A .mkb file. Throws a Fault::Asset if it would pass 4 GiB.
Emitted emitBlob(const BakedModel& baked);

struct HeaderSettings {
  std::string sourceName;  ///< For a comment.
  std::string cppNamespace;
  int maxDepth = 16;            ///< Levels of g3::Node, at least 4.
  bool packedVertices = false;  ///< For ShapoGFX: 16 bytes a vertex in place of 36.
};

/// A header for meshkiln's runtime. No primitive may pass kMaxStaticCount.
Emitted emitHeader(const BakedModel& baked, const HeaderSettings& settings, const LimitReporter& limits);

/// A header for the ShapoGFX library. As for emitHeader(), and the model must be rigid and use that library's
/// pixel formats.
Emitted emitShapoGfxHeader(const BakedModel& baked, const HeaderSettings& settings, const LimitReporter& limits);

/// A Wavefront OBJ file of the default scene at rest, in world space.
std::string emitObj(const g3::Model& model);

/// A rule for Make and Ninja. Throws a Fault::Call for a path that they cannot spell.
std::string emitDepfile(const std::filesystem::path& target, const std::vector<std::filesystem::path>& sources);

}  // namespace meshkiln
