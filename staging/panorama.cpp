#include "staging/panorama.hpp"

#include "base/image/exr_decode.hpp"
#include "base/image/radiance.hpp"

namespace meshkiln {

std::shared_ptr<const render::Environment> loadEnvironment(const std::filesystem::path& path,
                                                           render::EnvironmentUse use) {
  const auto file = mapArgument(path);
  const Plane<std::array<float, 3>> panorama =
      startsAsExr(file.bytes) ? decodeExr(file.bytes, path.string()) : decodeRadiance(file.bytes, path.string());
  std::vector<g3::vec3f> texels;
  texels.reserve(panorama.pixels.size());
  for (const auto& [red, green, blue] : panorama.pixels) texels.push_back({red, green, blue});
  return std::make_shared<render::Environment>(render::makeEnvironment(texels, panorama.width, panorama.height, use));
}

}  // namespace meshkiln
