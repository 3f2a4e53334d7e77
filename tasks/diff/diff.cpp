#include "tasks/diff/diff.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/encode/png.hpp"
#include "base/file/output_file.hpp"
#include "base/text/markup.hpp"
#include "pipeline/import/common/side_files.hpp"
#include "tasks/diff/pictures.hpp"
#include "tasks/diff/report.hpp"
#include "tasks/diff/review.hpp"
#include "tasks/options/import_options.hpp"
#include "tasks/options/view_options.hpp"
#include "tasks/run/output_pattern.hpp"

namespace meshkiln {
namespace {

std::string_view kindOfInput(const std::filesystem::path& path) {
  if (!exists(path)) throw Error(Fault::Call, {.file = path.string(), .message = "there is no such file or folder"});
  return is_directory(path) ? "a folder" : isPictureFile(path) ? "an image" : "a model";
}

std::optional<DiffFormat> formatOfReportFile(const std::filesystem::path& path) {
  const std::string extension = extensionOf(path);
  for (const auto& [known, format] : {std::pair(".txt", DiffFormat::Text), std::pair(".json", DiffFormat::OwnJson),
                                      std::pair(".md", DiffFormat::Markdown), std::pair(".html", DiffFormat::Html)})
    if (extension == known) return format;
  return std::nullopt;
}

/// What the output is for.
struct DiffOutputs {
  DiffFormat format = DiffFormat::Text;
  std::filesystem::path heatMap, report, pictures;  ///< The last is a folder.

