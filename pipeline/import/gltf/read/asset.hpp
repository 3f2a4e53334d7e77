// A glTF file on its way in. Each step reports what is wrong with its part and leaves the rest safe to read.
#pragma once

#include <fmt/core.h>

#include <memory>
#include <optional>
#include <set>
#include <utility>

#include "base/json/item.hpp"
#include "pipeline/import/common/context.hpp"
#include "pipeline/import/common/textures.hpp"
#include "pipeline/import/gltf/read/accessor.hpp"

namespace meshkiln::gltf {

struct View {
  Bytes bytes;          ///< Empty if they cannot be had. Otherwise `length` long.
  uint64_t length = 0;  ///< 0 if the file gives no valid one.
  size_t stride = 0;    ///< 0 if the file gives none.
  bool decompressed = false;
  bool hasTarget = false;
  Use use = Use::None;
};

struct Asset {
  ImportContext& context;
  bool isGlb = false;
  std::string_view text;
  std::optional<Bytes> binChunk;
  /// After checkStructure, every value has its type and range and every index names something; those that did not
  /// are null.
  std::shared_ptr<Json> json;
  std::set<std::string_view> extensions;  ///< Those declared as used.
  std::vector<SharedBytes> buffers;       ///< Empty where the data cannot be had.
  std::vector<View> views;
  std::vector<Accessor> accessors;
  std::vector<EncodedImage> images;
  std::vector<std::vector<uint8_t>> unpacked;  ///< Owns what views and accessors do not find in a buffer.

  Item root() const { return Item(*json); }
  bool uses(std::string_view extension) const { return extensions.contains(extension); }

  /// The element of a top-level array that `reference` names.
  Item follow(std::string_view array, const Item& reference) const { return root()[array].at(reference.index()); }

  /// Null if the reference is.
  const Accessor* accessor(const Item& reference) const {
    return reference.index() < 0 ? nullptr : &accessors[reference.index()];
  }

  template <class... Arguments>
  Finding& report(Code code, const Item& place, fmt::format_string<Arguments...> message, Arguments&&... arguments) {
    return context.findings.add(code, place.pointer(), fmt::vformat(message, fmt::make_format_args(arguments...)));
  }

  /// Zeroed memory that lasts as long as the asset, and counts against the limits.
  std::span<uint8_t> allocate(uint64_t size, const Item& place) {
    context.reserveDecoded(size, place.pointer());
    return unpacked.emplace_back(size);
  }
};

/// Splits a GLB into its chunks, and parses the JSON. Ends the import if there is no object to go on with.
void readContainer(Bytes file, Asset& asset);

void readBuffers(Asset& asset);
void readImages(Asset& asset);
void readViews(Asset& asset);
void readAccessors(Asset& asset);

/// Counts all that meshes, skins and clips will unpack against the limits, before any of it is read.
void reserveUnpacking(Asset& asset);

/// A buffer's or a view's EXT_meshopt_compression object, or its KHR_meshopt_compression one.
Item meshoptOf(const Item& holder);
/// Fills `view` from that object.
void decompressMeshopt(Asset& asset, const Item& extension, View& view);

/// Fills the accessors of compressed primitives. Needs an asset with nothing to refuse.
void decompressDraco(Asset& asset);

}  // namespace meshkiln::gltf
