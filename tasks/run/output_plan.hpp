// Where the files of a run go.
#pragma once

#include "tasks/render/render_settings.hpp"

namespace meshkiln {

class OutputPlan {
 public:
  /// Throws a Fault::Call if outputs would overwrite each other, or the settings do not suit their format.
  OutputPlan(const RenderSettings& settings, size_t subjectCount);

  FrameFormat format() const { return format_; }
  bool isStream() const { return pattern_ == "-"; }

  /// Whether each frame is a PNG file: the result, or a shard's part of an animation that is yet to be gathered.
  bool writesFrameFiles() const { return format_ == FrameFormat::Png || (sharded_ && !isStream()); }

  std::filesystem::path frameFile(const std::string& model, int frame) const;

  /// The one file that holds all of a model's frames; for PNG, the first frame.
  std::filesystem::path wholeFile(const std::string& model) const { return expand(pattern_, model, 0); }

  /// The deepest folder that holds every output.
  const std::filesystem::path& folder() const { return folder_; }

  /// That of the whole run, whatever the shard. Empty if the run keeps none.
  const std::filesystem::path& manifest() const { return manifest_; }

 private:
  static std::filesystem::path expand(std::string_view pattern, const std::string& model, int frame);
  void check(const RenderSettings& settings, size_t subjectCount) const;

  FrameFormat format_;
  std::string pattern_;
  std::filesystem::path folder_, manifest_;
  bool sharded_;
};

}  // namespace meshkiln