  explicit DiffOutputs(const DiffSettings& settings) {
    const std::filesystem::path& output = settings.output;
    const std::optional<DiffFormat> named = namesFolder(output) ? std::nullopt : formatOfReportFile(output);
    format = settings.format.value_or(named.value_or(DiffFormat::Text));
    if (named && format != *named)
      throw callError(fmt::format("that --format does not go in a {} file", extensionOf(output)));
    if (output.empty() || output == "-") return;
    if (!named && !namesFolder(output) && extensionOf(output) != ".png" && !isWrittenInPlace(output))
      throw callError(fmt::format("diff does not write {} files", extensionOf(output)),
                      "Use .png for the worst pair, .md, .html, .json or .txt for the report, or a folder/");
    (named ? report : namesFolder(output) ? pictures : heatMap) = output;
    if (named == DiffFormat::Markdown) pictures = output.parent_path() / (output.stem().string() + "-pictures");
  }
};

DiffResult compareInputs(const DiffSettings& settings, bool withPictures, TaskContext& context) {
  const std::string_view kind = kindOfInput(settings.first);
  if (kind != kindOfInput(settings.second))
    throw callError(fmt::format("{} cannot be compared with {}", kind, kindOfInput(settings.second)));
  if (kind == "a model") return reviewPair(settings, withPictures, context);
  if (kind == "a folder" && (holdsModels(settings.first) || holdsModels(settings.second)))
    return reviewFolders(settings, withPictures, context);

  DiffResult result;
  if (kind == "a folder")
    comparePictureFolders(settings, context, result.tally);
  else
    comparePictureFiles(settings.first.filename().string(), settings.first, settings.second, result.tally);
  result.same = result.tally.passes(settings);
  ModelReview& review =
      result.models.emplace_back(ModelReview{.path = (settings.second / "").parent_path().filename().string(),
                                             .status = result.same ? ReviewStatus::Same : ReviewStatus::Changed,
                                             .notes = result.tally.mismatches,
                                             .psnr = result.tally.worst.psnr(),
                                             .worstName = result.tally.worstName});
  if (withPictures && !result.tally.isIdentical()) review.pictures = picturesOf(result.tally);
  return result;
}

std::string nameOfPicture(const ModelReview& model, size_t picture) {
  return fmt::format("{}.{}.png", model.path, kReviewPictureNames[picture]);
}

std::string reportOf(const DiffResult& result, const DiffSettings& settings, const DiffOutputs& outputs) {
  if (outputs.format == DiffFormat::Text) return diffAsText(result);
  if (outputs.format == DiffFormat::OwnJson) return diffAsJson(result);
  if (outputs.format == DiffFormat::Html) return diffAsHtml(result);
  if (outputs.pictures.empty()) return diffAsMarkdown(result, {});
  std::string base = settings.pictureUrl;
  if (base.empty())
    base = escapeUrlPath((outputs.report.empty() ? outputs.pictures : outputs.pictures.filename()).string());
  if (!base.ends_with('/')) base += '/';
  return diffAsMarkdown(result, [&](const ModelReview& model, size_t picture) {
    return base + escapeUrlPath(nameOfPicture(model, picture));
  });
}

}  // namespace

Options diffOptions(DiffSettings& settings) {
  Option output = outputOption(
      "FILE.png for the worst pair beside a heat map, a folder/ for each model's pictures, or "
      "a .md, .html, .json or .txt file for the report",
      settings.output);
  output.required = false;
  Options options = {
      positional(pathOption("a", "A", "A picture, an animation, a model, or a folder of them", settings.first)),
      positional(pathOption("b", "B", "Another of the same kind", settings.second)),
      output,
      choiceOption<DiffFormat>("format", "The form of the report (default: by the output's extension, or text)",
                               settings.format,
                               {{"text", DiffFormat::Text},
                                {"json", DiffFormat::OwnJson},
                                {"markdown", DiffFormat::Markdown},
                                {"html", DiffFormat::Html}}),
      textOption("picture-url", "URL", "Where the folder of a Markdown report's pictures will be served",
                 [&settings](const std::string& url) { settings.pictureUrl = url; }),
      textOption("profile", "NAME|FILE", "Budgets and rules for the new findings of changed models",
                 [&settings](const std::string& name) { settings.profile = name; }),
      numberOption("threshold", "DB", "Fail if any picture's PSNR is lower (default: 40)", settings.threshold, 0, 1000),
      numberOption("min-ssim", "SSIM", "Fail if any picture's SSIM is lower", settings.minSsim, 0, 1),
      flagOption("exact", "Fail on any difference in a picture", settings.exact),
      integerOption("angles", "Views around a model (default: 6)", settings.angles, 1, 360),
      integerOption("times", "Moments in each clip (default: 4)", settings.times, 1, 1000)};
  append(options, viewOptions(settings.view));
  std::ranges::find(options, "size", &Option::name)->help = "Of a model's pictures, in pixels (default: 512x512)";
  append(options, importOptions(settings.import));
  return options;
}

bool runDiff(const DiffSettings& settings, TaskContext& context) {
  const DiffOutputs outputs(settings);
  OutputGuard& guard = context.guard;
  guard.noteInputs(std::array{settings.first, settings.second, settings.view.appearance.look.environment});
  const DiffResult result =
      compareInputs(settings, !outputs.pictures.empty() || outputs.format >= DiffFormat::Markdown, context);

  const std::string report = reportOf(result, settings, outputs);
  const std::string heatMap = outputs.heatMap.empty() || result.tally.before.empty()
                                  ? ""
                                  : encodePng(render::sideBySide(result.tally.before, result.tally.after));
  std::vector<std::pair<OutputPermit, std::string_view>> files;
  if (!heatMap.empty()) files.emplace_back(guard.permit(outputs.heatMap), heatMap);
  if (!outputs.report.empty()) files.emplace_back(guard.permit(outputs.report), report);
  for (const ModelReview& model : result.models)
    for (size_t i = 0; i < model.pictures.size(); ++i)
      if (!outputs.pictures.empty() && !model.pictures[i].empty())
        files.emplace_back(guard.permit(outputs.pictures / nameOfPicture(model, i)), model.pictures[i]);
  for (const auto& [permit, bytes] : files) writeOutput(permit, bytes);
  context.print(outputs.report.empty() ? report : diffAsText(result));
  if (outputs.format == DiffFormat::Markdown && outputs.pictures.empty() && !result.same)
    context.inform("The report has no pictures; -o FOLDER/ writes them and links to them.\n");
  return result.same;
}

}  // namespace meshkiln
