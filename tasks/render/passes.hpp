// The kinds of picture that one drawing of a scene can give.
#pragma once

#include "base/encode/still.hpp"
#include "staging/picture_set.hpp"

namespace meshkiln {

enum class Pass : uint8_t { Color, Albedo, Depth, Normal, CameraNormal, Position, Mask, ObjectId, MaterialId };
inline constexpr std::string_view kPassNames[] = {"color",    "albedo", "depth",     "normal",     "camera-normal",
                                                  "position", "mask",   "object-id", "material-id"};
constexpr std::string_view nameOf(Pass pass) { return kPassNames[static_cast<size_t>(pass)]; }

struct PassChoice {
  Pass pass = Pass::Color;
  std::optional<FrameFormat> format;
};

/// "NAME[:FORMAT],...". Throws a Fault::Call.
std::vector<PassChoice> parsePasses(std::string_view text);

/// Leaves out of `import` the textures that none of the passes reads.
void limitTextures(std::span<const PassChoice> passes, ImportSettings& import);

/// The axes in which cameras and passes are given out.
enum class WorldUp : uint8_t { Y, Z };

/// From glTF's axes. With Z up they are Blender's.
template <class Vector>
Vector inAxes(WorldUp up, const Vector& v) {
  return up == WorldUp::Y ? v : Vector{v.x, 0 - v.z, v.y};
}

/// Turns the planes of one picture from the stage's space into what a pass holds.
class PassSpace {
 public:
  PassSpace(const PictureSet& set, const PictureKey& key, WorldUp up);

  bool keepsAxes() const { return up_ == WorldUp::Y; }
  g3::vec3f normal(g3::vec3f onStage) const { return inAxes(up_, onStage); }
  /// The camera looks along -Z, with +Y up.
  g3::vec3f cameraNormal(g3::vec3f onStage) const { return cameraFromStage_.transformDir(onStage); }
  g3::vec3f position(g3::vec3f onStage) const { return inAxes(up_, Point::of(onStage) + origin_).rounded(); }
  /// From -1 to 1 across the bounds.
  g3::vec3f placeInBounds(g3::vec3f onStage) const;

 private:
  WorldUp up_;
  Point origin_;
  render::Box bounds_;
  g3::mat4f cameraFromStage_;
};

/// The length of one step of a 16-bit depth picture: the least of 1, 2 or 5 times a power of ten that holds them all.
double depthUnitOf(const PictureSet& set);

}  // namespace meshkiln
