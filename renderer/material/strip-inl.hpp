// Prepares a strip of a batch's fragments for a shader: their places in their triangles, then the core maps.
#if defined(MESHKILN_MATERIAL_STRIP_INL) == defined(HWY_TARGET_TOGGLE)
#include <algorithm>

#ifdef MESHKILN_MATERIAL_STRIP_INL
#undef MESHKILN_MATERIAL_STRIP_INL
#else
#define MESHKILN_MATERIAL_STRIP_INL
#endif

#include "renderer/light/uniforms.hpp"
#include "renderer/raster/fragments-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE {

/// Whether a lookup finds the same places in both maps.
inline bool sameFootprint(const Map& a, const Map& b) {
  const auto shape = [](const Map& map) {
    const g3::Sampling& s = map.sampling;
    return std::tuple(map.texture->levels.widths[0], map.texture->levels.heights[0], s.wrapU, s.wrapV, s.magnify,
                      s.minify, s.mip, s.uvSet);
  };
  return shape(a) == shape(b) && std::ranges::equal(a.sampling.uvTransform, b.sampling.uvTransform);
}

class StripReader {
 public:
  StripReader(const FrameUniforms& frame, const Batch& batch, uint32_t needs)
      : frame_(frame), batch_(batch), loaded_(loadTriangles(frame.viewport, batch, needs, table_)) {
    using enum g3::MapRole;
    for (const g3::MapRole role : {BaseColor, Emissive, Normal, MetallicRoughness, Occlusion}) {
      if ((needs & Needs::map(role)) == 0) continue;
      const Map& map = batch.draw->source->material->map(role);
      const Lookup* before = lookupCount_ > 0 ? &lookups_[lookupCount_ - 1] : nullptr;
      const bool shared = before != nullptr && sameFootprint(*before->map, map);
      const Filter filter = filterFor(role, needs);
      lookups_[lookupCount_++] = {&map, texels_ + static_cast<int>(role) * kStripVectors, filter, shared,
                                  shared && before->map->texture == map.texture && before->filter == filter};
    }
  }

  /// From fragment `first` on. The result holds until the next call.
  HWY_NOINLINE std::span<const Fragments> read(int first) {
    const auto count =
        static_cast<size_t>(std::min(kStripVectors, (batch_.fragmentCount - first + kLanes - 1) / kLanes));
    for (size_t i = 0; i < count; ++i)
      strip_[i].locate(frame_.viewport, batch_, first + static_cast<int>(i) * kLanes, table_, loaded_, texels_ + i);
    const int taps = frame_.settings->anisotropy;
    TexCoords coords[kStripVectors];
    Footprint footprints[kStripVectors];
    int uvSet = -1;
    for (int tap = 0; tap < taps; ++tap) {
      for (const Lookup& lookup : std::span(lookups_, lookupCount_)) {
        if (const int before = std::exchange(uvSet, lookup.map->sampling.uvSet); before != uvSet)
          for (size_t i = 0; i < count; ++i) coords[i] = strip_[i].uv(uvSet);
        if (!lookup.sharesFootprint)
          locateTexels(lookup.map->texture->levels, lookup.map->sampling, {coords, count}, tap, taps, footprints);
        if (lookup.sharesTexels)
          std::copy_n((&lookup - 1)->values, count, lookup.values);
        else
          lookup.filter(lookup.map->texture->levels, {footprints, count}, tap, taps, lookup.values);
      }
    }
    return {strip_, count};
  }

 private:
  using Filter = decltype(&filterTexels<Channels::Data>);

  struct Lookup {
    const Map* map;
    Vec4* values;
    Filter filter;
    bool sharesFootprint, sharesTexels;  ///< With the lookup before.
  };

  Filter filterFor(g3::MapRole role, uint32_t needs) const {
    if (role == g3::MapRole::BaseColor && (needs & Needs::kOnlyAlpha) != 0) return filterTexels<Channels::Alpha>;
    if (role == g3::MapRole::BaseColor && batch_.draw->coverage == Coverage::Blended)
      return filterTexels<Channels::ColorAlpha>;
    return g3::holdsColor(role) ? filterTexels<Channels::Color> : filterTexels<Channels::Data>;
  }

  const FrameUniforms& frame_;
  const Batch& batch_;
  TriangleTable table_;
  uint32_t loaded_;
  Lookup lookups_[Needs::kCoreMaps];
  size_t lookupCount_ = 0;
  Fragments strip_[kStripVectors];
  Vec4 texels_[Needs::kCoreMaps * kStripVectors];
};

}  // namespace meshkiln::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
