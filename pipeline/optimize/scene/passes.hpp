// Passes over a whole Document. Each keeps the promises of document.hpp.
#pragma once

#include <array>
#include <vector>

#include "pipeline/document/document.hpp"

namespace meshkiln {

/// Drops meshes, skins, materials, images, cameras and lights that no node reaches, and merges equal images.
void pruneObjects(Document& document);

/// Drops nodes that are in no scene and move no joint, with their tracks.
void pruneNodes(Document& document);

/// Drops uv sets and tangents that no material reads, colours that are all white and influences that are all 0.
void pruneAttributes(Document& document);

/// Joins the primitives of each mesh that share their material and attributes.
void mergePrimitives(Document& document);

/// Moves each rigid mesh that one node draws into that node's nearest animated ancestor, or its root.
void mergeNodes(Document& document);

/// Drops keys, and tracks that hold the rest pose, where that moves no vertex by more than about `error` of the
/// model's size. Clips keep their names and durations.
void reduceKeys(Document& document, float error);

/// For engines that light and texture in display values. Base and vertex colours are no longer linear after it.
void encodeColorsAsSrgb(Document& document);

/// Applies each base colour map's uv transform to its vertices, as uv set 0, for engines with one plain texture.
void keepOnlyBaseColorMaps(Document& document);

/// Splits each skinned mesh whose skin has more than `most` joints into child nodes with a small skin each.
/// Returns the joints that the neediest triangle has; if that is more than `most`, the document is unchanged.
size_t splitSkins(Document& document, size_t most);

/// Mirrors everything in Z and reverses triangles. Doing it twice changes nothing.
void switchHandedness(Document& document);

/// Replaces v with 1 - v. Images stay as they are.
void flipV(Document& document);

/// Drops all images. Their average values go into the materials' factors.
void dropTextures(Document& document);

/// Makes pixels of exactly this colour in base colour maps transparent, and their opaque materials masked.
void applyKeyColor(Document& document, std::array<uint8_t, 3> rgb);

struct ImageLimits {
  int maxSide = 0;  ///< 0 is unlimited.
  bool powerOfTwo = false;
};

/// The width and height that resizeImages() gives the image.
std::array<int, 2> sizeWithin(const Image& image, const ImageLimits& limits);

/// Colour is filtered in linear light, and weighted by alpha where that is opacity.
void resizeImages(Document& document, const ImageLimits& limits);

}  // namespace meshkiln
