// The memory behind a g3::Model on the host.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "meshkiln/model.hpp"

namespace meshkiln {

/// What bytes are spent on.
enum class Part : uint8_t { Vertices, Indices, Skinning, Morphs, Animation, Textures, Structure };
inline constexpr size_t kPartCount = 7;

/// The C++ type of an array's elements.
enum class Scalar : uint8_t { Float, Uint8, Uint16, Uint32 };

/// One of the numbered arrays of bulk data.
struct BakedArray {
  std::span<const uint8_t> bytes;
  Scalar scalar;
  Part part;
  const char* role;  ///< Of its first use, such as "positions".
};

/// Copies share the memory, which never changes, and model() keeps its address while any of them lives.
class BakedModel {
 public:
  struct Storage {
    g3::Model model;
    std::vector<BakedArray> arrays;
    std::vector<const void*> addresses;
    std::vector<std::shared_ptr<const void>> owners;
  };

  explicit BakedModel(std::shared_ptr<const Storage> storage) : storage_(std::move(storage)) {}

  const g3::Model& model() const { return storage_->model; }
  const std::vector<BakedArray>& arrays() const { return storage_->arrays; }

 private:
  std::shared_ptr<const Storage> storage_;
};

}  // namespace meshkiln
