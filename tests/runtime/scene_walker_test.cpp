#include <tuple>

#include "meshkiln/scene_walker.hpp"

#include "tests/support/support.hpp"

namespace meshkiln::g3 {
namespace {

/// A back end that notes where each element's corners go.
struct Recorder : SceneWalker<Recorder> {
  std::vector<std::vector<int>> elements;
  std::vector<float> xs;
  int32_t lastMaterialIndex = kAbsent;

  void drawPrimitive(const DrawCall& call) {
    const auto size = static_cast<size_t>(topologyOf(call.primitive.type));
    forEachElement(call.primitive, [&](const uint16_t* corners) { elements.emplace_back(corners, corners + size); });
    xs.push_back(call.matrix.column(3).x);
    if (call.material != nullptr) lastMaterialIndex = call.material->index;
  }
};

constexpr Vertex kCorners[4] = {};
constexpr VertexBuffer kBuffer = {4, kCorners};
constexpr uint16_t kIndices[] = {0, 1, 2, 3, 4, 0};
constexpr Primitive kTriangle = {PrimitiveType::TRIANGLES, &kBuffer, 3, kIndices, nullptr};
constexpr Mesh kMesh = {&kTriangle, 1};
constexpr Node kHand = {"Hand", mat4f::translation(1, 0, 0), &kMesh, nullptr, 0};
constexpr const Node* kHands[] = {&kHand};
constexpr Node kArm = {nullptr, mat4f::translation(10, 0, 0), &kMesh, kHands, 1};
constexpr const Node* kRoots[] = {&kArm, &kHand};
constexpr Scene kScene = {kRoots, 2};

TEST(SceneWalker, AVisitorEditsOneFrameAndHidesSubtrees) {
  struct : NodeVisitor {
    bool hide = false;
    bool onNode(const Node& node, mat4f& local) override {
      if (&node == &kArm) local = local * mat4f::scaling(3, 3, 3);
      return !hide || &node != &kArm;
    }
  } visitor;
  Recorder recorder;
  recorder.putScene(kScene, &visitor);
  recorder.putScene(kScene);
  visitor.hide = true;
  recorder.putScene(kScene, &visitor);
  EXPECT_THAT(recorder.xs, testing::ElementsAre(10, 13, 1, 10, 11, 1, 1));
}

TEST(SceneWalker, SkipsAndCountsWhatTheStackCannotHold) {
  Node chain[20];
  const Node* links[20];
  for (int i = 0; i < 20; ++i) {
    links[i] = &chain[(i + 1) % 20];  // A ring, which only the stack's limit ends.
    chain[i] = {nullptr, mat4f::translation(1, 0, 0), &kMesh, &links[i], 1};
  }
  Recorder recorder;
  recorder.putNode(chain[0]);
  EXPECT_EQ(recorder.xs.back(), 16);
  EXPECT_EQ(recorder.getStats().nodesDropped, 1);
  EXPECT_EQ(recorder.currentMatrix(), mat4f::identity());
  recorder.beginScene();
  EXPECT_EQ(recorder.getStats().nodesDropped, 0);
}

TEST(SceneWalker, UnrollsStripsAndDropsBadIndices) {
  using Elements = std::vector<std::vector<int>>;
  const std::tuple<PrimitiveType, uint16_t, Elements, int> cases[] = {
      {PrimitiveType::TRIANGLES, 6, {{0, 1, 2}}, 1},
      {PrimitiveType::TRIANGLE_STRIP, 6, {{0, 1, 2}, {2, 1, 3}}, 2},
      {PrimitiveType::TRIANGLE_FAN, 4, {{0, 1, 2}, {0, 2, 3}}, 0},
      {PrimitiveType::LINE_LOOP, 3, {{0, 1}, {1, 2}, {2, 0}}, 0},
      {PrimitiveType::POINTS, 5, {{0}, {1}, {2}, {3}}, 1}};
  const Material material{.index = 7};
  for (const auto& [type, count, expected, bad] : cases) {
    Recorder recorder;
    recorder.setMaterial(material);
    recorder.putPrimitive({type, &kBuffer, count, kIndices, nullptr});
    EXPECT_EQ(recorder.elements, expected);
    EXPECT_EQ(recorder.getStats().badIndices, bad);
    EXPECT_EQ(recorder.lastMaterialIndex, 7);
  }
}

}  // namespace
}  // namespace meshkiln::g3
