#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace meshkiln {

/// A set of well-mixed 64-bit numbers in one array, a third the size of a std::unordered_set.
class HashSet {
 public:
  bool contains(uint64_t hash) const { return slots_[slotOf(hash | 1)] != 0; }

  /// False if it was there already.
  bool insert(uint64_t hash) {
    if (contains(hash)) return false;
    if (++count_ * 4 > slots_.size() * 3)
      for (const uint64_t old : std::exchange(slots_, std::vector<uint64_t>(2 * slots_.size())))
        if (old != 0) slots_[slotOf(old)] = old;
    slots_[slotOf(hash | 1)] = hash | 1;
    return true;
  }

 private:
  size_t slotOf(uint64_t entry) const {
    size_t slot = (entry >> 1) % slots_.size();
    while (slots_[slot] != 0 && slots_[slot] != entry) slot = (slot + 1) % slots_.size();
    return slot;
  }

  std::vector<uint64_t> slots_ = std::vector<uint64_t>(64);  ///< 0 is empty, so entries have their low bit set.
  size_t count_ = 0;
};

}  // namespace meshkiln
