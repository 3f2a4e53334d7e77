// What a run of `render` is asked to do, and the options that ask it.
#pragma once

#include "base/encode/frame_sink.hpp"
#include "staging/stage.hpp"
#include "staging/view_settings.hpp"
#include "tasks/run/shard.hpp"
#include "pipeline/import/import.hpp"

namespace meshkiln {

struct RenderSettings;

/// One model or world of a run.
struct Subject {
  std::string name;  ///< Stands for {model}. It is unique in the run, and may have folders.
  std::filesystem::path file;
  std::function<std::unique_ptr<Stage>(const RenderSettings& settings, const DiagnosticSink& warn)> load;
};

struct RenderSettings {
  std::vector<std::filesystem::path> inputs;
  std::optional<Subject> world;  ///< In place of inputs.
  std::filesystem::path output;
  std::optional<FrameFormat> format;  ///< By default, that of the output's extension.
  int quality = 90;
  ViewSettings view;
  ImportSettings import;
  std::string recipe;  ///< Every option given that bears on the bytes of an output, for `resume`.

  Shard shard;
  bool resume = false;
  bool gallery = false;
  std::filesystem::path contactSheet;
  std::filesystem::path manifest;
  std::string manifestTag;

  /// Whether there are numbered frames, rather than one still.
  bool isSequence() const;
};

Options renderOptions(RenderSettings& settings);

/// The world, or each model among the inputs, in a stable order. Throws a Fault::Call if there is none.
std::vector<Subject> subjectsOf(const RenderSettings& settings);

}  // namespace meshkiln
