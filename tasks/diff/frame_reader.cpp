#include "tasks/diff/frame_reader.hpp"

#include <gif_lib.h>
#include <stb_image.h>
#include <webp/mux.h>

#include <algorithm>
#include <climits>

#include "base/encode/png.hpp"
#include "base/image/decode.hpp"
#include "base/image/image_file.hpp"
#include "meshkiln/diagnostic.hpp"

namespace meshkiln {
namespace {

uint32_t bigEndianAt(std::string_view bytes, size_t at, size_t size = 4) {
  uint32_t value = 0;
  for (const char byte : bytes.substr(std::min(at, bytes.size()), size))
    value = value << 8 | static_cast<uint8_t>(byte);
  return value;
}

Rgba8 laidOver(Rgba8 top, Rgba8 below) {
  if (top.a == 255 || top.a == 0) return top.a == 0 ? below : top;
  const int topShare = top.a * 255, belowShare = below.a * (255 - top.a), all = topShare + belowShare;
  Rgba8 result{0, 0, 0, static_cast<uint8_t>((all + 127) / 255)};
  for (size_t i = 0; i < 3; ++i)
    result[i] = static_cast<uint8_t>((top[i] * topShare + below[i] * belowShare + all / 2) / all);
  return result;
}

Plane<Rgba8> pixelsOfGifFrame(const GifFileType& gif, const SavedImage& frame, int transparent) {
  const ColorMapObject* palette = frame.ImageDesc.ColorMap != nullptr ? frame.ImageDesc.ColorMap : gif.SColorMap;
  Plane<Rgba8> plane;
  plane.resize(frame.ImageDesc.Width, frame.ImageDesc.Height);
  for (size_t i = 0; i < plane.pixels.size(); ++i) {
    const int index = frame.RasterBits[i];
    const bool shows = index != transparent && palette != nullptr && index < palette->ColorCount;
    const GifColorType color = shows ? palette->Colors[index] : GifColorType{};
    plane.pixels[i] = {color.Red, color.Green, color.Blue, static_cast<uint8_t>(shows ? 255 : 0)};
  }
  return plane;
}

}  // namespace

FrameReader::FrameReader(const std::filesystem::path& path, int maxSide)
    : path_(path), maxSide_(maxSide), file_(mapArgument(path)) {
  const std::string_view bytes = asText(file_.bytes);
  if (bytes.starts_with("\x89PNG")) readApng();
  if (bytes.starts_with("GIF8")) readGif();
  if (bytes.starts_with("RIFF")) readWebp();
  if (canvas_.empty()) patches_ = {{.decode = [path] { return loadImage(path); }}};
}

void FrameReader::refuse(const std::string& message) const {
  throw Error(Fault::Asset, {.file = path_.string(), .message = message});
}

void FrameReader::beginCanvas(uint32_t width, uint32_t height) {
  if (std::min(width, height) < 1 || std::max(width, height) > static_cast<uint32_t>(maxSide_))
    refuse("its size is past the limit");
  canvas_.resize(static_cast<int>(width), static_cast<int>(height));
  std::ranges::fill(canvas_.pixels, Rgba8{});
}

/// Each frame becomes a PNG of its own, with the file's palette and the frame's size.
void FrameReader::readApng() {
  std::string_view rest = asText(file_.bytes).substr(std::min<size_t>(8, file_.bytes.size())), header;
  std::shared_ptr<std::vector<std::string_view>> rows;
  const auto addPatch = [&](FramePatch patch, std::string_view size) {
    rows = std::make_shared<std::vector<std::string_view>>();
    patch.decode = [rows, start = std::string(size).append(header.substr(8)), this] {
      std::string png = "\x89PNG\r\n\x1a\n";
      appendPngChunk(png, "IHDR", start);
      png += palette_;
      for (const std::string_view part : *rows) appendPngChunk(png, "IDAT", part);
      appendPngChunk(png, "IEND", {});
      return decodeImage(asBytes(png), maxSide_);
    };
    patches_.push_back(std::move(patch));
  };
  for (std::string_view type; type != "IEND";) {
    const size_t length = bigEndianAt(rest, 0);
    if (rest.size() < length + 12) return canvas_.empty() ? void() : refuse("the file is cut short");
    type = rest.substr(4, 4);
    const std::string_view data = rest.substr(8, length);
    if (type == "IHDR" && length == 13) header = data;
    if (type == "acTL") beginCanvas(bigEndianAt(header, 0), bigEndianAt(header, 4));
    if (type == "PLTE" || type == "tRNS") palette_ += rest.substr(0, length + 12);
    rest.remove_prefix(length + 12);
    if (canvas_.empty()) continue;
    if (type == "fcTL" && length == 26) {
      const uint32_t ticks = bigEndianAt(data, 22, 2);
      addPatch({bigEndianAt(data, 12), bigEndianAt(data, 16), bigEndianAt(data, 20, 2) / (ticks == 0 ? 100.0 : ticks),
                data[25] != 0, static_cast<FramePatch::Disposal>(std::min(bigEndianAt(data, 24, 1), 2u))},
               data.substr(4, 8));
    }
    // An image before the first frame is what a viewer without animation shows.
    if (type == "IDAT" && !rows) addPatch({.disposal = FramePatch::Disposal::Clear}, header.substr(0, 8));
    if (rows && (type == "IDAT" || (type == "fdAT" && length > 4)))
      rows->push_back(data.substr(type == "IDAT" ? 0 : 4));
  }
}

void FrameReader::readGif() {
  const auto close = [](GifFileType* opened) { DGifCloseFile(opened, nullptr); };
  const std::shared_ptr<GifFileType> gif(DGifOpenFileName(path_.c_str(), nullptr), close);
  if (!gif || DGifSlurp(gif.get()) != GIF_OK) refuse("the GIF is damaged");
  beginCanvas(gif->SWidth, gif->SHeight);
  for (int i = 0; i < gif->ImageCount; ++i) {
    GraphicsControlBlock control{};
    DGifSavedExtensionToGCB(gif.get(), i, &control);
    const SavedImage& frame = gif->SavedImages[i];
    patches_.push_back({static_cast<uint32_t>(frame.ImageDesc.Left), static_cast<uint32_t>(frame.ImageDesc.Top),
                        control.DelayTime / 100.0, true,
                        static_cast<FramePatch::Disposal>(std::clamp(control.DisposalMode - DISPOSE_DO_NOT, 0, 2)),
                        [gif, &frame, control] { return pixelsOfGifFrame(*gif, frame, control.TransparentColor); }});
  }
}

void FrameReader::readWebp() {
  const WebPData data{file_.bytes.data(), file_.bytes.size()};
  const std::unique_ptr<WebPMux, decltype(&WebPMuxDelete)> mux(WebPMuxCreate(&data, 0), WebPMuxDelete);
  int count = 0, width = 0, height = 0;
  if (!mux || WebPMuxNumChunks(mux.get(), WEBP_CHUNK_ANMF, &count) != WEBP_MUX_OK || count == 0) return;
  WebPMuxGetCanvasSize(mux.get(), &width, &height);
  beginCanvas(width, height);
  for (int number = 1; number <= count; ++number) {
    WebPMuxFrameInfo frame{};
    if (WebPMuxGetFrame(mux.get(), number, &frame) != WEBP_MUX_OK) refuse("the WebP is damaged");
    std::vector<uint8_t> still(frame.bitstream.bytes, frame.bitstream.bytes + frame.bitstream.size);
    WebPDataClear(&frame.bitstream);
    patches_.push_back({static_cast<uint32_t>(frame.x_offset), static_cast<uint32_t>(frame.y_offset),
                        frame.duration / 1000.0, frame.blend_method == WEBP_MUX_BLEND,
                        static_cast<FramePatch::Disposal>(frame.dispose_method),
                        [still = std::move(still)] { return decodeImage(still); }});
  }
}

std::vector<double> FrameReader::delays() const {
  std::vector<double> seconds;
  for (const FramePatch& patch : patches_) seconds.push_back(patch.seconds);
  return seconds;
}

Plane<Rgba8> FrameReader::next() {
  const FramePatch& patch = patches_[shown_++];
  if (canvas_.empty()) return patch.decode();
  Plane<Rgba8> pixels, frame = canvas_;
  try {
    pixels = patch.decode();
  } catch (const Error& error) {
    refuse(error.diagnostic().message);
  }
  if (int64_t{patch.x} + pixels.width > frame.width || int64_t{patch.y} + pixels.height > frame.height)
    refuse("a frame lies outside the picture");
  for (int y = 0; y < pixels.height; ++y) {
    for (int x = 0; x < pixels.width; ++x) {
      const int across = static_cast<int>(patch.x) + x, down = static_cast<int>(patch.y) + y;
      Rgba8& shown = frame.at(across, down);
      shown = patch.blends ? laidOver(pixels.at(x, y), shown) : pixels.at(x, y);
      if (patch.disposal != FramePatch::Disposal::Restore)
        canvas_.at(across, down) = patch.disposal == FramePatch::Disposal::Keep ? shown : Rgba8{};
    }
  }
  return frame;
}

std::vector<uint16_t> FrameReader::deepPixels() const {
  const auto size = static_cast<int>(std::min<size_t>(file_.bytes.size(), INT_MAX));
  if (stbi_is_16_bit_from_memory(file_.bytes.data(), size) == 0) return {};
  int width = 0, height = 0, channels = 0;
  const std::unique_ptr<uint16_t, void (*)(void*)> pixels(
      stbi_load_16_from_memory(file_.bytes.data(), size, &width, &height, &channels, 4), stbi_image_free);
  if (!pixels) refuse("the pixel data is damaged");
  return {pixels.get(), pixels.get() + size_t{4} * width * height};
}

}  // namespace meshkiln
