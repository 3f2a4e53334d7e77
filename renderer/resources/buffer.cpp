#include "meshkiln/renderer/buffer.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <new>

namespace meshkiln::render {

void* allocateBlock(size_t bytes) {
  constexpr size_t kHugePage = size_t{2} << 20;
  const bool huge = bytes >= kHugePage;
  void* block = nullptr;
  if (posix_memalign(&block, huge ? kHugePage : 64, bytes) != 0) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  if (huge) madvise(block, bytes, MADV_HUGEPAGE);
#endif
  return block;
}

void freeBlock(void* block) { std::free(block); }

}  // namespace meshkiln::render
