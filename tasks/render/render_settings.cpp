#include "tasks/render/render_settings.hpp"

#include "pipeline/import/find_models.hpp"
#include "staging/model_stage.hpp"
#include "staging/world/world_file.hpp"
#include "tasks/options/import_options.hpp"
#include "tasks/run/model_list.hpp"

namespace meshkiln {
namespace {

Option recorded(Option option, std::string& recipe) {
  option.set = [set = option.set, name = option.name, &recipe](const std::string& value) {
    set(value);
    recipe += name + '=' + value + '\0';
  };
  return option;
}

Option worldOption(RenderSettings& settings) {
  return {.name = "world",
          .help = "Actors and emitters to draw, in place of inputs",
          .kind = ValueKind::Object,
          .setObject = [&settings](const SettingsFile& file, const Item& item) {
            const auto script = std::make_shared<const WorldScript>(readWorld(file, item));
            settings.recipe += script->text;
            settings.world = {script->name, file.name(),
                              [script](const RenderSettings& chosen, const DiagnosticSink& warn) {
                                return stageWorld(*script, chosen.view, chosen.import, warn);
                              }};
          }};
}

Options pictureOptions(RenderSettings& settings) {
  std::vector<std::pair<std::string, FrameFormat>> formats;
  for (const FrameFormatInfo& info : kFrameFormats) formats.emplace_back(info.name, info.format);
  Options options = {
      choiceOption("format", "Of the output (default: by its extension, or png)", settings.format, formats),
      integerOption("quality", "Of WebP, MP4 and WebM, from 1 to 100 (default: 90)", settings.quality, 1, 100)};
  append(options, timingOptions(settings.view.timing));
  append(options, viewOptions(settings.view));
  append(options, importOptions(settings.import));
  return options;
}

}  // namespace

bool RenderSettings::isSequence() const {
  const PoseSettings& pose = view.appearance.pose;
  return view.timing.turntable || view.timing.frames || ((pose.animation || world) && !pose.time);
}

Options renderOptions(RenderSettings& settings) {
  Option inputs = positional(pathsOption("inputs", "INPUT", "Models, or folders of them", settings.inputs));
  inputs.required = false;
  Options options = {inputs, worldOption(settings),
                     outputOption("A file, a folder/, a pattern with {model} and {frame:04}, or - for standard output",
                                  settings.output)};
  for (Option& option : pictureOptions(settings)) options.push_back(recorded(std::move(option), settings.recipe));
  append(options,
         {flagOption("gallery", "Also write index.html, with a turntable and the findings of each model",
                     settings.gallery),
          pathOption("contact-sheet", "FILE.png", "Also write each model's first frame, small, in one picture",
                     settings.contactSheet),
          pathOption("manifest", "FILE.json",
                     "Where the list of outputs goes (default: meshkiln-manifest.json among them)", settings.manifest),
          textOption("manifest-tag", "TAG", "Added to that default name, for runs that share a folder",
                     [&settings](const std::string& tag) { settings.manifestTag = '-' + tag; }),
          flagOption("resume", "Skip outputs that are current", settings.resume),
          textOption("shard", "I/N|auto", "Do one of N equal shares of the work, counted from 0",
                     [&settings](const std::string& text) { settings.shard = parseShard(text); })});
  return options;
}

std::vector<Subject> subjectsOf(const RenderSettings& settings) {
  if (settings.world && !settings.inputs.empty()) throw callError("a task has inputs or a world, not both");
  if (settings.world) return {*settings.world};
  if (settings.inputs.empty()) throw callError("there is nothing to render", "Name a model or a folder");
  TaskContext context;
  const ModelList models(settings.inputs, settings.import, context);
  std::vector<Subject> subjects;
  for (size_t i = 0; i < models.size(); ++i) {
    subjects.push_back({models.name(i), models.file(i),
                        [file = models.file(i)](const RenderSettings& chosen, const DiagnosticSink& warn) {
                          const AppearanceSettings& appearance = chosen.view.appearance;
                          return stageModel(loadModel(file, chosen.import, warn, appearance.variant), appearance);
                        }});
  }
  return subjects;
}

}  // namespace meshkiln
