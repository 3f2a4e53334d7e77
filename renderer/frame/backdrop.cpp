#include "renderer/frame/backdrop.hpp"

#include <cmath>

#include "renderer/frame/sweep.hpp"
#include "renderer/scene/texel_rows.hpp"

namespace meshkiln::render {

PixelRect pixelsSeenThroughGlass(std::span<const PosedDraw> draws, const Viewport& viewport) {
  const auto width = static_cast<float>(viewport.width), height = static_cast<float>(viewport.height);
  const PixelRect everything{0, 0, viewport.width - 1, viewport.height - 1};
  Box seen;
  for (const PosedDraw& draw : draws) {
    if (!isGlass(*draw.source)) continue;
    if (draw.bounds.empty() || draw.source->geometry->shape != Shape::Triangles) return everything;
    const g3::Appearance& surface = draw.source->material->appearance;
    const g3::mat4f viewFromLocal = viewport.viewFromWorld * draw.source->worldFromLocal;
    const float thickness = std::fabs(surface.thickness) * meanScaleOf(draw.source->worldFromLocal);
    Box exits;
    for (int corner = 0; corner < 8; ++corner) {
      const g3::vec3f point = viewFromLocal.transformPoint(draw.bounds.corner(corner)),
                      reach{thickness, thickness, thickness};
      exits.add(Box{point - reach, point + reach});
    }
    if (!viewport.orthographic && !(exits.high.z < -viewport.zNear)) return everything;
    // A lookup reads a few texels of the level above its own.
    const float blur = 8 * std::exp2(std::max(backdropLevel(std::min(surface.roughness, 1.0f), height), 0.0f));
    for (int corner = 0; corner < 8; ++corner) {
      const g3::vec3f exit = exits.corner(corner);
      const float w = viewport.orthographic ? 1 : -exit.z;
      const g3::vec3f pixel{width / 2 + exit.x * viewport.scaleX / w, height / 2 - exit.y * viewport.scaleY / w, 0};
      const g3::vec3f inFrame = g3::componentMin(g3::componentMax(pixel, {0, 0, 0}), {width, height, 0});
      seen.add(Box{inFrame - g3::vec3f{blur, blur, 0}, inFrame + g3::vec3f{blur, blur, 0}});
    }
  }
  if (seen.empty()) return everything;
  return {static_cast<int>(seen.low.x), static_cast<int>(seen.low.y), static_cast<int>(seen.high.x),
          static_cast<int>(seen.high.y)};
}

void makeBackdrop(const Image& image, Texture& backdrop) {
  const auto readRow = [&](int y, Rgba8* row) {
    premultiplyRow(reinterpret_cast<const uint32_t*>(image.row(y)), image.width, reinterpret_cast<uint32_t*>(row));
  };
  backdrop = makeTexture({image.width, image.height, true, g3::Wrap::Clamp, g3::Wrap::Clamp, readRow},
                         std::move(backdrop.levels.texels));
}

}  // namespace meshkiln::render
