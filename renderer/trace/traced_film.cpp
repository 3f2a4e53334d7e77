// The filter is a few rounds of an ever wider cross-bilateral one (Dammertz et al. 2010), which blurs only as far as a
// pixel's own variance accounts for its difference from a neighbour.
#include "renderer/trace/traced_film.hpp"

#include <tbb/parallel_for.h>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "renderer/trace/traced_film.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "renderer/film/packed_color-inl.hpp"
#include "renderer/film/page-inl.hpp"
#include "renderer/film/tone_map-inl.hpp"
#include "renderer/light/shadow-inl.hpp"
#include "renderer/scene/srgb.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

namespace {

// Halvings of a neighbour's weight, for the square of its distance in taps, of the change in normal and of that in
// albedo.
constexpr float kPerSquareTap = 0.2f, kPerTurn = 12, kPerTint = 6;

template <size_t kPlanes>
HWY_INLINE Vec3 loadThree(const PaddedPlanes<kPlanes>& planes, size_t first, ptrdiff_t at) {
  return {load(planes[first] + at), load(planes[first + 1] + at), load(planes[first + 2] + at)};
}

}  // namespace

void filterRow(const FilterRound& round, const NoisyPlanes& from, int y, NoisyPlanes& to) {
  const auto& guides = round.film.guides;
  const float* const present = guides[round.onGround ? TracedFilm::kGround : TracedFilm::kCoverage];
  const ptrdiff_t stride = guides.stride();
  for (int x = 0; x < round.film.width; x += kLanes) {
    const ptrdiff_t at = guides.indexOf(x, y);
    const FloatMask wanted = load(present + at) > splat(0.0f);
    if (hn::AllFalse(kFloats, wanted)) continue;
    const Vec3 color = loadThree(from, 0, at), normal = loadThree(guides, TracedFilm::kNormal, at),
               albedo = loadThree(guides, TracedFilm::kAlbedo, at);
    const Float depth = load(guides[TracedFilm::kDepth] + at);
    const Float perDepth = 1.0f / mulAdd(depth, round.stepPerDepth, round.stepInDepth + 1e-20f);
    // A few rounds of samples tell a pixel's variance poorly, so its neighbours' counts too.
    Float variance = splat(0.0f), around = splat(1e-6f);
    for (int tap = 0; tap < 9; ++tap) {
      const ptrdiff_t other = at + (tap / 3 - 1) * stride + tap % 3 - 1;
      const Float weight = load(present + other) * (tap == 4 ? 3.0f : 1.0f);
      variance = mulAdd(load(from[kVariance] + other), weight, variance);
      around = around + weight;
    }
    variance = variance / around;
    Vec3 sum = gray(0);
    Float total = splat(1e-12f), sumOfVariances = splat(0.0f);
    for (int tap = 0; tap < 25; ++tap) {
      const int across = tap % 5 - 2, down = tap / 5 - 2;
      const ptrdiff_t other = at + (down * stride + across) * round.step;
      const Vec3 theirs = loadThree(from, 0, other), change = theirs - color;
      const Float theirVariance = load(from[kVariance] + other);
      Float distance =
          dot(change, change) / mulAdd(variance + hn::Min(variance * 4.0f, theirVariance), round.tolerance, 1e-9f) +
          static_cast<float>(across * across + down * down) * kPerSquareTap;
      if (!round.onGround) {
        const Vec3 turn = loadThree(guides, TracedFilm::kNormal, other) - normal,
                   tint = loadThree(guides, TracedFilm::kAlbedo, other) - albedo;
        distance = distance + dot(turn, turn) * kPerTurn + dot(tint, tint) * kPerTint +
                   square((load(guides[TracedFilm::kDepth] + other) - depth) * perDepth);
      }
      const Float weight = exp2(hn::Neg(atMost(distance, 40))) * load(present + other);
      sum = mulAdd(theirs, weight, sum);
      sumOfVariances = mulAdd(theirVariance, square(weight), sumOfVariances);
      total = total + weight;
    }
    const Float share = hn::IfThenElseZero(wanted, 1.0f / total);
    store(sum.x * share, to[0] + at);
    store(sum.y * share, to[1] + at);
    store(sum.z * share, to[2] + at);
    store(sumOfVariances * square(share), to[kVariance] + at);
  }
}

