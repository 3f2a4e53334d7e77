// Runs the passes that shape a Document for a target, in the order in which they help each other.
#pragma once

#include <optional>

#include "meshkiln/diagnostic.hpp"
#include "pipeline/optimize/geometry/passes.hpp"
#include "pipeline/optimize/scene/passes.hpp"

namespace meshkiln {

enum class MergeMode : uint8_t { None, Primitives, Nodes };
enum class TangentMode : uint8_t { Keep, Generate, Drop };

/// The defaults change nothing. Errors are fractions of the diagonal of the model's bounds.
struct ShapeSettings {
  bool dropTextures = false;
  std::optional<std::array<uint8_t, 3>> keyColor;
  ImageLimits images;
  bool pruneObjects = false;
  bool pruneAttributes = false;
  MergeMode merge = MergeMode::None;
  bool weld = false;
  NormalMode normals = NormalMode::Keep;
  TangentMode tangents = TangentMode::Keep;
  float simplifyRatio = 1;
  float simplifyError = 0.01f;
  int lods = 0;
  bool cacheOrder = false;
  std::optional<float> keyError;
  int maxInfluences = 0;  ///< 0 is unlimited, here and below.
  int maxJointsPerDraw = 0;
  size_t maxVertices = 0;  ///< In a primitive.
  size_t maxIndices = 0;
  bool leftHanded = false;
  bool flipV = false;
};

/// Tells the user that the model is changed to meet a limit, or refuses to if `strict` is set.
struct LimitReporter {
  std::string file;
  bool strict = false;
  DiagnosticSink warn;

  /// `cause` says what passes the limit, and `change` what is done about it, as a past participle such as "split".
  void exceeded(const std::string& pointer, const std::string& cause, const std::string& change) const;

  /// Warns that the output lacks something, or misses a goal.
  void lost(const std::string& pointer, const std::string& cause, const std::string& remedy) const;
};

/// Throws a Fault::Asset for a limit that cannot or may not be met.
void shape(Document& document, const ShapeSettings& settings, const LimitReporter& limits);

}  // namespace meshkiln
