#include "staging/framing.hpp"

#include <algorithm>

#include "staging/reach.hpp"

namespace meshkiln {
namespace {

using render::Box;

constexpr float kDegree = g3::kPi / 180;

g3::mat4f orientationOf(Heading heading) {
  const auto [cosine, sine] = cosineAndSine(heading.elevation / 360.0);
  return turnAboutY(heading.azimuth / 360.0) *
         g3::mat4f::fromColumns({1, 0, 0}, {0, cosine, -sine}, {0, sine, cosine}, {0, 0, 0});
}

/// The outward normals of a view's sides, and the direction of the camera itself.
enum Side { kRight, kLeft, kTop, kBottom, kBack, kSides };

g3::vec3f footOf(const Box& bounds) {
  constexpr float kNearTheGround = 0.25f;  // Of the model's height.
  const bool isAboveOrigin = bounds.low.x <= 0 && bounds.high.x >= 0 && bounds.low.z <= 0 && bounds.high.z >= 0;
  const bool standsAtZero = std::fabs(bounds.low.y) <= kNearTheGround * (bounds.high.y - bounds.low.y);
  return {isAboveOrigin ? 0 : bounds.centre().x, standsAtZero ? 0 : bounds.low.y,
          isAboveOrigin ? 0 : bounds.centre().z};
}

/// The frustums that hold everything, found from how far the scene reaches beyond each of their sides.
class Fit {
 public:
  Fit(const FramingRequest& request, std::span<const Viewpoint> viewpoints)
      : request_(request),
        camera_(request.camera),
        viewpoints_(viewpoints),
        aspect_(static_cast<float>(request.frame.width) / static_cast<float>(request.frame.height)),
        inside_(1 - 2 * camera_.margin),
        orthographic_(camera_.orthographic || camera_.pixelsPerMetre),
        slope_(orthographic_ ? 0 : std::tan(camera_.fov * kDegree / 2) * inside_) {
    for (const Viewpoint& viewpoint : viewpoints) {
      const g3::mat4f orientation = orientationOf(viewpoint.heading);
      const g3::vec3f right = orientation.column(0), up = orientation.column(1), back = orientation.column(2);
      normals_.insert(normals_.end(), {back * (slope_ * aspect_) + right, back * (slope_ * aspect_) - right,
                                       back * slope_ + up, back * slope_ - up, back});
    }
  }

  /// kSides for each viewpoint.
  std::span<const g3::vec3f> normals() const { return normals_; }

  void solve(const Reach& reach, Framing& framing) {
    aim(reach, framing);
    const float radius = reach.box.radius() > 0 ? reach.box.radius() : 1;
    float halfHeight = radius * 1e-3f, nearest = -Box::kHuge;
    for (size_t view = 0; view < viewpoints_.size(); ++view) {
      halfHeight = std::max(halfHeight, halfHeightOf(view));
      nearest = std::max(nearest, beyond_[view * kSides + kBack]);
    }
    const float fitted = orthographic_ ? nearest + radius : std::max(halfHeight / slope_, nearest + radius / 50);
    for (size_t view = 0; view < viewpoints_.size(); ++view) {
      const float distance = viewpoints_[view].distance.value_or(fitted);
      const g3::mat4f orientation = orientationOf(viewpoints_[view].heading);
      Orbit& orbit = framing.orbits[view];
      orbit = {target_,
               g3::mat4f::translation(target_ + orientation.column(2) * distance) * orientation,
               {.halfHeight = halfHeight / inside_}};
      if (viewpoints_[view].distance) orbit.lens.halfHeight = distance * std::tan(camera_.fov * kDegree / 2);
      if (camera_.pixelsPerMetre || viewpoints_[view].distance) framing.crops |= crops(view, distance);
    }
  }

 private:
  void aim(const Reach& reach, Framing& framing) {
    const bool alone = camera_.views.kind == ViewsSettings::Kind::One;
    const bool turning = reach.alongByTurn.size() > 1;
    target_ = reach.box.centre();
    if (request_.standing && !alone) target_ = {framing.foot.x, target_.y, framing.foot.z};
    if (camera_.lookAt) target_ = (*camera_.lookAt - request_.origin).rounded();
    if (turning || !alone) framing.foot = {target_.x, framing.foot.y, target_.z};

    beyond_.assign(normals_.size(), -Box::kHuge);
    for (const auto& [turn, along] : reach.alongByTurn) {
      for (size_t i = 0; i < normals_.size(); ++i) {
        const g3::vec3f normal = turnAboutY(turn).transformDir(normals_[i]);
        const float farthest = std::max(along[i], request_.frame.ground ? groundReach(reach.box, normal) : -Box::kHuge);
        beyond_[i] = std::max(beyond_[i], farthest - g3::dot(normal, target_));
      }
    }
    if (alone && !camera_.lookAt && !camera_.distance) centre(turning);
  }

  /// Room for the darkest of the shadow. The rest fades out towards the frame's edges.
  static float groundReach(const Box& bounds, g3::vec3f normal) {
    constexpr float kDarkShare = 0.55f;  // Of the ground's radius.
    const g3::vec3f middle{bounds.centre().x, bounds.low.y, bounds.centre().z};
    return g3::dot(middle, normal) + kDarkShare * render::groundRadius(bounds) * std::hypot(normal.x, normal.z);
  }

