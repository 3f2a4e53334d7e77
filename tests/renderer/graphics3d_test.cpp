#include "meshkiln/graphics3d.hpp"

#include "tests/renderer/test_scene.hpp"

namespace meshkiln::render {
namespace {

/// The middle of a triangle that fills the view, over a dark blue.
Rgba8 shownByGraphics3d(const g3::Material& material) {
  const g3::Vertex corners[] = {{{-9, -9, -1}}, {{9, -9, -1}}, {{0, 9, -1}}};
  const uint16_t indices[] = {0, 1, 2};
  const g3::VertexBuffer buffer{3, corners};
  g3::Graphics3D graphics(8, 8);
  graphics.style.mode = findShadingMode("unlit").value();
  graphics.setClearColor({0, 0, 0.4f, 1});
  graphics.beginScene();
  graphics.putPrimitive(g3::Primitive{g3::PrimitiveType::TRIANGLES, &buffer, 3, indices, &material});
  return graphics.render().at(4, 4);
}

TEST(PlainMaterial, DisplayColoursAreLevelsAndOthersAreLight) {
  const g3::colorf orange{1, 0.5f, 0.25f, 1};
  EXPECT_THAT(shownByGraphics3d({orange, {}, nullptr, g3::BlendMode::NONE, g3::MaterialFlags::DISPLAY_COLORS}),
              NearColor(Rgba8{255, 128, 64, 255}, 1));
  EXPECT_THAT(shownByGraphics3d({orange, {}, nullptr, g3::BlendMode::NONE, 0}),
              NearColor(Rgba8{255, srgbByte(0.5), srgbByte(0.25), 255}, 1));
}

TEST(PlainMaterial, AddBlendsAdditively) {
  EXPECT_THAT(shownByGraphics3d({{1, 0, 0.25f, 1}, {}, nullptr, g3::BlendMode::ADD, g3::MaterialFlags::DISPLAY_COLORS}),
              NearColor(Rgba8{255, 0, 166, 255}, 1));
}

}  // namespace
}  // namespace meshkiln::render
