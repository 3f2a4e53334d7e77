#include "tasks/diff/diff.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <mutex>
#include <nlohmann/json.hpp>
#include <set>

#include "base/encode/png.hpp"
#include "base/file/output_file.hpp"
#include "base/image/image_file.hpp"
#include "pipeline/import/common/side_files.hpp"
#include "staging/model_stage.hpp"
#include "staging/shot.hpp"
#include "tasks/options/import_options.hpp"

namespace meshkiln {
namespace {

bool isImageFile(const std::filesystem::path& path) {
  constexpr std::string_view kExtensions[] = {".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tga"};
  return std::ranges::find(kExtensions, lowerCase(path.extension().native())) != std::end(kExtensions);
}

std::string_view kindOf(const std::filesystem::path& path) {
  if (!exists(path)) throw Error(Fault::Call, {.file = path.string(), .message = "there is no such file or folder"});
  return is_directory(path) ? "a folder" : isImageFile(path) ? "an image" : "a model";
}

/// From the folder, in name order.
std::vector<std::filesystem::path> imagesIn(const std::filesystem::path& folder) {
  std::set<std::filesystem::path> images;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder))
    if (isImageFile(entry.path()) && !entry.is_directory()) images.insert(entry.path().lexically_relative(folder));
  if (images.empty()) throw Error(Fault::Call, {.file = folder.string(), .message = "the folder holds no images"});
  return {images.begin(), images.end()};
}

class Comparison {
 public:
  Comparison(const DiffSettings& settings, const DiagnosticSink& warn) : settings_(settings), warn_(warn) {}

  DiffResult run() {
    const std::string_view kind = kindOf(settings_.first);
    if (kind != kindOf(settings_.second))
      throw callError(fmt::format("{} cannot be compared with {}", kind, kindOf(settings_.second)));
    if (kind == "a folder")
      compareFolders();
    else if (kind == "a model")
      compareModels();
    else
      compare(settings_.first.filename().string(), loadImage(settings_.first), loadImage(settings_.second));
    result_.same = result_.mismatches.empty() && result_.worst.psnr() >= settings_.threshold &&
                   result_.lowestSsim >= settings_.minSsim && !(settings_.exact && result_.total.squaredError > 0);
    if (!settings_.heatMap.empty() && result_.pictures > 0)
      writeOutput(OutputGuard().permit(settings_.heatMap), encodePng(heatMap_));
    return result_;
  }

 private:
  void compare(const std::string& name, const render::Image& a, const render::Image& b) {
    if (a.width != b.width || a.height != b.height)
      return result_.mismatches.push_back(
          fmt::format("{}: the sizes differ: {}x{} and {}x{}", name, a.width, a.height, b.width, b.height));
    const render::Difference difference = render::compareImages(a, b);
    result_.total += difference;
    result_.lowestSsim = std::min(result_.lowestSsim, difference.ssim());
    if (result_.pictures++ > 0 && difference.psnr() >= result_.worst.psnr()) return;
    result_.worst = difference;
    result_.worstName = name;
    if (!settings_.heatMap.empty()) heatMap_ = render::sideBySide(a, b);
  }

  /// Frames pair up in name order, so two renders of differently named models can be compared.
  void compareFolders() {
    std::vector<std::filesystem::path> first = imagesIn(settings_.first), second = imagesIn(settings_.second);
    if (first.size() != second.size()) {
      result_.mismatches.push_back(fmt::format("the frame counts differ: {} and {}", first.size(), second.size()));
      std::erase_if(first, [&](const auto& name) { return !std::ranges::binary_search(second, name); });
      second = first;
    }
    for (size_t i = 0; i < first.size(); ++i) {
      render::Image images[2];
      tbb::parallel_for(0, 2, [&](int side) {
        images[side] = loadImage(side == 0 ? settings_.first / first[i] : settings_.second / second[i]);
      });
      compare(first[i].string(), images[0], images[1]);
    }
  }

  void compareModels() {
    frame_ = frameSettingsOf(settings_.view);
    const AppearanceSettings& asked = settings_.view.appearance;
    models_[0] = loadModel(settings_.first, settings_.import, warn_, asked.variant);
    models_[1] = loadModel(settings_.second, settings_.import, warn_, asked.variant);
    if (asked.pose.animation || asked.pose.time)
      return compareClip(asked.pose.animation, asked.pose.animation, asked.pose.animation.value_or("the first clip"));

    compareClip(std::nullopt, std::nullopt, "rest pose");
    const std::vector<std::string> first = namesOf(models_[0]->model(), models_[0]->model().clips);
    const std::vector<std::string> second = namesOf(models_[1]->model(), models_[1]->model().clips);
    if (first.size() != second.size())
      result_.mismatches.push_back(fmt::format("the clip counts differ: {} and {}", first.size(), second.size()));
    for (size_t i = 0; i < first.size(); ++i) {
      const std::string index = std::to_string(i);
      if (std::ranges::count(first, first[i]) == 1 && std::ranges::count(second, first[i]) == 1)
        compareClip(first[i], first[i], "clip " + (first[i].empty() ? index : first[i]));
      else if (first.size() == second.size())
        compareClip(index, index, "clip " + index);
    }
  }

