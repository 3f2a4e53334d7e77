#pragma once

#include <filesystem>

#include "meshkiln/renderer/renderer.hpp"

namespace meshkiln {

/// What a camera should fit at one moment.
struct Outline {
  render::DrawList list;
  std::vector<g3::vec3f> points;  ///< In place of draws of which only a part can be seen.
};

/// What there is to see, as a function of time alone. Any number of threads may ask at once.
class Stage {
 public:
  virtual ~Stage() = default;

  virtual void addTo(render::DrawList& list, double seconds) const = 0;

  virtual Outline outlineAt(double seconds) const {
    Outline outline;
    addTo(outline.list, seconds);
    return outline;
  }

  /// The stage's own camera, which it has at all times or never.
  virtual std::optional<render::Camera> cameraAt(double seconds) const = 0;

  /// Of the motion, in seconds; 0 if nothing moves.
  virtual double duration() const = 0;

  /// Whether the camera should fit the whole motion, and so be the same at any frame rate, or the frames drawn.
  virtual bool framesWholeMotion() const { return false; }

  /// Every file that it was read from.
  virtual std::vector<std::filesystem::path> sources() const = 0;
};

}  // namespace meshkiln
