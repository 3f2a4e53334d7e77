// Fills the film's planes of geometry. A new plane is a member of Film and a line here.
#if defined(MESHKILN_MATERIAL_PLANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_MATERIAL_PLANES_INL
#undef MESHKILN_MATERIAL_PLANES_INL
#else
#define MESHKILN_MATERIAL_PLANES_INL
#endif

#include "renderer/material/shader-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

/// Writes one vector of a batch's fragments to their pixels.
class PlaneWriter {
 public:
  HWY_INLINE PlaneWriter(const Viewport& viewport, const Batch& batch, int first) {
    const Int fragments = load(batch.fragments + first), last = splat(kTileSide - 1);
    const Int x = (fragments & last) + splat(batch.tileX),
              y = (hn::ShiftRight<kTileBits>(fragments) & last) + splat(batch.tileY);
    // A block may reach past the frame's edge.
    inFrame_ = laneBits(hn::And(x < splat(viewport.width), y < splat(viewport.height)));
    store(y * splat(viewport.width) + x, pixels_);
  }

  template <class Value, class ValueOf>
  HWY_INLINE void put(std::span<Value> plane, const ValueOf& valueOf) const {
    if (plane.empty()) return;
    for (int lane = 0; lane < kLanes; ++lane)
      if ((inFrame_ >> lane & 1) != 0) plane[pixels_[lane]] = valueOf(lane);
  }

  HWY_INLINE void putVectors(std::span<g3::vec3f> plane, const Vec3& values) const {
    float lanes[3][kLanes];
    store(values.x, lanes[0]);
    store(values.y, lanes[1]);
    store(values.z, lanes[2]);
    put(plane, [&](int lane) { return g3::vec3f{lanes[0][lane], lanes[1][lane], lanes[2][lane]}; });
  }

 private:
  uint32_t pixels_[kLanes];
  uint32_t inFrame_;
};

inline void writePlanes(const FrameUniforms& frame, const Batch& batch) {
  using enum g3::MapRole;
  const Film& film = *frame.film;
  const Draw& draw = *batch.draw->source;
  const ShaderUniforms uniforms{frame, *batch.draw, *draw.material, draw.material->appearance};
  const bool bent = !film.normal.empty() && frame.bendsNormals && draw.material->has(Normal);
  StripReader reader(frame, batch,
                     (film.normal.empty() ? 0 : Needs::kNormal) |
                         (bent ? Needs::kTangent | uniforms.needsFor({Normal}) : 0) |
                         (film.albedo.empty() ? 0 : uniforms.needsFor({BaseColor})));
  for (int first = 0; first < batch.fragmentCount;) {
    for (const Fragments& fragments : reader.read(first)) {
      const PlaneWriter writer(frame.viewport, batch, std::exchange(first, first + kLanes));
      float depths[kLanes];
      int32_t levels[kLanes];
      const Float depth = fragments.depth();
      store(hn::IfThenElse(depth > splat(0.0f), depth, splat(std::numeric_limits<float>::min())), depths);
      store(roundToInt(nearnessOf(frame, depth) * 65535.0f), levels);
      writer.put(film.depth, [&](int lane) { return depths[lane]; });
      writer.put(film.nearness, [&](int lane) { return static_cast<uint16_t>(levels[lane]); });
      writer.put(film.objectId, [&](int) { return draw.objectId + 1; });
      writer.put(film.materialId, [&](int) { return draw.materialId + 1; });
      writer.put(film.coverage, [](int) { return uint8_t{255}; });
      if (!film.position.empty())
        writer.putVectors(film.position, transformPoint(frame.worldFromView, fragments.position()));
      if (!film.albedo.empty()) writer.putVectors(film.albedo, uniforms.baseColor(fragments).xyz);
      if (film.normal.empty()) continue;
      Vec3 normal = fragments.normal();
      if (bent) normal = uniforms.mappedNormal(Normal, uniforms.surface.normalScale, normal, fragments);
      writer.putVectors(film.normal, transformDirection(frame.worldFromView, normal));
    }
  }
}

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
