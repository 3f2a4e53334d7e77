#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "tasks/convert/convert.hpp"

namespace meshkiln {

std::string reportAsText(const ConvertResult& result) {
  const ModelSizes& sizes = result.sizes;
  std::string text = fmt::format("{}: {} vertices, {} triangles, {} textures, {} clips\n", result.output.string(),
                                 result.vertices, result.triangles, result.textures, result.clips);
  if (sizes.flash == 0) return text;
  const auto addRow = [&text](std::string_view label, size_t bytes) {
    if (bytes > 0 || !label.starts_with(' ')) text += fmt::format("  {:<12}{:>10} bytes\n", label, bytes);
  };
  addRow("flash", sizes.flash);
  for (size_t part = 0; part < kPartCount; ++part)
    addRow(fmt::format("  {}", nameOf(static_cast<Part>(part))), sizes.flashByPart[part]);
  addRow("RAM to pose", sizes.ram);
  addRow("  pose", sizes.poseRam);
  addRow("  joints", sizes.jointRam);
  if (!result.fit) return text;
  const std::string likeness = std::isinf(result.fit->psnr)
                                   ? "with the source's own pixels"
                                   : fmt::format("at {:.1f} dB PSNR against the source", result.fit->psnr);
  text += fmt::format("It fits {} bytes {}, and gives up {}\n", result.fit->budget, likeness,
                      result.fit->gaveUp.empty() ? "nothing." : "this, with --compact:");
  for (const std::string& loss : result.fit->gaveUp) text += fmt::format("  {}\n", loss);
  return text;
}

std::string reportAsJson(const ConvertResult& result) {
  const ModelSizes& sizes = result.sizes;
  nlohmann::ordered_json report{{"version", 1},
                                {"output", result.output.string()},
                                {"fileBytes", result.fileBytes},
                                {"rewritten", result.rewritten},
                                {"vertices", result.vertices},
                                {"triangles", result.triangles},
                                {"textures", result.textures},
                                {"clips", result.clips},
                                {"flash", {{"total", sizes.flash}}},
                                {"ram", {{"total", sizes.ram}, {"pose", sizes.poseRam}, {"joints", sizes.jointRam}}}};
  for (size_t part = 0; part < kPartCount; ++part)
    report["flash"][nameOf(static_cast<Part>(part))] = sizes.flashByPart[part];
  if (result.fit)
    report["fit"] = {{"budget", result.fit->budget}, {"psnr", result.fit->psnr}, {"gaveUp", result.fit->gaveUp}};
  return report.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

}  // namespace meshkiln
