#include <cmath>
#include <cstdio>

#include "meshkiln/renderer/renderer.hpp"
#include "tests/support/command_test.hpp"

namespace meshkiln::test {
namespace {

using Render = SquareTest;

TEST_F(Render, PixelsAreTheSameOnAnyThreadsAndVectorWidth) {
  std::vector<std::string> views = {"creature.glb --animation 0 --ground",
                                    "windmill.glb --samples 1 --anisotropy 4 --fov 120 --margin 0",
                                    "creature.glb --shading toon --wireframe"};
  if (exists(corpusDir()))
    views.push_back((corpusDir() / "gltf/TransmissionTest.glb").string() + " --environment " +
                    (corpusDir() / "env/spiaggia_di_mondello_1k.hdr").string());
  for (const std::string& view : views) {
    const std::string render = "meshkiln render " + view + " --turntable --frames 3 --size 203x131 --format rgba -o - ";
    const std::string first = succeed(render + "--threads 1");
    ASSERT_EQ(first.size(), 3u * 203 * 131 * 4);
    EXPECT_TRUE(first == succeed(render + "--threads 7")) << view;
    for (const std::string& set : render::supportedInstructionSets()) {
      const std::string other = succeed(render + "--threads 2 --simd " + set);
      ASSERT_EQ(other.size(), first.size());
      int worst = 0;
      for (size_t i = 0; i < first.size(); ++i)
        if (first[i | 3] == '\xff') worst = std::max(worst, std::abs(uint8_t(first[i]) - uint8_t(other[i])));
      if (set == "sse4" || set == "scalar")
        EXPECT_LE(worst, 1) << view << ' ' << set;
      else
        EXPECT_TRUE(first == other) << view << ' ' << set;
    }
  }
}

TEST_F(Render, FramingNeverCropsAndFillsTheFrame) {
  for (const std::string view :
       {"creature.glb --animation 0 --turntable --size 160x90", "windmill.glb --turntable --size 90x160 --fov 80",
        "windmill.glb --turntable --size 99x99 --orthographic --view top",
        "square.gltf --animation 0 --fps 12 --size 120x120",
        "square.gltf --animation 0 --turntable --cull none --size 120x120 --elevation -50"}) {
    succeed("rm -rf out; meshkiln render " + view + " --frames 12 -o 'out/{frame}.png'");
    Covered covered;
    for (int frame = 0; frame < 12; ++frame) covered.add(image("out/" + std::to_string(frame) + ".png"));
    const Plane<Rgba8> first = image("out/0.png");
    EXPECT_GT(std::min({covered.left, covered.top, first.width - 1 - covered.right, first.height - 1 - covered.bottom}),
              0)
        << view;
    EXPECT_GT(std::max(double(covered.right - covered.left) / first.width,
                       double(covered.bottom - covered.top) / first.height),
              0.7)
        << view;
  }
}

TEST_F(Render, ATurntableCirclesTheLookAtPointCounterClockwise) {
  succeed(
      "meshkiln render windmill.glb --size 64x64 --look-at 1,2,0 --eye 1,3,16 --turntable --frames 4 -o "
      "'turn{frame:02}.png' &&"
      "meshkiln render windmill.glb --size 64x64 --look-at 1,2,0 --eye 17,3,0 -o side.png && meshkiln diff turn01.png "
      "side.png --threshold 50");
}

TEST_F(Render, AClipsFrameEqualsTheStillAtItsTime) {
  const std::string render = "meshkiln render creature.glb --size 64x64 --eye 3,2,4 --look-at 0,0.5,0 --animation 0 ";
  succeed(render + "--fps 20 -o '{frame}.png' &&" + render +
          "--time 0.35 -o still.png && cmp 7.png still.png && ! cmp 0.png still.png");
}

TEST_F(Render, CamerasPutTheSquareWhereGeometrySays) {
  for (const std::string camera :
       {"--camera Eye", "--camera 0", "--eye 0,0,1 --fov 90", "--eye 0,0,1 --fov 90 --orthographic",
        "--eye 0,0,1 --look-at 0,0,0 --fov 90 --time 0.5 --follow", "--view front --margin 0.25"}) {
    succeed("meshkiln render square.gltf -o a.png --size 80x40 " + camera);
    const Covered covered = Covered().add(image("a.png"));
    EXPECT_THAT((std::array{covered.left, covered.top, covered.right, covered.bottom}),
                testing::ElementsAre(30, 10, 49, 29))
        << camera;
  }
}

TEST_F(Render, BackgroundsAreExact) {
  succeed(
      "meshkiln render square.gltf -o a.png --size 9x128 --background '#102030' && meshkiln render square.gltf -o "
      "b.png --size 9x255 --background black:white");
  EXPECT_EQ(image("a.png").at(0, 0), (Rgba8{0x10, 0x20, 0x30, 255}));
  EXPECT_NEAR(image("b.png").at(0, 200).g, 200.5, 0.5);
}

TEST_F(Render, DepthIsASixteenBitPng) {
  EXPECT_EQ(
      succeed("meshkiln render square.gltf -o a.png --size 9x9 --view front --shading depth && /usr/bin/python3 -c "
              "'from PIL import Image; print(Image.open(\"a.png\").getpixel((4, 4)) // 2 in (16383, 16384))'"),
      "True\n");
}

TEST_F(Render, HideAndOnlySplitAModel) {
  const std::string render = "meshkiln render windmill.glb --size 64x64 --eye 0,3,14 --look-at 0,3,0 --samples 1 ";
  succeed(render + "-o all.png &&" + render + "--only 'Bla*' -o only.png &&" + render + "--hide Blades -o rest.png");
  const Plane<Rgba8> all = image("all.png"), only = image("only.png"), rest = image("rest.png");
  EXPECT_NE(all.pixels, only.pixels);
  EXPECT_NE(all.pixels, rest.pixels);
  for (size_t i = 0; i < all.pixels.size(); ++i)
    ASSERT_EQ(all.pixels[i].a, std::max(only.pixels[i].a, rest.pixels[i].a));
  EXPECT_THAT(fail(2, render + "--hide Sails9 -o a.png"), HasSubstr("Sails9"));
}

TEST_F(Render, ABlankPictureIsAnErrorThatSaysWhyAndLeavesEarlierOutput) {
  dir.write("clear.gltf",
            slidingSquare(R"({"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0]}})"));
  dir.write("a.png", "earlier");
  const std::pair<const char*, const char*> cases[] = {{"clear.gltf", "transparent"},
                                                       {"square.gltf --view back", "culled"},
                                                       {"square.gltf --eye 0,0,3 --look-at 0,0,9", "outside the view"},
                                                       {"square.gltf --hide Square", "no mesh"},
                                                       {"square.gltf --fog 0,0.01", "fog"}};
  for (const auto& [view, cause] : cases)
    EXPECT_THAT(fail(1, std::string("meshkiln render --size 32x32 -o a.png ") + view), HasSubstr(cause));
  EXPECT_EQ(readFile(dir / "a.png"), "earlier");
  // Some blank frames are no fault, even the first.
  succeed("meshkiln render square.gltf --size 32x32 --view back --turntable --frames 2 -o out/");
  EXPECT_EQ(filesIn("out").size(), 2u);
}

