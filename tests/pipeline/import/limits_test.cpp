// Input that is cut short, or asks for too much.
#include "pipeline/import/common/context.hpp"
#include "tests/support/gltf_edit.hpp"

namespace meshkiln::test {
namespace {

/// The first refusal, or nothing.
std::string refusalOfBytes(const fs::path& name, std::string_view bytes, const InputLimits& limits = {}) {
  const ImportSettings settings{.limits = limits, .allowMissingTextures = true};
  ImportContext context(name, settings, {.allFindings = true});
  const std::vector<uint8_t> exact(bytes.begin(), bytes.end());  // So that a sanitizer sees a read past the end.
  return runImport(exact, context) ? "" : context.findings.firstRefusal()->message;
}

/// Cuts the file at `cuts` lengths, leaving out at least `tail` bytes, and returns how many are still read.
size_t cutsAccepted(const fs::path& name, std::string_view bytes, size_t cuts, size_t tail = 2) {
  EXPECT_EQ(refusalOfBytes(name, bytes), "") << name;
  size_t accepted = 0;
  for (size_t i = 0; i < cuts; ++i)
    accepted += refusalOfBytes(name, bytes.substr(0, (bytes.size() - tail) * i / (cuts - 1))).empty() ? 1 : 0;
  return accepted;
}

TEST(Truncation, OurOwnReadersRefuseEveryCut) {
  EXPECT_EQ(cutsAccepted("a.gltf", editedTriangle(), 300), 0u);
  EXPECT_EQ(cutsAccepted("a.glb", readFile(sourceDir() / "samples/creature.glb"), 300), 0u);
  EXPECT_EQ(cutsAccepted("a.fbx", readFile(sourceDir() / "tests/fixtures/formats/quad.fbx"), 300), 0u);
  constexpr size_t kFooter = 200;  // A binary FBX file ends with padding that holds no data.
  EXPECT_EQ(cutsAccepted("a.fbx", readFile("/usr/share/assimp/models/FBX/huesitos.fbx"), 300, kFooter), 0u);
}

TEST(Truncation, FormatsThatStateTheirLengthAreRefusedThroughAssimpToo) {
  for (const char* name : {"quad.ply", "quad.dae", "quad.stl"})
    EXPECT_EQ(cutsAccepted(name, readFile(sourceDir() / "tests/fixtures/formats" / name), 12, 16), 0u) << name;
  for (const std::string name :
       {"3DS/fels.3ds", "STL/Spider_binary.stl", "PLY/cube_binary.ply", "X/test_cube_compressed.x"})
    EXPECT_EQ(cutsAccepted(name, readFile("/usr/share/assimp/models/" + name), 8), 0u) << name;
}

TEST(Truncation, ACutListOfStatementsMayBeAShorterModel) {
  for (const char* name : {"quad.obj", "quad.x"})
    EXPECT_LT(cutsAccepted(name, readFile(sourceDir() / "tests/fixtures/formats" / name), 12), 12u) << name;
}

TEST(Limits, EachIsNamedWhenItRefuses) {
  const std::string model = editedTriangle();
  for (const auto& [name, limit] : kLimitNames) {
    if (name.starts_with("assimp")) continue;
    const ScratchDir scratch;
    const RunResult run = runMeshkiln({"inspect", scratch.write("a.gltf", model), "--limit", std::string(name) + "=1"});
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.err, testing::HasSubstr("passes the " + std::string(name) + " limit of 1."));
  }
}

TEST(Limits, ASmallFileCannotAskForMuch) {
  const auto expectRefusal = [](const char* name, const std::string& bytes, const char* cause) {
    EXPECT_THAT(refusalOfBytes(name, bytes), testing::HasSubstr(cause));
  };
  expectRefusal("a.gltf", std::string(100'000, '['), "json-depth");
  expectRefusal("a.gltf", editedTriangle(R"({"/accessors/13": {"componentType": 5126, "type": "MAT4", "count": 4e9}})"),
                "elements");
  expectRefusal("a.gltf", editedTriangle(R"({"/accessors/13": {"componentType": 5126, "type": "MAT4", "count": 9e7}})"),
                "decoded-bytes");
  expectRefusal("a.gltf", editedTriangle(R"({"/extensionsUsed/1": "EXT_mesh_gpu_instancing",
    "/accessors/13": {"componentType": 5126, "type": "VEC3", "count": 5e7},
    "/nodes/0/extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 13}}}})"),
                "nodes limit");
  expectRefusal("a.ply",
                "ply\nformat binary_little_endian 1.0\nelement vertex 90000000\nproperty float x\nend_header\n",
                "too short");
  expectRefusal("a.x", "xof 0303txt 0032\nMesh { 2000000000; 0;0;0;; }", "elements");
  expectRefusal("a.off", "OFF\n2000000000 1 0\n", "elements");
  std::string nested;
  for (int i = 0; i < 100'000; ++i) nested += "A: { ";
  expectRefusal("a.fbx", nested, "nest too deeply");
}

}  // namespace
}  // namespace meshkiln::test
