#include "pipeline/import/threemf/beams.hpp"

namespace meshkiln::threemf {
namespace {

struct Ring {
  float along, radius;
};

/// From the first end's pole to the second's.
std::vector<Ring> profileOf(const Beam& beam, float span, uint32_t capSteps) {
  std::vector<Ring> rings;
  for (const size_t end : {0, 1}) {
    const uint32_t steps = beam.isRounded[end] ? capSteps : 1;
    for (uint32_t step = 0; step <= steps; ++step) {
      const float angle = g3::kPi / 2 * static_cast<float>(end == 0 ? step : steps - step) / static_cast<float>(steps);
      const float beyond = beam.isRounded[end] ? beam.radii[end] * std::cos(angle) : 0;
      rings.push_back({end == 0 ? -beyond : span + beyond, beam.radii[end] * std::sin(angle)});
    }
  }
  return rings;
}

void addBeam(const Beam& beam, uint32_t sides, Object& object) {
  std::vector<vec3f>& positions = object.vertices.positions;
  const vec3f start = positions[beam.ends[0]], span = positions[beam.ends[1]] - start;
  const vec3f axis = length(span) > 0 ? normalize(span) : vec3f{0, 0, 1};
  const vec3f across = normalize(cross(axis, std::fabs(axis.x) < 0.5f ? vec3f{1, 0, 0} : vec3f{0, 1, 0})),
              over = cross(axis, across);
  const std::vector<Ring> rings = profileOf(beam, length(span), sides / 4);
  const auto first = static_cast<uint32_t>(positions.size());
  for (uint32_t ring = 0; ring < rings.size(); ++ring) {
    for (uint32_t side = 0; side < sides; ++side) {
      const float angle = 2 * g3::kPi * static_cast<float>(side) / static_cast<float>(sides);
      positions.push_back(start + axis * rings[ring].along +
                          (across * std::cos(angle) + over * std::sin(angle)) * rings[ring].radius);
      if (ring == 0) continue;
      const uint32_t here = first + ring * sides + side, next = first + ring * sides + (side + 1) % sides;
      if (ring > 1) object.corners.insert(object.corners.end(), {here - sides, next - sides, next});
      if (ring + 1 < rings.size()) object.corners.insert(object.corners.end(), {here - sides, next, here});
    }
  }
}

}  // namespace

void tessellateBeams(Object& object, ImportContext& context) {
  constexpr size_t kManyBeams = 5000;
  const uint32_t sides = object.beams.size() > kManyBeams ? 6 : 16;
  context.reserveDecoded(object.beams.size() * sides * (sides / 2 + 2) * (sizeof(vec3f) + 2 * (12 + sizeof(Paint))),
                         "/meshes");
  const size_t vertices = object.vertices.positions.size(), total = object.beams.size() + object.corners.size() / 3;
  const size_t lost =
      std::erase_if(object.beams, [&](const Beam& beam) { return std::ranges::max(beam.ends) >= vertices; });
  context.leaveOut(lost, total, "a beam names a vertex that does not exist");
  for (const Beam& beam : std::exchange(object.beams, {})) {
    object.paints.resize(object.corners.size() / 3, object.paint);
    addBeam(beam, sides, object);
    const uint32_t entry = beam.paint.entries[0];
    object.paints.resize(object.corners.size() / 3, {beam.paint.group, {entry, entry, entry}});
  }
}

}  // namespace meshkiln::threemf
