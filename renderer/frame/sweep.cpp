#include "renderer/frame/sweep.hpp"

#include <cmath>

#include "renderer/material/shaders.hpp"
#include "renderer/raster/points.hpp"

namespace meshkiln::render {
namespace {

/// Whether the box lies wholly beyond one side of the view, or behind its near plane.
bool outOfView(const Box& box, const g3::mat4f& viewFromLocal, const Viewport& viewport) {
  if (box.empty()) return false;
  unsigned shared = ~0u;
  for (int corner = 0; corner < 8 && shared != 0; ++corner) {
    const g3::vec3f p = viewFromLocal.transformPoint(box.corner(corner));
    const float w = viewport.orthographic ? 1 : -p.z;
    const float x = p.x * viewport.scaleX, right = (static_cast<float>(viewport.width) / 2 + 1) * w;
    const float y = p.y * viewport.scaleY, top = (static_cast<float>(viewport.height) / 2 + 1) * w;
    shared &= (x > right ? 1 : 0) | (x < -right ? 2 : 0) | (y > top ? 4 : 0) | (y < -top ? 8 : 0) |
              (-p.z < viewport.zNear ? 16 : 0);
  }
  return shared != 0;
}

/// The height of a pixel in metres, at a point in view space.
float pixelSizeAt(g3::vec3f point, const Viewport& viewport) {
  return (viewport.orthographic ? 1 : std::max(-point.z, viewport.zNear)) / viewport.scaleY;
}

/// Moves the ends of a line to just before the near plane. Returns false if all of it lies behind.
bool trimToNearPlane(g3::vec3f& a, g3::vec3f& b, const Viewport& viewport) {
  const float limit = -viewport.zNear * 1.01f;
  if (a.z > limit && b.z > limit) return false;
  if (a.z > limit || b.z > limit) {
    g3::vec3f& outer = a.z > limit ? a : b;
    outer = g3::lerp(a, b, (limit - a.z) / (b.z - a.z));
    outer.z = limit;
  }
  return true;
}

/// The corners of a quad `width` pixels wide from `a` to `b`, in the order that finishGeometry() gives its vertices.
std::array<g3::vec3f, 4> quadAround(g3::vec3f a, g3::vec3f b, float width, const Viewport& viewport) {
  if (!trimToNearPlane(a, b, viewport)) return {};
  const float atA = pixelSizeAt(a, viewport), atB = pixelSizeAt(b, viewport);
  const g3::vec3f onScreen = b / atB - a / atA;
  const g3::vec3f side = g3::normalize(g3::vec3f{-onScreen.y, onScreen.x, 0}) * (width / 2);
  return {a - side * atA, a + side * atA, b - side * atB, b + side * atB};
}

}  // namespace

bool isGlass(const Draw& draw) {
  return shadingModes()[draw.style.mode].lit && draw.material->appearance.transmission > 0 &&
         !draw.material->appearance.unlit;
}

g3::vec4f* Sweep::scratch(size_t count) {
  if (scratchUsed_ == scratch_.size()) scratch_.emplace_back();
  scratch_[scratchUsed_].resize(count);
  return scratch_[scratchUsed_++].data();
}

void Sweep::sizePoints(SweepDraw& draw) {
  const DrawStyle& style = draw.source->style;
  const Geometry& cloud = *draw.source->geometry;
  draw.pointSide = pixelScale_ * (style.pointSize > 0      ? style.pointSize
                                  : cloud.pointSpacing > 0 ? 0
                                                           : 2 * style.lineWidth);
  const size_t pixels = static_cast<size_t>(viewport_.width) * static_cast<size_t>(viewport_.height);
  if (cloud.positions.size() < pixels / 4 || cloud.pointSpacing == 0 || draw.coverage != Coverage::Opaque) return;
  thinPoints(draw, viewport_, nearestPoints_, thinnedClouds_.emplace_back());
  draw.points = thinnedClouds_.back();
}

/// A thin, open sheet has none: its back would show through itself.
void Sweep::addFarWall(SweepDraw draw) {
  const Draw& source = *draw.source;
  const g3::Appearance& surface = source.material->appearance;
  const bool shown = surface.thickness > 0
                         ? farWalls_ != FarWalls::None
                         : farWalls_ == FarWalls::All && surface.doubleSided && source.geometry->closed;
  if (!shown || source.geometry->shape != Shape::Triangles || draw.coverage != Coverage::Opaque) return;
  draw.keepFront = false;
  draw.keepBack = draw.farWall = true;
  draw.coverage = Coverage::Blended;
  draws_.push_back(draw);
}

void Sweep::widenLines(SweepDraw& draw) {
  const Geometry& geometry = *draw.source->geometry;
  const size_t count = geometry.positions.size();
  g3::vec4f* positions = scratch(2 * count);
  g3::vec4f* normals = positions + count;
  const g3::mat4f normalMatrix = g3::normalMatrix(draw.viewFromLocal);
  for (size_t quad = 0; quad < count; quad += 4) {
    const auto end = [&](size_t vertex) {
      return draw.viewFromLocal.transformPoint(xyzOf(draw.positions[quad + vertex]));
    };
    const auto corners = quadAround(end(0), end(2), draw.source->style.lineWidth * pixelScale_, viewport_);
    for (size_t i = quad; i < quad + 4; ++i) {
      positions[i] = withW(corners[i - quad], draw.positions[i].w);
      normals[i] = withW(normalMatrix.transformDir(xyzOf(draw.normals[i])), draw.normals[i].w);
    }
  }
  draw.positions = positions;
  draw.normals = normals;
  draw.tangents = nullptr;
  draw.viewFromLocal = g3::mat4f::identity();
  draw.keepFront = draw.keepBack = true;
}

/// The far side of a slightly larger copy shows round the rim, and along creases that hide a surface.
void Sweep::addOutline(SweepDraw draw) {
  const size_t count = draw.source->geometry->positions.size();
  const float pixels = draw.source->material->appearance.outlineWidth *
                       std::max(static_cast<float>(viewport_.height) / 600, pixelScale_);
  const g3::mat4f normalMatrix = g3::normalMatrix(draw.viewFromLocal);
  g3::vec4f* positions = scratch(count);
  const Buffer<float>& edgeScales = draw.source->geometry->edgeScales;
  for (size_t i = 0; i < count; ++i) {
    const g3::vec3f position = draw.viewFromLocal.transformPoint(xyzOf(draw.positions[i]));
    const g3::vec3f normal = g3::normalize(normalMatrix.transformDir(xyzOf(draw.normals[i])));
    const float scale = edgeScales.empty() ? 1 : edgeScales[i];
    positions[i] = withW(position + normal * (pixels * scale * pixelSizeAt(position, viewport_)), draw.positions[i].w);
  }
  draw.positions = positions;
  draw.viewFromLocal = g3::mat4f::identity();
  draw.clusters = nullptr;
  draw.keepFront = false;
  draw.keepBack = true;
  draw.shade = shadeOutline;
  draw.decoration = true;
  if (draw.coverage == Coverage::Blended) {
    draw.coverage = Coverage::Masked;
    draw.alphaCutoff = 0.95f;  // The copy would darken whatever lets it show through.
  }
  draws_.push_back(draw);
}

void Sweep::addDraw(SweepKind kind, const PosedDraw& posed) {
  const Draw& source = *posed.source;
  const g3::Appearance& surface = source.material->appearance;
  const ShadingMode& mode = shadingModes()[source.style.mode];
  const bool triangles = source.geometry->shape == Shape::Triangles;
  const bool shadow = kind == SweepKind::Shadow || kind == SweepKind::LampShadow, glass = isGlass(source);
  if (((shadow || kind == SweepKind::Backdrop) && source.style.onTop) ||
      (shadow && (!triangles || source.material->additive)))
    return;
  const bool glowsAllOver =
      surface.unlit || (!(surface.emissive == g3::vec3f{0, 0, 0}) && !source.material->has(g3::MapRole::Emissive));
  if (kind == SweepKind::LampShadow && (glass || glowsAllOver || surface.diffuseTransmission > 0)) return;
  SweepDraw draw{posed, viewport_.viewFromWorld * source.worldFromLocal};
  if (triangles && outOfView(posed.bounds, draw.viewFromLocal, viewport_)) return;
  draw.coverage = coverageOf(source);
  const bool solid = source.geometry->closed && draw.coverage == Coverage::Opaque;
  const Culling culling = !shadow ? source.style.culling : solid ? Culling::Back : Culling::None;
  draw.keepFront = culling != Culling::Front;
  draw.keepBack = culling == Culling::ByMaterial ? surface.doubleSided : culling != Culling::Back;
  draw.shade = shaderOf(source.style.mode);
  if (kind == SweepKind::OverTraced) draw.shade = triangles ? shadeHoldout : shaderOf(*findShadingMode("unlit"));
  if (draw.coverage == Coverage::Masked) draw.alphaCutoff = surface.alphaCutoff;
  if (draw.coverage == Coverage::Opaque) draw.alphaCutoff = 0;
  draw.stippled = shadow && glass;
  if (draw.stippled || (draw.coverage == Coverage::Blended && (shadow || mode.exact))) draw.coverage = Coverage::Masked;
  if (kind == SweepKind::Backdrop && glass) return addFarWall(draw);
  if (source.geometry->shape == Shape::Lines) widenLines(draw);
  if (source.geometry->shape == Shape::Points) sizePoints(draw);
  if (!shadow && kind != SweepKind::OverTraced && mode.outlined && triangles && source.geometry->hasNormals &&
      surface.outlineWidth > 0 && draw.keepFront)
    addOutline(draw);
  draws_.push_back(draw);
}

std::vector<SweepDraw> Sweep::surfaces() const {
  constexpr float kFaintestSeen = 0.01f;  // Of alpha. The clear part of a card of hair or leaves is no surface.
  std::vector<SweepDraw> surfaces = draws_;
  for (SweepDraw& draw : surfaces) {
    draw.shade = shadePlanes;
    if (draw.decoration || draw.source->style.onTop) {
      draw.coverage = Coverage::Absent;
    } else if (coverageOf(*draw.source) == Coverage::Blended) {
      draw.coverage = Coverage::Masked;
      draw.alphaCutoff = kFaintestSeen;
    }
  }
  return surfaces;
}

void Sweep::plan(const SweepPlan& plan, const Viewport& viewport) {
  const auto& [kind, draws, ground, pixelScale, farWalls] = plan;
  farWalls_ = farWalls;
  viewport_ = viewport;
  pixelScale_ = static_cast<float>(pixelScale);
  scratchUsed_ = 0;
  thinnedClouds_.clear();
  draws_.clear();
  if (ground != nullptr) {
    SweepDraw& floor = draws_.emplace_back(SweepDraw{*ground, viewport.viewFromWorld * ground->source->worldFromLocal});
    floor.coverage = Coverage::Blended;
    floor.shade = shadeGround;
    floor.decoration = true;
  }
  for (const PosedDraw& draw : draws) addDraw(kind, draw);
  std::stable_partition(draws_.begin(), draws_.end(),
                        [](const SweepDraw& draw) { return draw.coverage != Coverage::Blended; });
}

}  // namespace meshkiln::render
