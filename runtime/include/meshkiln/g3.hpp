// Models, blobs, poses and static scenes: C++17, with no heap, exceptions or RTTI.
// rasterizer.hpp, fixed_poser.hpp and shapogfx_player.hpp build on it, and are included by name.
#pragma once

#include "meshkiln/blob.hpp"
#include "meshkiln/geometry.hpp"
#include "meshkiln/model.hpp"
#include "meshkiln/pose.hpp"
#include "meshkiln/properties.hpp"
#include "meshkiln/scene.hpp"
#include "meshkiln/scene_walker.hpp"
#include "meshkiln/skinning.hpp"

/// The newest format of generated header that this runtime compiles.
#define MESHKILN_HEADER_VERSION 2
