#include <fmt/core.h>

#include <chrono>
#include <sstream>

#include "samples/firmware/walk.hpp"
#include "tests/tasks/convert/convert_support.hpp"

namespace meshkiln::test {
namespace {

/// A triangle whose texture is a side file with a name that Make must escape.
constexpr const char* kTexturedTriangle =
    R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
  "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
  "textures": [{"source": 0}], "images": [{"uri": "my%20skin.tga"}],
  "accessors": [{"componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [0, 0, 0]},
                {"componentType": 5126, "count": 3, "type": "VEC2"}]})";

std::string onePixelTga(char gray) { return std::string("\0\0\3\0\0\0\0\0\0\0\0\0\1\0\1\0\10\0", 18) + gray; }

TEST(Builds, AnInstalledPackageConvertsAgainOnlyWhenASourceChanges) {
  const ScratchDir scratch;
  ASSERT_TRUE(succeeded(runProgram({"cmake", "--install", binaryDir(), "--prefix", scratch / "prefix"})));
  EXPECT_TRUE(succeeded(runProgram({scratch / "prefix/bin/gltf2cpp", "--help"})));
  scratch.write("my game/flag.gltf", kTexturedTriangle);
  scratch.write("my game/CMakeLists.txt",
                "cmake_minimum_required(VERSION 3.22)\nproject(game NONE)\nfind_package(meshkiln 1 REQUIRED)\n"
                "meshkiln_add_model(flag MODEL flag.gltf NAMESPACE game::flag OPTIONS --texformat rgb888)\n");
  for (const char* generator : {"Ninja", "Unix Makefiles"}) {
    SCOPED_TRACE(generator);
    const fs::path build = scratch / generator, header = build / "flag_model/flag.hpp";
    scratch.write("my game/my skin.tga", onePixelTga('A'));
    ASSERT_TRUE(succeeded(runProgram({"cmake", "-G", generator, "-S", scratch / "my game", "-B", build,
                                      "-DCMAKE_PREFIX_PATH=" + (scratch / "prefix").string()})));
    const auto converts = [&] {
      const RunResult run = runProgram({"cmake", "--build", build});
      EXPECT_TRUE(succeeded(run));
      return run.out.find("Converting") != std::string::npos;
    };
    EXPECT_TRUE(converts());
    EXPECT_FALSE(converts());
    scratch.write("my game/my skin.tga", onePixelTga('Z'));
    EXPECT_TRUE(converts());
    EXPECT_THAT(readFile(header),
                testing::AllOf(testing::HasSubstr("\"ZZZ\""), testing::HasSubstr("namespace game::flag {")));

    const auto written = fs::last_write_time(header);
    scratch.write("my game/my skin.tga", onePixelTga('Z'));
    EXPECT_TRUE(converts());
    EXPECT_FALSE(converts());
    EXPECT_TRUE(fs::last_write_time(header) == written);
  }
}

TEST(Builds, MakeReadsADepfileWithAwkwardNames) {
  const ScratchDir scratch;
  const char* name = "a b#c$d:e.png";
  scratch.write("Makefile", emitDepfile("out.hpp", {name}) + "out.hpp:\n\ttouch out.hpp\n");
  const fs::path source = scratch.write(name, "");
  const auto written = fs::last_write_time(scratch.write("out.hpp", ""));
  EXPECT_EQ(runProgram({"make", "--question"}, scratch.path()).status, 0);
  fs::last_write_time(source, written + std::chrono::seconds(1));
  EXPECT_EQ(runProgram({"make", "--question"}, scratch.path()).status, 1);
}

TEST(Builds, ACortexMDrawsTheHostsFramesWithoutAHeap) {
  const ScratchDir build;
  const fs::path source = sourceDir() / "samples/firmware";
  ASSERT_TRUE(succeeded(
      runProgram({"cmake", "-G", "Ninja", "-S", source, "-B", build.path(), "--toolchain", source / "cortex-m4.cmake",
                  "-DMESHKILN_EXECUTABLE=" + (binaryDir() / "meshkiln").string()})));
  ASSERT_TRUE(succeeded(runProgram({"cmake", "--build", build.path()})));

  const std::string blob = readFile(build / "creature_blob_model/creature_blob.mkb");
  const g3::BlobView view = g3::openBlob(blob.data(), blob.size());
  ASSERT_TRUE(view);
  std::vector<float> poseMemory(g3::poseBytes(view.model) / sizeof(float));
  std::vector<mat4f> joints(g3::maxJointCount(view.model));
  std::string expected;
  const auto screen = std::make_unique<g3::Rasterizer<Display>>();
  const auto send = [&](int /*top*/, int rows, const uint16_t* pixels) {
    expected.append(reinterpret_cast<const char*>(pixels), sizeof *pixels * rows * Display::width);
  };
  for (int frame = 0; frame < kWalkFrames; ++frame)
    ASSERT_TRUE(drawWalk(*screen, view.model, kSecondsBetweenFrames * static_cast<float>(frame), poseMemory.data(),
                         joints.data(), send));
  const size_t frameBytes = expected.size() / kWalkFrames;
  EXPECT_NE(expected.compare(0, frameBytes, expected, frameBytes, frameBytes), 0) << "the creature moves";

  // The host's renderer previews the first frame.
  build.write("first.rgb565", expected.substr(0, frameBytes));
  ASSERT_TRUE(succeeded(runProgram(
      {"ffmpeg", "-f", "rawvideo", "-pix_fmt", "rgb565le", "-s", "240x240", "-i", "first.rgb565", "first.png"},
      build.path())));
  const auto text = [](vec3f point) { return fmt::format("{},{},{}", point.x, point.y, point.z); };
  ASSERT_TRUE(succeeded(runMeshkiln({"render",      "creature_blob_model/creature_blob.mkb",
                                     "-o",          "preview.png",
                                     "--shading",   "gouraud",
                                     "--rgb565",    "--samples",
                                     "1",           "--size",
                                     "240x240",     "--time",
                                     "0",           "--eye",
                                     text(kEye),    "--look-at",
                                     text(kTarget), "--fov",
                                     "30",          "--background",
                                     "#203040"},
                                    build.path())));
  EXPECT_TRUE(succeeded(runMeshkiln({"diff", "first.png", "preview.png", "--threshold", "30"}, build.path())));

  for (const char* program : {"from_header", "from_blob"}) {
    const std::string symbols = runProgram({"arm-none-eabi-nm", "--demangle", build / program}).out;
    EXPECT_THAT(symbols, testing::HasSubstr("meshkiln::g3::"));
    EXPECT_THAT(symbols, testing::Not(testing::ContainsRegex("alloc|sbrk|free|operator (new|delete)|_GLOBAL__sub_I")));
    const RunResult run = runProgram({"timeout", "60", "qemu-system-arm", "-machine", "mps2-an386", "-display", "none",
                                      "-semihosting", "-icount", "shift=0", "-kernel", program},
                                     build.path());
    ASSERT_TRUE(succeeded(run));
    EXPECT_TRUE(readFile(build / "frames.rgb565") == expected) << program;
    std::istringstream counts(run.err);
    for (int frame = 0, instructions = 0; frame < kWalkFrames; ++frame)
      EXPECT_TRUE(counts >> instructions && instructions > 100'000 && instructions <= 5'000'000) << run.err;
  }

  // The report's figure for a header is what the header's objects take of this program's flash.
  const RunResult report = runMeshkiln({"convert", sampleModel("creature.glb"), "-o", build / "again.hpp", "--clip",
                                        "Walk", "--compact", "--fit-vertices", "1700", "--report", "json"});
  std::istringstream symbols(
      runProgram({"arm-none-eabi-nm", "--demangle", "--size-sort", "--radix=d", build / "from_header"}).out);
  double linked = 0;
  for (std::string line; std::getline(symbols, line);)
    if (line.find(" creature::") != std::string::npos) linked += std::stod(line);
  constexpr double kUnlisted = 3000;  // Names have no symbols, and this program leaves out the tree of Nodes.
  EXPECT_THAT(nlohmann::json::parse(report.out)["flash"]["total"].get<double>() - linked,
              testing::AllOf(testing::Ge(0), testing::Le(kUnlisted)));
}

}  // namespace
}  // namespace meshkiln::test
