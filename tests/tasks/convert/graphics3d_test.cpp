#include <algorithm>

#include "meshkiln/graphics3d.hpp"

#include "fresh.hpp"
#include "fresh_shapogfx.hpp"
#include "meshkiln/renderer/compare.hpp"
#include "meshkiln/renderer/prepared_model.hpp"
#include "pipeline/bake/host_pose.hpp"
#include "pipeline/import/import.hpp"
#include "tests/fixtures/version1/frozen.hpp"
#include "tests/tasks/convert/convert_support.hpp"

namespace meshkiln::test {
namespace {

fs::path frozenFile(const char* name) { return sourceDir() / "tests/fixtures/version1" / name; }

template <class Put>
render::Image pictureOf(Put put, const char* shading = "pbr") {
  g3::Graphics3D graphics(160, 120);
  graphics.style.mode = *render::findShadingMode(shading);
  graphics.camera = render::Camera::lookingAt({2, 3, 11}, {}, {});
  graphics.beginScene();
  put(graphics);
  return graphics.render();
}

render::Image pictureOfPose(const g3::Model& model, int clip) {
  return pictureOf([&](g3::Graphics3D& graphics) { graphics.putModel(model, HostPose(model, clip, 0.4f).view()); });
}

TEST(Version1, FrozenBlobAndHeaderStillGiveTheirPoses) {
  const std::string blob = readFile(frozenFile("frozen.mkb"));
  const g3::BlobView view = g3::openBlob(blob.data(), blob.size());
  ASSERT_TRUE(view);
  EXPECT_TRUE(samePoses(view.model, frozen::model, 0));
  // Both were made from this document, with --quantize on.
  EXPECT_TRUE(samePoses(bake(randomDocument(1)).model(), view.model, 0.005f));
  EXPECT_EQ(frozen::poseBytes, g3::poseBytes(view.model));
  EXPECT_EQ(g3::texel(frozen::tex1, 0, 0).a, randomDocument(1).images[1].pixels[0].a);
  EXPECT_STREQ(frozen::node_Node8.name, "Node8");
}

TEST(Graphics3D, ModelBlobAndHeaderDrawTheSamePixels) {
  const std::string blob = readFile(frozenFile("frozen.mkb"));
  const render::Image expected = pictureOfPose(bake(importModel(frozenFile("frozen.mkb"), {}, {})).model(), 0);
  EXPECT_GT(render::compareImages(expected, expected).pixels, 500u);
  EXPECT_TRUE(pictureOfPose(fresh::model, fresh::clip_Smooth).pixels == expected.pixels);
  EXPECT_TRUE(pictureOfPose(frozen::model, 0).pixels == expected.pixels);
  EXPECT_TRUE(pictureOfPose(g3::openBlob(blob.data(), blob.size()).model, 0).pixels == expected.pixels);
  EXPECT_FALSE(pictureOfPose(fresh::model, 1).pixels == expected.pixels);
}

TEST(Graphics3D, TheRendererSkinsWithSdefAndQdefAsTheRuntimeDoes) {
  const vec3f directions[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, -1, 0}, {0, -1, -1}, {-1, 1, -1}};
  for (uint32_t seed = 0; seed < 10; ++seed) {
    Document document = randomDocument(seed);
    for (const int rigid : {6, 7, 8}) document.nodes[rigid].mesh = kNone;
    document.meshes[0].primitives.erase(document.meshes[0].primitives.begin());
    const BakedModel baked = bake(document);
    render::DrawList list;
    const render::PreparedModel prepared(baked.model());
    prepared.addTo(list, HostPose(baked.model(), 0, 0.6f).view(), {});
    const std::vector<float> extents = render::extentsOf(list, directions);
    for (size_t i = 0; i < extents.size(); ++i) {
      float expected = -INFINITY;
      for (const Element& element : posedElements(baked.model(), 0, 0.6f))
        for (const vec3f& corner : element) expected = std::max(expected, dot(corner, directions[i]));
      EXPECT_NEAR(extents[i], expected, 1e-4f) << "seed " << seed;
    }
  }
}

TEST(Graphics3D, RenderDrawsASampleAndItsBlobAlike) {
  const ScratchDir scratch;
  for (const char* name : {"windmill.glb", "creature.glb"}) {
    ASSERT_TRUE(succeeded(runMeshkiln({"convert", sampleModel(name), "-o", scratch / "blob.mkb"})));
    const auto pixels = [](const fs::path& model) {
      return runMeshkiln({"render", model, "-o", "-", "--format", "rgba", "--size", "96x96", "--time", "0.3"}).out;
    };
    const std::string expected = pixels(sampleModel(name));
    EXPECT_EQ(expected.size(), 96u * 96 * 4);
    EXPECT_TRUE(pixels(scratch / "blob.mkb") == expected) << name;
  }
}

TEST(Graphics3D, StaticScenesOfBothTargetsLookLikeTheRestPose) {
  const auto atRest = [](g3::Graphics3D& graphics) { graphics.putModel(fresh::model, HostPose(fresh::model).view()); };
  const auto walked = [](g3::Graphics3D& graphics) { graphics.putScene(fresh::scene); };
  EXPECT_GT(render::compareImages(pictureOf(atRest, "unlit"), pictureOf(walked, "unlit")).psnr(), 45);

  // ShapoGFX has no cut-outs, so its header is held closely only to the shape.
  const auto shapeOf = [](const auto& scene) {
    struct Flattener : g3::SceneWalker<Flattener> {
      std::vector<Element> elements;
      void drawPrimitive(const g3::DrawCall& call) {
        g3::forEachElement(call.primitive, [&](const uint16_t* corners) {
          elements.emplace_back(static_cast<size_t>(g3::topologyOf(call.primitive.type)));
          for (vec3f& corner : elements.back())
            corner = call.matrix.transformPoint(g3::vertexOf(*call.primitive.vertexBuffer, *corners++).position);
        });
      }
    } flattener;
    flattener.putScene(scene);
    return flattener.elements;
  };
  EXPECT_TRUE(sameElements(posedElements(fresh::model), shapeOf(fresh_shapogfx::scene), 1e-5f));
  const render::Image drawn =
      pictureOf([](shapoco::gfx3d::Graphics3D& graphics) { graphics.putScene(fresh_shapogfx::scene); });
  EXPECT_GT(render::compareImages(drawn, drawn).pixels, 500u) << "pixels covered";
}

TEST(Graphics3D, DrawsAHandWrittenSceneWhereItsProjectionPutsIt) {
  const uint16_t texels[] = {0xF800, 0x001F};
  const g3::Texture redThenBlue{g3::PixelFormat::RGB565, 2, 1, 4, texels};
  const g3::Material material{{1, 1, 1, 1}, {}, &redThenBlue, g3::BlendMode::NONE, g3::MaterialFlags::TEXTURE};
  const g3::Vertex corners[] = {
      {{0, 0, 0}, {}, {0, 1}}, {{8, 0, 0}, {}, {1, 1}}, {{8, 4, 0}, {}, {1, 0}}, {{0, 4, 0}, {}, {0, 0}}};
  const g3::VertexBuffer buffer{4, corners};
  const uint16_t indices[] = {0, 1, 2, 3, 9};
  g3::Graphics3D graphics(16, 16);
  graphics.style.mode = *render::findShadingMode("gouraud");
  graphics.setOrthographicProjection(0, 16, 0, 16, 1, 9);
  graphics.setClearColor({0, 1, 0, 1});
  graphics.beginScene();
  graphics.translate(4, 2, -5);
  graphics.putPrimitive({g3::PrimitiveType::TRIANGLE_FAN, &buffer, 5, indices, &material});
  const render::Image& image = graphics.render();
  EXPECT_EQ(graphics.getStats().badIndices, 1);
  for (int y = 0; y < 16; ++y) {
    for (int x = 0; x < 16; ++x) {
      const bool inside = x >= 4 && x < 12 && y >= 10 && y < 14;
      const render::Rgba8 pixel = image.at(x, y);
      EXPECT_EQ(std::tuple(pixel.r > 0, pixel.g > 0, pixel.b > 0),
                std::tuple(inside && x < 8, !inside, inside && x >= 8))
          << x << ',' << y;
    }
  }
}

TEST(Graphics3D, TheWindmillSampleTurnsItsBlades) {
  const ScratchDir scratch;
  ASSERT_TRUE(succeeded(runProgram({binaryDir() / "samples/spin_windmill", scratch.path()})));
  EXPECT_EQ(runMeshkiln({"diff", scratch / "windmill_0.png", scratch / "windmill_4.png"}).status, 1);
}

}  // namespace
}  // namespace meshkiln::test
