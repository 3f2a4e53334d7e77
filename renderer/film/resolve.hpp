// From a tile's sums of samples to the film's pixels, over the background.
#pragma once

#include <algorithm>

#include "renderer/film/packed_color.hpp"
#include "renderer/scene/viewport.hpp"

namespace meshkiln::render {

/// Where a tile lies on the film, in pixels.
struct FilmTile {
  int x, y;
  int frameWidth, frameHeight;

  int width() const { return std::min(kTileSide, frameWidth - x); }
  int height() const { return std::min(kTileSide, frameHeight - y); }
  /// The index in a plane of the first pixel of one of the tile's rows.
  size_t rowStart(int row) const { return static_cast<size_t>(y + row) * frameWidth + x; }
};

/// `sums` is null for a tile with no triangle. `sky`, unless it is null, is a tile of colours that stands in for
/// `background`. Returns whether any pixel shows more than the background.
bool resolveTile(const FilmTile& tile, const PackedColor* sums, const PackedColor* sky, const Background& background,
                 Rgba8* pixels);

/// The same for linear light, where `light` and `sky` hold means.
bool resolveLinearTile(const FilmTile& tile, const g3::vec4f* light, const g3::vec4f* sky, const Background& background,
                       g3::vec4f* pixels);

/// The background in a row of the frame: linear and premultiplied.
g3::vec4f linearBackground(const Background& background, int y, int height);

/// Zeroes the tile in each plane of geometry.
void clearGeometry(const FilmTile& tile, const Film& film);

}  // namespace meshkiln::render
