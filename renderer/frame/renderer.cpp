// The sweeps that make a frame: shadow maps, the backdrop for glass, then the film.
#include "meshkiln/renderer/renderer.hpp"

#include <tbb/parallel_for.h>

#include "renderer/film/edges.hpp"
#include "renderer/film/finish.hpp"
#include "renderer/frame/backdrop.hpp"
#include "renderer/frame/shadows.hpp"
#include "renderer/light/lighting.hpp"
#include "renderer/scene/scoped_timer.hpp"
#include "renderer/trace/tracer.hpp"

namespace meshkiln::render {

namespace {

void checkSettings(const Settings& settings) {
  const int64_t longest = int64_t{std::max(settings.width, settings.height)} * settings.supersample;
  if (std::min({settings.width, settings.height, settings.supersample, settings.anisotropy}) < 1 ||
      longest > kMaxFrameSide)
    throw std::invalid_argument("a frame's sides must be from 1 to " + std::to_string(kMaxFrameSide) + " pixels");
  if (settings.samples != 1 && settings.samples != 4) throw std::invalid_argument("samples must be 1 or 4");
  if (settings.environment && settings.environment->diffuse.levelCount == 0 && settings.trace == Trace::Off)
    throw std::invalid_argument("this environment was made for traced frames only");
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

bool anyMode(const DrawList& list, bool ShadingMode::*property) {
  return std::ranges::any_of(list.draws, [&](const Draw& draw) { return shadingModes()[draw.style.mode].*property; });
}

Film geometryOf(Film film) {
  film.color = {};
  film.linear = {};
  return film;
}

}  // namespace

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
  Shadows shadows;
  Tracer tracer;
  Underlay traced;
  Texture backdrop;
  Image large;
  Plane<g3::vec4f> largeLight;
  Plane<float> edgeDepths;
  Plane<g3::vec3f> edgeNormals;

  // Of the frame that is being drawn.
  Camera camera;
  FrameStats stats;

  /// `frame` with `scale` pixels across each of the picture's.
  FrameUniforms atScale(FrameUniforms frame, int scale, int samples) const {
    frame.viewport = Viewport(camera, frame.settings->width * scale, frame.settings->height * scale, samples);
    return frame;
  }

  /// In plain sRGB, so that glass can pass it through the tone map with its own light. A page is left out.
  void drawBackdrop(FrameUniforms& frame, const PosedDraw* ground) {
    FrameUniforms behind = atScale(frame, 1, frame.viewport.samples);
    behind.toneMap = ToneMap::None;
    behind.exposure = 1;
    behind.background = {.environment = frame.background.environment};
    behind.fog.reset();
    large.resize(behind.viewport.width, behind.viewport.height);
    const PixelRect seen = pixelsSeenThroughGlass(scene.draws(), behind.viewport);
    // An environment without shadows gives the picture of the Khronos viewer, whose glass has one wall.
    const FarWalls farWalls = frame.settings->shadows       ? FarWalls::All
                              : frame.settings->environment ? FarWalls::None
                                                            : FarWalls::OfSolids;
    stats +=
        painter.paint({.kind = SweepKind::Backdrop, .draws = scene.draws(), .ground = ground, .farWalls = farWalls},
                      behind, {large.pixels}, seen);
    const ScopedTimer timer(stats.lightingMs);
    makeBackdrop(large, backdrop);
    frame.backdrop = &backdrop;
  }

  void drawGeometry(const FrameUniforms& frame, const Film& film) {
    if (film.hasGeometry())
      stats += painter.paint({SweepKind::Color, scene.draws()}, atScale(frame, 1, 1), geometryOf(film));
  }

