// The rules of the glTF 2.0 specification and its extensions, in the order in which they run.
#pragma once

#include "pipeline/import/gltf/read/asset.hpp"

namespace meshkiln::gltf {

/// Types, ranges and references, by the tables of schema.hpp. What fails becomes null, or the nearest allowed number.
/// Ends the import if the file is not glTF 2.
void checkStructure(Asset& asset);

// Rules that tie objects together. They need the views and accessors.
void checkLayout(Asset& asset);
void checkImages(Asset& asset);
void checkMaterials(Asset& asset);
void checkMeshes(Asset& asset);
void checkHierarchy(Asset& asset);
void checkCamerasAndLights(Asset& asset);
void checkAnimations(Asset& asset);

/// The numbers inside accessors, by the uses that the checks above found for them.
void checkData(Asset& asset);

/// Notes that `reference` puts its accessor, and that accessor's view, to a use. Each may have only one.
/// Returns the accessor, or null.
Accessor* claimAccessor(Asset& asset, const Item& reference, Use use);
void claimView(Asset& asset, int view, const Item& place, Use use);

/// Reports `code` unless the accessor has one of `formats`, a list such as "VEC3 float, VEC3 i8n".
bool checkFormat(Asset& asset, const Accessor& accessor, std::string_view formats, Code code, const Item& place);

/// A texture of a material, and the TEXCOORD set that it reads.
struct TexCoordUse {
  Item place;
  uint64_t set;
};

struct MaterialNeeds {
  std::vector<TexCoordUse> texCoords;
  bool tangents = false;
};

MaterialNeeds needsOf(const Item& material);

}  // namespace meshkiln::gltf
