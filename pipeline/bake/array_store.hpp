// Collects the bulk data of a model that is being baked, and encodes it as streams.
#pragma once

#include <string_view>
#include <unordered_map>

#include "pipeline/bake/baked_model.hpp"

namespace meshkiln {

/// What an array is for.
struct ArrayUse {
  Part part;
  const char* role;
};

class ArrayStore {
 public:
  explicit ArrayStore(BakedModel::Storage& storage) : storage_(storage) {}

  /// Keeps `values` alive for as long as the storage.
  template <class T, class Allocator>
  std::span<const T> keep(std::vector<T, Allocator> values) {
    auto owner = std::make_shared<const std::vector<T, Allocator>>(std::move(values));
    storage_.owners.push_back(owner);
    return *owner;
  }

  /// The number of an array with these contents, which is shared with an equal one; kAbsent if there are none.
  template <class T, class Allocator>
  int32_t add(std::vector<T, Allocator> values, Scalar scalar, ArrayUse use) {
    const std::span<const T> kept = keep(std::move(values));
    return addKept({{reinterpret_cast<const uint8_t*>(kept.data()), kept.size_bytes()}, scalar, use.part, use.role});
  }

  /// A stream of `components` floats an element, from a vector of floats or of structs of them.
  /// A `step` above 0 rounds them to its multiples, unless they are too large for it.
  template <class T>
  g3::Stream numbers(std::vector<T> values, size_t components, float step, ArrayUse use) {
    if (values.empty()) return {};
    const std::span floats(reinterpret_cast<const float*>(values.data()), values.size() * sizeof(T) / sizeof(float));
    if (const g3::Stream stream = rounded(floats, components, step, use); stream.array != g3::kAbsent) return stream;
    return {add(std::move(values), Scalar::Float, use), static_cast<uint16_t>(components)};
  }

  /// A stream that holds `values` exactly, in the fewest bytes if `packed` is set, else as 16 or 32-bit integers.
  g3::Stream integers(std::vector<uint32_t> values, size_t components, bool packed, ArrayUse use);

 private:
  int32_t addKept(const BakedArray& array);
  g3::Stream rounded(std::span<const float> values, size_t components, float step, ArrayUse use);

  BakedModel::Storage& storage_;
  std::unordered_map<std::string_view, int32_t> known_[4];  ///< By Scalar.
};

/// The largest power of two that is at most `limit`, whose multiples are exact floats; 0 if there is none.
float stepBelow(float limit);

}  // namespace meshkiln
