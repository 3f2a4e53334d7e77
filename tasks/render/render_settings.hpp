// What a run of `render` is asked to do.
#pragma once

#include "staging/world/world_script.hpp"
#include "tasks/render/passes.hpp"
#include "tasks/run/shard.hpp"

namespace meshkiln {

/// What decides the pictures of a model, wherever they go.
struct PictureSettings {
  ViewSettings view;
  std::filesystem::path cameraFile;  ///< Its cameras become the views.
  bool sizeGiven = false;            ///< Otherwise a camera file may set it.
  std::vector<PassChoice> passes{{}};
  WorldUp worldUp = WorldUp::Y;
};

struct RenderSettings {
  std::vector<std::filesystem::path> inputs;
  std::shared_ptr<const WorldScript> world;  ///< In place of inputs.
  ImportSettings import;
  PictureSettings pictures;

  std::filesystem::path output;
  std::optional<FrameFormat> format;  ///< By default, that of the output's extension.
  int quality = 90;
  std::optional<int> columns;  ///< Of a sheet.
  std::filesystem::path audio;
  std::filesystem::path cameras, ids;  ///< Patterns.

  Shard shard;
  bool resume = false;
  bool gallery = false;
  std::filesystem::path contactSheet;
  std::filesystem::path manifest;
  std::string manifestTag;
};

/// Reads the camera file, if there is one, into the views. Throws a Fault::Call for settings that cannot be met.
void resolveCameras(PictureSettings& settings, const DiagnosticSink& warn);

/// Whether the settings name neither a clip nor a time.
bool leavesClipOpen(const ViewSettings& view);

/// Whether the timing alone asks for more than a still, and not just for a turn.
bool asksForFrames(const TimingSettings& timing);

/// Whether each shot has numbered frames, rather than one still.
bool isSequence(const ViewSettings& view);

/// `asked` with all that follows from it filled in: the cameras, the clip that plays, and the textures to read.
RenderSettings resolveSettings(RenderSettings asked, const DiagnosticSink& warn);

/// A checksum of every value in resolved settings that bears on the bytes of an output, however it was spelt.
/// `frame` is what frameSettingsOf() makes of their look.
std::string digestOf(const RenderSettings& settings, const render::Settings& frame);

}  // namespace meshkiln
