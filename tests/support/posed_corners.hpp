#pragma once

#include <string>
#include <vector>

#include "meshkiln/math.hpp"

namespace meshkiln::test {

/// The vertices of an OBJ file.
std::vector<g3::vec3f> objVertices(const std::string& obj);

/// The vertices that `meshkiln convert MODEL OPTIONS... -o posed.obj` writes. Throws if it fails.
std::vector<g3::vec3f> posedCorners(const std::string& model, std::vector<std::string> options = {});

/// The farthest that a point of either set is from the other set.
float distanceBetween(const std::vector<g3::vec3f>& first, const std::vector<g3::vec3f>& second);

}  // namespace meshkiln::test
