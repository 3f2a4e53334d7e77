#include "tasks/overview/overviews.hpp"

#include <stb_image_resize.h>

#include <algorithm>
#include <system_error>

#include "base/encode/sheet.hpp"
#include "base/image/image_file.hpp"

namespace meshkiln {

Overviews::Overviews(const RunRecord& run, OutputGuard& guard) : guard_(guard) {
  if (!run.gallery.empty()) {
    std::error_code ignored;
    if (is_regular_file(run.gallery, ignored) && !isGalleryPage(asText(mapArgument(run.gallery).bytes)))
      throw Error(Fault::Call, {.file = run.gallery.string(),
                                .message = "the gallery would replace this page, which meshkiln did not write",
                                .remedy = "Move the page, or render into another folder"});
    gallery_ = guard.permit(run.gallery);
  }
  if (!run.contactSheet.empty()) {
    sheet_ = guard.permit(run.contactSheet);
    atlas_ = guard.permit(atlasPathOf(run.contactSheet));
  }
}

void Overviews::write(const RecordList& models) const {
  for (const std::optional<OutputPermit>& permit : {gallery_, sheet_, atlas_})
    if (permit) guard_.confirm(*permit);
  if (gallery_) writeGallery(*gallery_, models, guard_);
  if (sheet_) writeContactSheet(*sheet_, *atlas_, models);
}

const OutputRecord* coverOf(const ModelRecord& model) {
  const OutputRecord* cover = nullptr;
  for (const OutputRecord& output : model.outputs) {
    if (output.kind != FileKind::Frame || output.path.ends_with(".npy") || output.path.ends_with(".exr")) continue;
    if (cover == nullptr || (output.label.pass == "color" && cover->label.pass != "color")) cover = &output;
  }
  std::error_code ignored;
  return cover != nullptr && std::filesystem::exists(cover->path, ignored) ? cover : nullptr;
}

Plane<Rgba8> thumbnailOf(const OutputRecord& picture) {
  constexpr int kThumbnailSide = 256;
  Plane<Rgba8> full = loadImage(picture.path), small;
  const int longest = std::max(full.width, full.height);
  if (longest <= kThumbnailSide) return full;
  small.resize(std::max(full.width * kThumbnailSide / longest, 1), std::max(full.height * kThumbnailSide / longest, 1));
  if (stbir_resize_uint8_srgb(full.bytes().data(), full.width, full.height, 0, &small.pixels[0].r, small.width,
                              small.height, 0, 4, 3, 0) == 0)
    throw std::bad_alloc();
  return small;
}

}  // namespace meshkiln
