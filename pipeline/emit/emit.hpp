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

/// A file that goes beside the output.
struct Companion {
  std::string name, bytes;
};

struct Emitted {
  std::string bytes;
  ModelSizes sizes;  ///< For a header, on a target with 32-bit pointers.
  std::vector<Companion> companions;
};

/// A .mkb file. Throws a Fault::Asset if it would pass 4 GiB.
Emitted emitBlob(const BakedModel& baked);

struct HeaderSettings {
  std::string sourceName;  ///< For a comment.
  std::string credit;      ///< Likewise.
  std::string cppNamespace;
  int maxDepth = 16;            ///< Levels of g3::Node, at least 4.
  bool packedVertices = false;  ///< For ShapoGFX: 16 bytes a vertex in place of 36.
};

/// A header for meshkiln's runtime. No primitive may pass kMaxStaticCount.
Emitted emitHeader(const BakedModel& baked, const HeaderSettings& settings, const LimitReporter& limits);

/// Only `model` and its constants, for inside a namespace in which `g3` is meshkiln's.
Emitted emitModelTables(const BakedModel& baked, const HeaderSettings& settings, const LimitReporter& limits);

/// A header for the ShapoGFX library. As for emitHeader(), and the model must use that library's pixel formats. It
/// must be rigid too, unless there is a `rig`: the same nodes and primitives, which a Player then poses.
Emitted emitShapoGfxHeader(const BakedModel& baked, const BakedModel* rig, const HeaderSettings& settings,
                           const LimitReporter& limits);

/// Whether Make and Ninja both read the path from a depfile.
bool suitsDepfile(const std::filesystem::path& path);

/// A rule for Make and Ninja.
std::string emitDepfile(const std::filesystem::path& target, const std::vector<std::filesystem::path>& sources);

}  // namespace meshkiln
