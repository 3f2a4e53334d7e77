// Lets headers from either gltf2cpp compile against meshkiln's runtime. To draw them on a host, also include
// meshkiln/graphics3d.hpp, whose class then goes by the name shapoco::gfx3d::Graphics3D too.
#pragma once

#include "shapoco/gfx2d/gfx2d.hpp"

namespace shapoco::gfx3d {

using namespace ::meshkiln::g3;

}  // namespace shapoco::gfx3d
