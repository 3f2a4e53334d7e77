// What a Document's materials read from each of its images.
#pragma once

#include "base/image/resize.hpp"
#include "pipeline/document/document.hpp"

namespace meshkiln {

struct ImageUse : ChannelUse {
  bool isUsed = false;
  bool readsAlpha = false;
  bool holdsDirections = false;  ///< Few bits or shared endpoints would show as facets.
  bool holdsOnlyNormals = true;  ///< Blue follows from red and green.

  void add(g3::MapRole role, g3::AlphaMode alphaMode);
};

std::vector<ImageUse> imageUsesOf(const Document& document);

/// Drops the images that no material uses.
void dropUnusedImages(Document& document);

inline Image imageOfOneColor(Rgba8 color) { return {{1, 1, {color}}}; }

}  // namespace meshkiln
