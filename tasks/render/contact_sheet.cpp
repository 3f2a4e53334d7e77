#include <stb_easy_font.h>
#include <stb_image_resize.h>
#include <tbb/parallel_for.h>

#include "tasks/render/sheet.hpp"
#include "base/image/image_file.hpp"
#include "tasks/render/overviews.hpp"

namespace meshkiln {
namespace {

constexpr int kThumbnailSide = 256;
constexpr int kCaptionHeight = 14;

/// Adds a strip below the picture, with as much of the end of `text` as fits. The font has only ASCII.
void addCaption(render::Image& image, std::string text) {
  std::erase_if(text, [](char byte) { return (byte & 0xC0) == 0x80; });  // One mark for each UTF-8 character.
  std::ranges::replace_if(
      text, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
  while (!text.empty() && stb_easy_font_width(text.data()) > image.width - 4) text.erase(0, 1);
  const int top = image.height;
  image.resize(image.width, top + kCaptionHeight);
  std::fill_n(image.row(top), image.width * kCaptionHeight, render::Rgba8{32, 32, 32, 255});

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
        image.row(y)[x] = {255, 255, 255, 255};
}

}  // namespace

render::Image thumbnailOf(const ModelRecord& model) {
  render::Image full = loadImage(model.frameFiles.begin()->second.path), small;
  const int longest = std::max(full.width, full.height);
  if (longest <= kThumbnailSide) return full;
  small.resize(std::max(full.width * kThumbnailSide / longest, 1), std::max(full.height * kThumbnailSide / longest, 1));
  if (stbir_resize_uint8_srgb(full.bytes().data(), full.width, full.height, 0, &small.pixels[0].r, small.width,
                              small.height, 0, 4, 3, 0) == 0)
    throw std::bad_alloc();
  return small;
}

void writeContactSheet(const Manifest& manifest) {
  std::vector<const ModelRecord*> drawn;
  for (const ModelRecord& model : manifest.models)
    if (!model.frameFiles.empty()) drawn.push_back(&model);
  if (drawn.empty()) return;
  std::vector<render::Image> cells(drawn.size());
  tbb::parallel_for(size_t{0}, drawn.size(), [&](size_t i) {
    cells[i] = thumbnailOf(*drawn[i]);
    addCaption(cells[i], drawn[i]->name);
  });
  Sheet sheet(cells[0].width, cells[0].height, static_cast<int>(cells.size()));
  for (size_t i = 0; i < cells.size(); ++i) sheet.add(cells[i], drawn[i]->name);
  sheet.write(manifest.contactSheet, std::nullopt);
}

}  // namespace meshkiln
