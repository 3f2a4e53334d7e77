#include "meshkiln/graphics3d.hpp"
#include "windmill.hpp"

/// Succeeds if the windmill covers the middle of the picture and not its corner.
int main() {
  constexpr int kSide = 64;
  meshkiln::g3::Graphics3D graphics(kSide, kSide);
  graphics.setPerspectiveProjection(0.55f, 0, 1, 100);
  graphics.setClearColor({0, 0, 0, 0});
  graphics.beginScene();
  graphics.lookAt({0, 4, 40}, {0, 4, 0});
  graphics.putScene(windmill::scene);
  const auto& pixels = graphics.render().pixels;
  return pixels[kSide * kSide / 2 + kSide / 2].a == 255 && pixels[0].a == 0 ? 0 : 1;
}
