#include "tasks/diff/report.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/json/text.hpp"
#include "base/text/printable.hpp"

namespace meshkiln {
namespace {

Json jsonOfReview(const ModelReview& model) {
  Json json = {{"path", model.path}, {"status", kReviewStatusNames[static_cast<size_t>(model.status)]}};
  if (!model.notes.empty()) json["notes"] = model.notes;
  if (model.psnr) json["worst"] = {{"name", model.worstName}, {"psnr", *model.psnr}};
  for (const auto& [key, facts] : {std::pair("before", model.before), std::pair("after", model.after)})
    if (facts)
      json[key] = {{"triangles", facts->triangles},
                   {"textures", facts->textures},
                   {"clips", facts->clips},
                   {"bytes", facts->bytes}};
  for (const Diagnostic& finding : model.newFindings)
    json["newFindings"].push_back({{"code", finding.code},
                                   {"severity", nameOf(finding.severity)},
                                   {"pointer", finding.pointer},
                                   {"message", finding.message},
                                   {"count", finding.count}});
  return json;
}

}  // namespace

std::string countsOf(const DiffResult& result) {
  std::string text;
  for (const ReviewStatus status :
       {ReviewStatus::Changed, ReviewStatus::Added, ReviewStatus::Removed, ReviewStatus::Failed})
    if (const auto count = std::ranges::count(result.models, status, &ModelReview::status); count > 0)
      text += fmt::format("{}{} {}", text.empty() ? "" : ", ", count, kReviewStatusNames[static_cast<size_t>(status)]);
  return fmt::format("{}; {} the same", text.empty() ? "none changed" : text,
                     std::ranges::count(result.models, ReviewStatus::Same, &ModelReview::status));
}

std::string diffAsText(const DiffResult& result) {
  const DiffTally& tally = result.tally;
  std::string text;
  for (const ModelReview& model : result.models)
    if (result.ofFolders && model.status != ReviewStatus::Same)
      text += printableLine(fmt::format("{}: {}", kReviewStatusNames[static_cast<size_t>(model.status)], model.path)) +
              '\n';
  for (const std::string& mismatch : tally.mismatches) text += printableLine(mismatch) + '\n';
  if (result.ofFolders) text += "Models: " + countsOf(result) + '\n';
  if (tally.pictures > 0) text += fmt::format("PSNR {:.2f} dB, SSIM {:.4f}", tally.total.psnr(), tally.total.ssim());
  if (tally.pictures > 1) text += fmt::format(" over {} pictures", tally.pictures);
  if (tally.pictures > 1 && tally.total.squaredError > 0)
    text += fmt::format("; the worst has {:.2f} dB: {}", tally.worst.psnr(), printableLine(tally.worstName));
  if (tally.pictures > 0) text += '\n';
  if (tally.differsFinely) text += "they differ below 8 bits a channel, or in timing\n";
  return text + (!result.same ? "different\n" : tally.isIdentical() ? "identical\n" : "within the threshold\n");
}

std::string diffAsJson(const DiffResult& result) {
  const DiffTally& tally = result.tally;
  Json report = {{"same", result.same}, {"pictures", tally.pictures}, {"mismatches", tally.mismatches}};
  if (tally.pictures > 0)
    report.update({{"psnr", tally.total.psnr()},
                   {"ssim", tally.total.ssim()},
                   {"worst", {{"name", tally.worstName}, {"psnr", tally.worst.psnr()}, {"ssim", tally.worst.ssim()}}}});
  for (const ModelReview& model : result.models)
    if (result.ofFolders) report["models"].push_back(jsonOfReview(model));
  return jsonText(report);
}

}  // namespace meshkiln
