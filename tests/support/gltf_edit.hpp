// Small glTF files, made by editing tests/fixtures/gltf/triangle.gltf: a textured, skinned, morphed, animated triangle.
#pragma once

#include "tests/support/support.hpp"

namespace meshkiln::test {

/// The triangle's text after `edits`, a JSON object of pointers and their new values. A null removes the member.
std::string editedTriangle(std::string_view edits = "{}");

/// A GLB file with this JSON chunk, padded, and no other.
std::string wrapInGlb(std::string json);

}  // namespace meshkiln::test
