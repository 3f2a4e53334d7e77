#include "staging/framing.hpp"

#include <tbb/parallel_for.h>

#include <array>
#include <cmath>
#include <numbers>

namespace meshkiln {
namespace {

using render::Box;

constexpr float kDegree = g3::kPi / 180;

/// Exact at multiples of a right angle.
g3::vec2f cosineAndSine(double turns) {
  const auto snap = [](double value) { return static_cast<float>(std::fabs(value) < 1e-12 ? 0 : value); };
  return {snap(std::cos(2 * std::numbers::pi * turns)), snap(std::sin(2 * std::numbers::pi * turns))};
}

g3::mat4f turnAboutY(double turns) {
  const auto [cosine, sine] = cosineAndSine(turns);
  return g3::mat4f::fromColumns({cosine, 0, -sine}, {0, 1, 0}, {sine, 0, cosine}, {0, 0, 0});
}

g3::mat4f headingOf(const CameraSettings& settings) {
  const auto [cosine, sine] = cosineAndSine(settings.elevation / 360.0);
  return turnAboutY(settings.azimuth / 360.0) *
         g3::mat4f::fromColumns({1, 0, 0}, {0, cosine, -sine}, {0, sine, cosine}, {0, 0, 0});
}

/// The outward normals of the view's sides, and the direction of the camera itself.
enum Side { kRight, kLeft, kTop, kBottom, kBack, kSides };
template <class Value>
using PerSide = std::array<Value, kSides>;

/// How far the stages reach at one moment.
struct Reach {
  Box box;
  PerSide<float> along{-Box::kHuge, -Box::kHuge, -Box::kHuge, -Box::kHuge, -Box::kHuge};
};

/// `normals` is null where the camera is given. A box is measured only when it may differ from the one before.
std::vector<Reach> measure(std::span<const Stage* const> stages, std::span<const Moment> moments,
                           const PerSide<g3::vec3f>* normals) {
  std::vector<Reach> reaches(moments.size());
  tbb::parallel_for(size_t{0}, moments.size(), [&](size_t i) {
    const bool moved = i == 0 || moments[i].seconds != moments[i - 1].seconds;
    std::vector<g3::vec3f> directions;
    if (normals != nullptr)
      for (const g3::vec3f normal : *normals) directions.push_back(turnAboutY(moments[i].turn).transformDir(normal));
    if (moved)
      directions.insert(directions.end(), {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}});
    if (directions.empty()) return;
    render::DrawList list;
    for (const Stage* stage : stages) stage->addTo(list, moments[i].seconds);
    const std::vector<float> extents = render::extentsOf(list, directions);
    if (normals != nullptr) std::copy_n(extents.begin(), kSides, reaches[i].along.begin());
    if (moved) {
      const auto axes = std::span(extents).last(6);
      reaches[i].box = {{-axes[3], -axes[4], -axes[5]}, {axes[0], axes[1], axes[2]}};
    }
  });
  return reaches;
}

/// The frustum that holds everything, found from how far the scene reaches beyond each of its sides.
class Fit {
 public:
  Fit(const CameraSettings& settings, float aspect)
      : settings_(settings), heading_(headingOf(settings)), aspect_(aspect) {
    slope_ = settings.orthographic ? 0 : std::tan(settings.fov * kDegree / 2) * (1 - 2 * settings.margin);
    const g3::vec3f right = heading_.column(0), up = heading_.column(1), back = heading_.column(2);
    normals_ = {back * (slope_ * aspect) + right, back * (slope_ * aspect) - right, back * slope_ + up,
                back * slope_ - up, back};
  }

  const PerSide<g3::vec3f>& normals() const { return normals_; }

