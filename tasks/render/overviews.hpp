// Pages and pictures that show a whole run.
#pragma once

#include "meshkiln/plane.hpp"
#include "tasks/run/manifest.hpp"

namespace meshkiln {

/// A static page, with no request to any other place.
void writeGallery(const Manifest& manifest);

void writeContactSheet(const Manifest& manifest);

/// Whichever of the two the manifest asks for.
inline void writeOverviews(const Manifest& manifest) {
  if (!manifest.gallery.empty()) writeGallery(manifest);
  if (!manifest.contactSheet.empty()) writeContactSheet(manifest);
}

/// The model's first frame, at most 256 pixels a side.
Plane<Rgba8> thumbnailOf(const ModelRecord& model);

}  // namespace meshkiln
