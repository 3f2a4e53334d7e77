// How the files of a run are named, as far as that is known before any model is read.
#pragma once

#include "tasks/render/render_settings.hpp"
#include "tasks/run/output_pattern.hpp"

namespace meshkiln {

struct PassOutput {
  Pass pass = Pass::Color;
  FrameFormat format = FrameFormat::Png;  ///< Never Sheet.
  bool onSheet = false;
  OutputPattern pattern;
};

/// That of --format, else of the output's extension, else PNG. Throws a Fault::Call if the two disagree.
FrameFormat mainFormatOf(const RenderSettings& settings);

/// Without their patterns.
std::vector<PassOutput> passOutputsOf(const RenderSettings& settings);

struct OutputNaming {
  /// Throws a Fault::Call if outputs would overwrite each other, or the settings do not suit their format.
  OutputNaming(const RenderSettings& settings, size_t models);

  std::vector<PassOutput> passes;
  std::optional<OutputPattern> cameras, ids;
  bool isStream = false;
  std::filesystem::path folder;    ///< The deepest that holds every picture.
  std::filesystem::path manifest;  ///< Of the whole run, whatever the shard. Empty if the run keeps none.
  std::string checksum;            ///< Of the patterns, as seen from the manifest.
};

}  // namespace meshkiln
