#include "tasks/render/output_naming.hpp"

#include <fmt/core.h>

#include "base/file/checksum.hpp"
#include "pipeline/import/common/side_files.hpp"
#include "tasks/manifest/manifest_file.hpp"

namespace meshkiln {
namespace {

constexpr Field kPictureFields[] = {Field::Model, Field::Variant, Field::Clip, Field::View,
                                    Field::Pass,  Field::Frame,   Field::Ext};
constexpr Field kCameraFields[] = {Field::Model, Field::Variant, Field::Clip};
constexpr Field kIdFields[] = {Field::Model};

/// In lower case and with its dot; empty where the output leaves it open.
std::string fixedExtensionOf(const std::filesystem::path& output) {
  const std::string extension = namesFolder(output) ? "" : extensionOf(output);
  return extension.find('{') == std::string::npos ? extension : "";
}

void checkExtensionSuits(FrameFormat format, const std::string& extension, const std::string& asker) {
  const std::optional<FrameFormat> named = extension.empty() ? std::nullopt : findFrameFormat(extension.substr(1));
  if (named && infoOf(*named).extension != infoOf(format).extension &&
      !(format == FrameFormat::Apng && extension == ".png"))
    throw callError(fmt::format("{}{} does not go in a {} file", asker, infoOf(format).name, extension),
                    "End the output's name in .{ext}");
}

bool mayBeSeveral(const std::vector<std::string>& choices) {
  return choices.size() > 1 ||
         (choices.size() == 1 && (choices[0] == "all" || choices[0].find_first_of("*?[") != std::string::npos));
}

/// Inside a folder, a name has a field for each thing that the call asks for several of.
std::string nameInFolder(const RenderSettings& settings, const PassOutput& output) {
  const ViewSettings& view = settings.pictures.view;
  const std::vector<PassChoice>& passes = settings.pictures.passes;
  const std::string given = settings.output.string();
  std::string name = "{model}";
  const auto addIf = [&](bool wanted, std::string_view field, std::string_view width = "") {
    if (wanted && given.find('{' + std::string(field)) == std::string::npos)
      name += fmt::format("_{{{}{}}}", field, width);
  };
  addIf(!view.variants.empty(), "variant");
  addIf(!view.clips.empty() && !output.onSheet, "clip");
  addIf(view.camera.views.kind != ViewsSettings::Kind::One && !output.onSheet, "view", ":03");
  addIf(passes.size() > 1 || passes[0].pass != Pass::Color, "pass");
  addIf(isSequence(view) && isStill(output.format) && !output.onSheet, "frame", ":04");
  return name + ".{ext}";
}

void checkPattern(const RenderSettings& settings, const PassOutput& output, size_t models) {
  const OutputPattern& pattern = output.pattern;
  const ViewSettings& view = settings.pictures.view;
  const auto require = [&](bool several, Field field, const std::string& what) {
    if (several && !pattern.has(field))
      throw callError(fmt::format("{} would all go to {}", what, pattern.text()),
                      fmt::format("Give a folder/, or a pattern with {{{}}}", kFieldNames[static_cast<size_t>(field)]));
  };
  require(models > 1, Field::Model, fmt::format("{} models", models));
  const std::vector<PassChoice>& passes = settings.pictures.passes;
  if (!pattern.has(Field::Ext)) require(passes.size() > 1, Field::Pass, "the passes");
  const bool holdsOnePicture = isStill(output.format) && !output.onSheet;
  if (!holdsOnePicture && pattern.has(Field::Frame))
    throw callError(fmt::format("one {} file holds every frame", output.onSheet ? "sheet" : infoOf(output.format).name),
                    "Leave {frame} out of the output's name");
  if (output.onSheet) return;
  require(mayBeSeveral(view.variants), Field::Variant, "the variants");
  require(mayBeSeveral(view.clips), Field::Clip, "the clips");
  require(view.camera.views.count > 1, Field::View, "the views");
  if (holdsOnePicture && isSequence(view) && view.timing.framesPerClip.value_or(view.timing.frames.value_or(0)) != 1 &&
      !pattern.has(Field::Frame))
    throw callError(fmt::format("every frame would go to {}", pattern.text()),
                    "Give a folder/, a pattern with {frame:04}, or an animated format such as .apng or .webp");
  const FrameFormatInfo& info = infoOf(output.format);
  if (view.timing.fps > info.mostFps)
    throw callError(fmt::format("browsers play {} at no more than {} frames a second", info.name, info.mostFps),
                    "Lower --fps, or write MP4 or WebM");
}

void checkStream(const RenderSettings& settings, std::span<const PassOutput> outputs) {
  for (const PassOutput& output : outputs)
    if (output.onSheet || (!isStill(output.format) && output.format != FrameFormat::Rgba))
      throw callError("standard output takes only stills, such as png, and rgba", "Name a file");
  if (settings.resume || settings.gallery || !settings.contactSheet.empty() || !settings.cameras.empty())
    throw callError("--resume, --gallery, --contact-sheet and --write-cameras need files as the output");
}

void checkExtrasSuit(const RenderSettings& settings, std::span<const PassOutput> outputs) {
  const FrameFormat format = outputs.front().format;
  if (!settings.contactSheet.empty() && (format > FrameFormat::Bmp || outputs.front().onSheet))
    throw callError("--contact-sheet needs PNG, JPEG, TGA or BMP files as the output");
  if (settings.gallery && (format == FrameFormat::Rgba || holdsFloats(format) || format == FrameFormat::Tga))
    throw callError("--gallery needs files that a browser can show");
  if (settings.columns && !outputs.front().onSheet) throw callError("--columns is for --format sheet");
  if (!settings.audio.empty() && std::ranges::none_of(outputs, isVideo, &PassOutput::format))
    throw callError("--audio needs MP4 or WebM as the output");
  if (!settings.audio.empty()) mapArgument(settings.audio);
}

std::optional<OutputPattern> dataPattern(const std::filesystem::path& text, std::span<const Field> fields,
                                         std::string_view nameInside, size_t models) {
  if (text.empty()) return std::nullopt;
  const OutputPattern pattern(namesFolder(text) ? (text / nameInside).string() : text.string(), fields);
  if (models > 1 && !pattern.has(Field::Model))
    throw callError(fmt::format("{} models would all go to {}", models, pattern.text()), "Give a pattern with {model}");
  return pattern;
}

}  // namespace

FrameFormat mainFormatOf(const RenderSettings& settings) {
  const std::string extension = fixedExtensionOf(settings.output);
  if (settings.format) checkExtensionSuits(*settings.format, extension, "--format ");
  if (settings.format || extension.empty()) return settings.format.value_or(FrameFormat::Png);
  const std::optional<FrameFormat> format = findFrameFormat(extension.substr(1));
  if (!format || format == FrameFormat::Sheet)
    throw callError(fmt::format("meshkiln does not write {} files", extension),
                    "Use .png, .jpg, .tga, .bmp, .npy, .exr, .apng, .webp, .gif, .mp4, .webm or .rgba, or end a "
                    "folder's name with /");
  return *format;
}

std::vector<PassOutput> passOutputsOf(const RenderSettings& settings) {
  const FrameFormat main = mainFormatOf(settings);
  const std::string extension = fixedExtensionOf(settings.output);
  std::vector<PassOutput> outputs;
  for (const PassChoice& choice : settings.pictures.passes) {
    // A format that loses detail is for colour, unless nothing else can be meant.
    const bool takesMain =
        choice.pass == Pass::Color || !extension.empty() || holdsFloats(main) || main == FrameFormat::Rgba;
    const FrameFormat format =
        choice.format.value_or(takesMain && main != FrameFormat::Sheet ? main : FrameFormat::Png);
    if (choice.format) checkExtensionSuits(format, extension, fmt::format("{}:", nameOf(choice.pass)));
    outputs.push_back({choice.pass, format, main == FrameFormat::Sheet && isStill(format)});
  }
  return outputs;
}

OutputNaming::OutputNaming(const RenderSettings& settings, size_t models)
    : passes(passOutputsOf(settings)),
      cameras(dataPattern(settings.cameras, kCameraFields, "{model}.transforms.json", models)),
      ids(dataPattern(settings.ids, kIdFields, "{model}.ids.json", models)),
      isStream(settings.output == "-"),
      manifest(settings.manifest) {
  const bool toFolder = namesFolder(settings.output);
  for (PassOutput& output : passes) {
    output.pattern = {toFolder ? (settings.output / nameInFolder(settings, output)).string() : settings.output.string(),
                      kPictureFields};
    if (!isStream) checkPattern(settings, output, models);
  }
  if (isStream) checkStream(settings, passes);
  checkExtrasSuit(settings, passes);

  const OutputPattern& first = passes.front().pattern;
  folder = first.folder();
  if (manifest.empty() && first.has(Field::Model)) {
    manifest = folder / fmt::format("{}{}.json", kManifestStem, settings.manifestTag);
  } else if (manifest.empty() && !isStream && (settings.resume || settings.shard.count > 1 || settings.gallery)) {
    const std::filesystem::path example = first.expand({.frame = "0", .ext = "ext"});
    manifest = folder / fmt::format("{}-{}.json", kManifestStem, example.filename().string());
  }

  std::string all;
  const std::filesystem::path home =
      absolute(manifest.empty() ? "manifest" : manifest).lexically_normal().parent_path();
  const auto add = [&](const OutputPattern& pattern) {
    all += std::filesystem::absolute(pattern.text()).lexically_normal().lexically_relative(home).string() + '\0';
  };
  for (const PassOutput& output : passes) add(output.pattern);
  for (const std::optional<OutputPattern>& pattern : {cameras, ids}) add(pattern.value_or(first));
  checksum = checksumOf(asBytes(all));
}

}  // namespace meshkiln
