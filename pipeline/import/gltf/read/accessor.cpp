#include "pipeline/import/gltf/read/accessor.hpp"

#include <fmt/core.h>

namespace meshkiln::gltf {
namespace {

template <class Number, class Stored>
Number convertComponent(Stored value, bool normalized) {
  if constexpr (std::is_floating_point_v<Number> && std::is_integral_v<Stored>) {
    const auto largest = static_cast<Number>(std::numeric_limits<Stored>::max());
    if (normalized) return std::max<Number>(static_cast<Number>(value) / largest, -1);
  }
  // Floats are never indices; converting one that is out of range would be undefined.
  if constexpr (std::is_integral_v<Number> && std::is_floating_point_v<Stored>) return 0;
  return static_cast<Number>(value);
}

}  // namespace

size_t sizeOf(Component component) {
  if (component == Component::I8 || component == Component::U8) return 1;
  return component == Component::I16 || component == Component::U16 ? 2 : 4;
}

std::string Accessor::format() const {
  constexpr const char* kNames[] = {"i8", "u8", "i16", "u16", "", "u32", "float"};
  const std::string type = width() == 1 ? "SCALAR" : fmt::format("{}{}", columns > 1 ? "MAT" : "VEC", rows);
  const char* name = hasFormat() ? kNames[static_cast<int>(component) - static_cast<int>(Component::I8)] : "unknown";
  return fmt::format("{} {}{}", type, name, normalized ? "n" : "");
}

template <class Number>
void Accessor::copyTo(Number* out, size_t outWidth, size_t outStride) const {
  const size_t taken = std::min(outWidth, width());
  size_t offsets[16] = {};
  for (size_t c = 0; c < taken; ++c) offsets[c] = c / rows * columnBytes() + c % rows * sizeOf(component);
  withType([&]<class Stored>(Stored) {
    if (std::is_same_v<Stored, Number> && taken == outStride && stride == taken * sizeof(Number) && count > 0) {
      std::memcpy(out, data, count * stride);
      return;
    }
    for (size_t i = 0; i < count; ++i)
      for (size_t c = 0; c < taken; ++c)
        out[i * outStride + c] =
            convertComponent<Number>(loadValue<Stored>(data + i * stride + offsets[c]), normalized);
  });
}

template void Accessor::copyTo(double*, size_t, size_t) const;
template void Accessor::copyTo(float*, size_t, size_t) const;
template void Accessor::copyTo(uint16_t*, size_t, size_t) const;
template void Accessor::copyTo(uint32_t*, size_t, size_t) const;

}  // namespace meshkiln::gltf
