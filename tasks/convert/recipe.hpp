// The passes and encodings of one conversion, and the step that applies them.
#pragma once

#include "tasks/convert/settings.hpp"

namespace meshkiln {

struct Recipe {
  OutputKind kind;
  ShapeSettings shape;
  BakeSettings bake;
  HeaderSettings header;
};

/// Resolves the settings' defaults for their kind of output. Throws a Fault::Call if they contradict one another.
Recipe recipeFor(const ConvertSettings& settings);

struct Product {
  BakedModel baked;
  Emitted emitted;  ///< An OBJ file has no sizes.
};

/// Shapes, bakes and emits the document.
Product produce(Document document, const Recipe& recipe, const LimitReporter& limits);

}  // namespace meshkiln
