// Draws static scenes and posed models on a microcontroller, in bands of RGB565 rows.
#pragma once

#include "meshkiln/detail/band_painter.hpp"
#include "meshkiln/detail/vertex_lighting.hpp"
#include "meshkiln/g3.hpp"

namespace meshkiln::g3 {

/// The sizes of a Rasterizer. Derive from it to change some.
struct RasterizerSizes {
  static constexpr int width = 240;  ///< At most 1024, as is the height.
  static constexpr int height = 240;
  static constexpr int bandRows = 16;
  static constexpr int maxVertices = 1024;   ///< In one frame.
  static constexpr int maxTriangles = 1024;  ///< That face the camera and lie in view, in one frame.
  static constexpr int maxDraws = 8;         ///< Primitives in one frame.
};

/// Between beginScene() and render(), put things in with the members of SceneWalker or with putModel(). It draws
/// triangles, with Gouraud light and the nearest texel. The object is all the memory that it needs, besides about 6 KB
/// of stack; the caller places it, and sizeof gives its size.
template <class Sizes = RasterizerSizes>
class Rasterizer : public SceneWalker<Rasterizer<Sizes>> {
  static_assert(Sizes::width <= 1024 && Sizes::height <= 1024 && Sizes::maxVertices < 0xFFFF &&
                Sizes::maxTriangles < 0xFFFF && Sizes::maxDraws < 0x100);

 public:
  /// The camera sits at the origin and looks along -Z, so lookAt() places the scene before it. Depth has 16 bits, which
  /// reach furthest when `zNear` is as large as it can be. An `aspect` of 0 follows the display.
  void setPerspectiveProjection(float fovY, float aspect, float zNear) {
    const float tangent = std::tan(fovY / 2);
    setScale(tangent * (aspect > 0 ? aspect : float{Sizes::width} / Sizes::height), tangent);
    zNear_ = zNear;
    isOrthographic_ = false;
  }

  /// The view is `halfHeight` metres from its middle to its top.
  void setOrthographicProjection(float halfHeight, float zNear, float zFar) {
    setScale(halfHeight * Sizes::width / Sizes::height, halfHeight);
    zNear_ = zNear;
    zFar_ = zFar;
    isOrthographic_ = true;
  }

  void setLight(const GouraudLight& light) { light_ = light; }

  /// 0xAARRGGBB, whose alpha is ignored.
  void setClearColor(Color color) { clear_ = detail::toRgb565(color >> 16 & 255, color >> 8 & 255, color & 255); }

  /// Forgets what was put, and resets the stack, the matrix and the statistics.
  void beginScene() {
    SceneWalker<Rasterizer>::beginScene();
    vertexCount_ = triangleCount_ = drawCount_ = dropped_ = 0;
    std::memset(starting_, 0, sizeof starting_);
  }

  /// Puts a model's default scene, with its skins and morphs, at the current matrix. `joints` is scratch memory for
  /// maxJointCount(model) matrices.
  void putModel(const Model& model, const Pose& pose, mat4f* joints) {
    forEachPosedPrimitive(model, model.scenes[model.defaultScene], pose, joints,
                          [this](const PosedPrimitive& part) { putPosed(part); });
  }

  /// Triangles that this frame lacks because a limit of `Sizes` was reached.
  int trianglesDropped() const { return dropped_; }

  /// Calls `send(int top, int rows, const uint16_t* pixels)` for each band, from the top. Pixels are RGB565 in the
  /// core's byte order, and last until the call returns. Blended triangles are drawn last, in no order of depth.
  template <class Send>
  void render(Send&& send) {
    for (int index = 0; index < kBands; ++index) {
      const int top = index * Sizes::bandRows;
      const int rows = Sizes::height - top < Sizes::bandRows ? Sizes::height - top : Sizes::bandRows;
      clearBand();
      for (int layer = 0; layer < 2; ++layer) paintBand({color_, depth_, Sizes::width, top, top + rows}, index, layer);
      send(top, rows, static_cast<const uint16_t*>(color_));
    }
  }

 private:
  friend class SceneWalker<Rasterizer>;
  using ScreenVertex = detail::ScreenVertex;

