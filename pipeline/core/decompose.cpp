#include "pipeline/core/decompose.hpp"

#include <algorithm>

namespace meshkiln {

g3::Transform decompose(const g3::mat4f& matrix) {
  const float mirror = determinant(matrix) < 0 ? -1.0f : 1.0f;
  const g3::vec3f scale{length(matrix.column(0)) * mirror, length(matrix.column(1)), length(matrix.column(2))};
  g3::vec3f x = normalize(matrix.column(0)) * mirror, y = normalize(matrix.column(1)), z = normalize(matrix.column(2));
  if (scale.x == 0) x = cross(y, z);
  if (scale.y == 0) y = cross(z, x);
  if (scale.z == 0) z = cross(x, y);
  // Each candidate is the rotation times four of one of its own components; the largest is the most precise.
  const g3::quatf candidates[] = {{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
                                  {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                                  {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                                  {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
  const g3::quatf best = std::ranges::max(candidates, {}, [](g3::quatf q) { return dot(q, q); });
  return {matrix.column(3), normalize(best), scale};
}

}  // namespace meshkiln
