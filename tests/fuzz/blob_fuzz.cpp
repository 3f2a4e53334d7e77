// libFuzzer entry point: whatever openBlob() accepts must be safe to pose and to read in full.
#include <vector>

#include "meshkiln/blob.hpp"
#include "pipeline/bake/host_pose.hpp"
#include "pipeline/bake/unbake.hpp"
#include "pipeline/core/document_check.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace meshkiln;
  const std::vector<uint8_t> aligned(data, data + size);
  const g3::BlobView blob = g3::openBlob(aligned.data(), size, {.verifyChecksum = false, .maxValues = 1 << 16});
  if (!blob) return 0;
  const int clip = blob.model.clips.empty() ? g3::kAbsent : 0;
  forEachPosedPrimitive(blob.model, blob.model.defaultScene, clip, 0.4f, [](const g3::PosedPrimitive& posed) {
    for (uint32_t i = 0; i < posed.geometry.indexCount; ++i) {
      [[maybe_unused]] const volatile float kept = posed.vertex(posed.geometry.index(i)).normal.x;
    }
  });
  checkDocument(unbake(blob.model));
  return 0;
}