  Orbit solve(std::span<const Moment> moments, std::span<const Reach> reaches, const Box& bounds, bool ground) {
    target_ = settings_.lookAt.value_or(bounds.centre());
    beyond_ = Reach().along;
    for (size_t i = 0; i < moments.size(); ++i) {
      for (int side = 0; side < kSides; ++side) {
        const g3::vec3f normal = turnAboutY(moments[i].turn).transformDir(normals_[side]);
        const float reach = std::max(reaches[i].along[side], ground ? groundReach(bounds, normal) : -Box::kHuge);
        beyond_[side] = std::max(beyond_[side], reach - g3::dot(normal, target_));
      }
    }
    if (!settings_.lookAt) centre(std::ranges::any_of(moments, [](const Moment& moment) { return moment.turn != 0; }));

    const float radius = bounds.radius() > 0 ? bounds.radius() : 1;
    const float halfHeight = std::max(
        {beyond_[kRight] / aspect_, beyond_[kLeft] / aspect_, beyond_[kTop], beyond_[kBottom], radius * 1e-3f});
    const float distance =
        settings_.orthographic ? beyond_[kBack] + radius : std::max(halfHeight / slope_, beyond_[kBack] + radius / 50);
    return {target_,
            g3::mat4f::translation(target_ + heading_.column(2) * distance) * heading_,
            {.halfHeight = halfHeight / (1 - 2 * settings_.margin)}};
  }

 private:
  /// Room for the darkest of the shadow. The rest fades out towards the frame's edges.
  static float groundReach(const Box& bounds, g3::vec3f normal) {
    const g3::vec3f middle{bounds.centre().x, bounds.low.y, bounds.centre().z};
    return g3::dot(middle, normal) + 0.55f * render::groundRadius(bounds) * std::hypot(normal.x, normal.z);
  }

  /// A turning camera's target may move only along the axis.
  void centre(bool turning) {
    const auto balance = [&](g3::vec3f direction, Side one, Side other) {
      const float rate = g3::dot(normals_[one] - normals_[other], direction);
      if (rate < 0.5f) return;  // Seen from straight above, height changes nothing.
      const g3::vec3f shift = direction * ((beyond_[one] - beyond_[other]) / rate);
      target_ += shift;
      for (int side = 0; side < kSides; ++side) beyond_[side] -= g3::dot(normals_[side], shift);
    };
    balance(turning ? g3::vec3f{0, 1, 0} : heading_.column(1), kTop, kBottom);
    if (!turning) balance(heading_.column(0), kRight, kLeft);
  }

  const CameraSettings& settings_;
  g3::mat4f heading_;
  float aspect_;
  float slope_;  ///< Of the top side, inside the margin.
  PerSide<g3::vec3f> normals_;
  PerSide<float> beyond_{};  ///< The farthest reach along each normal, from the target.
  g3::vec3f target_{};
};

}  // namespace

render::Camera Orbit::at(double turn) const {
  if (turn == 0) return {start, lens};
  return {g3::mat4f::translation(target) * turnAboutY(turn) * (g3::mat4f::translation(-target) * start), lens};
}

Framing frameStages(std::span<const Stage* const> stages, std::span<const Moment> moments,
                    const CameraSettings& settings, const render::Settings& frame) {
  Fit fit(settings, static_cast<float>(frame.width) / static_cast<float>(frame.height));
  const std::vector<Reach> reaches = measure(stages, moments, settings.eye ? nullptr : &fit.normals());
  Framing framing;
  for (const Reach& reach : reaches) framing.bounds.add(reach.box);
  if (framing.bounds.empty()) return framing;

  Orbit& orbit = framing.orbit;
  if (settings.eye) {
    orbit.target = settings.lookAt.value_or(framing.bounds.centre());
    if (orbit.target == *settings.eye) orbit.target.z -= 1;
    orbit.start = render::Camera::lookingAt(*settings.eye, orbit.target, {}).worldFromCamera;
  } else {
    orbit = fit.solve(moments, reaches, framing.bounds, frame.ground);
  }
  const float distance = g3::length(orbit.start.column(3) - orbit.target);
  g3::Lens& lens = orbit.lens;
  lens.orthographic = settings.orthographic;
  lens.fovY = settings.fov * kDegree;
  if (settings.eye) lens.halfHeight = distance * std::tan(lens.fovY / 2);
  // Reversed float depth is precise at any distance, so the near plane can be this close.
  lens.zNear = distance * 1e-4f;
  if (lens.orthographic)
    lens.zFar =
        distance + g3::length(framing.bounds.centre() - orbit.target) + 3 * framing.bounds.radius() + lens.zNear;
  return framing;
}

}  // namespace meshkiln
