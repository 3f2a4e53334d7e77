// Storage for pixels, texels and vertices.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace meshkiln::render {

/// Aligned for any vector width. Large blocks ask for huge pages, which are several times cheaper to touch first.
void* allocateBlock(size_t bytes);
void freeBlock(void* block);

/// Leaves new elements of plain types unset, as they are about to be overwritten.
template <class T>
struct BlockAllocator {
  using value_type = T;

  BlockAllocator() = default;
  template <class U>
  BlockAllocator(const BlockAllocator<U>&) {}

  T* allocate(size_t count) { return static_cast<T*>(allocateBlock(count * sizeof(T))); }
  void deallocate(T* block, size_t) { freeBlock(block); }
  template <class U>
  void construct(U* place) {
    ::new (static_cast<void*>(place)) U;
  }
  bool operator==(const BlockAllocator&) const { return true; }
};

template <class T>
using Buffer = std::vector<T, BlockAllocator<T>>;

}  // namespace meshkiln::render
