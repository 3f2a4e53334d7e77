#include "renderer/frame/shadows.hpp"

#include "renderer/light/lighting.hpp"
#include "renderer/light/moments.hpp"
#include "renderer/light/shadow_map.hpp"
#include "renderer/scene/scoped_timer.hpp"

namespace meshkiln::render {

namespace {

/// The blur is a fixed number of texels, so this sets how soft shadows are: about a hundredth of the scene's width.
/// It does not follow the frame's size, as a picture should look the same at any size.
constexpr int kShadowMapSide = 320;
constexpr int kOcclusionMaps = 96;
constexpr int kOcclusionMapSide = 128;
constexpr size_t kShadowedLamps = 4;

/// A square from -1 to 1 in x and z, facing up, with uvs from 0 to 1.
const Geometry& unitGround() {
  static const Geometry ground = [] {
    Geometry square;
    for (const g3::vec2f corner : {g3::vec2f{-1, -1}, {-1, 1}, {1, 1}, {1, -1}}) {
      square.positions.push_back({corner.x, 0, corner.y, (corner.x + 1) / 2});
      square.normals.push_back({0, 1, 0, (corner.y + 1) / 2});
    }
    square.indices = {0, 1, 2, 0, 2, 3};
    finishGeometry(square);
    return square;
  }();
  return ground;
}

double millisecondsOf(const FrameStats& sweep) {
  return sweep.geometryMs + sweep.rasterMs + sweep.shadingMs + sweep.resolveMs;
}

/// The lamps that light `bounds` most, and enough to matter.
std::vector<ViewLight*> brightestLamps(FrameUniforms& frame, const Box& bounds) {
  constexpr float kFaintest = 0.01f;  // Of exposed irradiance.
  std::vector<std::pair<float, ViewLight*>> ranked;
  for (ViewLight& light : frame.lights)
    if (const float irradiance = irradianceOn(bounds, {&light, 1}, frame.viewport.viewFromWorld);
        irradiance * frame.exposure > kFaintest)
      ranked.emplace_back(-irradiance, &light);
  std::ranges::sort(ranked);
  std::vector<ViewLight*> lamps;
  for (size_t i = 0; i < std::min(ranked.size(), kShadowedLamps); ++i) lamps.push_back(ranked[i].second);
  return lamps;
}

struct MapPainter {
  Painter& painter;
  std::span<const PosedDraw> draws;
  const FrameUniforms& frame;
  Box bounds;
  Buffer<g3::vec4f>& blurScratch;
  double& milliseconds;

  void paintFaces(SweepKind kind, std::span<const Viewport> faces, DepthStraightening straightening,
                  ShadowMap& map) const {
    for (int face = 0; face < std::ssize(faces); ++face) {
      const auto take = [&](const float* depths, int x, int y) {
        resolveMoments(depths, x, y + face * 2 * map.side, straightening, map);
      };
      milliseconds += millisecondsOf(painter.paintDepths({kind, draws}, {frame.settings, faces[face]}, take));
    }
    const ScopedTimer timer(milliseconds);
    blurShadowMap(map, blurScratch);
  }

  /// `towardsLight` is in world space.
  void paintDistant(SweepKind kind, g3::vec3f towardsLight, int side, ShadowMap& map) const {
    const Viewport view = aimShadowMap(map, side, g3::normalize(towardsLight), bounds, frame);
    paintFaces(kind, {&view, 1}, {}, map);
  }

  void paintLamp(const ViewLight& light, LampShadow& shadow) const {
    if (light.type == g3::LightType::Directional) {
      shadow.faces = 0;
      return paintDistant(SweepKind::Shadow, frame.worldFromView.transformDir(light.backwards), kShadowMapSide,
                          shadow.map);
    }
    const std::vector<Viewport> faces = aimLampShadow(shadow, light, bounds, frame);
    const float span = shadow.farthest - shadow.nearest;
    paintFaces(SweepKind::LampShadow, faces, {shadow.farthest / span, faces[0].zNear / span}, shadow.map);
  }
};

}  // namespace

void Shadows::drawMaps(Painter& painter, const PosedScene& scene, FrameUniforms& frame, FrameStats& stats) {
  const Settings& settings = *frame.settings;
  if (!settings.shadows && !settings.ambientOcclusion) return;
  const MapPainter maps{painter, scene.draws(), frame, scene.bounds(), blurScratch_, stats.lightingMs};
  if (!maps.bounds.hasExtent()) return;
  if (settings.shadows) {
    maps.paintDistant(SweepKind::Shadow, frame.worldFromView.transformDir(frame.keyDirection), kShadowMapSide, key_);
    frame.shadow = &key_;
    const std::vector<ViewLight*> lamps = brightestLamps(frame, maps.bounds);
    lamps_.resize(lamps.size());
    for (size_t i = 0; i < lamps.size(); ++i) {
      maps.paintLamp(*lamps[i], lamps_[i]);
      lamps[i]->shadow = &lamps_[i];
    }
  }
  if (settings.ambientOcclusion) {
    occlusion_.resize(kOcclusionMaps);
    for (int i = 0; i < kOcclusionMaps; ++i)
      maps.paintDistant(SweepKind::Shadow, spreadDirection(i, kOcclusionMaps), kOcclusionMapSide, occlusion_[i]);
    frame.occlusion = occlusion_;
  }
}

const PosedDraw& Shadows::drawGround(Painter& painter, const PosedScene& scene, const FrameUniforms& frame,
                                     const Box& bounds, FrameStats& stats) {
  const auto take = [&](const float* depths, int x, int y) { contact_.takeTile(depths, x, y); };
  stats.lightingMs += millisecondsOf(
      painter.paintDepths({SweepKind::Shadow, scene.draws()}, {frame.settings, contact_.aim(bounds)}, take));
  const ScopedTimer timer(stats.lightingMs);
  groundMaterial_.map(g3::MapRole::BaseColor) = {std::make_shared<Texture>(contact_.finish()),
                                                 {g3::Wrap::Clamp, g3::Wrap::Clamp}};
  const float radius = groundRadius(bounds);
  const Geometry& square = unitGround();
  groundDraw_ = {&square, &groundMaterial_,
                 g3::mat4f::translation(groundCentre(bounds)) * g3::mat4f::scaling(radius, radius, radius)};
  ground_ = {&groundDraw_, square.positions.data(), square.normals.data()};
  return ground_;
}

}  // namespace meshkiln::render
