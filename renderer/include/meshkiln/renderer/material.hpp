// Materials and textures in the form that the kernels read.
#pragma once

#include <array>
#include <functional>
#include <memory>

#include "meshkiln/appearance.hpp"
#include "meshkiln/renderer/image.hpp"

namespace meshkiln::render {

/// A chain of ever smaller images of 32-bit texels in one block. Each level has a border of one texel that holds what
/// a filter should find past its edge, so any 2x2 footprint is two pairs of neighbours in memory.
struct MipChain {
  static constexpr int kMaxLevels = 16;

  int levelCount = 0;
  // For each level. A row is width + 2 texels long, and `origins` is where texel (0, 0) lies in `texels`.
  std::array<int32_t, kMaxLevels> widths{}, heights{}, origins{};
  Buffer<uint32_t> texels;

  /// Adds a level with unset texels. Call `allocate` after the last.
  void addLevel(int width, int height);
  void allocate();
  uint32_t* row(int level, int y) { return texels.data() + origins[level] + ptrdiff_t{y} * (widths[level] + 2); }
  const uint32_t* row(int level, int y) const {
    return texels.data() + origins[level] + ptrdiff_t{y} * (widths[level] + 2);
  }
};

struct Texture {
  MipChain levels;     ///< Of Rgba8.
  bool opaque = true;  ///< Every texel's alpha is 255.
};

struct TextureSource {
  int width = 0;
  int height = 0;
  bool srgb = false;  ///< Decides how texels are averaged.
  g3::Wrap wrapU = g3::Wrap::Repeat;
  g3::Wrap wrapV = g3::Wrap::Repeat;
  /// Fills `width` texels. It is called from several threads.
  std::function<void(int y, Rgba8* row)> readRow;
};

/// It takes over `memory`, such as that of an earlier texture.
Texture makeTexture(const TextureSource& source, Buffer<uint32_t> memory = {});

struct Map {
  std::shared_ptr<const Texture> texture;  ///< Null if unused. Made with `sampling`'s wrap modes.
  g3::Sampling sampling;
};

struct Material {
  g3::Appearance appearance;
  std::array<Map, g3::kMapRoleCount> maps;
  bool additive = false;  ///< Its colour times its alpha is added to what lies behind.

  Map& map(g3::MapRole role) { return maps[static_cast<size_t>(role)]; }
  const Map& map(g3::MapRole role) const { return maps[static_cast<size_t>(role)]; }
  bool has(g3::MapRole role) const { return map(role).texture != nullptr; }
};

}  // namespace meshkiln::render
