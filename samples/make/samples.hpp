// The sample models, and the writer that saves them.
#pragma once

#include "pipeline/document/document.hpp"

namespace meshkiln::samples {

enum WindmillMaterial { kStone, kPlaster, kShingles, kWood, kGrass, kCanvas, kPaint, kLamplight };

/// Adds a material for each WindmillMaterial, in that order, with its images.
void addWindmillMaterials(Document& document);

/// Parts: Ground, Garden, Tower, Gallery, Door, Windows, Cap and Blades, which turns about its +Z. Clip: Spin.
Document makeWindmill();

/// A small dragon. Clips: Walk and Wave. Morphs: Blink and Grin.
Document makeCreature();

/// Writes the parts of a Document that the samples use.
void writeGlb(const Document& document, const std::filesystem::path& path);

}  // namespace meshkiln::samples