  static constexpr int kBands = (Sizes::height + Sizes::bandRows - 1) / Sizes::bandRows;
  static constexpr int kBandPixels = (Sizes::width * Sizes::bandRows + 7) / 8 * 8;
  /// Subpixels from the display's middle within which a vertex needs no clipping, and differences fit 15 bits.
  static constexpr float kGuard = 1000.0f * detail::kSubpixels;
  static constexpr uint32_t kRun = 16;

  struct Triangle {
    uint16_t corners[3];
    uint16_t next;  ///< In its band's list, counting from 1; 0 ends the list.
    uint8_t draw;
  };

  /// Lit, in view space: x, y and z, then red, green and blue from 0 to 255, then u and v.
  struct ViewVertex {
    float numbers[8];
  };

  /// What turns the vertices of one draw into ViewVertices.
  struct Shading {
    mat4f viewFromLocal;
    vec3f towardsLight;  ///< In the vertices' space.
    vec3f tint, levels;  ///< The material's colour, and its display levels.
    const float* uvTransform;
    bool isDisplay, isLit, isDoubleSided, isMirrored;
  };

  void setScale(float halfWidth, float halfHeight) {
    scale_ = {Sizes::width * (detail::kSubpixels / 2.0f) / halfWidth,
              Sizes::height * (detail::kSubpixels / 2.0f) / halfHeight};
  }

  /// False if there is no room for the draw.
  bool beginDraw(const Material& material, const mat4f& matrix, uint32_t vertices, uint32_t indices, Shading& shading) {
    if (drawCount_ == Sizes::maxDraws || vertices > static_cast<uint32_t>(Sizes::maxVertices - vertexCount_)) {
      dropped_ += static_cast<int>(indices / 3);
      return false;
    }
    const colorf& color = material.diffuse;
    const bool isDisplay = (material.flags & MaterialFlags::DISPLAY_COLORS) != 0;
    shading = {matrix,
               normalize(transpose(normalMatrix(matrix)).transformDir(light_.direction)),
               {color.r, color.g, color.b},
               {},
               nullptr,
               isDisplay,
               true,
               (material.flags & MaterialFlags::DOUBLE_SIDED) != 0,
               determinant(matrix) < 0};
    shading.levels = levelsOf(shading.tint, shading);
    detail::Paint& paint = draws_[drawCount_++];
    paint = {{}, Wrap::Repeat, Wrap::Repeat, material.blendMode, static_cast<uint8_t>(packColor(color) >> 24), 0};
    if (material.texture != nullptr && (material.flags & (MaterialFlags::TEXTURE | MaterialFlags::ENV_MAP)) != 0)
      paint.texture = *material.texture;
    if (paint.texture.format == PixelFormat::ARGB4444 && paint.blend == BlendMode::NONE) paint.cutoff = 128;
    return true;
  }

  /// Adds what only a model's own material says. Returns the uv set that its texture reads.
  int refineDraw(const Model& model, int32_t index, Shading& shading) {
    if (index == kAbsent) return 0;
    const MaterialRecord& material = model.materials[static_cast<size_t>(index)];
    detail::Paint& paint = draws_[drawCount_ - 1];
    shading.isLit = !material.surface.unlit;
    const bool isMasked = material.surface.alphaMode == AlphaMode::Mask;
    paint.cutoff = isMasked ? static_cast<uint8_t>(packColor({0, 0, 0, material.surface.alphaCutoff}) >> 24) : 0;
    const MapRecord* map = model.map(material, MapRole::BaseColor);
    if (map == nullptr) return 0;
    paint.texture = model.texture(static_cast<size_t>(map->texture));
    paint.wrapU = map->sampling.wrapU;
    paint.wrapV = map->sampling.wrapV;
    shading.uvTransform = map->sampling.uvTransform;
    return map->sampling.uvSet;
  }

  static vec3f levelsOf(vec3f color, const Shading& shading) {
    if (shading.isDisplay) return componentMin(componentMax(color, {}), {1, 1, 1}) * 255;
    return {detail::displayLevel(color.x), detail::displayLevel(color.y), detail::displayLevel(color.z)};
  }

