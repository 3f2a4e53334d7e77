// Lets source that was written for ShapoGFX's textures and colours compile against meshkiln's runtime.
#pragma once

#include "meshkiln/g3.hpp"

namespace shapoco::gfx2d {

using ::meshkiln::g3::BlendMode;
using ::meshkiln::g3::Color;
using ::meshkiln::g3::colorf;
using ::meshkiln::g3::PixelFormat;
using ::meshkiln::g3::Texture;
using ::meshkiln::g3::vec2f;

}  // namespace shapoco::gfx2d
