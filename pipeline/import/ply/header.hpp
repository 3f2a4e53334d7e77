// What a PLY file says that it holds.
#pragma once

#include "pipeline/import/common/context.hpp"

namespace meshkiln::ply {

enum class Encoding : uint8_t { Text, LittleEndian, BigEndian };
enum class Type : uint8_t { Int8, Uint8, Int16, Uint16, Int32, Uint32, Float, Double, Int64, Uint64 };

constexpr size_t sizeOf(Type type) {
  constexpr uint8_t kSizes[] = {1, 1, 2, 2, 4, 4, 4, 8, 8, 8};
  return kSizes[static_cast<size_t>(type)];
}

/// What a property is taken for, whichever of its usual names it has.
enum class Meaning : uint8_t {
  X,
  Y,
  Z,
  NormalX,
  NormalY,
  NormalZ,
  Red,
  Green,
  Blue,
  Alpha,
  U,
  V,
  SplatRed,
  SplatGreen,
  SplatBlue,
  Texture,
  EdgeStart,
  EdgeEnd,
  Corners,
  CornerUvs,
  Other
};

struct Property {
  Meaning meaning;
  Type type;
  std::optional<Type> countType;  ///< Of a list.
};

struct Element {
  std::string name;
  size_t count;
  std::vector<Property> properties;

  /// Null if there is none.
  const Property* find(Meaning meaning) const {
    const auto found = std::ranges::find(properties, meaning, &Property::meaning);
    return found == properties.end() ? nullptr : &*found;
  }
  bool has(Meaning meaning) const { return find(meaning) != nullptr; }
};

struct Header {
  Encoding encoding = Encoding::Text;
  std::vector<Element> elements;
  std::vector<std::string> textures;
  size_t size = 0;  ///< Bytes before the data.
};

/// Refuses a header that counts more than the rest of the file can hold.
Header readHeader(std::string_view file, ImportContext& context);

}  // namespace meshkiln::ply