  /// `color` is null for a vertex that has none.
  ViewVertex lit(vec3f position, vec3f normal, vec2f uv, const float* color, const Shading& shading) const {
    const vec3f seen = shading.viewFromLocal.transformPoint(position);
    vec3f levels =
        color == nullptr ? shading.levels : levelsOf(shading.tint * vec3f{color[0], color[1], color[2]}, shading);
    if (shading.isLit && !(normal == vec3f{})) {
      const float cosine = dot(normal, shading.towardsLight);
      const float light = light_.ambient + (cosine > 0 ? cosine * light_.diffuse : 0);
      levels = levels * (light < 1 ? light : 1);
    }
    if (const float* t = shading.uvTransform) uv = {t[0] * uv.x + t[1] * uv.y + t[2], t[3] * uv.x + t[4] * uv.y + t[5]};
    return {{seen.x, seen.y, seen.z, levels.x, levels.y, levels.z, uv.x, uv.y}};
  }

  /// `slack` widens the limits for a vertex that clipping has put on them.
  ScreenVertex projected(const ViewVertex& vertex, float slack = 1) const {
    const float* n = vertex.numbers;
    const float distance = -n[2], shrink = isOrthographic_ ? 1 : 1 / distance;
    const float x = n[0] * scale_.x * shrink, y = n[1] * scale_.y * shrink;
    if (!(distance * slack >= zNear_ && std::fabs(x) <= kGuard * slack && std::fabs(y) <= kGuard * slack)) return {};
    const float nearness = isOrthographic_ ? (zFar_ - distance) / (zFar_ - zNear_) : zNear_ * shrink;
    const auto rounded = [](float value) {
      return static_cast<int16_t>(static_cast<int32_t>(value + 32768.5f) - 32768);
    };
    const auto coordinate = [&](float uv) {
      return rounded((uv > 15.9f ? 15.9f : uv > -15.9f ? uv : -15.9f) * detail::kUvUnits);
    };
    // A level stays off its limits, so that rounding along a row never wraps it.
    const auto level = [](float value) { return static_cast<uint8_t>(value * (253.0f / 255) + 1.5f); };
    return {rounded(Sizes::width * (detail::kSubpixels / 2.0f) + x),
            rounded(Sizes::height * (detail::kSubpixels / 2.0f) - y),
            static_cast<uint16_t>(256 + 64000 * (nearness > 0 ? nearness : 0)),
            coordinate(n[6]),
            coordinate(n[7]),
            {level(n[3]), level(n[4]), level(n[5])}};
  }

  void putPosed(const PosedPrimitive& part) {
    const Geometry& geometry = part.geometry;
    if (geometry.topology != Topology::Triangles) return;
    const int32_t index = part.primitive->material;
    const Surface surface = index == kAbsent ? Surface() : part.model->materials[static_cast<size_t>(index)].surface;
    const Material material{surface.baseColor,
                            {},
                            nullptr,
                            surface.alphaMode == AlphaMode::Blend ? BlendMode::ALPHA : BlendMode::NONE,
                            surface.doubleSided ? MaterialFlags::DOUBLE_SIDED : 0};
    Shading shading;
    if (!beginDraw(material, this->currentMatrix(), geometry.vertexCount, geometry.indexCount, shading)) return;
    const StreamView& uvs = geometry.uvs[refineDraw(*part.model, index, shading)];
    shading.isMirrored = shading.isMirrored != part.mirrored();

    const auto forEachVertex = [&](uint32_t first, uint32_t count, auto take) {
      PosedVertex posed[kRun];
      float colors[kRun][4], coordinates[kRun][2] = {};
      part.vertices(first, count, posed);
      if (geometry.colors) geometry.colors.readNumbers(first, count, colors[0], 4);
      if (uvs && shading.uvTransform != nullptr) uvs.readNumbers(first, count, coordinates[0], 2);
      for (uint32_t i = 0; i < count; ++i)
        take(lit(posed[i].position, posed[i].normal, {coordinates[i][0], coordinates[i][1]},
                 geometry.colors ? colors[i] : nullptr, shading));
    };
    const int base = vertexCount_;
    for (uint32_t first = 0; first < geometry.vertexCount; first += kRun)
      forEachVertex(first, geometry.vertexCount - first < kRun ? geometry.vertexCount - first : kRun,
                    [this](const ViewVertex& vertex) { vertices_[vertexCount_++] = projected(vertex); });

    const auto again = [&](uint32_t vertex) {
      ViewVertex result{};
      forEachVertex(vertex, 1, [&result](const ViewVertex& found) { result = found; });
      return result;
    };
    for (uint32_t first = 0; first < geometry.indexCount; first += 3 * kRun) {
      const uint32_t count = geometry.indexCount - first < 3 * kRun ? geometry.indexCount - first : 3 * kRun;
      uint16_t corners[3 * kRun];
      geometry.indices.forEachInteger(first, count, [&corners](uint32_t i, uint32_t, uint32_t vertex) {
        corners[i] = static_cast<uint16_t>(vertex);
      });
      for (uint32_t i = 0; i < count; i += 3) addTriangle(base, corners + i, shading, again);
    }
  }

