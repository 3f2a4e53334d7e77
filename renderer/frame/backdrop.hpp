// What glass shows: the frame as drawn without it.
#pragma once

#include "renderer/light/uniforms.hpp"
#include "renderer/scene/posed_scene.hpp"

namespace meshkiln::render {

/// The pixels that refraction and blur can bring into the glass among `draws`.
PixelRect pixelsSeenThroughGlass(std::span<const PosedDraw> draws, const Viewport& viewport);

/// Premultiplies `image` into `backdrop`, whose memory it keeps.
void makeBackdrop(const Image& image, Texture& backdrop);

}  // namespace meshkiln::render