void developRow(const TracedFilm& film, const FrameUniforms& frame, int y, PackedColor* colors, g3::vec4f* light) {
  const auto& guides = film.guides;
  const Float v = splat((static_cast<float>(y) + 0.5f) / static_cast<float>(film.height));
  for (int x = 0; x < film.width; x += kLanes) {
    const ptrdiff_t at = guides.indexOf(x, y);
    const Vec3 albedo = loadThree(guides, TracedFilm::kAlbedo, at) + gray(TracedFilm::kDarkestAlbedo);
    const Vec3 compressed = loadThree(film.light, 0, at);
    const Float knees = atLeast(largest(compressed) * (1 / TracedFilm::kKnee), 1),
                restored = 1.0f / (knees * atLeast(2.0f - knees, 1e-6f));
    const Vec3 exposed = expose(mulAdd(compressed * restored, albedo, loadThree(guides, TracedFilm::kGlow, at)), 1);
    const Vec3 uncovered = film.hasGlass ? saturate(loadThree(film.uncovered, 0, at)) : gray(0);
    const Float coverage = load(guides[TracedFilm::kCoverage] + at);
    Float shadow = splat(0.0f);
    if (film.hasGround) {
      const Float column = toFloat(laneIndex() + splat(x));
      const Float toEdge = atMost(hn::Min(column, static_cast<float>(film.width - 1) - column),
                                  static_cast<float>(std::min(y, film.height - 1 - y)));
      // A real floor is also lit by the model, so its faint shadows are fainter still.
      const Float blocked = saturate(load(film.shadow[0] + at));
      shadow = blocked * mulAdd(blocked, 0.5f, 0.5f) * load(guides[TracedFilm::kGround] + at) *
               groundFade(splat(0.0f), toEdge * (1 / static_cast<float>(std::min(film.width, film.height))));
    }
    const auto finish = [&](Vec4 color, g3::vec3f haze) MESHKILN_INLINE {
      if (frame.fog) color = throughFog(*frame.fog, haze, load(guides[TracedFilm::kDepth] + at), color);
      return Vec4{color.xyz * coverage, mulAdd(color.w, coverage, shadow)};
    };
    const g3::vec3f haze = frame.fog ? unitColorOf(frame.fog->color) : g3::vec3f{};
    if (colors != nullptr)
      PackedLanes::pack(finish(colorOverPage(frame.background, toneMapped(frame.toneMap, exposed), uncovered, v), haze))
          .store(colors + x);
    if (light == nullptr) continue;
    const Vec4 linear = finish(lightOverPage(frame.background, exposed, uncovered, v), linearOfSrgb(haze));
    hn::StoreInterleaved4(linear.xyz.x, linear.xyz.y, linear.xyz.z, linear.w, kFloats, &light[x].x);
  }
}

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace meshkiln::render {

HWY_EXPORT(filterRow);
HWY_EXPORT(developRow);

void denoise(TracedFilm& film, const Viewport& viewport) {
  constexpr float kSteepSlope = 6;
  NoisyPlanes scratch;
  scratch.reset(film.width, film.height);
  const auto filter = [&](NoisyPlanes& planes, std::initializer_list<int> steps, float tolerance) {
    const bool onGround = &planes == &film.shadow;
    for (const int step : steps) {
      const float depthStep = kSteepSlope * static_cast<float>(step) / viewport.scaleY;
      const FilterRound round{
          film,    step, tolerance, viewport.orthographic ? 0 : depthStep, viewport.orthographic ? depthStep : 0,
          onGround};
      tbb::parallel_for(0, film.height, [&](int y) { HWY_DYNAMIC_DISPATCH(filterRow)(round, planes, y, scratch); });
      std::swap(planes, scratch);
    }
  };
  filter(film.light, {1, 2, 4}, 5);
  if (film.hasGlass) filter(film.uncovered, {1, 2, 4}, 6);
  if (film.hasGround) filter(film.shadow, {1, 2, 4, 8}, 40);
}

void developRow(const TracedFilm& film, const FrameUniforms& frame, int y, PackedColor* colors, g3::vec4f* light) {
  HWY_DYNAMIC_DISPATCH(developRow)(film, frame, y, colors, light);
}

}  // namespace meshkiln::render
#endif
