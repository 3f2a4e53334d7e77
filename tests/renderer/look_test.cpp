// The options of light, through the command, and the corpus's pictures of materials and traced light.
#include <cmath>

#include "tests/support/command_test.hpp"

namespace meshkiln::test {
namespace {

class Look : public SquareTest {
 protected:
  /// Draws a row of one of the corpus's views.json, and scores it over the pixels that `counts` picks.
  double psnrOf(const nlohmann::json& view, const fs::path& folder, const std::string& options,
                const std::function<bool(Rgba8 ours, Rgba8 theirs)>& counts) const {
    const auto point = [](const nlohmann::json& xyz) {
      return xyz[0].dump() + ',' + xyz[1].dump() + ',' + xyz[2].dump();
    };
    const std::string stem = corpusDir() / folder / view["name"].get<std::string>();
    succeed("meshkiln render '" + stem + ".glb' -o a.png --environment '" +
            (corpusDir() / view["environment"]).string() + "' --eye=" + point(view["eye"]) +
            " --look-at=" + point(view["look_at"]) + " --fov " + view["fov"].dump() + ' ' + options);
    const Plane<Rgba8> ours = image("a.png"), theirs = image(stem + ".png");
    double error = 0, values = 0;
    for (size_t i = 0; i < ours.pixels.size(); ++i) {
      if (!counts(ours.pixels[i], theirs.pixels[i])) continue;
      for (size_t channel = 0; channel < 3; ++channel)
        error += std::pow(ours.pixels[i][channel] - theirs.pixels[i][channel], 2);
      values += 3;
    }
    return 10 * std::log10(255 * 255 * values / error);
  }
};

TEST_F(Look, APresetIsItsOptionsAndGivesWayToThoseThatAreGiven) {
  const std::string render = "meshkiln render square.gltf --size 24x24 --format rgba -o - ";
  EXPECT_TRUE(succeed(render + "--background red --preset product") ==
              succeed(render + "--background red --ground --ambient-occlusion --supersample 2 --anisotropy 8"));
}

TEST_F(Look, OptionsThatContradictEachOtherAreRefused) {
  EXPECT_THAT(fail(2, "meshkiln render square.gltf -o a.png --trace fast --shading toon"), HasSubstr("--shading toon"));
  EXPECT_THAT(fail(2, "meshkiln render square.gltf -o a.png --studio soft --environment a.hdr"), HasSubstr("--studio"));
}

TEST_F(Look, AnExrEnvironmentLightsTheSceneAndADamagedOneIsRefused) {
  succeed(
      "meshkiln render square.gltf -o sky.exr --size 8x4 --background '#ff8000' --eye 0,0,0.1 --shading unlit --fog "
      "0,0.01 --fog-color '#ff8000'");
  const std::string render =
      "meshkiln render square.gltf -o a.png --size 16x16 --trace fast --tone-map none --background environment "
      "--environment ";
  succeed(render + "sky.exr");
  for (const Rgba8 pixel : {image("a.png").at(0, 0), image("a.png").at(8, 8)}) {
    EXPECT_NEAR(pixel.g, 128, 6);
    EXPECT_EQ(pixel.b, 0);
  }
  EXPECT_THAT(fail(1, "head -c 200 sky.exr > cut.exr; " + render + "cut.exr"), HasSubstr("cut.exr"));
}

TEST_F(Look, AClipPlaysItsMaterialTracks) {
  nlohmann::json model =
      nlohmann::json::parse(slidingSquare(R"({"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}})"));
  model["extensionsUsed"] = {"KHR_animation_pointer"};
  model["animations"][0]["channels"][0]["target"] = nlohmann::json::parse(
      R"({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": "/materials/0/emissiveFactor"}}})");
  dir.write("glowing.gltf", model.dump());
  succeed(
      "for t in 0 9; do meshkiln render glowing.gltf -o $t.png --size 8x8 --view front --tone-map none --time $t; "
      "done");
  EXPECT_LT(image("0.png").at(4, 4).r, 30);
  EXPECT_EQ(image("9.png").at(4, 4).r, 255);
}

TEST_F(Look, AnisotropyAndIridescenceAgreeWithTheKhronosViewer) {
  SKIP_WITHOUT_CORPUS();
  const auto lit = [](Rgba8 a, Rgba8 b) { return a.r + a.g + a.b + b.r + b.g + b.b > 0; };
  for (const nlohmann::json& view : json(corpusDir() / "materials/views.json"))
    EXPECT_GT(psnrOf(view, "materials", "--size 512x512 --background black --shadows off", lit), 31) << view["name"];
}

TEST_F(Look, TracingAgreesWithTheCorpusPicturesOfCycles) {
  SKIP_WITHOUT_CORPUS();
  for (const nlohmann::json& view : json(corpusDir() / "light/views.json")) {
    const bool matte = view["kind"] == "matte";
    const std::string options = "--size 256x256 --tone-map none --background environment --exposure " +
                                view["exposure"].dump() + (matte ? " --trace fast" : " --trace fine");
    EXPECT_GT(psnrOf(view, "light", options, [](Rgba8, Rgba8 theirs) { return theirs.a == 255; }),
              matte ? 30 : view["cycles_64_psnr"].get<double>() - 3)
        << view["name"];
  }
}

}  // namespace
}  // namespace meshkiln::test
