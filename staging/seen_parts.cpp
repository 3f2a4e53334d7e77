#include "staging/seen_parts.hpp"

#include <algorithm>

#include "pipeline/bake/host_pose.hpp"

namespace meshkiln {
namespace {

using render::Box;

/// A primitive as one node draws it.
struct SeenPart {
  uint32_t node, primitive;
  g3::Geometry geometry;
  g3::mat4f worldFromLocal;
  Box box;     ///< In the node's space; it shrinks to what is seen.
  bool fixed;  ///< Its shape and its material are the same in every picture.
  bool moves;  ///< Some clip moves it, so the rest pose does not tell what it is far from.
  bool trimmed = false;

  uint32_t corners() const { return static_cast<uint32_t>(geometry.topology); }
  uint32_t elements() const { return geometry.indexCount / corners(); }
  uint32_t vertex(uint32_t element, uint32_t corner) const {
    return geometry.index(element * corners() + std::min(corner, corners() - 1));
  }
  /// A point or a line repeats its last corner.
  std::array<g3::vec3f, 3> inWorld(uint32_t element) const {
    std::array<g3::vec3f, 3> points;
    for (uint32_t i = 0; i < 3; ++i) points[i] = worldFromLocal.transformPoint(geometry.position(vertex(element, i)));
    return points;
  }
  Box worldBox() const {
    Box placed;
    for (int i = 0; i < 8 && !box.empty(); ++i) placed.add(worldFromLocal.transformPoint(box.corner(i)));
    return placed;
  }
};

double areaOfCorners(const std::array<g3::vec3f, 3>& points) {
  return g3::length(g3::cross(points[1] - points[0], points[2] - points[0])) / 2.0;
}

Box worldBoxOf(std::span<const SeenPart> parts) {
  Box all;
  for (const SeenPart& part : parts) all.add(part.worldBox());
  return all;
}

bool holdsPoint(const Box& box, g3::vec3f point) {
  return g3::componentMax(box.low, g3::componentMin(point, box.high)) == point;
}

/// Skins are taken where they were bound, which is near enough to judge what is far from them.
std::vector<SeenPart> partsOfScene(const render::PreparedModel& prepared, int scene, std::span<const uint8_t> hidden) {
  const g3::Model& model = prepared.model();
  std::vector<bool> moves(model.nodes.size());
  for (const g3::TrackRecord& track : model.tracks) moves[track.node] = true;
  for (const int32_t node : model.nodeOrder)
    if (const int32_t parent = model.nodes[node].parent; parent != g3::kAbsent && moves[parent]) moves[node] = true;
  std::vector<SeenPart> parts;
  forEachPosedPrimitive(model, scene, g3::kAbsent, 0, [&](const g3::PosedPrimitive& posed) {
    const auto primitive = static_cast<uint32_t>(posed.primitive - model.primitives.begin());
    if (hidden[posed.node] != 0 || posed.geometry.indexCount == 0) return;
    const bool skinned = posed.joints != nullptr;
    parts.push_back({posed.node, primitive, posed.geometry, skinned ? posed.joints[0] : *posed.worldFromNode,
                     prepared.geometry(primitive).bounds,
                     !skinned && posed.primitive->targets.count == 0 && posed.primitive->variantMaterials.count == 0,
                     moves[posed.node]});
  });
  return parts;
}

/// The opacity of a part's base colour and its map.
class Opacity {
 public:
  Opacity(const g3::Model& model, const SeenPart& part) : geometry_(part.geometry) {
    const int32_t material = model.primitives[part.primitive].material;
    if (material == g3::kAbsent) return;
    surface_ = model.materials[material].surface;
    for (const g3::MapRecord& map : model.maps[model.materials[material].maps]) {
      if (map.role != g3::MapRole::BaseColor || !geometry_.uvs[map.sampling.uvSet]) continue;
      texture_ = model.texture(static_cast<size_t>(map.texture));
      sampling_ = map.sampling;
    }
  }

  bool isSolid() const { return surface_.alphaMode == g3::AlphaMode::Opaque; }
  bool varies() const { return texture_.has_value(); }

