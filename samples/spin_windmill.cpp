// Draws the windmill from its generated header: a visitor turns the blades and hides the garden, and a spare set of
// blades is drawn on its own.
#include <stb/stb_image_write.h>

#include <cstdio>
#include <string>

#include "meshkiln/graphics3d.hpp"
#include "windmill.hpp"

namespace g3 = meshkiln::g3;

struct Miller : g3::NodeVisitor {
  float radians = 0;

  bool onNode(const g3::Node& node, g3::mat4f& local) override {
    if (&node == &windmill::node_Blades) local = local * g3::mat4f::rotation(radians, {0, 0, 1});
    return &node != &windmill::node_Garden;
  }
};

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fputs("usage: spin_windmill FOLDER\n", stderr);
    return 2;
  }
  constexpr int kFrames = 8;
  g3::Graphics3D graphics(640, 400);
  graphics.setPerspectiveProjection(0.55f, 0, 1, 100);
  graphics.setClearColor({0.75f, 0.88f, 0.97f, 1});
  Miller miller;
  for (int frame = 0; frame < kFrames; ++frame) {
    miller.radians = static_cast<float>(frame) / kFrames * g3::kPi / 2;
    graphics.beginScene();
    graphics.lookAt({10, 11, 32}, {4, 5.2f, 0});
    graphics.putScene(windmill::scene, &miller);
    graphics.translate(12, 5, -2);
    graphics.scale(0.7f, 0.7f, 0.7f);
    graphics.putNode(windmill::node_Blades);

    const meshkiln::render::Image& image = graphics.render();
    const std::string path = std::string(argv[1]) + "/windmill_" + std::to_string(frame) + ".png";
    if (stbi_write_png(path.c_str(), image.width, image.height, 4, image.pixels.data(), 0) == 0) {
      std::perror(path.c_str());
      return 3;
    }
  }
}
