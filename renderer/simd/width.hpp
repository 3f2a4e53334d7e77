// What code without vectors must know of them.
#pragma once

namespace meshkiln::render {

/// The most 32-bit lanes in a vector of any instruction set. Arrays that kernels run over are padded to it.
inline constexpr int kMaxLanes = 16;

/// The channels of a colour, the samples of a pixel or a position, in whatever vectors every processor has.
using Four = float __attribute__((vector_size(16)));

}  // namespace meshkiln::render