  void drawPrimitive(const DrawCall& call) {
    if (topologyOf(call.primitive.type) != Topology::Triangles) return;
    const VertexBuffer& buffer = *call.primitive.vertexBuffer;
    const Material material =
        call.material != nullptr ? *call.material : Material{{1, 1, 1, 1}, {}, nullptr, BlendMode::NONE, 0};
    Shading shading;
    if (!beginDraw(material, call.matrix, buffer.vertexCount, call.primitive.indexCount, shading)) return;
    if (material.model != nullptr) refineDraw(*material.model, material.index, shading);
    const Geometry stored =
        buffer.model != nullptr ? geometryOf(*buffer.model, buffer.model->primitives[buffer.primitive]) : Geometry();
    const auto vertexAt = [&](uint32_t index) {
      Vertex vertex = buffer.model != nullptr ? vertexOf(stored, index) : vertexOf(buffer, index);
      if ((material.flags & MaterialFlags::ENV_MAP) != 0) {
        const vec3f seen = normalize(call.matrix.transformDir(vertex.normal));
        vertex.uv = {0.5f + seen.x / 2, 0.5f - seen.y / 2};
      }
      const auto channel = [&vertex](int shift) { return static_cast<float>(vertex.color >> shift & 255) / 255; };
      const float color[] = {channel(16), channel(8), channel(0)};
      const bool hasColor = (material.flags & MaterialFlags::VERTEX_COLOR) != 0;
      return lit(vertex.position, vertex.normal, vertex.uv, hasColor ? color : nullptr, shading);
    };
    const int base = vertexCount_;
    for (uint32_t i = 0; i < buffer.vertexCount; ++i) vertices_[vertexCount_++] = projected(vertexAt(i));
    forEachElement(call.primitive, [&](const uint16_t* corners) { addTriangle(base, corners, shading, vertexAt); });
  }

  /// `vertexAt` makes a vertex again, for the few triangles that must be clipped.
  template <class VertexAt>
  void addTriangle(int base, const uint16_t* corners, const Shading& shading, const VertexAt& vertexAt) {
    const int a = base + corners[0], b = base + corners[1], c = base + corners[2];
    if (vertices_[a].depth != 0 && vertices_[b].depth != 0 && vertices_[c].depth != 0) return keep(a, b, c, shading);
    ViewVertex polygon[8];
    for (int i = 0; i < 3; ++i) polygon[i] = vertexAt(corners[i]);
    clipAndKeep(polygon, shading);
  }

  /// Sutherland and Hodgman's method, at the near plane and the four sides of the guard band.
  void clipAndKeep(ViewVertex (&polygon)[8], const Shading& shading) {
    int count = 3;
    for (int side = 0; side < 5; ++side) {
      const auto inside = [&](const ViewVertex& vertex) {
        const float* n = vertex.numbers;
        if (side == 0) return -n[2] - zNear_;
        const float across = side < 3 ? n[0] * scale_.x : n[1] * scale_.y;
        return kGuard * (isOrthographic_ ? 1 : -n[2]) + (side % 2 == 0 ? across : -across);
      };
      ViewVertex kept[8];
      int keptCount = 0;
      for (int i = 0; i < count && keptCount < 7; ++i) {
        const ViewVertex &here = polygon[i], &next = polygon[(i + 1) % count];
        if (inside(here) >= 0) kept[keptCount++] = here;
        if ((inside(here) >= 0) == (inside(next) >= 0)) continue;
        // From the inner end, so that the triangle on the edge's other side finds the same point.
        const ViewVertex &inner = inside(here) >= 0 ? here : next, &outer = inside(here) >= 0 ? next : here;
        const float share = inside(inner) / (inside(inner) - inside(outer));
        for (int k = 0; k < 8; ++k)
          kept[keptCount].numbers[k] = inner.numbers[k] + (outer.numbers[k] - inner.numbers[k]) * share;
        ++keptCount;
      }
      std::memcpy(polygon, kept, static_cast<size_t>(keptCount) * sizeof(ViewVertex));
      count = keptCount;
    }
    if (count < 3) return;
    if (count > Sizes::maxVertices - vertexCount_) {
      ++dropped_;
      return;
    }
    const int first = vertexCount_, before = triangleCount_;
    for (int i = 0; i < count; ++i) {
      vertices_[first + i] = projected(polygon[i], 1.01f);
      if (vertices_[first + i].depth == 0) return;  // It is not finite.
    }
    for (int i = 2; i < count; ++i) keep(first, first + i - 1, first + i, shading);
    if (triangleCount_ > before) vertexCount_ += count;
  }

