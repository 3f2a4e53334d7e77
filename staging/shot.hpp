// A stage, its camera and its frames. Any frame can be drawn alone, from any thread.
#pragma once

#include "meshkiln/diagnostic.hpp"
#include "staging/framing.hpp"

namespace meshkiln {

/// The memory that drawing one frame's colours takes.
struct Canvas {
  render::Renderer renderer;
  Plane<Rgba8> image;
};

class Shot {
 public:
  /// Frames the stage, which must outlive the shot.
  Shot(const Stage& stage, const ViewSettings& view, const render::Settings& frame);
  /// Through one of the cameras of `framing`.
  Shot(const Stage& stage, std::shared_ptr<const Timeline> timeline, const Framing& framing, size_t viewpoint,
       render::Settings frame);

  int frameCount() const { return static_cast<int>(timeline_->moments.size()); }
  render::DrawList drawListAt(int frame) const;
  render::Camera cameraAt(int frame) const;

  render::FrameStats draw(int frame, render::Renderer& renderer, const render::Film& film) const;
  render::FrameStats draw(int frame, Canvas& canvas) const;

  /// Why the first frame shows nothing, as a Fault::Asset.
  Error explainBlank() const;

 private:
  void look(const Framing& framing, size_t viewpoint);

  const Stage& stage_;
  std::shared_ptr<const Timeline> timeline_;
  Orbit orbit_;
  render::Settings settings_;
};

/// The moments that a camera should fit, which are those of `timeline` unless the stage asks for its whole motion.
std::vector<Moment> momentsToFrame(const Stage& stage, const Timeline& timeline, bool turntable);

}  // namespace meshkiln
