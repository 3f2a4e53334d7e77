#include "staging/placed_stage.hpp"

namespace meshkiln {
namespace {

class PlacedStage : public Stage {
 public:
  PlacedStage(std::shared_ptr<const Stage> stage, g3::vec3f offset, float scale)
      : stage_(std::move(stage)),
        scale_(scale),
        placedFromOwn_(g3::mat4f::fromColumns({scale, 0, 0}, {0, scale, 0}, {0, 0, scale}, offset * scale)) {}

  void addTo(render::DrawList& list, double seconds) const override {
    const size_t firstDraw = list.draws.size(), firstLight = list.lights.size();
    stage_->addTo(list, seconds);
    place(std::span(list.draws).subspan(firstDraw));
    for (render::PlacedLight& placed : std::span(list.lights).subspan(firstLight)) {
      placed.worldFromLight = placedFromOwn_ * placed.worldFromLight;
      placed.light.range *= scale_;
      if (placed.light.type != g3::LightType::Directional) placed.light.intensity *= scale_ * scale_;
    }
  }

  Outline outlineAt(double seconds) const override {
    Outline outline = stage_->outlineAt(seconds);
    place(outline.list.draws);
    for (g3::vec3f& point : outline.points) point = placedFromOwn_.transformPoint(point);
    return outline;
  }

  std::optional<render::Camera> cameraAt(double seconds) const override {
    std::optional<render::Camera> camera = stage_->cameraAt(seconds);
    if (!camera) return camera;
    g3::mat4f& world = camera->worldFromCamera;
    world = g3::mat4f::fromColumns(world.column(0), world.column(1), world.column(2),
                                   placedFromOwn_.transformPoint(world.column(3)));
    for (float* length : {&camera->lens.zNear, &camera->lens.zFar, &camera->lens.halfHeight}) *length *= scale_;
    return camera;
  }

  double duration() const override { return stage_->duration(); }
  bool framesWholeMotion() const override { return stage_->framesWholeMotion(); }
  std::vector<std::filesystem::path> sources() const override { return stage_->sources(); }

 private:
  void place(std::span<render::Draw> draws) const {
    for (render::Draw& draw : draws) draw.worldFromLocal = placedFromOwn_ * draw.worldFromLocal;
  }

  std::shared_ptr<const Stage> stage_;
  float scale_;
  g3::mat4f placedFromOwn_;
};

}  // namespace

std::shared_ptr<const Stage> placeStage(std::shared_ptr<const Stage> stage, g3::vec3f offset, float scale) {
  return std::make_shared<PlacedStage>(std::move(stage), offset, scale);
}

}  // namespace meshkiln
