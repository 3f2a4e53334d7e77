#include <tuple>

#include "pipeline/import/import.hpp"
#include "tests/support/command_test.hpp"
#include "tests/support/posed_corners.hpp"
#include "tests/support/random_document.hpp"
#include "tests/tasks/convert/convert_support.hpp"

namespace meshkiln::test {
namespace {

class Export : public SquareTest {
 protected:
  Document read(const fs::path& name) const { return importModel(dir / name, {}, {}); }

  /// The sliding square, with what version 2 of the formats added, and extras.
  void writeRichModel() const {
    nlohmann::json model = json("square.gltf");
    model["asset"]["copyright"] = "© someone \\";
    model["nodes"][0]["extras"] = {{"tags", nlohmann::json::array()}, {"id", 9007199254740993}};
    model["meshes"][0]["primitives"][0]["attributes"]["_HEAT"] = 0;
    model["extensionsUsed"] = {"KHR_materials_iridescence", "KHR_animation_pointer"};
    model["materials"][0]["extensions"]["KHR_materials_iridescence"]["iridescenceFactor"] = 0.5;
    model["animations"][0]["samplers"].push_back({{"input", 1}, {"output", 1}});
    model["animations"][0]["channels"].push_back(nlohmann::json::parse(
        R"({"sampler": 1, "target": {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": "/materials/0/pbrMetallicRoughness/roughnessFactor"}}}})"));
    dir.write("rich.gltf", model.dump());
  }

  static void expectRich(const Document& document) {
    EXPECT_EQ(document.credit, "© someone \\");
    EXPECT_EQ(document.nodes.at(0).extras, R"({"id":9007199254740993,"tags":[]})");
    EXPECT_EQ(document.materials.at(0).surface.iridescence, 0.5f);
    EXPECT_THAT(document.clips.at(0).properties.at(0).values, testing::ElementsAre(0, 1));
  }
};

TEST_F(Export, GltfHoldsThePosesAndIsValid) {
  for (const uint32_t seed : {1u, 2u, 3u}) {
    Document source = randomDocument(seed);
    for (Mesh& mesh : source.meshes)
      for (Primitive& primitive : mesh.primitives) primitive.skinBlends.clear();
    for (Clip& clip : source.clips)
      std::erase_if(clip.tracks, [](const Track& track) {
        return track.target == TrackTarget::Rotation && track.interpolation == Interpolation::Cubic;
      });  // Their keys are not of unit length.
    writeModel(dir, "in.mkb", source);
    for (const auto& [call, tolerance] : {std::pair("a.glb", 1e-5f),
                                          {"a.gltf", 1e-5f},
                                          {"a.glb --compact", 0.01f},
                                          {"a.glb --compact --compress meshopt", 0.01f},
                                          {"a.glb --compress meshopt", 1e-5f}}) {
      const std::string name = std::string(call).substr(0, std::string(call).find(' '));
      succeed(std::string("meshkiln convert in.mkb --prune off --reduce-keys off -o ") + call +
              " && meshkiln validate " + name);
      EXPECT_TRUE(samePoses(bake(source).model(), bake(read(name)).model(), tolerance)) << seed << ' ' << call;
    }
  }
}

TEST_F(Export, GltfComesBackWithTheSamePixelsAndImageBytes) {
  succeed("meshkiln convert windmill.glb -o back.glb && meshkiln diff windmill.glb back.glb --exact");
  const Document source = importModel(dir / "windmill.glb", {.keepImageFiles = true}, {});
  EXPECT_NE(readFile(dir / "back.glb").find(asText(source.images.at(0).file.bytes)), std::string::npos);
  for (const std::string options : {"--compress draco", "--compact --texformat webp"})
    succeed("meshkiln convert windmill.glb -o small.glb " + options +
            " && meshkiln validate small.glb && meshkiln diff windmill.glb small.glb");
}

TEST_F(Export, WhatAnOutputCannotHoldIsSaidOnceAndFailsStrict) {
  writeRichModel();
  EXPECT_EQ(shell("meshkiln convert rich.gltf -o a.glb --strict").err, "");
  expectRich(read("a.glb"));
  EXPECT_EQ(read("a.glb").meshes[0].primitives[0].otherAttributes.at(0).name, "_HEAT");
  EXPECT_THAT(shell("meshkiln convert rich.gltf -o a.mkb").err,
              testing::MatchesRegex("[^\n]*cannot hold the attribute _HEAT[^\n]*\n"));
  expectRich(read("a.mkb"));
  fail(1, "meshkiln convert rich.gltf -o a.hpp --strict");
}

TEST_F(Export, Version2StaysReadable) {
  expectRich(importModel(sourceDir() / "tests/fixtures/version2/frozen.mkb", {}, {}));
}

TEST_F(Export, BuildsFromHeadersThatHoldCreditAndExtras) {
  writeRichModel();
  fs::copy(sourceDir() / "tests/fixtures/version2/frozen.hpp", dir.path());
  dir.write("use.cpp", R"(#include "a.hpp"
    #include "frozen.hpp"
    int main() { return std::strstr(int8_t_::model.credit(), "someone") && frozen::model.propertyTracks.size() == 1 ? 0 : 1; })");
  succeed(
      "mv rich.gltf int8_t.gltf; meshkiln convert int8_t.gltf -o a.hpp && head -3 a.hpp | grep someone && g++ "
      "-std=c++17 -Wall -Werror -I'" +
      sourceDir().string() + "/runtime/include' use.cpp && ./a.out");
}

