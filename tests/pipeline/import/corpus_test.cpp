#include "pipeline/import/import.hpp"
#include "tests/support/support.hpp"

namespace meshkiln::test {
namespace {

TEST(ImportCorpus, ReadsEveryGltfWithItsTextures) {
  SKIP_WITHOUT_CORPUS();
  int count = 0;
  for (const auto& entry : fs::recursive_directory_iterator(corpusDir() / "gltf")) {
    if (!isModelFile(entry.path())) continue;
    SCOPED_TRACE(entry.path());
    const Document document = importModel(entry.path(), {}, {});
    EXPECT_FALSE(document.meshes.empty());
    for (const Material& material : document.materials)
      for (const TextureMap& map : material.maps)
        EXPECT_TRUE(map.image == kNone || !document.images[map.image].empty());
    ++count;
  }
  EXPECT_GE(count, 40);
}

}  // namespace
}  // namespace meshkiln::test
