// Small models that use every feature of a Document, for property tests, and a way to compare what models draw.
#pragma once

#include "pipeline/document/document.hpp"
#include "tests/support/support.hpp"

namespace meshkiln::test {

/// The same for a seed on every machine. It has two clips, a skin with morphs, mirrored and shared meshes, lines,
/// points, textures, repeated vertices and objects that nothing uses.
Document randomDocument(uint32_t seed);

/// The corners of a triangle, line or point in world space, with front faces counter-clockwise.
using Element = std::vector<vec3f>;

std::vector<Element> posedElements(const g3::Model& model, int clip = kNone, float seconds = 0);

/// Whether the elements pair off in some order, each corner within `tolerance` of the diagonal of `expected`'s bounds.
testing::AssertionResult sameElements(const std::vector<Element>& expected, std::vector<Element> actual,
                                      float tolerance);

/// As above, at rest and at several times of each clip.
testing::AssertionResult samePoses(const g3::Model& expected, const g3::Model& actual, float tolerance);

}  // namespace meshkiln::test