  std::vector<Moment> momentsOf(double duration) const {
    const std::optional<float> frozenAt = settings_.view.appearance.pose.time;
    const int times = duration > 0 && !frozenAt ? settings_.times : 1;
    const int angles = settings_.view.appearance.camera ? 1 : settings_.angles;
    std::vector<Moment> moments;
    for (int step = 0; step < times; ++step)
      for (int angle = 0; angle < angles; ++angle)
        moments.push_back({frozenAt.value_or(duration * (step + 0.5) / times), double(angle) / angles});
    return moments;
  }

  void compareClip(const std::optional<std::string>& firstClip, const std::optional<std::string>& secondClip,
                   const std::string& label) {
    AppearanceSettings appearance = settings_.view.appearance;
    appearance.look.shading = appearance.look.shading.value_or(models_[0]->usualShading());
    appearance.pose.animation = firstClip;
    const std::unique_ptr<Stage> first = stageModel(models_[0], appearance);
    appearance.pose.animation = secondClip;
    const std::unique_ptr<Stage> second = stageModel(models_[1], appearance);
    const Stage* const stages[] = {first.get(), second.get()};
    const std::vector<Moment> moments = momentsOf(std::max(first->duration(), second->duration()));
    const Framing framing = frameStages(stages, moments, settings_.view.camera, frame_);
    const Shot shots[] = {{*first, moments, framing, frame_}, {*second, moments, framing, frame_}};
    std::atomic<bool> seen = false;
    for (int i = 0; i < std::ssize(moments); ++i) {
      tbb::parallel_for(0, 2, [&](int side) {
        if (shots[side].draw(i, canvases_[side]).anyVisible) seen = true;
      });
      compare(fmt::format("{} at {:.2f} s, turned {:.0f} degrees", label, moments[i].seconds, 360 * moments[i].turn),
              canvases_[0].image, canvases_[1].image);
    }
    if (!seen && result_.total.pixels == 0) throw shots[0].explainBlank(canvases_[0]);
  }

  const DiffSettings& settings_;
  const DiagnosticSink& warn_;
  DiffResult result_;
  render::Image heatMap_;
  render::Settings frame_;
  std::shared_ptr<const LoadedModel> models_[2];
  Canvas canvases_[2];
};

}  // namespace

Options diffOptions(DiffSettings& settings) {
  Option heatMap = outputOption("Write the worst pair side by side, with a heat map, to this PNG", settings.heatMap);
  heatMap.required = false;
  Options options = {
      positional(pathOption("a", "A", "An image, a folder of frames or a model", settings.first)),
      positional(pathOption("b", "B", "Another of the same kind", settings.second)),
      heatMap,
      numberOption("threshold", "DB", "Fail if any picture's PSNR is lower (default: 40)", settings.threshold, 0, 1000),
      numberOption("min-ssim", "SSIM", "Fail if any picture's SSIM is lower", settings.minSsim, 0, 1),
      flagOption("exact", "Fail on any visible difference", settings.exact),
      integerOption("angles", "Views around a model (default: 6)", settings.angles, 1, 360),
      integerOption("times", "Moments in each clip (default: 4)", settings.times, 1, 1000)};
  append(options, viewOptions(settings.view));
  std::ranges::find(options, "size", &Option::name)->help = "Of a model's pictures, in pixels (default: 512x512)";
  append(options, importOptions(settings.import));
  return options;
}

DiffResult runDiff(const DiffSettings& settings, const DiagnosticSink& warn) {
  return Comparison(settings, warn).run();
}

std::string diffAsText(const DiffResult& result) {
  std::string text;
  for (const std::string& mismatch : result.mismatches) text += mismatch + '\n';
  if (result.pictures > 0) text += fmt::format("PSNR {:.2f} dB, SSIM {:.4f}", result.total.psnr(), result.total.ssim());
  if (result.pictures > 1) text += fmt::format(" over {} pictures", result.pictures);
  if (result.pictures > 1 && result.total.squaredError > 0)
    text += fmt::format("; the worst has {:.2f} dB: {}", result.worst.psnr(), result.worstName);
  if (result.pictures > 0) text += '\n';
  return text + (!result.same                    ? "different\n"
                 : result.total.squaredError > 0 ? "within the threshold\n"
                                                 : "identical\n");
}

std::string diffAsJson(const DiffResult& result) {
  nlohmann::json report = {{"same", result.same}, {"pictures", result.pictures}, {"mismatches", result.mismatches}};
  if (result.pictures > 0)
    report.update(
        {{"psnr", result.total.psnr()},
         {"ssim", result.total.ssim()},
         {"worst", {{"name", result.worstName}, {"psnr", result.worst.psnr()}, {"ssim", result.worst.ssim()}}}});
  return report.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

}  // namespace meshkiln
