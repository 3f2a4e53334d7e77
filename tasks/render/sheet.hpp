// Pictures of one size in a grid, with a JSON atlas that says where each lies.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "meshkiln/renderer/image.hpp"

namespace meshkiln {

class Sheet {
 public:
  /// Throws a Fault::Call if the grid would pass the limit on a frame's sides.
  Sheet(int cellWidth, int cellHeight, int cellCount);

  /// Fills the next cell, row by row.
  void add(const render::Image& image, std::string name);

  /// Writes the PNG, and its atlas at atlasPathOf(path).
  void write(const std::filesystem::path& path, std::optional<double> fps) const;

 private:
  int cellWidth_, cellHeight_, columns_;
  render::Image image_;
  std::vector<std::string> names_;
};

std::filesystem::path atlasPathOf(std::filesystem::path sheet);

}  // namespace meshkiln
