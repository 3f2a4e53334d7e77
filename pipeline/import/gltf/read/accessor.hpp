// Typed elements inside a buffer.
#pragma once

#include <algorithm>
#include <limits>
#include <string>
#include <type_traits>

#include "base/file/input_file.hpp"

namespace meshkiln::gltf {

/// The values are OpenGL's, as the file has them.
enum class Component : uint16_t { Unknown = 0, I8 = 5120, U8, I16, U16, U32 = 5125, F32 };

size_t sizeOf(Component component);

/// What an accessor or a view holds.
enum class Use : uint8_t { None, Vertices, Indices, KeyTimes, KeyValues, BindMatrices, Image, Other };

struct Accessor {
  Component component = Component::Unknown;
  bool normalized = false;
  size_t rows = 0;  ///< 0 for an unknown type.
  size_t columns = 1;
  size_t count = 0;  ///< 0 if the file gives no valid one.
  int view = -1;

  const uint8_t* data = nullptr;  ///< Null if it cannot be read. Otherwise all elements are in bounds.
  size_t stride = 0;              ///< 0 for an accessor without a view, whose elements are all zero.
  bool decompressed = false;      ///< A lossy codec made the data, so it need not match the declared bounds.

  // The checks find these.
  std::vector<double> min, max;  ///< Empty unless validly declared.
  Use use = Use::None;
  bool isRepairable = false;  ///< Numbers that are not finite can be replaced, or are never read.

  size_t width() const { return rows * columns; }
  bool hasFormat() const { return component != Component::Unknown && rows > 0; }

  /// Matrix columns are padded to four bytes.
  size_t columnBytes() const { return columns > 1 ? (rows * sizeOf(component) + 3) & ~size_t{3} : elementBytes(); }
  size_t elementBytes() const { return columns > 1 ? columnBytes() * columns : rows * sizeOf(component); }

  /// Such as "VEC3 float", or "VEC2 u16n" where it is normalized.
  std::string format() const;

  /// Calls `visit` with a value of the components' C++ type.
  template <class Visit>
  void withType(const Visit& visit) const {
    switch (component) {
      case Component::I8:
        return visit(int8_t{});
      case Component::U8:
        return visit(uint8_t{});
      case Component::I16:
        return visit(int16_t{});
      case Component::U16:
        return visit(uint16_t{});
      case Component::U32:
        return visit(uint32_t{});
      default:
        return visit(float{});
    }
  }

  /// Writes each element's components, at most `outWidth` of them, `outStride` numbers after the last element's.
  /// Floats get normalized integers as fractions.
  template <class Number>
  void copyTo(Number* out, size_t outWidth, size_t outStride) const;

  /// All components, in order.
  template <class Number>
  std::vector<Number> read() const {
    std::vector<Number> values(count * width());
    copyTo(values.data(), width(), width());
    return values;
  }
};

}  // namespace meshkiln::gltf
