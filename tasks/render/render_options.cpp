#include "tasks/render/render_options.hpp"

#include "tasks/options/import_options.hpp"
#include "tasks/options/view_options.hpp"
#include "tasks/options/world_file.hpp"

namespace meshkiln {
namespace {

Option worldOption(RenderSettings& settings) {
  return {.name = "world",
          .help = "Actors and emitters to draw, in place of inputs",
          .kind = ValueKind::Object,
          .setObject = [&settings](const SettingsFile& file, const Item& item) {
            settings.world = std::make_shared<const WorldScript>(readWorld(file, item));
          }};
}

Options fileOptions(RenderSettings& settings) {
  std::vector<std::pair<std::string, FrameFormat>> formats;
  for (const FrameFormatInfo& info : kFrameFormats) formats.emplace_back(info.name, info.format);
  formats.emplace_back("jpeg", FrameFormat::Jpeg);
  return {
      outputOption("A file, a folder/, - for standard output, or a pattern with {model}, {variant}, {clip}, {view}, "
                   "{pass}, {frame:04} and {ext}",
                   settings.output),
      choiceOption("format", "Of the output (default: by its extension, or png)", settings.format, formats),
      integerOption("quality", "Of JPEG, WebP, MP4 and WebM, from 1 to 100 (default: 90)", settings.quality, 1, 100),
      integerOption("columns", "Of a sheet (default: a row for each clip and view)", settings.columns, 1, 16384),
      pathOption("audio", "FILE", "Sound for MP4 or WebM, from the clip's start", settings.audio),
      pathOption("write-cameras", "PATTERN", "Also write each model's cameras, as a NeRF-style transforms.json",
                 settings.cameras),
      pathOption("write-ids", "PATTERN", "Also write the names that each model's IDs stand for, as JSON",
                 settings.ids)};
}

Options runOptions(RenderSettings& settings) {
  return {flagOption("gallery", "Also write index.html, with the pictures and the findings of each model",
                     settings.gallery),
          pathOption("contact-sheet", "FILE.png", "Also write each model's first frame, small, in one picture",
                     settings.contactSheet),
          pathOption("manifest", "FILE.json",
                     "Where the list of outputs goes (default: meshkiln-manifest.json among them)", settings.manifest),
          textOption("manifest-tag", "TAG", "Added to that default name, for runs that share a folder",
                     [&settings](const std::string& tag) { settings.manifestTag = '-' + tag; }),
          flagOption("resume", "Skip outputs that are current", settings.resume),
          textOption("shard", "I/N|auto", "Do one of N equal shares of the work, counted from 0",
                     [&settings](const std::string& text) { settings.shard = parseShard(text); })};
}

}  // namespace

Options pictureOptions(PictureSettings& settings) {
  Options options = manyPicturesOptions(settings.view, settings.cameraFile);
  append(options,
         {textOption("passes", "NAME[:FORMAT],...",
                     "Of color, albedo, depth, normal, camera-normal, position, mask, object-id and material-id",
                     [&settings](const std::string& text) { settings.passes = parsePasses(text); }),
          choiceOption<WorldUp>("world-up", "Of written cameras and passes; z gives Blender's axes (default: y)",
                                settings.worldUp, {{"y", WorldUp::Y}, {"z", WorldUp::Z}})});
  append(options, viewOptions(settings.view));
  Option& size = *std::ranges::find(options, "size", &Option::name);
  size.set = [set = size.set, &settings](const std::string& text) {
    set(text);
    settings.sizeGiven = true;
  };
  return options;
}

Options renderOptions(RenderSettings& settings) {
  Option inputs = positional(pathsOption("inputs", "INPUT", "Models, or folders of them", settings.inputs));
  inputs.required = false;
  Options options = {inputs, worldOption(settings)};
  append(options, fileOptions(settings));
  append(options, pictureOptions(settings.pictures));
  append(options, importOptions(settings.import));
  append(options, runOptions(settings));
  return options;
}

}  // namespace meshkiln
