// A rectangle of pixels of one type. This header stands alone, so the renderer uses it without the rest of base/.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <span>
#include <utility>
#include <vector>

namespace meshkiln {

/// Aligned for any vector width. Large blocks ask for huge pages, which are several times cheaper to touch first.
inline void* allocateBlock(size_t bytes) {
  constexpr size_t kHugePage = size_t{2} << 20;
  const bool huge = bytes >= kHugePage;
  void* block = nullptr;
  if (posix_memalign(&block, huge ? kHugePage : 64, bytes) != 0) throw std::bad_alloc();
  if (huge) madvise(block, bytes, MADV_HUGEPAGE);
  return block;
}

/// Leaves new elements of plain types unset, as they are about to be overwritten.
template <class T>
struct BlockAllocator {
  using value_type = T;

  BlockAllocator() = default;
  template <class U>
  BlockAllocator(const BlockAllocator<U>&) {}

  T* allocate(size_t count) { return static_cast<T*>(allocateBlock(count * sizeof(T))); }
  void deallocate(T* block, size_t) { std::free(block); }
  template <class U>
  void construct(U* place) {
    ::new (static_cast<void*>(place)) U;
  }
  bool operator==(const BlockAllocator&) const { return true; }
};

/// Storage for pixels, texels and vertices.
template <class T>
using Buffer = std::vector<T, BlockAllocator<T>>;

/// With straight alpha.
struct Rgba8 {
  uint8_t r, g, b, a;

  /// Red is channel 0.
  uint8_t& operator[](size_t channel) { return reinterpret_cast<uint8_t*>(this)[channel]; }
  uint8_t operator[](size_t channel) const { return reinterpret_cast<const uint8_t*>(this)[channel]; }
  bool operator==(const Rgba8&) const = default;
};

/// Rows run from the top, with no gaps.
template <class Pixel>
struct Plane {
  int width = 0;
  int height = 0;
  Buffer<Pixel> pixels;

  /// Leaves the pixels unset.
  void resize(int newWidth, int newHeight) {
    width = newWidth;
    height = newHeight;
    pixels.resize(static_cast<size_t>(width) * static_cast<size_t>(height));
  }
  bool empty() const { return pixels.empty(); }
  Pixel* row(int y) { return pixels.data() + static_cast<size_t>(y) * static_cast<size_t>(width); }
  const Pixel* row(int y) const { return pixels.data() + static_cast<size_t>(y) * static_cast<size_t>(width); }
  Pixel& at(int x, int y) { return row(y)[x]; }
  const Pixel& at(int x, int y) const { return row(y)[x]; }
  std::span<const uint8_t> bytes() const {
    return {reinterpret_cast<const uint8_t*>(pixels.data()), pixels.size() * sizeof(Pixel)};
  }
  bool operator==(const Plane&) const = default;
};

}  // namespace meshkiln
