#include "tasks/options/pose_options.hpp"

namespace meshkiln {

Options poseOptions(PoseSettings& settings) {
  return {
      textOption("animation", "NAME|INDEX", "The clip to use; without this or --time, the rest pose",
                 [&settings](const std::string& text) { settings.animation = text; }),
      numberOption("time", "SECONDS", "Freeze the pose at this time of the clip (the first, unless one is named)",
                   settings.time, -1e9, 1e9),
      textOption("scene", "NAME|INDEX", "The scene to use, in place of the model's default",
                 [&settings](const std::string& text) { settings.scene = text; }),
  };
}

}  // namespace meshkiln
