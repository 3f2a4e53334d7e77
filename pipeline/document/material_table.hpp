// The rows of runtime/include/meshkiln/material_table.inc, as arrays to loop over.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "meshkiln/appearance.hpp"

namespace meshkiln {

struct ParameterRow {
  g3::Parameter parameter;
  std::string_view name;
  std::string_view extension;  ///< Empty for glTF's core.
  std::string_view key;        ///< A path below the material or the extension. Empty where glTF has no place for it.
  bool isInSurface;            ///< The frozen record has a member for it.
};

inline constexpr ParameterRow kParameterRows[] = {
#define MESHKILN_SURFACE_PARAMETER(number, name, Type, extension, key, ...) \
  {g3::Parameter::name, #name, extension, key, true},
#define MESHKILN_PARAMETER(number, name, Type, extension, key, ...) {g3::Parameter::name, #name, extension, key, false},
#include "meshkiln/material_table.inc"
};

struct MapRow {
  g3::MapRole role;
  std::string_view name, extension, key;
};

inline constexpr MapRow kMapRows[] = {
#define MESHKILN_MAP(number, Role, space, extension, key) {g3::MapRole::Role, #Role, extension, key},
#include "meshkiln/material_table.inc"
};

/// The channels of a map, out of "rgba", that multiply a parameter's components.
struct PairRow {
  g3::Parameter parameter;
  g3::MapRole role;
  std::string_view channels;
};

inline constexpr PairRow kPairRows[] = {
#define MESHKILN_PAIR(name, Role, channels) {g3::Parameter::name, g3::MapRole::Role, channels},
#include "meshkiln/material_table.inc"
};

static_assert(
    [] {
      size_t parameters = 0, maps = 0;
      return std::ranges::all_of(kParameterRows,
                                 [&](const auto& row) { return static_cast<size_t>(row.parameter) == parameters++; }) &&
             std::ranges::all_of(kMapRows, [&](const auto& row) { return static_cast<size_t>(row.role) == maps++; });
    }(),
    "a row's stored number is its place in the table");

/// Components past the parameter's own are 0.
using ParameterValue = std::array<float, 4>;

inline ParameterValue valueOf(const g3::Appearance& appearance, g3::Parameter parameter) {
  ParameterValue value{};
  g3::getParameter(appearance, parameter, value.data());
  return value;
}

inline bool isDefault(const g3::Appearance& appearance, g3::Parameter parameter) {
  return valueOf(appearance, parameter) == valueOf({}, parameter);
}

/// The row's JSON pointer below its glTF material.
template <class Row>
std::string gltfPathOf(const Row& row) {
  return (row.extension.empty() ? "" : "/extensions/" + std::string(row.extension)) + '/' + std::string(row.key);
}

}  // namespace meshkiln
