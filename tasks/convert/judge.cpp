#include "tasks/convert/judge.hpp"

#include <algorithm>
#include <cmath>

#include "meshkiln/renderer/prepared_model.hpp"
#include "pipeline/bake/host_pose.hpp"

namespace meshkiln {
namespace {

constexpr int kUsualSide = 448;

/// In radii of the model. The field of view just holds it.
constexpr float kEyeDistance = 4, kFovY = 0.46f;

/// Has no factor in common with the number of views, so that each view shows another moment.
constexpr size_t kMomentStride = 5;
constexpr int kPicturedViews = 4;

/// Towards the eye. The first few are the pictured ones.
constexpr g3::vec3f kViewDirections[] = {{2, 1, 4},  {4, 1, -1}, {-1, 2, -4},  {-4, 1, 2},  {0, 0, 1},  {1, 4, 1},
                                         {3, -2, 3}, {3, 1, -4}, {-3, -2, -2}, {-4, 3, -1}, {-2, 2, 4}, {4, 2, 2}};

render::DrawList posedDraws(const render::PreparedModel& prepared, int clip, float seconds) {
  HostPose pose(prepared.model(), clip, seconds);
  render::DrawList list;
  prepared.addTo(list, pose.view(), {.scene = static_cast<int>(prepared.model().defaultScene)});
  return list;
}

}  // namespace

Judge::Judge(const g3::Model& reference, int side) : side_(side > 0 ? side : kUsualSide) {
  const render::PreparedModel prepared(reference);
  constexpr size_t kViews = std::size(kViewDirections);
  for (size_t i = 0; i < kViews; ++i) {
    const int clip = reference.clips.empty() ? g3::kAbsent : static_cast<int>(i * reference.clips.size() / kViews);
    const float progress = (static_cast<float>(i * kMomentStride % kViews) + 0.5f) / kViews;
    const float seconds = clip == g3::kAbsent ? 0 : progress * reference.clips[clip].duration;
    const render::Box box = render::boundsOf(posedDraws(prepared, clip, seconds));
    if (box.empty() || !std::isnormal(box.radius())) continue;
    const g3::Lens lens{.fovY = kFovY, .zNear = box.radius(), .zFar = 2 * kEyeDistance * box.radius()};
    const g3::vec3f eye = box.centre() + g3::normalize(kViewDirections[i]) * (kEyeDistance * box.radius());
    views_.push_back({clip, seconds, render::Camera::lookingAt(eye, box.centre(), lens)});
  }
  references_ = draw(reference);
}

std::vector<render::Image> Judge::draw(const g3::Model& model) const {
  const render::PreparedModel prepared(model);
  const render::Settings settings{.width = side_, .height = side_, .shadows = false};
  render::Renderer renderer;
  std::vector<render::Image> images;
  for (const View& view : views_)
    renderer.render(posedDraws(prepared, view.clip, view.seconds), view.camera, settings, images.emplace_back());
  return images;
}

render::Difference Judge::compare(const g3::Model& model) const {
  const std::vector<render::Image> images = draw(model);
  render::Difference sum;
  for (size_t i = 0; i < images.size(); ++i) sum += render::compareImages(references_[i], images[i]);
  return sum;
}

double Judge::penalty(const g3::Model& model) const {
  // SSIM notices lost detail, and squared error the lost colour that SSIM is blind to. At 30 dB they weigh alike.
  constexpr double kSquaredErrorPerSsim = 3 * 4000;
  const render::Difference difference = compare(model);
  return 1 - difference.ssim() +
         difference.squaredError / std::max<double>(1, difference.pixels) / kSquaredErrorPerSsim;
}

render::Image Judge::picture(const g3::Model& model) const {
  const std::vector<render::Image> images = draw(model);
  render::Image sheet;
  sheet.resize(kPicturedViews * side_, 2 * side_);
  std::ranges::fill(sheet.pixels, render::Rgba8{});
  for (int i = 0; i < std::min<int>(kPicturedViews, std::ssize(images)); ++i) {
    for (int y = 0; y < side_; ++y) {
      std::copy_n(references_[i].row(y), side_, sheet.row(y) + i * side_);
      std::copy_n(images[i].row(y), side_, sheet.row(side_ + y) + i * side_);
    }
  }
  return sheet;
}

}  // namespace meshkiln
