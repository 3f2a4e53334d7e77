#include "tasks/run/output_plan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "pipeline/import/common/side_files.hpp"
#include "tasks/run/manifest.hpp"
#include "tasks/run/output_pattern.hpp"

namespace meshkiln {
namespace {

bool hasModel(std::string_view pattern) { return pattern.find("{model}") != std::string_view::npos; }
bool hasFrame(std::string_view pattern) { return pattern.find("{frame") != std::string_view::npos; }

FrameFormat formatOf(const RenderSettings& settings) {
  if (!settings.output.has_extension() || namesFolder(settings.output))
    return settings.format.value_or(FrameFormat::Png);
  const std::string extension = lowerCase(settings.output.extension().native());
  const auto* found = std::ranges::find(kFrameFormats, extension, &FrameFormatInfo::extension);
  if (settings.format) {
    const FrameFormatInfo& asked = infoOf(*settings.format);
    if (found != std::end(kFrameFormats) && extension != asked.extension &&
        !(asked.format == FrameFormat::Apng && extension == ".png"))
      throw callError(fmt::format("--format {} does not go in a {} file", asked.name, extension));
    return asked.format;
  }
  if (found == std::end(kFrameFormats))
    throw callError(fmt::format("meshkiln does not write {} files", extension),
                    "Use .png, .apng, .webp, .gif, .mp4, .webm or .rgba, or end a folder's name with /");
  return found->format;
}

}  // namespace

OutputPlan::OutputPlan(const RenderSettings& settings, size_t subjectCount)
    : format_(formatOf(settings)),
      pattern_(settings.output.string()),
      manifest_(settings.manifest),
      sharded_(settings.shard.count > 1) {
  if (namesFolder(settings.output)) {
    const bool numbered = format_ == FrameFormat::Png && settings.isSequence() && !hasFrame(pattern_);
    pattern_ = (settings.output / (numbered ? "{model}_{frame:04}" : "{model}")).string() +
               std::string(infoOf(format_).extension);
  }
  check(settings, subjectCount);
  folder_ = std::filesystem::path(pattern_.substr(0, std::min(pattern_.find("{model}"), pattern_.find("{frame"))))
                .parent_path();
  if (folder_.empty()) folder_ = ".";
  if (!manifest_.empty() || isStream()) return;
  if (hasModel(pattern_))
    manifest_ = folder_ / fmt::format("{}{}.json", kManifestStem, settings.manifestTag);
  else if (settings.resume || sharded_ || settings.gallery)
    manifest_ = folder_ / fmt::format("{}-{}.json", kManifestStem, wholeFile("").filename().string());
}

void OutputPlan::check(const RenderSettings& settings, size_t subjectCount) const {
  expand(pattern_, "", 0);
  if (!settings.contactSheet.empty() && (format_ != FrameFormat::Png || isStream()))
    throw callError("--contact-sheet needs PNG files as the output");
  if (settings.gallery && (format_ == FrameFormat::Rgba || isStream()))
    throw callError("--gallery needs files that a browser can show");
  if (isStream()) {
    if (format_ != FrameFormat::Png && format_ != FrameFormat::Rgba)
      throw callError("standard output takes only png and rgba", "Name a file");
    if (settings.resume) throw callError("--resume needs files as the output");
    return;
  }
  if (subjectCount > 1 && !hasModel(pattern_))
    throw callError(fmt::format("{} models would all go to {}", subjectCount, pattern_),
                    "Give a folder/, or a pattern with {model}");
  if (format_ != FrameFormat::Png && hasFrame(pattern_))
    throw callError(fmt::format("one {} file holds every frame", infoOf(format_).name),
                    "Leave {frame} out of the output's name");
  if (format_ == FrameFormat::Png && settings.isSequence() && settings.view.timing.frames != 1 && !hasFrame(pattern_))
    throw callError(fmt::format("every frame would go to {}", pattern_),
                    "Give a folder/, a pattern with {frame:04}, or an animated format such as .apng or .webp");
}

std::filesystem::path OutputPlan::frameFile(const std::string& model, int frame) const {
  if (format_ == FrameFormat::Png) return expand(pattern_, model, frame);
  return fmt::format("{}.frames/{:04}.png", wholeFile(model).string(), frame);
}

std::filesystem::path OutputPlan::expand(std::string_view pattern, const std::string& model, int frame) {
  std::string path;
  while (!pattern.empty()) {
    std::string_view field =
        pattern.substr(0, pattern.starts_with('{') ? std::min(pattern.find('}'), pattern.size()) + 1 : 1);
    pattern.remove_prefix(field.size());
    if (field == "{model}" || field == "{frame}") {
      path += field == "{model}" ? model : std::to_string(frame);
    } else if (field.starts_with("{frame:") && field.ends_with('}')) {
      field = field.substr(7, field.size() - (field.ends_with("d}") ? 9 : 8));
      path += fmt::format("{:0{}}", frame, parseInteger(field, 1, 16));
    } else if (field.starts_with("{frame") || (field.starts_with('{') && pattern.find('/') == std::string_view::npos)) {
      throw callError(fmt::format("the output's name has the unknown field {}", field),
                      "Use {model}, {frame} or {frame:04}");
    } else {
      path += field;
    }
  }
  return path;
}

}  // namespace meshkiln
