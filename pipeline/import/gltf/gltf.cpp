#include "pipeline/import/gltf/gltf.hpp"

#include "pipeline/import/common/upright.hpp"
#include "pipeline/import/gltf/check/checks.hpp"
#include "pipeline/import/gltf/convert/convert.hpp"

namespace meshkiln {

Document importGltf(Bytes file, ImportContext& context) {
  gltf::Asset asset{context};
  readContainer(file, asset);
  checkStructure(asset);
  readBuffers(asset);
  readViews(asset);
  readAccessors(asset);
  readImages(asset);

  checkLayout(asset);
  checkImages(asset);
  checkMaterials(asset);
  checkMeshes(asset);
  checkHierarchy(asset);
  checkCamerasAndLights(asset);
  checkAnimations(asset);
  reserveUnpacking(asset);
  checkData(asset);
  context.stopIfRefused();

  decompressDraco(asset);
  Document document = convertAsset(asset);
  placeUpright(document, context.settings);
  return document;
}

}  // namespace meshkiln
