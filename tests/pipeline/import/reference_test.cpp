// Readers against the corpus's independent answers, and against what release 1.0 wrote.
#include "base/image/decode.hpp"
#include "pipeline/bake/bake.hpp"
#include "pipeline/document/extent.hpp"
#include "pipeline/import/import.hpp"
#include "tests/support/command_test.hpp"
#include "tests/support/random_document.hpp"

namespace meshkiln::test {
namespace {

using CorpusFiles = CommandTest;

TEST_F(CorpusFiles, Ktx2DecodesToExactlyItsPngs) {
  SKIP_WITHOUT_CORPUS();
  for (const std::string name : {"bulbs_occlusion-rough-metal", "grill_basecolor-alpha", "hardware_basecolor"}) {
    const auto pixels = [&](const char* extension) {
      return decodeImage(mapFile(corpusDir() / "ktx2" / (name + extension)).bytes);
    };
    EXPECT_TRUE(pixels(".ktx2") == pixels(".png")) << name;
  }
}

TEST_F(CorpusFiles, FbxHoldsTheFurtherPoses) {
  SKIP_WITHOUT_CORPUS();
  const auto rows = nlohmann::json::parse(readFile(corpusDir() / "reference/fbx_more_poses.json"));
  ASSERT_GT(rows.size(), 20u);
  for (const nlohmann::json& row : rows) {
    const BakedModel baked = bake(importModel(corpusDir() / row["model"], {.texturesWanted = 0}, {}));
    Extent extent;
    float area = 0;
    for (const Element& triangle :
         posedElements(baked.model(), row.value("animation", kNone), row.value("time", 0.0f))) {
      for (const vec3f corner : triangle) extent.add(corner);
      area += length(cross(triangle.at(1) - triangle[0], triangle.at(2) - triangle[0])) / 2;
    }
    const auto point = [&](const char* key) { return vec3f{row[key][0], row[key][1], row[key][2]}; };
    EXPECT_LT(length(extent.low - point("min")) + length(extent.high - point("max")), 0.004f * extent.diagonal())
        << row;
    EXPECT_NEAR(area / row["area"].get<float>(), 1, 0.005f) << row;
  }
}

TEST_F(CorpusFiles, PhysicalFbxMaterialsLoadTheirColourMaps) {
  SKIP_WITHOUT_CORPUS();
  for (const char* name :
       {"max_gltf_material_7700_binary", "max_openpbr_material_7700_ascii", "maya_shaderfx_pbs_material_7700_binary"}) {
    const Document document =
        importModel(corpusDir() / "fbx/more" / (std::string(name) + ".fbx"), {.allowMissingTextures = true}, {});
    EXPECT_NE(document.materials.at(0).map(g3::MapRole::BaseColor).image, kNone) << name;
  }
}

TEST_F(CorpusFiles, ThreeMfLayersAreLaidOverTheirColour) {
  SKIP_WITHOUT_CORPUS();
  const Document document = importModel(corpusDir() / "3mf/multiprop-opaque.3mf", {}, {});
  const Buffer<Rgba8>& texels = document.images.at(0).pixels;
  EXPECT_GT(std::ranges::count(texels, Rgba8{0, 0x90, 0xff, 255}), 1000) << "the colour, where both textures are clear";
  EXPECT_GT(std::ranges::count_if(texels, [](Rgba8 texel) { return texel.r > 200 && texel.b < 60; }), 1000)
      << "the textures' yellow";
}

TEST_F(CorpusFiles, WhatRelease1WroteStillOpens) {
  SKIP_WITHOUT_CORPUS();
  const fs::path stored = corpusDir() / "stored";
  const auto baked = [](const fs::path& model) { return bake(importModel(model, {}, {})); };
  const auto extentOf = [](const BakedModel& model) {
    Extent extent;
    for (const Element& element : posedElements(model.model(), 1, 0.3f)) extent.add(element[0]);
    return extent.diagonal();
  };
  EXPECT_NEAR(extentOf(baked(stored / "fox.mkb")) / extentOf(baked(corpusDir() / "gltf/Fox.glb")), 1, 0.005f);
  EXPECT_TRUE(std::ranges::any_of(importModel(stored / "coat.mkb", {}, {}).materials,
                                  [](const Material& material) { return material.surface.clearcoat == 1; }));
  dir.write(
      "use.cpp",
      "#include \"figure.hpp\"\nint main() { return m::model.clips.size() == 1 && m::scene.rootCount > 0 ? 0 : 1; }\n");
  succeed("g++ -std=c++17 -Wall -Werror -I'" + stored.string() + "' -I'" + sourceDir().string() +
          "/runtime/include' use.cpp && ./a.out");
}

}  // namespace
}  // namespace meshkiln::test
