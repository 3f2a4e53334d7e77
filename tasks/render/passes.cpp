#include "tasks/render/passes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text/suggest.hpp"
#include "tasks/options/option.hpp"

namespace meshkiln {

std::vector<PassChoice> parsePasses(std::string_view text) {
  std::vector<PassChoice> passes;
  for (const std::string_view entry : splitAt(text, ',')) {
    const std::string_view name = entry.substr(0, entry.find(':'));
    const auto* known = std::ranges::find(kPassNames, name);
    if (known == std::end(kPassNames))
      throw callError(fmt::format("there is no pass \"{}\"", name), suggestSpelling(name, kPassNames));
    PassChoice& choice = passes.emplace_back(PassChoice{static_cast<Pass>(known - kPassNames)});
    if (name == entry) continue;
    choice.format = findFrameFormat(entry.substr(name.size() + 1));
    if (!choice.format || choice.format == FrameFormat::Sheet)
      throw callError(fmt::format("\"{}\" names no format", entry), "Use one such as png, npy, exr or jpg");
  }
  return passes;
}

void limitTextures(std::span<const PassChoice> passes, ImportSettings& import) {
  const auto has = [&](Pass pass) { return std::ranges::count(passes, pass, &PassChoice::pass) > 0; };
  if (has(Pass::Color)) return;
  const auto bitOf = [](g3::MapRole role) { return uint32_t{1} << static_cast<int>(role); };
  import.texturesWanted = bitOf(g3::MapRole::BaseColor);
  if (has(Pass::Normal) || has(Pass::CameraNormal)) import.texturesWanted |= bitOf(g3::MapRole::Normal);
  import.alphaMapsOnly = !has(Pass::Albedo);
}

PassSpace::PassSpace(const PictureSet& set, const PictureKey& key, WorldUp up)
    : up_(up),
      origin_(set.origin()),
      bounds_(set.framing().bounds),
      cameraFromStage_(g3::affineInverse(set.cameraOf(key).worldFromCamera)) {}

g3::vec3f PassSpace::placeInBounds(g3::vec3f onStage) const {
  const g3::vec3f offset = onStage - bounds_.centre(), half = (bounds_.high - bounds_.low) * 0.5f;
  const auto share = [](float part, float whole) { return whole > 0 ? part / whole : 0; };
  return inAxes(up_, g3::vec3f{share(offset.x, half.x), share(offset.y, half.y), share(offset.z, half.z)});
}

double depthUnitOf(const PictureSet& set) {
  const render::Box& bounds = set.framing().bounds;
  double farthest = 0;
  for (int picture = 0; picture < set.picturesPerVariant() && !bounds.empty(); ++picture) {
    const g3::vec3f eye = set.cameraOf(set.keyOf(picture)).worldFromCamera.column(3);
    farthest = std::max<double>(farthest, g3::length(eye - bounds.centre()) + bounds.radius());
  }
  if (!std::isnormal(farthest)) return 1;
  const double least = farthest / UINT16_MAX, power = std::pow(10.0, std::floor(std::log10(least)));
  return power * (least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

}  // namespace meshkiln