  /// At the point of a triangle that has these shares of its second and third corners.
  float at(const SeenPart& part, uint32_t triangle, float second, float third) const {
    float alpha = surface_.baseColor.a;
    if (texture_) {
      const auto uvAt = [&](uint32_t corner) { return geometry_.uv(sampling_.uvSet, part.vertex(triangle, corner)); };
      const g3::vec2f uv = uvAt(0) * (1 - second - third) + uvAt(1) * second + uvAt(2) * third;
      const float* row = sampling_.uvTransform;
      const int x = wrapped(row[0] * uv.x + row[1] * uv.y + row[2], sampling_.wrapU, texture_->width);
      const int y = wrapped(row[3] * uv.x + row[4] * uv.y + row[5], sampling_.wrapV, texture_->height);
      alpha *= static_cast<float>(g3::texel(*texture_, x, y).a) / 255;
    }
    return surface_.alphaMode != g3::AlphaMode::Mask ? alpha : alpha >= surface_.alphaCutoff ? 1.0f : 0.0f;
  }

 private:
  static int wrapped(float place, g3::Wrap wrap, int size) {
    if (wrap == g3::Wrap::Repeat) place -= std::floor(place);
    if (wrap == g3::Wrap::Mirror) place = std::fabs(place - 2 * std::round(place / 2));
    return place > 0 ? std::min(static_cast<int>(std::min(place, 1.0f) * static_cast<float>(size)), size - 1) : 0;
  }

