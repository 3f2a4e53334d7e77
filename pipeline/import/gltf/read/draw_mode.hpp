#pragma once

#include "base/json/item.hpp"

namespace meshkiln::gltf {

enum class DrawMode : uint8_t { Points, Lines, LineLoop, LineStrip, Triangles, TriangleStrip, TriangleFan };

inline DrawMode drawModeOf(const Item& primitive) {
  return static_cast<DrawMode>(primitive["mode"].whole(static_cast<uint64_t>(DrawMode::Triangles)));
}

}  // namespace meshkiln::gltf
