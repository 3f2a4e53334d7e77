#include "base/encode/sheet.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "base/json/text.hpp"
#include "meshkiln/diagnostic.hpp"

namespace meshkiln {

SheetGrid SheetGrid::of(int cellWidth, int cellHeight, int cells, std::optional<int> columns) {
  const int mostColumns = kLongestSide / cellWidth, mostRows = kLongestSide / cellHeight;
  const int square = static_cast<int>(std::ceil(std::sqrt(cells))), fewest = (cells + mostRows - 1) / mostRows;
  const int across = columns.value_or(std::clamp(std::max(square, fewest), 1, mostColumns));
  const int rows = (cells + across - 1) / across;
  if (across > mostColumns || rows > mostRows)
    throw callError(fmt::format("{} pictures of {}x{} do not fit a sheet, whose limit is {} pixels a side", cells,
                                cellWidth, cellHeight, kLongestSide),
                    columns ? "Change --columns, or lower --size" : "Lower --size or --frames");
  return {cellWidth, cellHeight, across, rows};
}

void SheetGrid::begin(AnyPlane& sheet, const AnyPlane& cell) const {
  std::visit(
      [&]<class Pixel>(const Plane<Pixel>&) {
        Plane<Pixel>& whole = sheet.emplace<Plane<Pixel>>();
        whole.resize(columns * cellWidth, rows * cellHeight);
        std::ranges::fill(whole.pixels, Pixel{});
      },
      cell);
}

void SheetGrid::place(AnyPlane& sheet, int index, const AnyPlane& cell) const {
  std::visit(
      [&]<class Pixel>(const Plane<Pixel>& source) {
        Plane<Pixel>& whole = std::get<Plane<Pixel>>(sheet);
        for (int y = 0; y < std::min(cellHeight, source.height); ++y)
          std::copy_n(source.row(y), std::min(cellWidth, source.width),
                      &whole.at(index % columns * cellWidth, index / columns * cellHeight + y));
      },
      cell);
}

std::string atlasAsJson(const Atlas& atlas, const SheetGrid& grid, const std::filesystem::path& sheet) {
  const auto size = [](int width, int height) { return Json{{"w", width}, {"h", height}}; };
  const auto cellAt = [&](int x, int y) {
    return Json{{"x", x}, {"y", y}, {"w", grid.cellWidth}, {"h", grid.cellHeight}};
  };
  Json frames = Json::array(), meta = {{"app", "meshkiln"},
                                       {"version", "1"},
                                       {"image", sheet.filename().string()},
                                       {"format", "RGBA8888"},
                                       {"size", size(grid.columns * grid.cellWidth, grid.rows * grid.cellHeight)},
                                       {"scale", "1"}};
  for (const AtlasFrame& frame : atlas.frames) {
    const auto [row, column] = std::div(static_cast<int>(frames.size()), grid.columns);
    Json& entry = frames.emplace_back(Json{{"filename", frame.name},
                                           {"frame", cellAt(column * grid.cellWidth, row * grid.cellHeight)},
                                           {"rotated", false},
                                           {"trimmed", false},
                                           {"spriteSourceSize", cellAt(0, 0)},
                                           {"sourceSize", size(grid.cellWidth, grid.cellHeight)}});
    if (frame.milliseconds) entry["duration"] = *frame.milliseconds;
    if (frame.pivot) entry["pivot"] = {{"x", (*frame.pivot)[0]}, {"y", (*frame.pivot)[1]}};
  }
  for (const AtlasTag& tag : atlas.tags)
    meta["frameTags"].push_back({{"name", tag.name}, {"from", tag.first}, {"to", tag.last}, {"direction", "forward"}});
  if (atlas.pixelsPerMetre) meta["pixelsPerMetre"] = *atlas.pixelsPerMetre;
  return jsonText({{"frames", std::move(frames)}, {"meta", std::move(meta)}}, 1);
}

std::filesystem::path atlasPathOf(std::filesystem::path sheet) { return sheet.replace_extension(".json"); }

}  // namespace meshkiln