  const g3::Geometry& geometry_;
  g3::Surface surface_;
  std::optional<g3::Texture> texture_;
  g3::Sampling sampling_;
};

/// Shrinks a part to where it is not clear. Returns whether something faint is left out.
bool trimToOpacity(const Opacity& opacity, SeenPart& part) {
  constexpr float kFaint = 0.05f;
  constexpr uint32_t kSamples = 40000;
  if (!opacity.varies()) {
    const float alpha = opacity.at(part, 0, 0, 0);
    if (alpha < kFaint) part.box = {};
    part.trimmed = alpha < kFaint;
    return part.trimmed && alpha > 0;
  }
  if (part.corners() < 3 || part.elements() * 8 > kSamples) return false;
  const auto steps = static_cast<int>(std::sqrt(2 * kSamples / part.elements()));
  const float step = 1 / static_cast<float>(steps);
  bool faint = false;
  part.box = {};
  part.trimmed = true;
  for (uint32_t triangle = 0; triangle < part.elements(); ++triangle) {
    const g3::vec3f first = part.geometry.position(part.vertex(triangle, 0));
    const g3::vec3f across = (part.geometry.position(part.vertex(triangle, 1)) - first) * step;
    const g3::vec3f down = (part.geometry.position(part.vertex(triangle, 2)) - first) * step;
    for (int i = 0; i <= steps; ++i) {
      for (int k = 0; i + k <= steps; ++k) {
        const float alpha = opacity.at(part, triangle, static_cast<float>(i) * step, static_cast<float>(k) * step);
        faint |= alpha > 0 && alpha < kFaint;
        if (alpha >= kFaint) part.box.add(first + across * static_cast<float>(i) + down * static_cast<float>(k));
      }
    }
  }
  return faint;
}

/// Only the few parts that reach far beyond the solid ones are looked at, so foliage costs nothing.
bool trimClearParts(const g3::Model& model, std::span<SeenPart> parts) {
  constexpr int kMostParts = 16;
  Box solid;
  for (const SeenPart& part : parts)
    if (!part.fixed || Opacity(model, part).isSolid()) solid.add(part.worldBox());
  bool faint = false;
  int sampled = 0;
  for (SeenPart& part : parts) {
    const Opacity opacity(model, part);
    Box both = solid;
    both.add(part.worldBox());
    if (!part.fixed || opacity.isSolid() || (!solid.empty() && both.radius() < 1.2f * solid.radius())) continue;
    if (!opacity.varies() || ++sampled <= kMostParts) faint |= trimToOpacity(opacity, part);
  }
  return faint;
}

struct WeighedPoint {
  g3::vec3f position;
  double weight;
};

/// The box that is left when `share` of the weight is cut from each side.
Box boxOfMost(std::vector<WeighedPoint> points, double share) {
  double total = 0;
  for (const WeighedPoint& point : points) total += point.weight;
  Box box;
  for (float g3::vec3f::*axis : {&g3::vec3f::x, &g3::vec3f::y, &g3::vec3f::z}) {
    std::ranges::sort(points, {}, [&](const WeighedPoint& point) { return point.position.*axis; });
    double before = 0;
    for (const WeighedPoint& point : points) {
      if (before <= share * total) box.low.*axis = point.position.*axis;
      if (before < (1 - share) * total) box.high.*axis = point.position.*axis;
      before += point.weight;
    }
  }
  return box;
}

constexpr double kStrayArea = 1e-4;    // Of all the area.
constexpr double kStrayPoints = 0.02;  // Of all the points.
constexpr size_t kFewPoints = 100;     // Beside a surface, this many are no cloud.

/// Well outside the bulk of the surface and of the points, as a sample of them shows it.
Box fenceAround(std::span<const SeenPart> parts) {
  constexpr size_t kSamples = 512;
  size_t counts[4] = {};  // By the corners of an element.
  for (const SeenPart& part : parts) counts[part.corners()] += part.elements();
  std::vector<WeighedPoint> surface, cloud;
  size_t skipped[4] = {};
  Box core;
  for (const SeenPart& part : parts) {
    if (!part.fixed || part.corners() == 2) core.add(part.worldBox());
    size_t& element = skipped[part.corners()];
    for (; element < part.elements(); element += counts[part.corners()] / kSamples + 1) {
      const std::array<g3::vec3f, 3> points = part.inWorld(static_cast<uint32_t>(element));
      if (part.corners() == 1 && std::isfinite(g3::length(points[0]))) cloud.push_back({points[0], 1});
      if (const double area = areaOfCorners(points); std::isnormal(area))
        for (const g3::vec3f point : points) surface.push_back({point, area});
    }
    element -= part.elements();
  }
  if (counts[1] > kFewPoints || surface.empty()) core.add(boxOfMost(std::move(cloud), kStrayPoints));
  core.add(boxOfMost(std::move(surface), kStrayArea));
  if (core.empty() || core.radius() == 0) return {};
  const g3::vec3f room = g3::vec3f{1, 1, 1} * (1.5f * core.radius());
  return {core.low - room, core.high + room};
}

/// Returns how many elements it left out. It leaves all in if there are more than a few, or one is joined to the rest.
size_t trimStrays(std::vector<SeenPart>& parts) {
  const Box fence = fenceAround(parts), all = worldBoxOf(parts);
  if (fence.empty() || (holdsPoint(fence, all.low) && holdsPoint(fence, all.high))) return 0;
  std::vector<SeenPart> kept = parts;
  size_t strays = 0, strayPoints = 0, points = 0;
  double area = 0, strayArea = 0;
  for (SeenPart& part : kept) {
    if (part.trimmed) continue;
    Box inside;
    for (uint32_t element = 0; element < part.elements(); ++element) {
      const std::array<g3::vec3f, 3> corners = part.inWorld(element);
      const auto within = std::ranges::count_if(corners, [&](g3::vec3f point) { return holdsPoint(fence, point); });
      const double size = areaOfCorners(corners);
      area += size;
      points += part.corners() == 1;
      if (within == 3 || !part.fixed) {
        for (uint32_t i = 0; i < part.corners(); ++i) inside.add(part.geometry.position(part.vertex(element, i)));
        continue;
      }
      if (within > 0 && size > 0) return 0;
      part.trimmed = true;
      strayArea += size;
      strayPoints += part.corners() == 1;
      strays += part.corners() == 1 || size > 0;
    }
    if (part.trimmed && inside.empty() && part.moves) return 0;
    if (part.trimmed) part.box = inside;
  }
  const double allowedPoints = std::max(2 * kStrayPoints * static_cast<double>(points), area > 0 ? kFewPoints : 0.0);
  if (strayArea > 2 * kStrayArea * area || static_cast<double>(strayPoints) > allowedPoints) return 0;
  parts = std::move(kept);
  return strays;
}

}  // namespace

SeenParts findSeenParts(const render::PreparedModel& prepared, int scene, std::span<const uint8_t> hidden) {
  constexpr float kWorthwhile = 0.75f;  // Of the whole model's radius.
  std::vector<SeenPart> parts = partsOfScene(prepared, scene, hidden);
  const Box whole = worldBoxOf(parts);
  SeenParts seen;
  if (prepared.model().propertyTracks.empty()) seen.faintParts = trimClearParts(prepared.model(), parts);
  std::vector<SeenPart> clear, rest;
  for (const SeenPart& part : parts) (part.trimmed ? clear : rest).push_back(part);
  seen.strays = trimStrays(rest);
  rest.insert(rest.end(), clear.begin(), clear.end());
  if (const Box left = worldBoxOf(rest); left.empty() || left.radius() > kWorthwhile * whole.radius()) return {};
  for (const SeenPart& part : rest)
    if (part.trimmed) seen.boxes[{part.node, part.primitive}] = part.box;
  return seen;
}

}  // namespace meshkiln
