// Arrays of numbers in any of the stored encodings, each readable in constant time and in place.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "meshkiln/math.hpp"

namespace meshkiln::g3 {

/// In place of an index into one of a Model's tables.
inline constexpr int32_t kAbsent = -1;

enum class Encoding : uint8_t {
  Float32,
  Uint16,
  Uint32,
  /// Integers in blocks of 2^blockShift elements, each block with the fewest bits that span its values. The array is
  /// 32-bit words. It opens with a directory that gives, for each block, the bit at which its first element starts,
  /// then for each component `base << 5 | width`, with a signed base. Bits fill a word from its low end.
  Packed,
};

inline constexpr int kPackedWidthBits = 5;
inline constexpr uint32_t kPackedWidthMask = (1u << kPackedWidthBits) - 1;
inline constexpr uint32_t kWidestPackedField = 25;  ///< So that one 32-bit load holds a field at any bit.

/// Where an array lies and how it is encoded. Its owner knows the number of elements.
struct Stream {
  int32_t array = kAbsent;
  uint16_t components = 0;  ///< Numbers in an element.
  Encoding encoding = Encoding::Float32;
  uint8_t blockShift = 0;
  float step = 1;  ///< A stored integer n stands for n * step.
};

/// A Stream together with its memory. False where the stream is absent.
struct StreamView {
  const void* data = nullptr;
  Stream layout;

  explicit constexpr operator bool() const { return data != nullptr; }

  /// Not for Float32 streams.
  uint32_t integer(size_t element, uint32_t component = 0) const {
    const size_t at = element * layout.components + component;
    if (layout.encoding == Encoding::Packed) return unpack(element, component);
    return layout.encoding == Encoding::Uint16 ? load<uint16_t>(at) : load<uint32_t>(at);
  }

  float number(size_t element, uint32_t component = 0) const {
    if (layout.encoding == Encoding::Float32) return load<float>(element * layout.components + component);
    return static_cast<float>(static_cast<int32_t>(integer(element, component))) * layout.step;
  }

  vec2f vec2(size_t element) const { return {number(element, 0), number(element, 1)}; }
  vec3f vec3(size_t element) const { return {number(element, 0), number(element, 1), number(element, 2)}; }
  vec4f vec4(size_t element) const {
    return {number(element, 0), number(element, 1), number(element, 2), number(element, 3)};
  }

  /// Calls `take(i, component, integer)` for every number of `count` elements, of which i counts from 0 at `first`.
  /// It costs a fraction of integer() for each. Not for Float32 streams.
  template <class Take>
  void forEachInteger(uint32_t first, uint32_t count, Take&& take) const {
    const uint32_t components = layout.components;
    if (layout.encoding != Encoding::Packed) {
      for (uint32_t c = 0; c < components; ++c) {
        size_t at = size_t{first} * components + c;
        if (layout.encoding == Encoding::Uint16) {
          for (uint32_t i = 0; i < count; ++i, at += components) take(i, c, uint32_t{load<uint16_t>(at)});
        } else {
          for (uint32_t i = 0; i < count; ++i, at += components) take(i, c, load<uint32_t>(at));
        }
      }
      return;
    }
    for (uint32_t done = 0; done < count;) {
      const uint32_t element = first + done, inBlock = element & ((1u << layout.blockShift) - 1);
      const uint32_t left = (1u << layout.blockShift) - inBlock, end = count - done < left ? count : done + left;
      const size_t entry = size_t{element >> layout.blockShift} * (components + 1);
      uint32_t elementBits = 0;
      for (uint32_t c = 0; c < components; ++c) elementBits += load<uint32_t>(entry + 1 + c) & kPackedWidthMask;
      // A load starts so far before a field that it ends in the field's last byte, and so never past the array.
      uint32_t loadBit = load<uint32_t>(entry) + inBlock * elementBits - kWidestPackedField;
      const auto* bytes = static_cast<const unsigned char*>(data);
      for (uint32_t c = 0; c < components; ++c) {
        const uint32_t width = load<uint32_t>(entry + 1 + c) & kPackedWidthMask, mask = (1u << width) - 1;
        const auto base = static_cast<uint32_t>(load<int32_t>(entry + 1 + c) >> kPackedWidthBits);
        const uint32_t below = width == 0 ? 0 : kWidestPackedField - width;  // No shift may reach 32.
        loadBit += width;
        for (uint32_t i = done, bit = loadBit; i < end; ++i, bit += elementBits) {
          uint32_t word;
          std::memcpy(&word, bytes + bit / 8, sizeof word);
          take(i, c, base + ((word >> (bit % 8 + below)) & mask));
        }
      }
      done = end;
    }
  }

  /// Copies the numbers of `count` elements to `out`, each element `stride` numbers after the one before.
  void readNumbers(uint32_t first, uint32_t count, float* out, size_t stride) const {
    const size_t components = layout.components;
    if (layout.encoding != Encoding::Float32) {
      forEachInteger(first, count, [out, stride, step = layout.step](uint32_t i, uint32_t c, uint32_t value) {
        out[i * stride + c] = static_cast<float>(static_cast<int32_t>(value)) * step;
      });
    } else if (stride == components) {
      std::memcpy(out, static_cast<const char*>(data) + first * components * sizeof(float),
                  count * components * sizeof(float));
    } else {
      for (size_t i = 0; i < count; ++i)
        for (size_t c = 0; c < components; ++c) out[i * stride + c] = load<float>((first + i) * components + c);
    }
  }

  /// The `index`th value of the array, taken as an array of T.
  template <class T>
  T load(size_t index) const {
    T value;
    std::memcpy(&value, static_cast<const unsigned char*>(data) + index * sizeof(T), sizeof(T));
    return value;
  }

 private:
  uint32_t unpack(size_t element, uint32_t component) const {
    const size_t entry = (element >> layout.blockShift) * (layout.components + 1u);
    uint32_t elementBits = 0, bit = load<uint32_t>(entry);
    for (uint32_t c = 0; c < layout.components; ++c) {
      if (c == component) bit += elementBits;
      elementBits += load<uint32_t>(entry + 1 + c) & kPackedWidthMask;
    }
    bit += static_cast<uint32_t>(element & ((size_t{1} << layout.blockShift) - 1)) * elementBits;

    const uint32_t width = load<uint32_t>(entry + 1 + component) & kPackedWidthMask;
    const auto base = static_cast<uint32_t>(load<int32_t>(entry + 1 + component) >> kPackedWidthBits);
    if (width == 0) return base;
    uint32_t bits = load<uint32_t>(bit / 32) >> (bit % 32);
    if (bit % 32 + width > 32) bits |= load<uint32_t>(bit / 32 + 1) << (32 - bit % 32);
    return base + (bits & ((1u << width) - 1));
  }
};

/// The unit vector at a point of the octahedron unfolded into [-1, 1]^2 (Cigolle et al., JCGT 2014).
inline vec3f fromOctahedral(vec2f point) {
  const float z = 1 - std::fabs(point.x) - std::fabs(point.y);
  const float fold = z < 0 ? -z : 0;
  return normalize(vec3f{point.x + (point.x < 0 ? fold : -fold), point.y + (point.y < 0 ? fold : -fold), z});
}

}  // namespace meshkiln::g3
