// The sweeps that make a frame: shadow maps, the backdrop for glass, then the picture.
#include "meshkiln/renderer/renderer.hpp"

#include "renderer/film/finish.hpp"
#include "renderer/frame/backdrop.hpp"
#include "renderer/frame/painter.hpp"
#include "renderer/light/lighting.hpp"
#include "renderer/light/moments.hpp"
#include "renderer/scene/scoped_timer.hpp"

namespace meshkiln::render {
namespace {

constexpr int kOcclusionMaps = 96;
constexpr int kOcclusionMapSide = 128;

/// The blur is a fixed number of texels, so this sets how soft shadows are: about a hundredth of the scene's width.
/// It does not follow the frame's size, as a picture should look the same at any size.
constexpr int kShadowMapSide = 320;

/// A square from -1 to 1 in x and z, facing up, with the same uvs.
const Geometry& unitGround() {
  static const Geometry ground = [] {
    Geometry square;
    for (const g3::vec2f corner : {g3::vec2f{-1, -1}, {-1, 1}, {1, 1}, {1, -1}}) {
      square.positions.push_back({corner.x, 0, corner.y, corner.x});
      square.normals.push_back({0, 1, 0, corner.y});
    }
    square.indices = {0, 1, 2, 0, 2, 3};
    finishGeometry(square);
    return square;
  }();
  return ground;
}

void checkSettings(const Settings& settings) {
  const int64_t longest = int64_t{std::max(settings.width, settings.height)} * settings.supersample;
  if (std::min({settings.width, settings.height, settings.supersample, settings.anisotropy}) < 1 ||
      longest > kMaxFrameSide)
    throw std::invalid_argument("a frame's sides must be from 1 to " + std::to_string(kMaxFrameSide) + " pixels");
  if (settings.samples != 1 && settings.samples != 4) throw std::invalid_argument("samples must be 1 or 4");
}

void checkFilm(const Film& film, const Settings& settings) {
  const auto check = [&](auto plane) {
    if (!plane.empty() && plane.size() != static_cast<size_t>(settings.width) * static_cast<size_t>(settings.height))
      throw std::invalid_argument("a plane of the film must have one value for each pixel");
  };
  check(film.color);
  check(film.linear);
  film.forEachGeometryPlane(check);
}

bool hasExtent(const Box& box) { return !box.empty() && box.radius() > 0 && std::isfinite(box.radius()); }

bool anyMode(const DrawList& list, bool ShadingMode::*property) {
  return std::ranges::any_of(list.draws, [&](const Draw& draw) { return shadingModes()[draw.style.mode].*property; });
}

}  // namespace

float groundRadius(const Box& bounds) {
  const g3::vec3f size = bounds.high - bounds.low;
  return std::max(0.62f * std::hypot(size.x, size.z), 0.62f * size.y);
}

FrameStats& FrameStats::operator+=(const FrameStats& other) {
  triangles += other.triangles;
  rasterized += other.rasterized;
  fragments += other.fragments;
  anyVisible = anyVisible || other.anyVisible;
  geometryMs += other.geometryMs;
  rasterMs += other.rasterMs;
  shadingMs += other.shadingMs;
  resolveMs += other.resolveMs;
  lightingMs += other.lightingMs;
  return *this;
}

struct Renderer::Workspace {
  PosedScene scene;
  Painter painter;
  ShadowMap shadow;
  std::vector<ShadowMap> occlusion;
  Buffer<g3::vec4f> blurScratch;
  Image large;
  Plane<g3::vec4f> largeLight;
  Texture backdrop;
  Material groundMaterial;
  Draw groundDraw;
  PosedDraw ground;

  /// Draws the colour planes with `scale` times as many pixels each way, and shrinks them.
  FrameStats drawSupersampled(const FrameUniforms& frame, const PosedDraw* floor, int scale, const Film& film) {
    large.resize(film.color.empty() ? 0 : frame.viewport.width, frame.viewport.height);
    largeLight.resize(film.linear.empty() ? 0 : frame.viewport.width, frame.viewport.height);
    FrameStats stats =
        painter.paint({SweepKind::Color, scene.draws(), floor, scale}, frame, {large.pixels, largeLight.pixels});
    const auto shrinkAll = [&] {
      const ScopedTimer timer(stats.resolveMs);
      if (!film.color.empty()) shrinkInto(large, scale, film.color);
      if (!film.linear.empty()) shrinkInto(largeLight, scale, film.linear);
    };
    shrinkAll();
    return stats;
  }

  /// Returns the milliseconds it took.
  double drawShadowMap(ShadowMap& map, int side, g3::vec3f towardsLight, const Box& bounds,
                       const FrameUniforms& frame) {
    const FrameUniforms fromLight{frame.settings, aimShadowMap(map, side, towardsLight, bounds, frame)};
    FrameStats total =
        painter.paintDepths({SweepKind::Shadow, scene.draws()}, fromLight,
                            [&](const float* depths, int x, int y) { resolveMoments(depths, x, y, map); });
    {
      const ScopedTimer timer(total.rasterMs);
      blurShadowMap(map, blurScratch);
    }
    return total.geometryMs + total.rasterMs + total.resolveMs;
  }

