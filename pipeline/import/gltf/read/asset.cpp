#include "pipeline/import/gltf/read/asset.hpp"

namespace meshkiln::gltf {

bool Asset::uses(std::string_view extension) const {
  return std::ranges::any_of(root()["extensionsUsed"].items(),
                             [&](const Item& name) { return name.text() == extension; });
}

std::span<uint8_t> Asset::allocate(uint64_t size, const Item& place) {
  context.reserveDecoded(size, place.pointer());
  return unpacked.emplace_back(size);
}

}  // namespace meshkiln::gltf
