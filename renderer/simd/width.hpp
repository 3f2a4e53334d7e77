// What code without vectors must know of them.
#pragma once

namespace meshkiln::render {

/// The most 32-bit lanes in a vector of any instruction set. Arrays that kernels run over are padded to it.
inline constexpr int kMaxLanes = 16;

}  // namespace meshkiln::render
