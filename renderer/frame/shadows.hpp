// Draws a frame's shadow maps. They fit its own geometry, so they do not depend on which other frames are drawn.
#pragma once

#include "renderer/frame/painter.hpp"
#include "renderer/light/contact_shadow.hpp"

namespace meshkiln::render {

/// What it gives lasts until it draws the same again. Milliseconds are added to `stats`.
class Shadows {
 public:
  /// Gives `frame` the maps that its settings ask for.
  void drawMaps(Painter& painter, const PosedScene& scene, FrameUniforms& frame, FrameStats& stats);

  /// The unseen floor under `bounds`, with the scene's contact shadow on it.
  const PosedDraw& drawGround(Painter& painter, const PosedScene& scene, const FrameUniforms& frame, const Box& bounds,
                              FrameStats& stats);

 private:
  ShadowMap key_;
  std::vector<ShadowMap> occlusion_;
  std::vector<LampShadow> lamps_;
  Buffer<g3::vec4f> blurScratch_;
  ContactShadow contact_;
  Material groundMaterial_;
  Draw groundDraw_;
  PosedDraw ground_;
};

}  // namespace meshkiln::render
