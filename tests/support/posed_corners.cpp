#include "tests/support/posed_corners.hpp"

#include <sstream>

#include "tests/support/support.hpp"

namespace meshkiln::test {

std::vector<g3::vec3f> objVertices(const std::string& obj) {
  std::vector<g3::vec3f> vertices;
  std::istringstream lines(obj);
  for (std::string line; std::getline(lines, line);)
    if (g3::vec3f v{}; std::sscanf(line.c_str(), "v %f %f %f", &v.x, &v.y, &v.z) == 3) vertices.push_back(v);
  return vertices;
}

std::vector<g3::vec3f> posedCorners(const std::string& model, std::vector<std::string> options) {
  const ScratchDir scratch;
  options.insert(options.begin(), {"convert", model, "-o", scratch / "posed.obj"});
  if (const RunResult run = runMeshkiln(options); run.status != 0) throw std::runtime_error(run.err);
  return objVertices(readFile(scratch / "posed.obj"));
}

float distanceBetween(const std::vector<g3::vec3f>& first, const std::vector<g3::vec3f>& second) {
  float farthest = 0;
  for (const auto& [from, to] : {std::pair(&first, &second), std::pair(&second, &first)}) {
    for (const g3::vec3f point : *from) {
      float nearest = INFINITY;
      for (const g3::vec3f other : *to) nearest = std::min(nearest, dot(point - other, point - other));
      farthest = std::max(farthest, nearest);
    }
  }
  return std::sqrt(farthest);
}

}  // namespace meshkiln::test
