#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "tasks/convert/convert.hpp"

namespace meshkiln {

namespace {

std::string textOf(const ConvertResult& result) {
  const Counts& counts = result.counts;
  const ModelSizes& sizes = result.sizes;
  std::string text = fmt::format("{}: {} vertices, {} triangles, {} textures, {} clips\n", result.output.string(),
                                 counts.vertices, counts.triangles, counts.textures, counts.clips);
  if (sizes.flash == 0) return text;
  const auto addRow = [&text](std::string_view label, size_t bytes) {
    if (bytes > 0 || !label.starts_with(' ')) text += fmt::format("  {:<12}{:>10} bytes\n", label, bytes);
  };
  addRow(result.isForRuntime ? "flash" : "file", sizes.flash);
  for (size_t part = 0; part < kPartCount; ++part)
    addRow(fmt::format("  {}", nameOf(static_cast<Part>(part))), sizes.flashByPart[part]);
  if (result.isForRuntime) {
    addRow("RAM to pose", sizes.ram);
    addRow("  pose", sizes.poseRam);
    addRow("  joints", sizes.jointRam);
    text += fmt::format("  {:<12}{:>10} instructions, roughly, on a Cortex-M4F\n", "a pose", counts.poseInstructions);
  }
  if (!result.fit) return text;
  const std::string likeness = std::isinf(result.fit->psnr)
                                   ? "with the source's own pixels"
                                   : fmt::format("at {:.1f} dB PSNR against the source", result.fit->psnr);
  text += fmt::format("It fits {} bytes {}, and gives up {}\n", result.fit->budget, likeness,
                      result.fit->gaveUp.empty() ? "nothing." : "this, with --compact:");
  for (const std::string& loss : result.fit->gaveUp) text += fmt::format("  {}\n", loss);
  return text;
}

nlohmann::ordered_json jsonOf(const ConvertResult& result) {
  const ModelSizes& sizes = result.sizes;
  nlohmann::ordered_json report{{"version", 1},
                                {"output", result.output.string()},
                                {"fileBytes", result.fileBytes},
                                {"rewritten", result.rewritten},
                                {"vertices", result.counts.vertices},
                                {"triangles", result.counts.triangles},
                                {"textures", result.counts.textures},
                                {"clips", result.counts.clips},
                                {"flash", {{"total", sizes.flash}}},
                                {"ram", {{"total", sizes.ram}, {"pose", sizes.poseRam}, {"joints", sizes.jointRam}}}};
  for (size_t part = 0; part < kPartCount; ++part)
    report["flash"][nameOf(static_cast<Part>(part))] = sizes.flashByPart[part];
  if (result.fit)
    report["fit"] = {{"budget", result.fit->budget}, {"psnr", result.fit->psnr}, {"gaveUp", result.fit->gaveUp}};
  if (result.isForRuntime) report["poseInstructions"] = result.counts.poseInstructions;
  return report;
}

}  // namespace

std::string reportAsText(const Conversions& conversions) {
  std::string text;
  for (const ConvertResult& result : conversions.results) text += textOf(result);
  return text;
}

std::string reportAsJson(const Conversions& conversions) {
  nlohmann::ordered_json report{
      {"version", 1}, {"failed", conversions.failures}, {"models", nlohmann::ordered_json::array()}};
  for (const ConvertResult& result : conversions.results) report["models"].push_back(jsonOf(result));
  if (!conversions.isBatch) report = jsonOf(conversions.results[0]);
  return report.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

}  // namespace meshkiln
