#include "pipeline/import/gltf/gltf.hpp"

#include "pipeline/import/gltf/convert/convert.hpp"

namespace meshkiln {

Document importGltf(Bytes file, ImportContext& context) {
  gltf::Asset asset{context};
  readContainer(file, asset);
  readBuffers(asset);
  readViews(asset);
  readAccessors(asset);
  readImages(asset);
  context.stopIfRefused();
  return convertAsset(asset);
}

}  // namespace meshkiln
