// A review as Markdown and as HTML.
#include <fmt/format.h>

#include <algorithm>

#include "base/text/base64.hpp"
#include "base/text/markup.hpp"
#include "tasks/diff/report.hpp"

namespace meshkiln {
namespace {

constexpr std::string_view kReviewPageStart = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Review of models</title>
<style>
:root { color-scheme: light dark; font: 15px/1.4 system-ui, sans-serif; }
body { margin: 2rem; overflow-wrap: anywhere; }
td, th { padding: .1rem 1rem .1rem 0; text-align: left; }
.pictures { display: flex; flex-wrap: wrap; gap: 1rem; align-items: start; }
figure { margin: 0; width: min(512px, 100%); display: grid; --split: 50%; }
figure img { grid-area: 1 / 1; width: 100%; background: repeating-conic-gradient(#bbb 0 25%, #ddd 0 50%) 0 0 / 24px 24px; }
figure img + img { clip-path: inset(0 0 0 var(--split)); }
</style>
)";

constexpr std::string_view kReviewPageEnd = R"(<script>
for (const slider of document.querySelectorAll("input"))
  slider.oninput = () => slider.parentNode.style.setProperty("--split", slider.value + "%");
</script>
</html>
)";

constexpr std::string_view kFactNames[] = {"triangles", "textures", "clips", "bytes"};

/// In the order of kFactNames, as in "120 → 150 (+30)".
std::vector<std::string> changesOf(const ModelReview& model) {
  std::vector<std::string> cells;
  for (const auto fact : {&ModelFacts::triangles, &ModelFacts::textures, &ModelFacts::clips, &ModelFacts::bytes}) {
    const auto amount = [&](size_t value) {
      return fact == &ModelFacts::bytes ? describeBytes(static_cast<double>(value)) : std::to_string(value);
    };
    const size_t before = model.before.value_or(ModelFacts()).*fact, after = model.after.value_or(ModelFacts()).*fact;
    if (model.before && model.after && before != after)
      cells.push_back(fmt::format("{} → {} ({}{})", amount(before), amount(after), after > before ? "+" : "-",
                                  amount(std::max(before, after) - std::min(before, after))));
    else
      cells.push_back(model.after ? amount(after) : model.before ? amount(before) : "");
  }
  return cells;
}

std::string statusOf(const ModelReview& model) {
  return model.status == ReviewStatus::Same ? "looks the same"
                                            : std::string(kReviewStatusNames[static_cast<size_t>(model.status)]);
}

/// Each a sentence, with users' text passed through `quote`.
std::vector<std::string> remarksOn(const ModelReview& model, std::string (*quote)(std::string_view)) {
  std::vector<std::string> remarks;
  if (model.psnr && std::isfinite(*model.psnr))
    remarks.push_back(fmt::format("The worst picture has {:.1f} dB: {}", *model.psnr, quote(model.worstName)));
  for (const std::string& note : model.notes) remarks.push_back(quote(note));
  for (const Diagnostic& finding : model.newFindings)
    remarks.push_back(fmt::format("New {} {}: {}", nameOf(finding.severity), finding.code,
                                  quote(finding.pointer + (finding.pointer.empty() ? "" : ": ") + finding.message)));
  return remarks;
}

/// Those of the whole comparison that belong to no model.
std::vector<std::string> otherMismatchesOf(const DiffResult& result) {
  std::vector<std::string> others = result.tally.mismatches;
  for (const ModelReview& model : result.models)
    for (const std::string& note : model.notes) std::erase(others, result.ofFolders ? model.path + ": " + note : note);
  return others;
}

std::string markdownSection(const ModelReview& model, const PictureUrl& urlOf) {
  constexpr size_t kMostRemarks = 10;
  std::string heads, cells, text;
  for (size_t i = 0; i < model.pictures.size() && urlOf; ++i) {
    if (model.pictures[i].empty()) continue;
    heads += fmt::format(" {} |", i == 2 ? "heat map" : kReviewPictureNames[i]);
    cells += fmt::format(" ![{}]({}) |", kReviewPictureNames[i], urlOf(model, i));
  }
  if (!heads.empty())
    text +=
        fmt::format("|{}\n|{}\n|{}\n\n", heads, std::ranges::count(heads, '|') == 1 ? "---|" : "---|---|---|", cells);
  const std::vector<std::string> remarks = remarksOn(model, markdownCode);
  for (size_t i = 0; i < std::min(remarks.size(), kMostRemarks); ++i) text += "- " + remarks[i] + '\n';
  if (remarks.size() > kMostRemarks) text += fmt::format("- And {} more.\n", remarks.size() - kMostRemarks);
  return text.empty() ? text : fmt::format("\n### {}: {}\n\n{}", statusOf(model), markdownCode(model.path), text);
}

std::string htmlSection(const ModelReview& model) {
  std::string html = fmt::format("<section>\n<h2>{}: {}</h2>\n<table>\n", statusOf(model), escapeHtml(model.path));
  const std::vector<std::string> changes = changesOf(model);
  for (size_t i = 0; i < changes.size(); ++i)
    if (!changes[i].empty()) html += fmt::format("<tr><th>{}<td>{}\n", kFactNames[i], changes[i]);
  html += "</table>\n<ul>\n";
  for (const std::string& remark : remarksOn(model, escapeHtml)) html += "<li>" + remark + '\n';
  html += "</ul>\n<div class=\"pictures\"><figure>";
  for (size_t i = 0; i < model.pictures.size(); ++i) {
    if (model.pictures[i].empty()) continue;
    if (i == 2) html += R"(<input type="range" aria-label="Before on the left, after on the right"></figure><figure>)";
    html += fmt::format(R"(<img alt="{}" src="data:image/png;base64,{}">)", kReviewPictureNames[i],
                        encodeBase64(asBytes(model.pictures[i])));
  }
  return html + "</figure></div>\n</section>\n";
}

}  // namespace

std::string diffAsMarkdown(const DiffResult& result, const PictureUrl& urlOf) {
  constexpr size_t kLongestComment = 60000;  // GitHub takes 65,536 characters.
  std::string table, sections;
  size_t leftOut = 0;
  for (const ModelReview& model : result.models) {
    if (model.equalBytes) continue;
    const std::string row = fmt::format("| {} | {} | {} |\n", markdownCode(model.path), statusOf(model),
                                        fmt::join(changesOf(model), " | "));
    const std::string section = markdownSection(model, urlOf);
    if (table.size() + sections.size() + row.size() + section.size() > kLongestComment) {
      ++leftOut;
      continue;
    }
    table += row;
    sections += section;
  }
  std::string text = fmt::format("## Models: {}\n", countsOf(result));
  if (!table.empty())
    text += fmt::format("\n| model | status | {} |\n|---|---|---:|---:|---:|---:|\n{}{}", fmt::join(kFactNames, " | "),
                        table, sections);
  for (const std::string& mismatch : otherMismatchesOf(result))
    if (text.size() < kLongestComment) text += "\n- " + markdownCode(mismatch) + '\n';
  if (leftOut > 0) text += fmt::format("\n{} more models do not fit a comment; `--format html` shows all.\n", leftOut);
  return text;
}

std::string diffAsHtml(const DiffResult& result) {
  std::string html = fmt::format("{}<h1>Models: {}</h1>\n", kReviewPageStart, countsOf(result));
  for (const ModelReview& model : result.models)
    if (!model.equalBytes) html += htmlSection(model);
  for (const std::string& mismatch : otherMismatchesOf(result)) html += "<p>" + escapeHtml(mismatch) + "</p>\n";
  return html.append(kReviewPageEnd);
}

}  // namespace meshkiln
