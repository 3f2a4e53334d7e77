#include <gmock/gmock.h>

#include "tests/support/support.hpp"

namespace meshkiln::test {
namespace {

/// What bash offers at the end of a line of words.
std::string completionsOf(const std::vector<std::string>& words) {
  const std::string ask = R"(
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _meshkiln "$1" "${@: -1}" "${@: -2:1}"
    printf %s "${COMPREPLY[*]}")";
  std::vector<std::string> call = {"bash", "-c", runMeshkiln({"reference", "bash"}).out + ask, "bash"};
  call.insert(call.end(), words.begin(), words.end());
  const RunResult run = runProgram(call);
  return run.out + run.err;
}

TEST(Reference, TheManualsPageIsCurrent) {
  EXPECT_TRUE(runMeshkiln({"reference", "markdown"}).out == readFile(sourceDir() / "docs/commands.md"))
      << "run: meshkiln reference markdown -o docs/commands.md";
}

TEST(Reference, TheManPageTypesetsCleanlyWithExamplesThatCanBePasted) {
  const RunResult run =
      runProgram({"groff", "-man", "-Tutf8", "-ww", "-P-cbou", "-rLL=200n", binaryDir() / "meshkiln.1"});
  EXPECT_EQ(run.err, "");
  EXPECT_THAT(run.out, testing::HasSubstr("--look-at X,Y,Z"));
  EXPECT_THAT(run.out, testing::HasSubstr("-o 'run/{frame:04}.png'"));
}

TEST(Reference, BashCompletesCommandsFlagsAndChoicesAndLeavesFilesToItself) {
  EXPECT_EQ(completionsOf({"meshkiln", "va"}), "validate");
  EXPECT_EQ(completionsOf({"meshkiln", "render", "a.glb", "--turn"}), "--turntable");
  EXPECT_EQ(completionsOf({"meshkiln", "convert", "--turn"}), "");
  EXPECT_EQ(completionsOf({"meshkiln", "validate", "--format", "j"}), "json junit");
  EXPECT_EQ(completionsOf({"meshkiln", "validate", "--format", "=", "s"}), "sarif");
  EXPECT_EQ(completionsOf({"meshkiln", "reference", "b"}), "bash");
  EXPECT_EQ(completionsOf({"/usr/bin/gltf2cpp", "--vertex"}), "--vertex-format");
  EXPECT_EQ(completionsOf({"meshkiln", "render", ""}), "");
}

}  // namespace
}  // namespace meshkiln::test
