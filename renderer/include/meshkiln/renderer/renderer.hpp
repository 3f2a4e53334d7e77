// Draw list in, pixels out. A frame is the same for any number of threads and any vector width.
#pragma once

#include <memory>
#include <string>

#include "meshkiln/renderer/draw_list.hpp"
#include "meshkiln/renderer/environment.hpp"
#include "meshkiln/renderer/film.hpp"

namespace meshkiln::render {

/// The longest side of a frame in pixels, after supersampling.
inline constexpr int kMaxFrameSide = 16384;

struct Camera {
  g3::mat4f worldFromCamera = g3::mat4f::identity();  ///< Rigid.
  g3::Lens lens;                                      ///< An orthographic one needs a `zFar`.

  /// +Y is up, or as near to it as the view allows.
  static Camera lookingAt(g3::vec3f eye, g3::vec3f target, const g3::Lens& lens);
};

enum class ToneMap : uint8_t { Neutral, Aces, None };

/// The built-in lighting sets. All are white.
enum class Studio : uint8_t {
  Neutral,   ///< A key light from the upper left, with a fill and a rim light.
  Soft,      ///< A light tent, with faint shadows.
  Dramatic,  ///< A hard side light and a rim light in a dark room.
  Overhead,  ///< A wide light from above, and an even fill from both sides.
};

/// How many rays follow the light. With any, triangles are drawn by their materials whatever their shading mode.
enum class Trace : uint8_t { Off, Fast, Fine };

struct Background {
  Rgba8 top{0, 0, 0, 0};  ///< The colour runs evenly from the top row to the bottom row.
  Rgba8 bottom{0, 0, 0, 0};
  bool environment = false;  ///< Shows the lighting's surroundings instead.
};

/// Thickens evenly between two depths along the view's axis, in metres.
struct Fog {
  float start = 0;
  float end = 0;
  Rgba8 color{0, 0, 0, 0};  ///< Transparent fog fades surfaces into the background.
};

struct Settings {
  int width = 1024;
  int height = 1024;
  int samples = 4;      ///< Coverage samples in a pixel: 1 or 4.
  int supersample = 1;  ///< Shades this many pixels across and down for each one.
  int anisotropy = 1;   ///< Texture lookups along a slanted footprint.
  Background background;
  std::shared_ptr<const Environment> environment;  ///< Null is the built-in studio.
  Studio studio = Studio::Neutral;
  bool lightsFollowCamera = true;  ///< Whether the studio or environment turns with the camera.
  float lightTurn = 0;             ///< Of the studio or environment, in radians about +Y.
  bool tameLamps = false;          ///< Dims the list's lights together, if they would burn the picture out.
  Trace trace = Trace::Off;
  bool shadows = true;
  bool ambientOcclusion = false;
  bool ground = false;  ///< An unseen floor under `bounds` that catches shadows.
  ToneMap toneMap = ToneMap::Neutral;
  float exposure = 1;  ///< Multiplies the light.
  std::optional<Fog> fog;
  bool edges = false;   ///< Inks outlines and creases into the display colour.
  bool rgb565 = false;  ///< Rounds colours to what a 16-bit display shows.
  /// Holds everything that is drawn; it places the ground and the range of the depth mode. Give one box for
  /// all frames of an animation to keep them steady. If it is empty, it is measured.
  Box bounds;
  bool timeStages = false;  ///< Without it, FrameStats counts shading as part of rasterizing.
};

/// How far the ground reaches from the middle of the bounds' underside. Its shadows fade out towards that rim.
float groundRadius(const Box& bounds);
g3::vec3f groundCentre(const Box& bounds);

/// Milliseconds are summed over threads.
struct FrameStats {
  size_t triangles = 0;     ///< Submitted.
  size_t rasterized = 0;    ///< Left after culling and clipping.
  size_t fragments = 0;     ///< Shaded.
  bool anyVisible = false;  ///< Some fragment was not wholly transparent.
  double geometryMs = 0, rasterMs = 0, shadingMs = 0, resolveMs = 0, lightingMs = 0;

  FrameStats& operator+=(const FrameStats& other);
};

/// Keeps working memory from frame to frame. It draws one frame at a time, on the threads of the current TBB arena.
class Renderer {
 public:
  Renderer();
  ~Renderer();

  /// Throws std::invalid_argument for a size or sample count that it cannot draw, or a plane of another size.
  FrameStats render(const DrawList& list, const Camera& camera, const Settings& settings, const Film& film);

  /// Resizes `image` and draws the colour alone.
  FrameStats render(const DrawList& list, const Camera& camera, const Settings& settings, Image& image);

 private:
  struct Workspace;
  std::unique_ptr<Workspace> workspace_;
};

/// Loads the library that tracing needs, as the first traced frame would. Throws std::runtime_error if it is missing.
void loadTracer();

/// Names of the instruction sets that this processor can run and that are not capped, best first.
std::vector<std::string> supportedInstructionSets();

/// Every name that capInstructionSet() takes, best first.
std::vector<std::string> knownInstructionSets();

/// From now on, in the whole process, uses nothing better than the named set. Not while a frame is being drawn.
void capInstructionSet(std::string_view name);

}  // namespace meshkiln::render
