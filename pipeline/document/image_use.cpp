#include "pipeline/document/image_use.hpp"

#include "pipeline/document/material_table.hpp"

namespace meshkiln {

void ImageUse::add(g3::MapRole role, g3::AlphaMode alphaMode) {
  const bool isBase = role == g3::MapRole::BaseColor;
  isUsed = true;
  isColor |= holdsColor(role);
  isSeeThrough |= isBase && alphaMode != g3::AlphaMode::Opaque;
  readsAlpha |= isSeeThrough;
  for (const PairRow& pair : kPairRows) readsAlpha |= pair.role == role && pair.channels == "a";
  holdsDirections |= spaceOf(role) == g3::MapSpace::Tangent;
  holdsOnlyNormals &= role == g3::MapRole::Normal || role == g3::MapRole::ClearcoatNormal;
}

std::vector<ImageUse> imageUsesOf(const Document& document) {
  std::vector<ImageUse> uses(document.images.size());
  for (const Material& material : document.materials)
    for (const MapRow& row : kMapRows)
      if (const int image = material.map(row.role).image; image != kNone)
        uses[image].add(row.role, material.surface.alphaMode);
  return uses;
}

void dropUnusedImages(Document& document) {
  const std::vector<ImageUse> uses = imageUsesOf(document);
  std::vector<int> places;
  std::vector<Image> kept;
  for (size_t i = 0; i < uses.size(); ++i) {
    places.push_back(static_cast<int>(kept.size()));
    if (uses[i].isUsed) kept.push_back(std::move(document.images[i]));
  }
  document.images = std::move(kept);
  for (Material& material : document.materials)
    for (TextureMap& map : material.maps)
      if (map.image != kNone) map.image = places[map.image];
}

}  // namespace meshkiln
