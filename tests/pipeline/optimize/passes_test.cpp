#include <algorithm>
#include <cmath>

#include "pipeline/bake/bake.hpp"
#include "pipeline/bake/freeze.hpp"
#include "pipeline/document/document_check.hpp"
#include "pipeline/optimize/shape.hpp"
#include "tests/support/random_document.hpp"

namespace meshkiln::test {
namespace {

constexpr uint32_t kSeeds = 12;

Document shaped(Document document, const ShapeSettings& settings) {
  shape(document, settings, {});
  const std::optional<BrokenInvariant> broken = checkDocument(document);
  EXPECT_FALSE(broken) << broken->pointer << ": " << broken->message;
  return document;
}

/// A square of `side` by `side` cells in the XY plane, facing +Z, with u along +X and v along -Y.
Primitive flatGrid(uint32_t side) {
  Primitive grid;
  for (uint32_t y = 0; y <= side; ++y) {
    for (uint32_t x = 0; x <= side; ++x) {
      grid.positions.push_back({static_cast<float>(x), static_cast<float>(y), 0});
      grid.uvs[0].push_back({static_cast<float>(x), -static_cast<float>(y)});
      const uint32_t at = y * (side + 1) + x, above = at + side + 1;
      if (x < side && y < side) grid.indices.insert(grid.indices.end(), {at, at + 1, above + 1, at, above + 1, above});
    }
  }
  return grid;
}

float areaOf(const Primitive& primitive, const std::vector<uint32_t>& indices) {
  float area = 0;
  for (size_t i = 0; i < indices.size(); i += 3) {
    const vec3f corner = primitive.positions[indices[i]];
    area += cross(primitive.positions[indices[i + 1]] - corner, primitive.positions[indices[i + 2]] - corner).z / 2;
  }
  return area;
}

TEST(Passes, ThoseThatLoseNothingKeepEveryPose) {
  const ShapeSettings all{.pruneObjects = true,
                          .pruneAttributes = true,
                          .merge = MergeMode::Nodes,
                          .weld = true,
                          .tangents = TangentMode::Generate,
                          .lods = 2,
                          .cacheOrder = true,
                          .maxJointsPerDraw = 3,
                          .maxVertices = 7};
  const ShapeSettings cases[] = {{.pruneObjects = true},
                                 {.merge = MergeMode::Primitives},
                                 {.merge = MergeMode::Nodes},
                                 {.weld = true},
                                 {.normals = NormalMode::Flat},
                                 {.cacheOrder = true},
                                 {.maxInfluences = 2},
                                 {.maxJointsPerDraw = 3},
                                 {.maxIndices = 10},
                                 all};
  for (uint32_t seed = 0; seed < kSeeds; ++seed) {
    const Document source = randomDocument(seed);
    for (const ShapeSettings& settings : cases)
      EXPECT_TRUE(samePoses(bake(source).model(), bake(shaped(source, settings)).model(), 1e-5f))
          << "seed " << seed << ", case " << &settings - cases;
  }
}

TEST(Passes, ReducedAndRoundedModelsStayWithinHalfAPercent) {
  for (uint32_t seed = 0; seed < kSeeds; ++seed) {
    const Document source = randomDocument(seed),
                   reduced = shaped(source, {.weld = true, .keyError = Quantization().motionError});
    EXPECT_LT(reduced.clips[0].tracks[0].times.size(), source.clips[0].tracks[0].times.size());
    EXPECT_TRUE(samePoses(bake(source).model(), bake(reduced, {Quantization(), true}).model(), 0.005f))
        << "seed " << seed;
  }
}

TEST(Passes, MeetTheirLimitsOrFailWhenStrict) {
  const Document source = randomDocument(1);
  const ShapeSettings limits{.images = {.maxSide = 4}, .maxJointsPerDraw = 3, .maxVertices = 7, .maxIndices = 12};
  const Document result = shaped(source, limits);
  for (const Skin& skin : result.skins) EXPECT_LE(skin.joints.size(), 3u);
  for (const Image& image : result.images) EXPECT_EQ(std::max(image.width, image.height), 4);
  for (const Mesh& mesh : result.meshes) {
    for (const Primitive& primitive : mesh.primitives) {
      EXPECT_LE(primitive.positions.size(), 7u);
      EXPECT_LE(primitive.indices.size(), 12u);
    }
  }
  for (const ShapeSettings& one : {ShapeSettings{.images = {4}}, {.maxJointsPerDraw = 3}, {.maxVertices = 7}}) {
    Document copy = source;
    EXPECT_THROW(shape(copy, one, {.strict = true}), Error);
  }
  EXPECT_THROW(shaped(source, {.maxJointsPerDraw = 2}), Error) << "a triangle needs three joints";
}

TEST(Passes, WeldAndPruneRemoveExactlyWhatIsRepeatedOrUnused) {
  const Document result = shaped(randomDocument(2), {.pruneObjects = true, .weld = true});
  EXPECT_EQ(result.meshes[1].primitives[0].positions.size(), 16u);
  EXPECT_EQ(result.nodes.size(), 9u);
  EXPECT_EQ(result.meshes.size(), 3u);
  EXPECT_EQ(result.materials.size(), 2u);
  EXPECT_EQ(result.images.size(), 2u);
}

TEST(Passes, LeftHandedOutputIsTheMirrorImageFacingOutwards) {
  for (uint32_t seed = 0; seed < kSeeds; ++seed) {
    std::vector<Element> expected = posedElements(bake(randomDocument(seed)).model(), 0, 0.6f);
    for (Element& element : expected) {
      for (vec3f& corner : element) corner.z = -corner.z;
      if (element.size() == 3) std::swap(element[1], element[2]);
    }
    const BakedModel mirrored =
        bake(shaped(randomDocument(seed), {.leftHanded = true}), {.conventions = g3::kRowMajor});
    EXPECT_TRUE(sameElements(expected, posedElements(mirrored.model(), 0, 0.6f), 1e-5f)) << "seed " << seed;
  }
}

TEST(Passes, ARigidCopyKeepsThePoseThatItWasFrozenIn) {
  for (uint32_t seed = 0; seed < kSeeds; ++seed) {
    Document frozen = randomDocument(seed);
    adoptPose(frozen, 0, 0.7f);
    makeRigid(frozen);
    removeMirroring(frozen);
    EXPECT_TRUE(sameElements(posedElements(bake(randomDocument(seed)).model(), 0, 0.7f),
                             posedElements(bake(frozen).model()), 1e-5f))
        << "seed " << seed;
  }
}

TEST(Passes, DroppedTexturesLeaveTheirAverageColourAndOpacity) {
  Document document{.materials = {{"", {.alphaMode = g3::AlphaMode::Blend}}},
                    .images = {Image{{2, 1, {{255, 0, 0, 255}, {0, 0, 255, 0}}}}}};
  document.materials[0].map(g3::MapRole::BaseColor).image = 0;
  dropTextures(document);
  const colorf color = document.materials[0].surface.baseColor;
  EXPECT_NEAR(color.r, 1, 0.01f);
  EXPECT_NEAR(color.b, 0, 0.01f) << "what cannot be seen has no colour";
  EXPECT_FLOAT_EQ(color.a, 0.5f);
}

TEST(Passes, MakeTheNormalsAndTangentsOfAPlane) {
  for (const float direction : {1.0f, -1.0f}) {
    Primitive grid = flatGrid(2);
    for (vec2f& uv : grid.uvs[0]) uv.x *= direction;
    shapeNormals(grid, NormalMode::Missing);
    generateTangents(grid, 0);
    EXPECT_THAT(grid.normals, testing::Each(vec3f{0, 0, 1}));
    // The bitangent, cross(normal, tangent) * w, points up the image, which is +Y either way.
    EXPECT_THAT(grid.tangents, testing::AllOf(testing::SizeIs(9), testing::Each(vec4f{direction, 0, 0, direction})));
  }
}

TEST(Passes, SimplifyAPlaneWithoutChangingItsArea) {
  Primitive grid = flatGrid(16);
  buildLods(grid, 3, false);
  ASSERT_EQ(grid.lods.size(), 3u);
  for (size_t level = 0; level < 3; ++level) {
    EXPECT_LE(grid.lods[level].indices.size(), grid.indices.size() >> (level + 1));
    EXPECT_FLOAT_EQ(areaOf(grid, grid.lods[level].indices), 256);
  }
  simplify(grid, {0, 0.01f, false});
  EXPECT_LE(grid.indices.size(), 24u);
  EXPECT_FLOAT_EQ(areaOf(grid, grid.indices), 256);
}

}  // namespace
}  // namespace meshkiln::test
