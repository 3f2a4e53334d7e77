// The memory for one picture in all its passes, from the renderer's planes to those of files.
#pragma once

#include "tasks/render/passes.hpp"

namespace meshkiln {

/// A pass in the format of its pixels.
struct PassForm {
  Pass pass = Pass::Color;
  FrameFormat format = FrameFormat::Png;  ///< Never Sheet.
  bool isGray16 = false;                  ///< The colour of `--shading depth`, which a PNG holds in 16 bits.
};

class PassCanvas {
 public:
  /// Fills the planes that `forms` need, and no others.
  render::FrameStats draw(const Shot& shot, int frame, const render::Settings& settings,
                          std::span<const PassForm> forms);

  /// The pixels of the `index`-th form as its format takes them, which is Rgba8 for all but the stills. They last
  /// until the next draw(). Throws a Fault::Asset for IDs that the format cannot hold.
  const AnyPlane& develop(size_t index, const PassForm& form, const PassSpace& space, double depthUnit);
  const AnyPlane& developed(size_t index) const { return *developed_[index]; }

  std::vector<std::string> encoded;  ///< For each form; the user's to fill.

 private:
  /// Each returns `spare`, which it has filled, or a drawn plane that is already right.
  const AnyPlane& asFloats(const PassForm& form, const PassSpace& space, AnyPlane& spare) const;
  const AnyPlane& asIntegers(const PassForm& form, const PassSpace& space, double depthUnit, AnyPlane& spare) const;

  render::Renderer renderer_;
  AnyPlane color_, linear_, depth_, nearness_, normal_, position_, albedo_, objectId_, materialId_, coverage_;
  /// Two for each form. They are kept, as touching new memory would cost more than converting.
  std::vector<std::array<AnyPlane, 2>> converted_;
  std::vector<const AnyPlane*> developed_;
};

}  // namespace meshkiln