  void rasterize(const DrawList& list, FrameUniforms frame, const Box& bounds, const Film& film) {
    const Settings& settings = *frame.settings;
    const bool exact = anyMode(list, &ShadingMode::exact);
    const int scale = exact ? 1 : settings.supersample;
    frame = atScale(std::move(frame), scale, exact ? 1 : settings.samples);
    const bool grounded = settings.ground && bounds.hasExtent() && !exact;
    const PosedDraw* ground = grounded ? &shadows.drawGround(painter, scene, frame, bounds, stats) : nullptr;
    if (anyMode(list, &ShadingMode::lit)) shadows.drawMaps(painter, scene, frame, stats);
    if (std::ranges::any_of(list.draws, isGlass)) drawBackdrop(frame, ground);
    const SweepPlan plan{SweepKind::Color, scene.draws(), ground, scale};
    if (scale == 1) {
      stats += painter.paint(plan, frame, film);
      return;
    }
    large.resize(film.color.empty() ? 0 : frame.viewport.width, frame.viewport.height);
    largeLight.resize(film.linear.empty() ? 0 : frame.viewport.width, frame.viewport.height);
    stats += painter.paint(plan, frame, {large.pixels, largeLight.pixels});
    drawGeometry(frame, film);
    const ScopedTimer timer(stats.resolveMs);
    if (!film.color.empty()) shrinkInto(large, scale, film.color);
    if (!film.linear.empty()) shrinkInto(largeLight, scale, film.linear);
  }

  void trace(const DrawList& list, const FrameUniforms& frame, const Box& bounds, const Film& film) {
    const Settings& settings = *frame.settings;
    const TracedFilm& paths = tracer.trace(list, scene.draws(), frame, settings.ground ? bounds : Box(), stats);
    const int paddedWidth = frame.viewport.tilesAcross() * kTileSide;
    traced.colors.resize(film.color.empty() ? 0 : paddedWidth, settings.height);
    traced.light.resize(film.linear.empty() ? 0 : paddedWidth, settings.height);
    std::ranges::fill(traced.colors.pixels, 0);
    std::ranges::fill(traced.light.pixels, g3::vec4f{});
    tbb::parallel_for(0, settings.height, [&](int y) {
      developRow(paths, frame, y, film.color.empty() ? nullptr : traced.colors.row(y),
                 film.linear.empty() ? nullptr : traced.light.row(y));
    });
    const bool overlaid = film.hasGeometry() || std::ranges::any_of(list.draws, [](const Draw& draw) {
                            return draw.geometry->shape != Shape::Triangles || draw.style.wireframe;
                          });
    stats += painter.paint({SweepKind::OverTraced, overlaid ? scene.draws() : std::span<const PosedDraw>()},
                           atScale(frame, 1, settings.samples), film, kWholeFrame, &traced);
  }

  void drawEdges(const FrameUniforms& frame, std::span<Rgba8> colors) {
    constexpr int kLongestSmoothed = 4096;  // A larger picture would take gigabytes, and its steps do not show.
    const int scale = std::max(frame.settings->width, frame.settings->height) <= kLongestSmoothed ? 2 : 1;
    FrameUniforms fine = atScale(frame, scale, 1);
    fine.bendsNormals = false;
    edgeDepths.resize(fine.viewport.width, fine.viewport.height);
    edgeNormals.resize(fine.viewport.width, fine.viewport.height);
    stats += painter.paint({SweepKind::Color, scene.draws(), nullptr, scale}, fine,
                           {.depth = edgeDepths.pixels, .normal = edgeNormals.pixels});
    const ScopedTimer timer(stats.resolveMs);
    inkEdges(edgeDepths, edgeNormals, fine.viewport, scale, colors);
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
  work.camera = camera;
  work.stats = {};
  for (const Draw& draw : list.draws) work.stats.triangles += draw.geometry->triangleCount();
  {
    const ScopedTimer timer(work.stats.geometryMs);
    work.scene.pose(list);
  }
  const Box bounds = settings.bounds.empty() ? work.scene.bounds() : settings.bounds;
  const FrameUniforms frame =
      makeUniforms(list, camera, {camera, settings.width, settings.height, 1}, settings, bounds);
  if (film.color.empty() && film.linear.empty())
    work.drawGeometry(frame, film);
  else if (settings.trace != Trace::Off && !anyMode(list, &ShadingMode::exact))
    work.trace(list, frame, bounds, film);
  else
    work.rasterize(list, frame, bounds, film);
  if (settings.edges && !film.color.empty() && !anyMode(list, &ShadingMode::exact)) work.drawEdges(frame, film.color);
  if (settings.rgb565) roundToRgb565(film.color);
  return work.stats;
}

}  // namespace meshkiln::render