  /// The maps fit this frame's geometry, so they do not depend on which other frames are drawn.
  double drawShadowMaps(FrameUniforms& frame) {
    double milliseconds = 0;
    if (!frame.settings->shadows && !frame.settings->ambientOcclusion) return milliseconds;
    const Box bounds = scene.bounds();
    if (!hasExtent(bounds)) return milliseconds;
    if (frame.settings->shadows) {
      const g3::vec3f towardsKey = g3::normalize(frame.worldFromView.transformDir(frame.keyDirection));
      milliseconds += drawShadowMap(shadow, kShadowMapSide, towardsKey, bounds, frame);
      frame.shadow = &shadow;
    }
    if (frame.settings->ambientOcclusion) {
      occlusion.resize(kOcclusionMaps);
      for (int i = 0; i < kOcclusionMaps; ++i)
        milliseconds +=
            drawShadowMap(occlusion[i], kOcclusionMapSide, spreadDirection(i, kOcclusionMaps), bounds, frame);
      frame.occlusion = occlusion;
    }
    return milliseconds;
  }

  void placeGround(const Box& bounds) {
    const g3::vec3f centre = bounds.centre();
    const float radius = groundRadius(bounds), clearance = 1e-4f * radius;  // A flat underside must stay in front.
    const Geometry& square = unitGround();
    groundDraw = {&square, &groundMaterial,
                  g3::mat4f::translation(centre.x, bounds.low.y - clearance, centre.z) *
                      g3::mat4f::scaling(radius, radius, radius)};
    ground = {&groundDraw, square.positions.data(), square.normals.data()};
  }

  /// The frame without its glass, in plain sRGB, so that glass can pass it through the tone map with its own light.
  FrameStats drawBackdrop(FrameUniforms& frame, const Camera& camera, const PosedDraw* floor) {
    FrameUniforms behind = frame;
    behind.viewport = Viewport(camera, frame.settings->width, frame.settings->height, frame.viewport.samples);
    behind.toneMap = ToneMap::None;
    behind.exposure = 1;
    behind.fog.reset();
    large.resize(behind.viewport.width, behind.viewport.height);
    FrameStats stats = painter.paint({SweepKind::Backdrop, scene.draws(), floor}, behind, {large.pixels},
                                     pixelsSeenThroughGlass(scene.draws(), behind.viewport));
    {
      const ScopedTimer timer(stats.lightingMs);
      makeBackdrop(large, backdrop);
    }
    frame.backdrop = &backdrop;
    return stats;
  }
};

Renderer::Renderer() : workspace_(std::make_unique<Workspace>()) {}
Renderer::~Renderer() = default;

FrameStats Renderer::render(const DrawList& list, const Camera& camera, const Settings& settings, Image& image) {
  checkSettings(settings);
  image.resize(settings.width, settings.height);
  return render(list, camera, settings, Film{image.pixels});
}

FrameStats Renderer::render(const DrawList& list, const Camera& camera, const Settings& settings, const Film& film) {
  checkSettings(settings);
  checkFilm(film, settings);
  Workspace& work = *workspace_;
  FrameStats stats;
  for (const Draw& draw : list.draws) stats.triangles += draw.geometry->triangleCount();
  {
    const ScopedTimer timer(stats.geometryMs);
    work.scene.pose(list);
  }
  const bool colored = !film.color.empty() || !film.linear.empty();
  const bool exact = !colored || anyMode(list, &ShadingMode::exact);
  const int scale = exact ? 1 : settings.supersample;
  const Box bounds = settings.bounds.empty() ? work.scene.bounds() : settings.bounds;
  const Viewport viewport(camera, settings.width * scale, settings.height * scale, exact ? 1 : settings.samples);
  FrameUniforms frame = makeUniforms(list, camera, viewport, settings, bounds);

  const bool grounded = settings.ground && hasExtent(bounds) && !exact;
  if (grounded) work.placeGround(bounds);
  const PosedDraw* floor = grounded ? &work.ground : nullptr;
  if (grounded || (colored && anyMode(list, &ShadingMode::lit))) stats.lightingMs += work.drawShadowMaps(frame);
  if (colored && std::ranges::any_of(list.draws, isGlass)) stats += work.drawBackdrop(frame, camera, floor);
  Film rest = film;
  if (scale > 1) {
    stats += work.drawSupersampled(frame, floor, scale, film);
    rest.color = {};
    rest.linear = {};
    frame.viewport = Viewport(camera, settings.width, settings.height, 1);
  }
  if (scale == 1 || rest.hasGeometry())
    stats += work.painter.paint({SweepKind::Color, work.scene.draws(), floor}, frame, rest);
  if (settings.rgb565) roundToRgb565(film.color);
  return stats;
}

}  // namespace meshkiln::render
