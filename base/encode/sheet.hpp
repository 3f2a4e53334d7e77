// Pictures of one size in a grid, and the JSON atlas that says where each lies.
#pragma once

#include <filesystem>

#include "base/encode/still.hpp"

namespace meshkiln {

/// Cells run row by row.
struct SheetGrid {
  int cellWidth = 0, cellHeight = 0;
  int columns = 0, rows = 0;

  /// About square unless `columns` is given. Throws a Fault::Call if a side would pass kLongestSide.
  static SheetGrid of(int cellWidth, int cellHeight, int cells, std::optional<int> columns);

  static constexpr int kLongestSide = 16384;  ///< Pixels; what most GPUs take.

  /// Makes `sheet` an empty one with the pixel type of `cell`.
  void begin(AnyPlane& sheet, const AnyPlane& cell) const;
  /// Threads may place different cells at once.
  void place(AnyPlane& sheet, int index, const AnyPlane& cell) const;
};

struct AtlasFrame {
  std::string name;
  std::optional<int> milliseconds;
  std::optional<std::array<double, 2>> pivot;  ///< As shares of the cell, from its top left.
};

/// The cells from `first` to `last`, which play as one animation.
struct AtlasTag {
  std::string name;
  int first = 0, last = 0;
};

struct Atlas {
  std::vector<AtlasFrame> frames;
  std::vector<AtlasTag> tags;
  std::optional<double> pixelsPerMetre;
};

/// In the "JSON array" layout of TexturePacker and Aseprite, which game engines read.
std::string atlasAsJson(const Atlas& atlas, const SheetGrid& grid, const std::filesystem::path& sheet);

std::filesystem::path atlasPathOf(std::filesystem::path sheet);

}  // namespace meshkiln
