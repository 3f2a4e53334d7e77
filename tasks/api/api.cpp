#include "meshkiln/api.hpp"

#include <iterator>

#include "tasks/api/task_options.hpp"
#include "tasks/options/import_options.hpp"
#include "tasks/run/machine.hpp"

namespace meshkiln::api {
namespace {

bool isSetOnLoading(const Option& option) { return option.name == "color" || option.name == "passes"; }

}  // namespace

meshkiln::Options LoadCall::options() {
  meshkiln::Options all = importOptions(import);
  std::ranges::copy_if(pictureOptions(pictures), std::back_inserter(all), isSetOnLoading);
  all.push_back(threadsOption(threads));
  return all;
}

meshkiln::Options RenderCall::options() {
  meshkiln::Options all = pictureOptions(pictures);
  std::erase_if(all, isSetOnLoading);
  all.push_back(threadsOption(threads));
  return all;
}

meshkiln::Options ValidateCall::options() {
  meshkiln::Options all = validationOptions(validation);
  all.push_back(threadsOption(threads));
  return all;
}

std::vector<Diagnostic> validate(const std::filesystem::path& input, const Options& options) {
  ValidateCall call{{.inputs = {input}}};
  applyOptions(call.options(), options);
  std::vector<Diagnostic> findings;
  TaskContext context{[&](const Diagnostic& passedOver) { findings.push_back(passedOver); }};
  runOnThreads(call.threads, [&] {
    for (const ModelReport& report : validateModels(call.validation, context))
      for (const Finding& finding : report.findings) findings.push_back(toDiagnostic(finding, report.path.string()));
  });
  return findings;
}

void convert(const std::filesystem::path& input, const std::filesystem::path& output, const Options& options,
             const DiagnosticSink& warn) {
  ConvertSettings settings;
  const meshkiln::Options table = convertOptions(settings);
  Options values = options;
  values.emplace_back(std::ranges::find(table, true, &Option::positional)->name, input.string());
  values.emplace_back("output", output.string());
  applyOptions(table, values);
  TaskContext context;
  if (warn) context.report = warn;
  runOnThreads({}, [&] { meshkiln::convert(settings, context); });
}

std::vector<OptionInfo> optionsOf(Task task) {
  constexpr const char* kTypes[] = {"flag", "integer", "number", "text", "path"};  // By ValueKind.
  LoadCall load;
  RenderCall render;
  ValidateCall validation;
  ConvertSettings conversion;
  const meshkiln::Options tables[] = {load.options(), render.options(), validation.options(),
                                      convertOptions(conversion)};
  std::vector<OptionInfo> infos;
  for (const Option& option : tables[static_cast<size_t>(task)])
    if (!option.positional && !option.required && option.kind != ValueKind::Object)
      infos.push_back(
          {option.name, option.help, kTypes[static_cast<size_t>(option.kind)], option.choices, option.repeatable});
  return infos;
}

std::string version() { return MESHKILN_VERSION; }

}  // namespace meshkiln::api
