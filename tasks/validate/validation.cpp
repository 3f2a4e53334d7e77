#include "tasks/validate/validation.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <numeric>
#include <system_error>

#include "base/file/output_file.hpp"
#include "pipeline/import/find_models.hpp"
#include "tasks/convert/recipe.hpp"
#include "tasks/options/import_options.hpp"
#include "tasks/validate/baseline.hpp"

namespace meshkiln {
namespace {

ModelSizes measureBlob(Document document, bool compact) {
  const Recipe recipe = recipeFor({.model = document.sources.front(), .output = "measured.mkb", .compact = compact});
  return produce(std::move(document), recipe, {.warn = [](const Diagnostic&) {}}).emitted.sizes;
}

/// A slow model that began last would leave the other threads idle.
std::vector<size_t> largestFirst(std::span<const std::filesystem::path> models) {
  std::vector<uintmax_t> sizes;
  std::error_code reportedOnImport;
  for (const std::filesystem::path& model : models) sizes.push_back(file_size(model, reportedOnImport));
  std::vector<size_t> order(models.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), [&](size_t i) { return sizes[i]; });
  return order;
}

}  // namespace

Options validationOptions(ValidationSettings& settings) {
  Option ignore = textOption("ignore", "CODE", "Leave out findings with this code",
                             [&](const std::string& name) { settings.ignores.push_back({parseCode(name)}); });
  ignore.repeatable = true;
  Options options = {
      textOption("profile", "NAME|FILE", "Budgets and rules: shapogfx, mobile, web, or a JSON file",
                 [&](const std::string& name) { settings.profile = name; }),
      ignore,
      flagOption("warnings-as-errors", "Fail on warnings too", settings.warningsAsErrors),
      pathOption("baseline", "FILE", "Report only findings that are new or have grown since this file",
                 settings.baseline),
      pathOption("write-baseline", "FILE", "Accept today's findings and record them", settings.newBaseline),
      flagOption("decode-textures", "Decode PNG and JPEG textures in full, rather than test them for damage",
                 settings.decodeTextures),
  };
  append(options, importOptions(settings.import));
  return options;
}

std::vector<ModelReport> runValidation(const ValidationSettings& settings) {
  Profile profile = settings.profile.empty() ? Profile() : loadProfile(settings.profile);
  ProfileLayer& flags = profile.layers.emplace_back();
  flags.ignores = settings.ignores;
  if (settings.warningsAsErrors) flags.warningsAsErrors = true;
  const bool readsBaseline = !settings.baseline.empty() && settings.newBaseline.empty();
  Baseline baseline = readsBaseline ? Baseline::load(settings.baseline) : Baseline();

  std::vector<std::filesystem::path> models;
  for (const FoundModel& model : findModels(settings.inputs, {})) models.push_back(model.file);
  std::vector<ModelReport> reports(models.size());
  const std::vector<size_t> order = largestFirst(models);
  std::atomic<size_t> next = 0;
  tbb::parallel_for(
      size_t{0}, models.size(),
      [&](size_t) {
        const size_t i = order[next++];
        Rules rules = profile.rulesFor(models[i]);
        rules.budgets.measureBaked = measureBlob;
        reports[i] = validateModel(models[i], settings.import, rules, settings.decodeTextures);
      },
      tbb::simple_partitioner());

  if (!settings.newBaseline.empty()) {
    baseline = Baseline::record(reports, settings.newBaseline);
    writeOutput(OutputGuard().permit(settings.newBaseline), baseline.toJson());
  }
  for (ModelReport& report : reports) baseline.removeKnown(report);
  return reports;
}

}  // namespace meshkiln
