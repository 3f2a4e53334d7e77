#include "tasks/validate/validation.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <numeric>
#include <system_error>

#include "base/file/output_file.hpp"
#include "pipeline/import/common/side_files.hpp"
#include "tasks/convert/recipe.hpp"
#include "tasks/options/import_options.hpp"
#include "tasks/run/model_list.hpp"
#include "tasks/validate/baseline.hpp"
#include "tasks/validate/users.hpp"

namespace meshkiln {
namespace {

ModelSizes measureBlob(Document document, bool compact) {
  const Recipe recipe = recipeFor({.compact = compact}, document.sources.front(), "measured.mkb");
  return produce(std::move(document), recipe, {.warn = [](const Diagnostic&) {}}).emitted.sizes;
}

/// A slow model that began last would leave the other threads idle.
std::vector<size_t> largestFirst(const ModelList& models) {
  std::vector<uintmax_t> sizes;
  std::error_code reportedOnImport;
  for (size_t i = 0; i < models.size(); ++i) sizes.push_back(file_size(models.file(i), reportedOnImport));
  std::vector<size_t> order(models.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), [&](size_t i) { return sizes[i]; });
  return order;
}

const std::vector<std::string> kReportFormatNames = {"text", "json", "sarif", "junit", "github"};

/// Throws a Fault::Call if the request's format and its file's extension disagree.
ReportFormat formatOfRequest(const ReportRequest& request) {
  const std::string extension = extensionOf(request.file);
  const bool isSarif = extension == ".sarif" || lowerCase(request.file.native()).ends_with(".sarif.json");
  std::optional<ReportFormat> named;
  if (extension == ".json") named = request.format == ReportFormat::Sarif ? ReportFormat::Sarif : ReportFormat::OwnJson;
  if (extension == ".xml") named = ReportFormat::Junit;
  if (isSarif) named = ReportFormat::Sarif;
  if (named && request.format && named != request.format)
    throw callError(fmt::format("a {} report does not go in a {} file",
                                kReportFormatNames[static_cast<size_t>(*request.format)], extension));
  return request.format.value_or(named.value_or(ReportFormat::Text));
}

/// `beforeChecking` runs once the guard knows of the inputs.
std::vector<ModelReport> checkModels(const ValidationSettings& settings, TaskContext& context,
                                     const std::function<void()>& beforeChecking) {
  Profile profile = loadGuardedProfile(settings.profile, context.guard);
  ProfileLayer& flags = profile.layers.emplace_back();
  flags.ignores = settings.ignores;
  if (settings.warningsAsErrors) flags.warningsAsErrors = true;
  const bool readsBaseline = !settings.baseline.empty() && settings.newBaseline.empty();
  Baseline baseline = readsBaseline ? Baseline::load(settings.baseline) : Baseline();
  if (readsBaseline) context.guard.noteInput(settings.baseline);

  std::vector<Diagnostic> passedOver;
  const ModelList models(settings.findsUsers ? withUsersOfFiles(settings.inputs, settings.import) : settings.inputs,
                         settings.import, context.guard, [&](const Diagnostic& warning) {
                           context.report(warning);
                           if (warning.code == "FORMAT_UNKNOWN") passedOver.push_back(warning);
                         });
  std::optional<OutputPermit> newBaseline;
  if (!settings.newBaseline.empty()) newBaseline = context.guard.permit(settings.newBaseline);
  beforeChecking();

  std::vector<ModelReport> reports(models.size());
  const std::vector<size_t> order = largestFirst(models);
  std::atomic<size_t> next = 0;
  tbb::parallel_for(
      size_t{0}, models.size(),
      [&](size_t) {
        const size_t i = order[next++];
        reports[i] =
            validateModel(models.file(i), models.import(), rulesOf(profile, models.file(i)), settings.decodeTextures);
        context.guard.noteInputs(std::exchange(reports[i].sources, {}));
      },
      tbb::simple_partitioner());

  // Such a file fails the run only under rules that make its warning an error.
  for (const Diagnostic& warning : passedOver) {
    ModelReport report{warning.file, {makeFinding(Code::FORMAT_UNKNOWN, "", warning.message)}};
    report.findings.front().severity = Severity::Warning;
    profile.rulesFor(report.path).apply(report.findings);
    if (report.countOf(Severity::Error) > 0) reports.push_back(std::move(report));
  }

  if (newBaseline) {
    context.guard.confirm(*newBaseline);
    baseline = Baseline::record(reports, settings.newBaseline);
    writeOutput(*newBaseline, baseline.toJson());
  }
  for (ModelReport& report : reports) baseline.removeKnown(report);
  return reports;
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

Options reportOptions(ValidationSettings& settings) {
  Option output = outputOption("Write the report here rather than to standard output", settings.report.file);
  output.required = false;
  Option more = textOption("report", "FORMAT=FILE", "One more report from the same run", [&](const std::string& text) {
    const size_t equals = text.find('=');
    if (equals == std::string::npos || equals + 1 == text.size())
      throw callError('"' + text + "\" is not of the form FORMAT=FILE");
    const auto format = static_cast<ReportFormat>(parseChoice(text.substr(0, equals), kReportFormatNames));
    settings.moreReports.push_back({format, text.substr(equals + 1)});
  });
  more.repeatable = true;
  return {
      indexOption("format", "The form of the report (default: by the output's extension, or text)", kReportFormatNames,
                  [&](size_t index) { settings.report.format = static_cast<ReportFormat>(index); }),
      output, more,
      choiceOption<Severity>("show", "The mildest findings to list (default: warning; for JSON, hint)", settings.show,
                             {{"error", Severity::Error},
                              {"warning", Severity::Warning},
                              {"info", Severity::Info},
                              {"hint", Severity::Hint}})};
}

Profile loadGuardedProfile(const std::string& name, OutputGuard& guard) {
  Profile profile = name.empty() ? Profile() : loadProfile(name);
  for (const ProfileLayer& layer : profile.layers) guard.noteInput(layer.file);
  return profile;
}

Rules rulesOf(const Profile& profile, const std::filesystem::path& model) {
  Rules rules = profile.rulesFor(model);
  rules.budgets.measureBaked = measureBlob;
  return rules;
}

std::vector<ModelReport> validateModels(const ValidationSettings& settings, TaskContext& context) {
  return checkModels(settings, context, [] {});
}

bool runValidation(const ValidationSettings& settings, TaskContext& context) {
  if (settings.inputs.empty()) throw callError("there is nothing to validate", "Name a model or a folder");
  std::vector<ReportRequest> requests = settings.moreReports;
  requests.push_back(settings.report);
  for (ReportRequest& request : requests) request.format = formatOfRequest(request);
  if (std::ranges::count(requests, "-", &ReportRequest::file) > 1)
    throw callError("two reports would go to standard output", "Choose the one for it with --format");
  std::vector<std::optional<OutputPermit>> permits;
  const std::vector<ModelReport> reports = checkModels(settings, context, [&] {
    for (const ReportRequest& request : requests)
      permits.push_back(request.file == "-" ? std::nullopt : std::optional(context.guard.permit(request.file)));
  });

  for (const std::optional<OutputPermit>& permit : permits)
    if (permit) context.guard.confirm(*permit);
  bool explained = false;
  for (size_t i = 0; i < requests.size(); ++i) {
    const ReportFormat format = *requests[i].format;
    const std::string text =
        formatReport(reports, {format, settings.show, !permits[i] && context.printsInColor, MESHKILN_VERSION});
    if (permits[i])
      writeOutput(*permits[i], text);
    else
      context.print(text);
    explained |= !permits[i] && (format == ReportFormat::Text || format == ReportFormat::Github);
  }
  const bool passed =
      std::ranges::none_of(reports, [](const ModelReport& report) { return report.countOf(Severity::Error) > 0; });
  if (!passed && !explained) context.inform(formatReport(reports, {.show = Severity::Error}));
  return passed;
}

}  // namespace meshkiln