  /// Files the triangle under the band where it starts, unless it faces away or can cover no pixel.
  void keep(int a, int b, int c, const Shading& shading) {
    const ScreenVertex &p = vertices_[a], &q = vertices_[b], &r = vertices_[c];
    const int area = (q.x - p.x) * (r.y - p.y) - (r.x - p.x) * (q.y - p.y);  // Negative if counter-clockwise.
    if (area == 0 || (!shading.isDoubleSided && (area > 0) != shading.isMirrored)) return;
    const auto span = [](int first, int second, int third, int size, int& from) {
      const int low = first < second ? first : second, high = first + second - low;
      from = detail::TrianglePainter::firstFrom(third < low ? third : low);
      from = from < 0 ? 0 : from;
      return from < size && from < detail::TrianglePainter::firstFrom(third > high ? third : high);
    };
    int left = 0, top = 0;
    if (!span(p.x, q.x, r.x, Sizes::width, left) || !span(p.y, q.y, r.y, Sizes::height, top)) return;
    if (triangleCount_ == Sizes::maxTriangles) {
      ++dropped_;
      return;
    }
    uint16_t& list = starting_[top / Sizes::bandRows][draws_[drawCount_ - 1].blend == BlendMode::NONE ? 0 : 1];
    triangles_[triangleCount_] = {{static_cast<uint16_t>(a), static_cast<uint16_t>(b), static_cast<uint16_t>(c)},
                                  list,
                                  static_cast<uint8_t>(drawCount_ - 1)};
    list = static_cast<uint16_t>(++triangleCount_);
  }

  void clearBand() {
    const uint32_t pair = clear_ * 0x10001u, colors[] = {pair, pair, pair, pair}, zeros[4] = {};
#pragma GCC unroll 4
    for (int i = 0; i < kBandPixels; i += 8) {
      std::memcpy(color_ + i, colors, sizeof colors);
      std::memcpy(depth_ + i, zeros, sizeof zeros);
    }
  }

  /// Hands each triangle that reaches further down on to the next band.
  void paintBand(const detail::Band& band, int index, int layer) {
    for (uint16_t& list = starting_[index][layer]; list != 0;) {
      const uint16_t number = list;
      Triangle& triangle = triangles_[number - 1];
      list = triangle.next;
      const ScreenVertex *a = &vertices_[triangle.corners[0]], *b = &vertices_[triangle.corners[1]],
                         *c = &vertices_[triangle.corners[2]];
      detail::TrianglePainter::paint(a, b, c, draws_[triangle.draw], band);
      const int below = band.bottom * detail::kSubpixels + detail::kSubpixels / 2;
      if (index + 1 == kBands || (a->y <= below && b->y <= below && c->y <= below)) continue;
      triangle.next = starting_[index + 1][layer];
      starting_[index + 1][layer] = number;
    }
  }

  alignas(8) uint16_t color_[kBandPixels];
  alignas(8) uint16_t depth_[kBandPixels];
  ScreenVertex vertices_[Sizes::maxVertices];
  Triangle triangles_[Sizes::maxTriangles];
  detail::Paint draws_[Sizes::maxDraws];
  uint16_t starting_[kBands][2] = {};  ///< For each band, the lists of its opaque and of its blended triangles.
  int vertexCount_ = 0, triangleCount_ = 0, drawCount_ = 0, dropped_ = 0;
  GouraudLight light_;
  vec2f scale_{Sizes::height * 16.0f, Sizes::height * 16.0f};  ///< Subpixels for one unit across at a distance of 1.
  float zNear_ = 0.1f, zFar_ = 1;
  bool isOrthographic_ = false;
  uint16_t clear_ = 0;
};

}  // namespace meshkiln::g3