TEST_F(Export, APosedObjKeepsItsLook) {
  succeed(
      "meshkiln convert windmill.glb -o 'out/my mill.obj' && meshkiln render windmill.glb 'out/my mill.obj' -o "
      "pictures/ --shading unlit --size 96x96 ");
  EXPECT_FALSE(read("out/my mill.obj").images.empty());
  succeed("meshkiln diff pictures/windmill.png 'pictures/my mill.png' --threshold 25");
}

TEST_F(Export, ManyModelsGoOnPastOneThatFails) {
  dir.write("in/a/bad.obj", "nothing");
  fs::copy(dir / "creature.glb", dir / "in/a");
  EXPECT_THAT(fail(1, "meshkiln convert in square.gltf -o 'out/{model}.glb' --report json > report.json"),
              HasSubstr("bad.obj"));
  EXPECT_TRUE(exists(dir / "out/a/creature.glb") && exists(dir / "out/square.glb"));
  EXPECT_EQ(json("report.json")["models"].size(), 2u);
  fail(2, "meshkiln convert in -o one.glb");
}

TEST_F(Export, MakeConvertsOnceAfterATouchWhateverTheSourcesAreCalled) {
  nlohmann::json model = json("square.gltf");
  model["buffers"][0]["uri"] = "a=b;c'd&e.bin";
  dir.write("odd.gltf", model.dump());
  dir.write("a=b;c'd&e.bin", slidingSquareData());
  dir.write("Makefile", "a.mkb: odd.gltf\n\tmeshkiln convert $< -o $@ --depfile a.d\n-include a.d\n");
  dir.write("build.ninja",
            "rule convert\n  command = meshkiln convert $in -o $out --depfile b.d\n  depfile = b.d\nbuild b.mkb: "
            "convert odd.gltf\n");
  succeed(
      "make && ninja && make -q && ninja | grep 'no work' && sleep 0.05 && touch a=b* && ! make -q && ninja | grep "
      "convert && make && make -q");
}

TEST_F(Export, BuildsAPictureOnOpenGlFromAGpuBlob) {
  if (!exists(binaryDir() / "samples/draw_blob")) GTEST_SKIP() << "no OpenGL";
  for (const auto& [model, halfHeight, pose] :
       {std::tuple<std::string, std::string, std::string>("creature", "1.25", "Walk 0.4"), {"windmill", "12", ""}}) {
    succeed("meshkiln convert " + model + ".glb -o a.mkb --target gpu && '" + binaryDir().string() +
            "/samples/draw_blob' a.mkb gl.rgba 256 " + halfHeight + ' ' + pose);
    succeed("meshkiln render " + model +
            ".glb -o ours.png --size 256x256 --samples 1 --shading unlit --orthographic --eye 0,0,20 --look-at 0,0,0 "
            "--fov " +
            std::to_string(2 * std::atan(std::stod(halfHeight) / 20) * 180 / g3::kPi) +
            (pose.empty() ? "" : " --animation Walk --time 0.4"));
    python("Image.frombytes('RGBA', (256, 256), open('gl.rgba', 'rb').read()).save('gl.png')");
    succeed("meshkiln diff gl.png ours.png --threshold 26");
  }
}

TEST_F(Export, ShapoGfxGetsDisplayColoursAndFlatFacets) {
  dir.write("a.ply",
            "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\nproperty "
            "uchar red\nproperty uchar green\nproperty uchar blue\n"
            "element face 2\nproperty list uchar int vertex_indices\nend_header\n0 0 0 255 128 64\n1 0 0 255 128 64\n0 "
            "1 0 255 128 64\n0 0 1 255 128 64\n3 0 1 2\n3 0 2 3\n");
  EXPECT_THAT(succeed("meshkiln gltf2cpp a.ply a.hpp --max-texture-size 0 --key-color 'rgb(255, 0, 255)'"),
              HasSubstr("6 vertices"));
  EXPECT_THAT(readFile(dir / "a.hpp"), HasSubstr("0xFFFF8040u"));
}

TEST_F(Export, BuildsAPlayerThatPosesShapoGfxsVertices) {
  dir.write("use.cpp", R"(#include <cstdio>
    #include "a.hpp"
    int main() {
      static creature::Player player;
      player.seek(creature::rig::clip_Walk, 0.4f);
      const auto& buffer = *creature::mesh0.primitives[0].vertexBuffer;
      for (int i = 0; i < buffer.vertexCount; i += 97) std::printf("v %f %f %f\n", buffer.vertices[i].position.x, buffer.vertices[i].position.y, buffer.vertices[i].position.z);
      return creature::scene.nodeCount > 1 && creature::scene.nodes[0]->trs->scale.x == 1 ? 0 : 1;
    })");
  const std::string include = " -I'" + sourceDir().string();
  const std::vector<vec3f> posed = objVertices(
      succeed("meshkiln gltf2cpp creature.glb a.hpp --animated >/dev/null && g++ -std=c++20 -Wall -Werror use.cpp" +
              include + "/runtime/include'" + include + "/compat'" + include + "/renderer/include'" + include +
              "/base/include' && ./a.out"));
  const std::vector<vec3f> expected = posedCorners(dir / "creature.glb", {"--animation", "Walk", "--time", "0.4"});
  ASSERT_GT(posed.size(), 50u);
  for (const vec3f vertex : posed)
    ASSERT_TRUE(std::ranges::any_of(expected, [&](vec3f corner) { return length(corner - vertex) < 0.004f; }));
}

}  // namespace
}  // namespace meshkiln::test
