// Decides how each draw takes part in one pass over a frame.
#pragma once

#include <deque>

#include "renderer/frame/frame.hpp"

namespace meshkiln::render {

enum class PassKind : uint8_t {
  Color,
  Backdrop,  ///< What glass shows: everything but glass.
  Shadow,
};

/// Whether the draw's shader looks through it at the backdrop.
bool isGlass(const Draw& draw);

class Pass {
 public:
  /// `ground` may be null. `pixelScale` is the number of the viewport's pixels in a pixel of the final image.
  void plan(PassKind kind, std::span<const PosedDraw> draws, const PosedDraw* ground, const Viewport& viewport,
            int pixelScale);

  /// Blended draws come last.
  std::span<const PassDraw> draws() const { return draws_; }

 private:
  void addDraw(PassKind kind, const PosedDraw& posed);
  void addOutline(PassDraw draw);
  void widen(PassDraw& draw);
  g3::vec4f* scratch(size_t count);

  Viewport viewport_;
  float pixelScale_ = 1;
  std::vector<PassDraw> draws_;
  std::deque<Buffer<g3::vec4f>> scratch_;  ///< Vertices that depend on the view.
  size_t scratchUsed_ = 0;
};

}  // namespace meshkiln::render