  /// Evens the space on opposite sides of a lone view. A turning camera's target may move only along the axis.
  void centre(bool turning) {
    const auto balance = [&](g3::vec3f direction, Side one, Side other) {
      const float rate = g3::dot(normals_[one] - normals_[other], direction);
      if (rate < 0.5f) return;  // Seen from straight above, height changes nothing.
      const g3::vec3f shift = direction * ((beyond_[one] - beyond_[other]) / rate);
      target_ += shift;
      for (int side = 0; side < kSides; ++side) beyond_[side] -= g3::dot(normals_[side], shift);
    };
    const g3::mat4f orientation = orientationOf(viewpoints_.front().heading);
    balance(turning ? g3::vec3f{0, 1, 0} : orientation.column(1), kTop, kBottom);
    if (!turning) balance(orientation.column(0), kRight, kLeft);
  }

  /// That the view needs at the target, inside its margin.
  float halfHeightOf(size_t view) const {
    const float* beyond = &beyond_[view * kSides];
    return std::max({beyond[kRight] / aspect_, beyond[kLeft] / aspect_, beyond[kTop], beyond[kBottom]});
  }

  /// Only where it is sure: with a margin, the sides that were measured slope less than the frame's.
  bool crops(size_t view, float distance) const {
    const float nearest = beyond_[view * kSides + kBack], slope = std::tan(camera_.fov * kDegree / 2);
    if (nearest > distance) return true;
    if (camera_.pixelsPerMetre)
      return halfHeightOf(view) * *camera_.pixelsPerMetre * 2 > static_cast<float>(request_.frame.height);
    return halfHeightOf(view) - (orthographic_ ? 0 : slope - slope_) * nearest > distance * slope;
  }

  const FramingRequest& request_;
  const CameraSettings& camera_;
  std::span<const Viewpoint> viewpoints_;
  float aspect_;
  float inside_;  ///< The share of the frame that lies inside the margins.
  bool orthographic_;
  float slope_;  ///< Of the top side, inside the margin.
  std::vector<g3::vec3f> normals_;
  std::vector<float> beyond_;  ///< The farthest reach along each normal, from the target.
  g3::vec3f target_{};
};

Orbit orbitFromEye(const FramingRequest& request, const Box& bounds) {
  const CameraSettings& camera = request.camera;
  const g3::vec3f eye = (*camera.eye - request.origin).rounded();
  Orbit orbit{camera.lookAt ? (*camera.lookAt - request.origin).rounded() : bounds.centre()};
  if (orbit.target == eye) orbit.target.z -= 1;
  orbit.start = render::Camera::lookingAt(eye, orbit.target, {}).worldFromCamera;
  orbit.lens.halfHeight = g3::length(eye - orbit.target) * std::tan(camera.fov * kDegree / 2);
  return orbit;
}

void fitClipPlanes(const Box& bounds, Orbit& orbit) {
  const float distance = g3::length(orbit.start.column(3) - orbit.target);
  // Reversed float depth is precise at any distance, so the near plane can be this close.
  orbit.lens.zNear = distance > 0 ? distance * 1e-4f : 1e-4f;
  if (orbit.lens.orthographic)
    orbit.lens.zFar = distance + g3::length(bounds.centre() - orbit.target) + 3 * bounds.radius() + orbit.lens.zNear;
}

}  // namespace

render::Camera Orbit::at(double turn) const {
  if (turn == 0) return {start, lens};
  return {g3::mat4f::translation(target) * turnAboutY(turn) * (g3::mat4f::translation(-target) * start), lens};
}

Framing frameTakes(std::span<const Take> takes, const FramingRequest& request) {
  const CameraSettings& camera = request.camera;
  const Viewpoint only{.heading = camera.heading};
  const std::span<const Viewpoint> viewpoints = request.viewpoints.empty() ? std::span(&only, 1) : request.viewpoints;
  const bool isGiven = camera.eye || viewpoints.front().camera;

  Fit fit(request, viewpoints);
  const Reach reach = measureReach(takes, isGiven ? std::span<const g3::vec3f>() : fit.normals(), camera.framesAll);
  Framing framing{std::vector<Orbit>(viewpoints.size()), reach.box};
  if (reach.box.empty()) return framing;
  framing.foot = footOf(reach.box);
  if (!isGiven) fit.solve(reach, framing);

  for (size_t view = 0; view < viewpoints.size(); ++view) {
    Orbit& orbit = framing.orbits[view];
    if (const std::optional<GivenCamera>& given = viewpoints[view].camera) {
      const g3::mat4f start = g3::mat4f::translation((given->eye - request.origin).rounded()) * given->orientation;
      orbit = {reach.box.centre(), start, given->lens, given->lightTurn};
      if (given->lens.zNear == 0) fitClipPlanes(reach.box, orbit);
    } else {
      if (camera.eye) orbit = orbitFromEye(request, reach.box);
      orbit.lens.orthographic = camera.orthographic || camera.pixelsPerMetre;
      orbit.lens.fovY = camera.fov * kDegree;
      if (camera.pixelsPerMetre)
        orbit.lens.halfHeight = static_cast<float>(request.frame.height) / 2 / *camera.pixelsPerMetre;
      fitClipPlanes(reach.box, orbit);
    }
    if (viewpoints[view].lightTurn != 0) orbit.lightTurn = viewpoints[view].lightTurn;
  }
  return framing;
}

render::Box boundsOf(std::span<const Take> takes, bool framesAll) { return measureReach(takes, {}, framesAll).box; }

}  // namespace meshkiln