TEST_F(Render, ABrokenModelNamesTheFileAndLeavesEarlierOutput) {
  dir.write("a.png", "earlier");
  EXPECT_THAT(fail(1, "head -c 3000 windmill.glb > cut.glb; meshkiln render cut.glb -o a.png"), HasSubstr("cut.glb"));
  EXPECT_EQ(readFile(dir / "a.png"), "earlier");
}

TEST_F(Render, FaultsOfTheCallExitWithTwo) {
  for (const std::string options :
       {"-o a.png --size 0x9", "-o a.png --size 99999x9", "-o a.png --samples 3", "-o a.png --eye 1,2", "-o a.psd",
        "-o a.png --format webp", "-o a.png --turntable", "-o a.png --eye 1,1,1 --look-at 1,1,1",
        "-o '{frame}.gif' --turntable", "-o '{nam}.png'", "-o a.png --shard 2/2", "-o out/ --animation Fly",
        "-o a.png --environment none.hdr", "-o a.png windmill.glb", "-o a.png --fov nan"})
    EXPECT_NE(fail(2, "meshkiln render square.gltf " + options), "");
}

TEST_F(Render, ATerminalGetsAProgressBar) {
  EXPECT_THAT(succeed("script -qec 'meshkiln render square.gltf --size 32x32 --turntable -o out/' /dev/null"),
              testing::ContainsRegex("% .* frames .* left"));
}

/// As the corpus defines it: over the pixels that are not black in either picture.
double psnrOverModel(const Plane<Rgba8>& a, const Plane<Rgba8>& b) {
  double error = 0, values = 0;
  for (size_t i = 0; i < a.pixels.size(); ++i) {
    const Rgba8 p = a.pixels[i], q = b.pixels[i];
    if (p.r + p.g + p.b + q.r + q.g + q.b == 0) continue;
    error += (p.r - q.r) * (p.r - q.r) + (p.g - q.g) * (p.g - q.g) + (p.b - q.b) * (p.b - q.b);
    values += 3;
  }
  return 10 * std::log10(255 * 255 * values / error);
}

TEST_F(Render, IsCloserToTheKhronosViewerThanThreeJsIs) {
  SKIP_WITHOUT_CORPUS();
  const nlohmann::json views = json(corpusDir() / "reference/views.json");
  const auto point = [](const nlohmann::json& xyz) {
    return xyz[0].dump() + ',' + xyz[1].dump() + ',' + xyz[2].dump();
  };
  double sum = 0;
  for (const nlohmann::json& view : views) {
    ASSERT_EQ(
        runMeshkiln({"render", corpusDir() / view["model"], "-o", dir / "a.png", "--size", "512x512", "--background",
                     "black", "--shadows", "off", "--environment", corpusDir() / view["environment"], "--eye",
                     point(view["eye"]), "--look-at", point(view["look_at"]), "--fov", view["fov"].dump()})
            .status,
        0);
    const double psnr = psnrOverModel(
        image("a.png"), image(corpusDir() / "reference/images" / (view["name"].get<std::string>() + ".png")));
    std::printf("%-30s %.1f dB; three.js %.1f\n", view["name"].get<std::string>().c_str(), psnr,
                view["threejs_psnr"].get<double>());
    EXPECT_GT(psnr, view["threejs_psnr"].get<double>() - 1.5);
    sum += psnr;
  }
  std::printf("mean %.1f dB\n", sum / double(views.size()));
  EXPECT_GT(sum / double(views.size()), 32);
}

TEST_F(Render, DrawsEveryGltfOfTheCorpus) {
  SKIP_WITHOUT_CORPUS();
  succeed("meshkiln render " + (corpusDir() / "gltf").string() + " -o out/ --size 48x48 --allow-missing-textures");
  EXPECT_GT(filesIn("out").size(), 40u);
}

}  // namespace
}  // namespace meshkiln::test
