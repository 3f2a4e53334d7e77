#include <stb_easy_font.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#include "base/encode/sheet.hpp"
#include "base/file/output_file.hpp"
#include "tasks/overview/overviews.hpp"

namespace meshkiln {
namespace {

constexpr int kCaptionHeight = 14;

/// Adds a strip below the picture, with as much of the end of `text` as fits. The font has only ASCII.
void addCaption(Plane<Rgba8>& image, std::string text) {
  std::erase_if(text, [](char byte) { return (byte & 0xC0) == 0x80; });  // One mark for each UTF-8 character.
  std::ranges::replace_if(
      text, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
  while (!text.empty() && stb_easy_font_width(text.data()) > image.width - 4) text.erase(0, 1);

  const int top = image.height;
  image.resize(image.width, top + kCaptionHeight);
  std::fill_n(image.row(top), image.width * kCaptionHeight, Rgba8{32, 32, 32, 255});
  struct Corner {
    float x, y, z;
    uint32_t color;
  };
  std::vector<std::array<Corner, 4>> quads(32 * text.size() + 1);
  quads.resize(stb_easy_font_print(2, static_cast<float>(top + 3), text.data(), nullptr, quads.data(),
                                   static_cast<int>(quads.size() * sizeof quads[0])));
  for (const auto& quad : quads)
    for (int y = static_cast<int>(quad[0].y); y < std::min(static_cast<int>(quad[2].y), image.height); ++y)
      for (int x = static_cast<int>(quad[0].x); x < std::min(static_cast<int>(quad[2].x), image.width); ++x)
        image.at(x, y) = {255, 255, 255, 255};
}

}  // namespace

void writeContactSheet(const OutputPermit& sheet, const OutputPermit& atlas, const RecordList& models) {
  Atlas names;
  std::vector<OutputRecord> covers;
  for (size_t i = 0; i < models.size; ++i) {
    const ModelRecord model = models.at(i);
    if (const OutputRecord* cover = coverOf(model)) {
      covers.push_back(*cover);
      names.frames.push_back({model.name});
    }
  }
  if (covers.empty()) return;

  const auto cellOf = [&](size_t i) {
    Plane<Rgba8> cell = thumbnailOf(covers[i]);
    addCaption(cell, names.frames[i].name);
    return AnyPlane(std::move(cell));
  };
  const AnyPlane first = cellOf(0);
  const SheetGrid grid = SheetGrid::of(viewOf(first).width, viewOf(first).height, static_cast<int>(covers.size()), {});
  AnyPlane whole;
  grid.begin(whole, first);
  tbb::parallel_for(size_t{0}, covers.size(), [&](size_t i) { grid.place(whole, static_cast<int>(i), cellOf(i)); });
  const std::string extension = sheet.path().extension();
  const FrameFormat format = findFrameFormat(extension.empty() ? "" : extension.substr(1)).value_or(FrameFormat::Png);
  writeOutput(sheet, encodeStill(whole, format <= FrameFormat::Bmp ? format : FrameFormat::Png, 90));
  writeOutput(atlas, atlasAsJson(names, grid, sheet.path()));
}

}  // namespace meshkiln
