// No command replaces what it reads, a model by another kind of file, or one of its outputs by another.
#include "tests/support/command_test.hpp"

namespace meshkiln::test {
namespace {

class Guard : public SquareTest {
 protected:
  /// a/box.obj has the texture a/wood.png, and sorts after the model a/a.gltf and before a/wood.gltf.
  Guard() {
    for (const char* name : {"a/a.gltf", "a/wood.gltf"}) dir.write(name, slidingSquare());
    dir.write("a/square.bin", slidingSquareData());
    dir.write("a/box.obj", "mtllib box.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    useTexture("wood.png");
  }

  void useTexture(const std::string& name) const {
    fs::copy_file(sourceDir() / "tests/fixtures/jobs/version1.png", dir / "a" / name);
    dir.write("a/box.mtl", "newmtl m\nmap_Kd " + name + '\n');
  }

  /// The call must fail as a fault of its own, and leave every file of a/ as it was.
  void expectRefused(const std::string& line) const {
    const auto before = filesIn("a");
    EXPECT_THAT(fail(2, line), testing::ContainsRegex("replace|this name")) << line;
    const auto after = filesIn("a");
    for (const auto& [name, hash] : before) EXPECT_EQ(after.at(name), hash) << line << ": " << name;
  }
};

TEST_F(Guard, APictureSparesTheTextureOfAnotherModel) {
  expectRefused("meshkiln render a -o a/ --size 8");
  for (const char* name : {"a/a.png", "a/wood.png", "a/box.png"}) fs::remove(dir / name);
  useTexture("a.png");
  expectRefused("ln -s a link && meshkiln render a -o link/ --size 8 --threads 1");
}

TEST_F(Guard, NoFrameIsWrittenIfALaterOneIsRefused) {
  useTexture("box_0001.png");
  expectRefused("meshkiln render a/box.obj -o a/ --size 8 --turntable --frames 3");
  EXPECT_FALSE(exists(dir / "a/box_0000.png"));
}

TEST_F(Guard, CoversEveryOtherOutputOfRender) {
  for (const std::string option : {"--contact-sheet a/wood.png", "--manifest a/box.mtl", "--write-cameras a/box.mtl",
                                   "--write-ids a/wood.gltf", "--contact-sheet out/box.png"})
    expectRefused("meshkiln render a/box.obj -o out/ --size 8 " + option);
  dir.write("a/index.html", "<title>My models</title>");
  expectRefused("meshkiln render a/a.gltf -o a/ --size 8 --gallery");
  succeed("for i in 1 2; do meshkiln render a/a.gltf -o out/ --size 8 --gallery || exit; done");
}

TEST_F(Guard, CoversTheOtherCommands) {
  dir.write("a/base.json", "{}");
  dir.write("a/profile.json", R"({"extends": "base.json"})");
  for (const std::string line :
       {"diff a/box.obj a/a.gltf --size 8 -o a/wood.png", "diff a/wood.png a/wood.png -o a/wood.png",
        "validate a -o a/square.bin", "validate --write-baseline a/*.gltf",
        "validate a --profile a/profile.json -o a/base.json", "validate a --report text=a/box.mtl",
        "validate a -o r.json --write-baseline r.json", "reference man -o a/a.gltf"})
    expectRefused("meshkiln " + line);
}

TEST_F(Guard, CoversAJobFileAndWhatItsTasksShare) {
  dir.write("a/job.json", R"({"tasks": [{"command": "validate", "inputs": "a.gltf", "output": "job.json"}]})");
  expectRefused("meshkiln batch a/job.json");
  dir.write("a/job.json", R"({"defaults": {"size": 8, "output": "../one.png"},
    "tasks": [{"command": "render", "inputs": "a.gltf"}, {"command": "render", "inputs": "box.obj"}]})");
  expectRefused("meshkiln batch a/job.json");
}

TEST_F(Guard, AFolderRunNamesWhatItCannotRead) {
  for (const char* name : {"a/chair.usdz", "a/scene.BLEND", "a/deep/part.step"}) dir.write(name, "?");
  dir.write("a/memory.x", "MEMORY { FLASH : ORIGIN = 0, LENGTH = 256K }");
  for (const std::string line : {"meshkiln render a -o out/ --size 8", "meshkiln validate a"})
    EXPECT_THAT(fail(0, line), testing::AllOf(HasSubstr("chair.usdz"), HasSubstr("scene.BLEND"), HasSubstr("part.step"),
                                              HasSubstr("FreeCAD")));
  fail(1, "meshkiln validate a --warnings-as-errors");
  succeed("meshkiln validate a --warnings-as-errors --ignore FORMAT_UNKNOWN");
}

TEST_F(Guard, ALinkToAFolderIsNotPassedOverInSilence) {
  succeed("mkdir b && cp square.* b && ln -s ../a b/more && ln -s . b/self");
  for (const std::string line : {"meshkiln validate b", "meshkiln diff b b"})
    EXPECT_THAT(fail(0, line), testing::AllOf(HasSubstr("b/more"), Not(HasSubstr("b/self"))));
}

TEST_F(Guard, AFilesNameCannotSteerATerminalOrARunner) {
  dir.write("b/\x1b[2J\n::error::x.glb", "glTF");
  for (const std::string line : {"render b -o out/", "validate b", "diff a b --size 8", "inspect b/*",
                                 "render b -o out/ --dry-run", "gather out b/*"}) {
    const RunResult result = shell("meshkiln " + line);
    EXPECT_THAT(result.out + result.err,
                testing::AllOf(HasSubstr("x.glb"), Not(HasSubstr("\x1b")), Not(HasSubstr("\n::"))))
        << line;
  }
}

}  // namespace
}  // namespace meshkiln::test
