#include <algorithm>
#include <numbers>
#include <numeric>
#include <utility>

#include "pipeline/import/common/polygon.hpp"
#include "pipeline/import/find_models.hpp"
#include "pipeline/import/import.hpp"
#include "tests/support/posed_corners.hpp"
#include "tests/support/support.hpp"

namespace meshkiln::test {
namespace {

class Formats : public testing::Test {
 protected:
  static fs::path quad(const std::string& extension) {
    return sourceDir() / "tests/fixtures/formats" / ("quad" + extension);
  }

  fs::path edited(const std::string& extension, const std::string& from, const std::string& to) const {
    std::string text = readFile(quad(extension));
    return scratch.write("edited" + extension, text.replace(text.find(from), from.size(), to));
  }

  const std::vector<vec3f> square = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
  ScratchDir scratch;
};

TEST_F(Formats, EachFormatGivesTheSameSquareInOurAxesAndUnits) {
  for (const char* extension : {".obj", ".ply", ".stl", ".dae", ".x", ".fbx"}) {
    EXPECT_LT(distanceBetween(posedCorners(quad(extension), {"--up", "stl=y"}), square), 1e-6f) << extension;
    const Primitive primitive = importModel(quad(extension), {}, {}).meshes[0].primitives[0];
    EXPECT_EQ(primitive.positions.size(), 4u) << extension;
    EXPECT_EQ(primitive.indices.size(), 6u) << extension;
  }
}

TEST_F(Formats, UpAndUnitScaleReplaceWhatTheFileSays) {
  const std::vector<vec3f> flat = {{0, 0, 0}, {2, 0, 0}, {2, 0, -2}, {0, 0, -2}};
  EXPECT_LT(distanceBetween(posedCorners(quad(".stl"), {"--unit-scale", "stl=2", "--unit-scale", "5"}), flat), 1e-6f);
  const std::vector<vec3f> mirrored = {{0, 0, 0}, {2, 0, 0}, {2, 0, 2}, {0, 0, 2}};
  for (const char* extension : {".dae", ".fbx"})
    EXPECT_LT(distanceBetween(posedCorners(quad(extension), {"--up", "y", "--unit-scale", "0.02"}), mirrored), 1e-6f);
}

TEST_F(Formats, DirectXSkinsPlayAtTheirTickRate) {
  const std::vector<vec3f> leaning = {{0, 0, 0}, {1, 0, 0}, {1, 1, -1}, {0, 1, -1}};
  EXPECT_LT(distanceBetween(posedCorners(quad(".x"), {"--time", "1"}), leaning), 1e-6f);
  EXPECT_LT(distanceBetween(posedCorners(quad(".x"), {"--time", "0.25", "--tick-rate", "96"}), leaning), 1e-6f);
  EXPECT_THAT(runMeshkiln({"validate", edited(".x", "AnimTicksPerSecond { 24; }", "")}).out,
              testing::HasSubstr("TICK_RATE_ASSUMED"));
  EXPECT_THAT(runMeshkiln({"validate", edited(".x", "\"Bone\"", "\"Lost\"")}).out,
              testing::HasSubstr("JOINT_WITHOUT_NODE"));
}

TEST_F(Formats, PhongBecomesMetallicRoughness) {
  const Document document = importModel(quad(".obj"), {}, {});
  const g3::Appearance& surface = document.materials.at(0).surface;
  EXPECT_NEAR(surface.baseColor.g, 0.214f, 1e-3f);  // sRGB's 0.5.
  EXPECT_EQ(surface.baseColor.a, 0.5f);
  EXPECT_EQ(surface.alphaMode, g3::AlphaMode::Blend);
  EXPECT_EQ(surface.metallic, 0);
  EXPECT_FLOAT_EQ(surface.roughness, 0.5f);  // The fourth root of 2 / (30 + 2).
  EXPECT_EQ(document.sources.size(), 2u);
}

TEST_F(Formats, PacksAnOpacityMapIntoTheColour) {
  const std::string header("\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x18\0", 18);
  scratch.write("Maps/color.tga", header + "\x30\x20\x10");
  scratch.write("Maps/fade.tga", header + "\x80\x80\x80");
  scratch.write("quad.mtl", "\xef\xbb\xbfnewmtl Red\r\nmap_Kd C:\\art\\maps\\COLOR.tga\r\nmap_d Maps/fade.tga\r\n");
  const Document document = importModel(scratch.write("É.OBJ", readFile(quad(".obj"))), {}, {});
  ASSERT_EQ(document.images.size(), 1u);
  EXPECT_THAT(document.images[0].pixels, testing::ElementsAre(Rgba8{0x10, 0x20, 0x30, 0x80}));
  EXPECT_EQ(document.materials[0].surface.alphaMode, g3::AlphaMode::Blend);
}

TEST_F(Formats, ReadsNoLibraryOutsideItsFolders) {
  const RunResult run = runMeshkiln({"validate", edited(".obj", "quad.mtl", quad(".mtl"))}, scratch.path());
  EXPECT_THAT(run.out,
              testing::AllOf(testing::HasSubstr("MATERIAL_LIBRARY_MISSING"), testing::HasSubstr("lies outside")));
}

TEST_F(Formats, RefusesAnIndexOutOfRange) {
  for (const fs::path& model : {edited(".obj", "4/4", "5/4"), edited(".ply", "4 0 1 2 3", "4 0 1 2 4"),
                                edited(".x", "4;3,2,1,0", "4;4,2,1,0"), edited(".dae", "0 1 2 3", "0 1 2 4")})
    EXPECT_THAT(runMeshkiln({"validate", model}).out, testing::HasSubstr("MODEL_INVALID")) << model;
}

TEST_F(Formats, APlyRowMayLeaveOutItsLastList) {
  const Document document =
      importModel(edited(".ply", "element face", "property list uchar uint vertex_indices\nelement face"), {}, {});
  EXPECT_EQ(document.meshes.at(0).primitives.at(0).indices.size(), 6u);
}

TEST_F(Formats, RefusesAPlyHeaderThatWouldLoseItsFaces) {
  EXPECT_THAT(runMeshkiln({"validate", edited(".ply", "list uchar", "list\u00a0uchar")}).out,
              testing::HasSubstr("plain ASCII"));
}

TEST_F(Formats, ColladaAnimationsPlayTogether) {
  const Document document =
      importModel("/usr/share/assimp/models/Collada/anims_with_full_rotations_between_keys.DAE", {}, {});
  ASSERT_EQ(document.clips.size(), 1u);
  EXPECT_EQ(document.clips[0].tracks.size(), 3u * 64);
}

TEST_F(Formats, DirectXFacesKeepTheirWindingOnScreenUnderAMirror) {
  const fs::path mirrored =
      edited(".x", "Frame Root {", "Frame Root { FrameTransformMatrix { -1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1;; }");
  const auto facing = [](const fs::path& model) {
    const Primitive part = importModel(model, {}, {}).meshes[0].primitives[0];
    const auto corner = [&](size_t i) { return part.positions[part.indices[i]]; };
    return cross(corner(1) - corner(0), corner(2) - corner(0)).z;
  };
  EXPECT_EQ(facing(quad(".x")), 1);
  EXPECT_EQ(facing(mirrored), -1);
}

TEST_F(Formats, ACrashOfTheWorkerIsOneFilesError) {
  fs::copy(binaryDir() / "meshkiln", scratch.path());
  const std::vector<std::string> call = {scratch / "meshkiln", "validate", quad(".dae"), quad(".fbx")};
  EXPECT_EQ(runProgram(call).status, 3);
  for (const auto& [signal, message] : {std::pair("KILL", "assimp crashed"), std::pair("XCPU", "assimp-seconds")}) {
    const fs::path worker =
        scratch.write("meshkiln-assimp", "#!/bin/sh\nulimit -c 0\nkill -s " + std::string(signal) + " $$\n");
    fs::permissions(worker, fs::perms::owner_all);
    EXPECT_THAT(runProgram(call).out,
                testing::AllOf(testing::HasSubstr(message), testing::HasSubstr("2 models checked, 1 failed")));
  }
  EXPECT_THAT(runProgram({"ldd", call[0]}).out,
              testing::AllOf(testing::HasSubstr("libc."), testing::Not(testing::HasSubstr("assimp"))));
}

TEST_F(Formats, DrawsNearlyAllOfItsTestModels) {
  std::vector<fs::path> folders;
  std::vector<std::string> call = {"render", "-o",    scratch.path().string() + '/',
                                   "--size", "32x32", "--allow-missing-textures"};
  for (const char* name : {"X", "FBX", "Collada", "OBJ", "STL", "PLY", "3DS"})
    call.push_back(folders.emplace_back(fs::path("/usr/share/assimp/models") / name));
  EXPECT_EQ(runMeshkiln(call).status, 1);  // A few hold no mesh, or are damaged.
  const auto isPicture = [](const fs::directory_entry& entry) { return entry.path().extension() == ".png"; };
  EXPECT_GE(std::ranges::count_if(fs::recursive_directory_iterator(scratch.path()), isPicture) + 6,
            findModels(folders, {}).size());
}

TEST_F(Formats, AFewBadFacesAreLeftOutWithOneWarning) {
  const fs::path model =
      scratch.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 1 2 9\nf 3 2 1\nf 2 3 1\nf 1 x 2\n");
  std::vector<Diagnostic> warnings;
  EXPECT_EQ(importModel(model, {}, [&](const Diagnostic& d) { warnings.push_back(d); })
                .meshes[0]
                .primitives[0]
                .indices.size(),
            9u);
  EXPECT_EQ(warnings.size(), 1u);
  EXPECT_EQ(runMeshkiln({"validate", model}).status, 1);
}

TEST_F(Formats, ObjSmoothsByGroupAcrossUvSeams) {
  const std::string roof = "v 0 1 0\nv 0 1 1\nv 1 0 0\nv -1 0 0\nvt 0 0\nvt 1 1\ns 1\nf 1/1 2/1 3/1\n";
  const auto ridge = [&](const std::string& rest) {
    return importModel(scratch.write("a.obj", roof + rest), {}, {}).meshes[0].primitives[0].normals.at(0);
  };
  EXPECT_NEAR(ridge("f 2/2 1/2 4/2\n").y, 1, 1e-6f);
  EXPECT_NEAR(ridge("s 2\nf 2/2 1/2 4/2\n").y, std::sqrt(0.5f), 1e-6f);
}

TEST_F(Formats, SurveyCoordinatesKeepMillimetres) {
  const Document document = importModel(
      scratch.write("a.obj", "v 5411000.001 0 0\nv 5411000.003 0 0\nv 5411000.001 0.002 0\nf 1 2 3\n"), {}, {});
  const std::vector<vec3f>& corners = document.meshes[0].primitives[0].positions;
  EXPECT_NEAR(corners[1].x - corners[0].x, 0.002f, 1e-8f);
  EXPECT_EQ(document.nodes[0].transform.translation.x, 5411000);
}

TEST_F(Formats, DirectXIsTheSameAsTextBinaryAndCompressed) {
  const auto corners = [](const char* name) {
    return posedCorners(fs::path("/usr/share/assimp/models/X") / name, {"--allow-missing-textures"});
  };
  for (const char* name : {"test_cube_binary.x", "test_cube_compressed.x"})
    EXPECT_LT(distanceBetween(corners(name), corners("test_cube_text.x")), 1e-4f) << name;
}

TEST_F(Formats, ReadsNothingPrivateFromAHomeFolder) {
  const fs::path library = scratch.write("shared/quad.mtl", readFile(quad(".mtl")));
  scratch.write(".private/quad.mtl", readFile(library));
  scratch.write("shared/notes.txt", readFile(library));
  const auto reads = [&](const std::string& reference, const fs::path& home) {
    const fs::path model = scratch.write("downloads/a.obj", "mtllib ../" + reference + "\nv 0 0 0\n");
    return runProgram({"env", "HOME=" + home.string(), binaryDir() / "meshkiln", "validate", model}, scratch.path())
               .out.find("lies outside") == std::string::npos;
  };
  EXPECT_TRUE(reads("shared/quad.mtl", "/nonexistent"));
  EXPECT_FALSE(reads("shared/quad.mtl", scratch.path()));
  EXPECT_FALSE(reads(".private/quad.mtl", "/nonexistent"));
  EXPECT_FALSE(reads("shared/notes.txt", "/nonexistent"));
}

TEST(Polygon, ALongSpiralIsCoveredOnce) {
  constexpr int kTurnSteps = 50, kSteps = 10'000;
  std::vector<vec3f> outline(2 * size_t{kSteps});
  for (int i = 0; i < kSteps; ++i) {
    const double angle = 2 * std::numbers::pi * i / kTurnSteps;
    const vec3f direction = {static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(angle)), 0};
    outline[i] = direction * (2.5f + static_cast<float>(i) / kTurnSteps);
    outline[2 * kSteps - 1 - i] = direction * (2 + static_cast<float>(i) / kTurnSteps);
  }
  std::vector<uint32_t> corners(outline.size()), triangles;
  std::iota(corners.begin(), corners.end(), 0);
  triangulate(corners, outline, triangles);
  ASSERT_EQ(triangles.size(), 3 * (outline.size() - 2));
  for (size_t i = 0; i < triangles.size(); i += 3)
    ASSERT_GT(
        cross(outline[triangles[i + 1]] - outline[triangles[i]], outline[triangles[i + 2]] - outline[triangles[i]]).z,
        -1e-3f)
        << i;
}

TEST(Polygon, TrianglesCoverAConcaveOutlineOnceFromAnyStart) {
  const std::vector<vec3f> comb = {{0, 0, 0}, {5, 0, 0}, {5, 3, 0}, {4, 3, 0}, {4, 1, 0}, {3, 1, 0},
                                   {3, 3, 0}, {2, 3, 0}, {2, 1, 0}, {1, 1, 0}, {1, 3, 0}, {0, 3, 0}};
  std::vector<uint32_t> corners = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
  for (size_t start = 0; start < corners.size(); ++start) {
    std::rotate(corners.begin(), corners.begin() + 1, corners.end());
    std::vector<uint32_t> t;
    triangulate(corners, comb, t);
    float area = 0;
    for (size_t i = 0; i < t.size(); i += 3)
      area += length(cross(comb[t[i + 1]] - comb[t[i]], comb[t[i + 2]] - comb[t[i]])) / 2;
    EXPECT_EQ(area, 11) << start;
  }
}

}  // namespace
}  // namespace meshkiln::test
