// The planes of the film that hold numbers.
#include "renderer/film/resolve.hpp"
#include "renderer/scene/srgb.hpp"

namespace meshkiln::render {

g3::vec4f linearBackground(const Background& background, int y, int height) {
  const float down = (static_cast<float>(y) + 0.5f) / static_cast<float>(height);
  const Rgba8 top = background.top, bottom = background.bottom;
  const float topShare = float(top.a) / 255 * (1 - down), bottomShare = float(bottom.a) / 255 * down;
  const float alpha = top.a == bottom.a ? float(top.a) / 255 : topShare + bottomShare;
  if (alpha == 0) return {};
  const auto channel = [&](size_t index) {
    const float encoded = (float(top[index]) * topShare + float(bottom[index]) * bottomShare) / (255 * alpha);
    return alpha * linearOfSrgb(encoded);
  };
  return {channel(0), channel(1), channel(2), alpha};
}

bool resolveLinearTile(const FilmTile& tile, const g3::vec4f* light, const g3::vec4f* sky, const Background& background,
                       g3::vec4f* pixels) {
  bool seen = false;
  for (int y = 0; y < tile.height(); ++y) {
    const g3::vec4f behind = linearBackground(background, tile.y + y, tile.frameHeight);
    for (int x = 0; x < tile.width(); ++x) {
      const g3::vec4f front = light != nullptr ? light[y * kTileSide + x] : g3::vec4f{};
      pixels[tile.rowStart(y) + x] = front + (sky != nullptr ? sky[y * kTileSide + x] : behind) * (1 - front.w);
      seen = seen || front.w > 0;
    }
  }
  return seen;
}

void clearGeometry(const FilmTile& tile, const Film& film) {
  film.forEachGeometryPlane([&]<class Value>(std::span<Value> plane) {
    for (int y = 0; y < tile.height() && !plane.empty(); ++y)
      std::fill_n(&plane[tile.rowStart(y)], tile.width(), Value{});
  });
}

}  // namespace meshkiln::render
