// What a file says about itself: its version and its extensions.
#pragma once

#include "pipeline/import/gltf/read/asset.hpp"

namespace meshkiln::gltf {

void checkExtensionLists(Asset& asset);

/// Ends the import unless the file is glTF 2.
void checkVersion(Asset& asset);

}  // namespace meshkiln::gltf
