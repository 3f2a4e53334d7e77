// KHR_materials_specular: the strength and colour of a dielectric's reflection.
#if defined(MESHKILN_MATERIAL_EXTENSIONS_SPECULAR_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_MATERIAL_EXTENSIONS_SPECULAR_INL
#undef MESHKILN_MATERIAL_EXTENSIONS_SPECULAR_INL
#else
#define MESHKILN_MATERIAL_EXTENSIONS_SPECULAR_INL
#endif

#include "renderer/material/extension-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::render::HWY_NAMESPACE::specular {

struct Layer : Extension {
  static bool applies(const Material& material) {
    const g3::Appearance& surface = material.appearance;
    return surface.specular != 1 || !(surface.specularColor == g3::vec3f{1, 1, 1}) ||
           material.has(g3::MapRole::Specular) || material.has(g3::MapRole::SpecularColor);
  }

  HWY_INLINE void read(const LayerReader& reader, const SurfacePoint&, Dielectric& dielectric) {
    const g3::Appearance& surface = reader.uniforms.surface;
    dielectric = {
        saturate(dielectric.normalReflectance * reader.color(g3::MapRole::SpecularColor, surface.specularColor)),
        saturate(reader.alpha(g3::MapRole::Specular, surface.specular))};
  }
};

}  // namespace meshkiln::render::HWY_NAMESPACE::specular
HWY_AFTER_NAMESPACE();

#endif
