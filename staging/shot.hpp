// A stage, its camera and its frames. Any frame can be drawn alone, from any thread.
#pragma once

#include "meshkiln/diagnostic.hpp"
#include "staging/framing.hpp"

namespace meshkiln {

/// The memory that drawing one frame takes.
struct Canvas {
  render::Renderer renderer;
  render::Image image;
  Plane<uint16_t> nearness;  ///< Empty unless the shading is a grey that is good to 16 bits.
};

class Shot {
 public:
  /// Frames the stage, which must outlive the shot.
  Shot(const Stage& stage, const ViewSettings& view, const render::Settings& frame);
  Shot(const Stage& stage, std::vector<Moment> moments, const Framing& framing, render::Settings frame);

  int frameCount() const { return static_cast<int>(moments_.size()); }

  /// In the first frame.
  size_t triangleCount() const { return triangleCount_; }

  render::FrameStats draw(int frame, Canvas& canvas) const;

  /// Why the first frame shows nothing, as a Fault::Asset.
  Error explainBlank(Canvas& canvas) const;

 private:
  void describeFirstFrame();
  render::Camera cameraAt(const Moment& moment) const;

  const Stage& stage_;
  std::vector<Moment> moments_;
  Orbit orbit_;
  render::Settings settings_;
  size_t triangleCount_ = 0;
  bool gray16_ = false;
};

}  // namespace meshkiln
