// Builds mip chains.
#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <stdexcept>

#include "meshkiln/renderer/material.hpp"
#include "renderer/scene/texel_rows.hpp"

namespace meshkiln::render {
namespace {

/// Enough rows that a task is worth starting.
template <class Visit>
void forEachRow(int width, int height, const Visit& visit) {
  tbb::parallel_for(tbb::blocked_range<int>(0, height, std::max(1, 32768 / width)),
                    [&](const tbb::blocked_range<int>& rows) {
                      for (int y = rows.begin(); y < rows.end(); ++y) visit(y);
                    });
}

/// The share of texel `from` of a side `size` long in texel `to` of the next level, whose side is `smaller`.
float overlap(int from, int size, int to, int smaller) {
  const int64_t shared = std::min(int64_t{from + 1} * smaller, int64_t{to + 1} * size) -
                         std::max(int64_t{from} * smaller, int64_t{to} * size);
  return static_cast<float>(std::max<int64_t>(shared, 0)) / static_cast<float>(size);
}

/// A box filter for a level with an odd side, where a texel covers up to three of the larger level's each way.
void shrinkOddRow(MipChain& chain, int level, int y, bool srgb) {
  const int width = chain.widths[level - 1], height = chain.heights[level - 1];
  for (int x = 0; x < chain.widths[level]; ++x) {
    g3::vec4f sum{};
    for (int fromY = 2 * y; fromY < std::min(2 * y + 2 + height % 2, height); ++fromY) {
      const float rowShare = overlap(fromY, height, y, chain.heights[level]);
      for (int fromX = 2 * x; fromX < std::min(2 * x + 2 + width % 2, width); ++fromX) {
        const auto texel = std::bit_cast<Rgba8>(chain.row(level - 1, fromY)[fromX]);
        const auto value = [&](int byte) { return static_cast<float>(srgb ? byte * byte : byte); };
        sum = sum + g3::vec4f{value(texel.r), value(texel.g), value(texel.b), static_cast<float>(texel.a)} *
                        (rowShare * overlap(fromX, width, x, chain.widths[level]));
      }
    }
    const auto byte = [](float value, bool squared) {
      return static_cast<uint8_t>(std::lrintf(squared ? std::sqrt(value) : value));
    };
    chain.row(level, y)[x] =
        std::bit_cast<uint32_t>(Rgba8{byte(sum.x, srgb), byte(sum.y, srgb), byte(sum.z, srgb), byte(sum.w, false)});
  }
}

/// Past a mirrored edge lies the edge's own texel, as past a clamped one.
void fillBorder(MipChain& chain, int level, g3::Wrap wrapU, g3::Wrap wrapV) {
  const int width = chain.widths[level], height = chain.heights[level];
  const bool repeatU = wrapU == g3::Wrap::Repeat, repeatV = wrapV == g3::Wrap::Repeat;
  for (int y = 0; y < height; ++y) {
    uint32_t* row = chain.row(level, y);
    row[-1] = row[repeatU ? width - 1 : 0];
    row[width] = row[repeatU ? 0 : width - 1];
  }
  std::copy_n(chain.row(level, repeatV ? height - 1 : 0) - 1, width + 2, chain.row(level, -1) - 1);
  std::copy_n(chain.row(level, repeatV ? 0 : height - 1) - 1, width + 2, chain.row(level, height) - 1);
}

int64_t texelsIn(const MipChain& chain) {
  int64_t total = 0;
  for (int level = 0; level < chain.levelCount; ++level)
    total += int64_t{chain.widths[level] + 2} * (chain.heights[level] + 2);
  return total;
}

}  // namespace

void MipChain::addLevel(int width, int height) {
  const int64_t start = texelsIn(*this);
  if (width < 1 || height < 1 || levelCount == kMaxLevels ||
      start + (width + int64_t{2}) * (height + int64_t{2}) > INT32_MAX)
    throw std::length_error("a texture's size is out of range");
  widths[levelCount] = width;
  heights[levelCount] = height;
  origins[levelCount++] = static_cast<int32_t>(start) + width + 3;
}

void MipChain::allocate() {
  texels.resize(static_cast<size_t>(texelsIn(*this)) + 2);  // A lookup reads two texels past those it needs.
}

Texture makeTexture(const TextureSource& source, Buffer<uint32_t> memory) {
  Texture texture;
  MipChain& chain = texture.levels;
  chain.texels = std::move(memory);
  chain.addLevel(source.width, source.height);
  for (int level = 1; level < MipChain::kMaxLevels && std::max(source.width, source.height) >> level > 0; ++level)
    chain.addLevel(std::max(source.width >> level, 1), std::max(source.height >> level, 1));
  chain.allocate();

  std::atomic<bool> opaque = true;
  forEachRow(source.width, source.height, [&](int y) {
    uint32_t* row = chain.row(0, y);
    source.readRow(y, reinterpret_cast<Rgba8*>(row));
    if (!allOpaque(row, source.width)) opaque = false;
  });
  texture.opaque = opaque;
  for (int level = 1; level < chain.levelCount; ++level) {
    const bool even = chain.widths[level - 1] % 2 == 0 && chain.heights[level - 1] % 2 == 0;
    forEachRow(chain.widths[level], chain.heights[level], [&](int y) {
      if (even)
        halveRows(chain.row(level - 1, 2 * y), chain.row(level - 1, 2 * y + 1), chain.widths[level], source.srgb,
                  chain.row(level, y));
      else
        shrinkOddRow(chain, level, y, source.srgb);
    });
  }
  for (int level = 0; level < chain.levelCount; ++level) fillBorder(chain, level, source.wrapU, source.wrapV);
  return texture;
}

}  // namespace meshkiln::render
