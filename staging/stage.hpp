#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "meshkiln/renderer/renderer.hpp"

namespace meshkiln {

/// What there is to see, as a function of time alone. Any number of threads may ask at once.
class Stage {
 public:
  virtual ~Stage() = default;

  virtual void addTo(render::DrawList& list, double seconds) const = 0;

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
