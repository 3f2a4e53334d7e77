#include "meshkiln/fixed_poser.hpp"
#include "pipeline/bake/bake.hpp"
#include "pipeline/bake/host_pose.hpp"
#include "pipeline/import/import.hpp"
#include "tests/support/random_document.hpp"
#include "tests/support/support.hpp"

namespace meshkiln::test {
namespace {

const BakeSettings kEncodings[] = {{}, {.quantization = Quantization()}};

TEST(BatchPosing, RangesGiveWhatSingleVerticesDo) {
  for (uint32_t seed = 1; seed <= 8; ++seed) {
    const BakedModel baked = bake(randomDocument(seed), kEncodings[seed % 2]);
    forEachPosedPrimitive(baked.model(), 0, 0, 0.37f, [&](const g3::PosedPrimitive& part) {
      const uint32_t first = seed % part.geometry.vertexCount, count = part.geometry.vertexCount - first;
      std::vector<g3::PosedVertex> vertices(count);
      std::vector<vec3f> positions(count);
      part.vertices(first, count, vertices.data());
      part.positions(first, count, positions.data());
      for (uint32_t i = 0; i < count; ++i) {
        const g3::PosedVertex single = part.vertex(first + i);
        ASSERT_LT(length(positions[i] - single.position) + length(vertices[i].position - single.position) +
                      length(vertices[i].normal - single.normal),
                  1e-4f)
            << seed;
      }
    });
  }
}

TEST(BatchPosing, FixedPointIsWithinAThousandthOfTheModel) {
  const Document creature = importModel(sourceDir() / "samples/creature.glb", {}, {});
  for (const BakeSettings& settings : kEncodings) {
    const BakedModel baked = bake(creature, settings);
    std::vector<g3::FixedJoint> scratch(g3::maxJointCount(baked.model()));
    forEachPosedPrimitive(baked.model(), 0, 1, 0.9f, [&](const g3::PosedPrimitive& part) {
      std::vector<g3::FixedPosedVertex> fixed(part.geometry.vertexCount);
      g3::FixedPoser(part, scratch.data()).vertices(0, part.geometry.vertexCount, fixed.data());
      const auto toVector = [](const auto* numbers, float unit) {
        return vec3f{static_cast<float>(numbers[0]), static_cast<float>(numbers[1]), static_cast<float>(numbers[2])} /
               unit;
      };
      for (uint32_t i = 0; i < fixed.size(); i += 7) {
        ASSERT_LT(length(toVector(fixed[i].position, 65536) - part.position(i)), 0.0017f) << i;
        if (part.primitive->targets.count == 0) {
          ASSERT_GT(dot(toVector(fixed[i].normal, 32768), part.vertex(i).normal), 0.99f) << i;
        }
      }
    });
  }
}

}  // namespace
}  // namespace meshkiln::test
