#include <bit>
#include <random>

#include "pipeline/bake/host_pose.hpp"
#include "pipeline/emit/cpp_text.hpp"
#include "pipeline/emit/static_tree.hpp"
#include "tests/tasks/convert/convert_support.hpp"

namespace meshkiln::test {
namespace {

const std::vector<std::string> kAwkwardNames = {"say \"hi\"\\", "*/ /*",  "class",    "twin", "twin",
                                                "左ひざ",       "右ひざ", "a\nb?\?/", "9"};

/// It prints the names of the nodes, and fails unless the other unit sees the very same objects.
constexpr const char* kHeaderUser = R"(#include <cstdio>
#include "int.hpp"
#include "shapo.hpp"
const void* sceneElsewhere();
static_assert(int_::node_class.index == 2 && int_::clip__1st_clip == 0);
struct Counter : int_::g3::SceneWalker<Counter> { void drawPrimitive(const int_::g3::DrawCall&) {} };
int main() {
  for (unsigned i = 0; i < 9; ++i) std::printf("%s|", int_::model.nameOf(int_::model.nodes[i]));
  Counter counter;
  counter.putScene(int_::scene);
  counter.putScene(shapo::scene);
  std::printf("%d %d", counter.getStats().triCount, counter.getStats().nodesDropped);
  return sceneElsewhere() != &int_::scene;
}
)";

/// Puts the scene at the end of a chain of this many more nodes.
void deepen(Document& document, int levels) {
  for (int level = 0; level < levels; ++level) {
    document.nodes.push_back(
        {.transform = {{0, 0.1f, 0}, quatf::rotation(0.1f, {1, 1, 0})}, .children = document.scenes[0].roots});
    document.scenes[0].roots = {static_cast<int>(document.nodes.size() - 1)};
  }
}

TEST(Header, WithAnyNamesCompilesStrictlyIntoReadOnlyData) {
  const ScratchDir scratch;
  Document document = randomDocument(5);
  std::string expected;
  for (size_t i = 0; i < kAwkwardNames.size(); ++i) expected += (document.nodes[i].name = kAwkwardNames[i]) + '|';
  document.clips[0].name = "1st clip";
  deepen(document, 30);
  const fs::path model = writeModel(scratch, "int.mkb", document);
  ASSERT_TRUE(succeeded(runMeshkiln({"convert", model, "-o", scratch / "int.hpp", "--pack-indices", "on"})));
  ASSERT_TRUE(succeeded(runProgram({binaryDir() / "gltf2cpp", model, scratch / "shapo.hpp", "--namespace", "shapo",
                                    "--vertex-format", "packed", "--texformat", "rgb565be", "--dither", "pattern",
                                    "--key-color", "#ff00ff", "--max-texture-size", "4"})));
  EXPECT_EQ(runMeshkiln({"convert", model, "-o", scratch / "strict.hpp", "--strict"}).status, 1);
  scratch.write("main.cpp", kHeaderUser);
  scratch.write(
      "other.cpp",
      "#include \"int.hpp\"\n#include \"shapo.hpp\"\nconst void* sceneElsewhere() { return &int_::scene; }\n");
  for (const char* compiler : {"g++", "clang++"}) {
    ASSERT_TRUE(succeeded(
        runProgram({compiler, "-std=c++17", "-Wall", "-Wextra", "-Werror", "-fno-exceptions", "-fno-rtti", "-fno-pie",
                    "-I", sourceDir() / "runtime/include", "-I", sourceDir() / "compat", "-c", "main.cpp", "other.cpp"},
                   scratch.path())));
    const std::string sections = runProgram({"size", "other.o"}, scratch.path()).out;
    EXPECT_THAT(sections, testing::ContainsRegex("\t +0\t +0\t")) << "no data and no bss";
    ASSERT_TRUE(succeeded(runProgram({compiler, "-no-pie", "main.o", "other.o", "-o", "user"}, scratch.path())));
    const RunResult run = runProgram({scratch / "user"});
    EXPECT_EQ(run.status, 0);
    EXPECT_EQ(run.out, expected + "252 0") << "two scenes of seven patches of 18 triangles";
  }
}

TEST(Header, FlattensADeepTreeWithoutMovingANode) {
  Document document = randomDocument(6);
  deepen(document, 40);
  const BakedModel baked = bake(document);
  const HostPose pose(baked.model());
  const StaticTree tree = buildStaticTree(baked.model(), 16);
  size_t visited = 0;
  const std::function<void(int, const mat4f&, int)> visit = [&](int node, const mat4f& parent, int level) {
    const mat4f world = parent * tree.nodes[node].transform;
    ++visited;
    EXPECT_LE(level, 16);
    for (int i = 0; i < 16; ++i) EXPECT_NEAR(world.m[i], pose.world[node].m[i], 1e-4f);
    for (const int child : tree.nodes[node].children) visit(child, world, level + 1);
  };
  visit(tree.roots[0][0], mat4f::identity(), 1);
  EXPECT_EQ(visited, 49u);
}

TEST(Header, SplitsAPrimitivePastSixteenBits) {
  Primitive soup;
  for (uint32_t i = 0; i < 70'002; ++i)
    soup.indices.push_back(i), soup.positions.push_back({static_cast<float>(i), 0, 0});
  const ScratchDir scratch;
  const fs::path model =
      writeModel(scratch, "soup.mkb", {.scenes = {{"", {0}}}, .nodes = {{.mesh = 0}}, .meshes = {{"", {soup}}}});
  ASSERT_TRUE(succeeded(runMeshkiln({"convert", model, "-o", scratch / "soup.hpp"})));
  EXPECT_THAT(readFile(scratch / "soup.hpp"),
              testing::AllOf(testing::HasSubstr("Prim0Vb, 65535,"), testing::HasSubstr("Prim1Vb, 4467,")));
}

TEST(Header, FloatsRoundTrip) {
  std::mt19937 random(11);
  for (int trial = 0; trial < 20'000; ++trial) {
    const auto bits = static_cast<uint32_t>(trial < 2 ? trial * 0x80000000u : random() >> (trial % 2 * 9));
    if (!std::isfinite(std::bit_cast<float>(bits))) continue;
    const std::string literal = floatLiteral(std::bit_cast<float>(bits));
    ASSERT_EQ(std::bit_cast<uint32_t>(std::strtof(literal.c_str(), nullptr)), bits) << literal;
    ASSERT_NE(literal.find_first_of(".e"), std::string::npos) << literal;
  }
}

}  // namespace
}  // namespace meshkiln::test
