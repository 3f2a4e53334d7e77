#include "base/image/probe.hpp"

#include <isa-l/crc.h>
#include <stb_image.h>
#include <webp/decode.h>

#include <algorithm>
#include <climits>
#include <cstdlib>

#include "base/image/codecs.hpp"
#include "base/image/png_chunks.hpp"

namespace meshkiln {
namespace {

int sideOf(uint32_t pixels) { return static_cast<int>(std::min<uint32_t>(pixels, INT_MAX)); }

bool isPngLayout(int depth, int colorType) {
  const bool bytes = depth == 8 || depth == 16, bits = depth == 1 || depth == 2 || depth == 4;
  if (colorType == 0) return bytes || bits;
  if (colorType == 3) return depth == 8 || bits;
  return bytes && (colorType == 2 || colorType == 4 || colorType == 6);
}

/// Whether a gAMA or cHRM chunk holds the values that the PNG specification gives for sRGB, or a linear gamma.
bool describesSrgb(const PngChunk& chunk) {
  if (chunk.type == "gAMA")
    return chunk.data.size() == 4 && (loadBig32(chunk.data.data()) == 45455 || loadBig32(chunk.data.data()) == 100000);
  constexpr uint32_t kPrimaries[] = {31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000};
  for (size_t i = 0; i < 8; ++i)
    if (chunk.data.size() != 32 || loadBig32(&chunk.data[i * 4]) != kPrimaries[i]) return false;
  return true;
}

ImageHeader probePng(Bytes encoded) {
  ImageHeader header{ImageFormat::Png, HeaderState::Truncated};
  bool otherColors = false, declaredSrgb = false;
  PngChunks chunks(encoded);
  while (const auto chunk = chunks.next()) {
    const uint8_t* data = chunk->data.data();
    if (header.width == 0) {
      if (chunk->type != "IHDR" || chunk->data.size() != 13 || !isPngLayout(data[8], data[9]) || loadBig32(data) == 0 ||
          loadBig32(data + 4) == 0)
        return {ImageFormat::Png, HeaderState::Invalid};
      header.width = sideOf(loadBig32(data));
      header.height = sideOf(loadBig32(data + 4));
      header.isDeep = data[8] == 16;
    }
    if (chunk->type == "IDAT") break;
    declaredSrgb |= chunk->type == "sRGB";
    header.hasExtraFeatures |= chunk->type == "iCCP";
    if (chunk->type == "gAMA" || chunk->type == "cHRM") otherColors |= !describesSrgb(*chunk);
    if (chunk->type == "pHYs" && chunk->data.size() == 9)
      header.hasExtraFeatures |= loadBig32(data) != loadBig32(data + 4);
  }
  header.hasExtraFeatures |= otherColors && !declaredSrgb;
  if (chunks.lastType() == "IDAT") header.state = header.width > 0 ? HeaderState::Sound : HeaderState::Invalid;
  return header;
}

/// Reads as far as the frame header. Leaves `at` on the segment after it.
ImageHeader probeJpeg(Bytes encoded, size_t& at) {
  for (at = 2; at + 4 <= encoded.size();) {
    if (encoded[at] != 0xff || encoded[at + 1] == 0) {  // Stray bytes between segments, which decoders pass over.
      if (at == 2) return {ImageFormat::Jpeg, HeaderState::Invalid};
      at = std::min(asText(encoded).find('\xff', at + 1), encoded.size());
      continue;
    }
    const uint8_t marker = encoded[at + 1];
    if (marker == 0xff || marker == 0x01 || (marker >= 0xd0 && marker <= 0xd9)) {  // Padding, or has no length.
      at += marker == 0xff ? 1 : 2;
      continue;
    }
    const size_t length = encoded[at + 2] * 256u + encoded[at + 3];
    if (length < 2) return {ImageFormat::Jpeg, HeaderState::Invalid};
    if (at + 2 + length > encoded.size()) break;
    const uint8_t* segment = &encoded[at];
    at += 2 + length;
    if ((marker & 0xf0) != 0xc0 || marker == 0xc4 || marker == 0xc8 || marker == 0xcc) continue;
    if (length < 8) return {ImageFormat::Jpeg, HeaderState::Invalid};
    const int height = segment[5] * 256 + segment[6], width = segment[7] * 256 + segment[8];
    const bool sound = width > 0 && height > 0 && (segment[9] == 1 || segment[9] == 3 || segment[9] == 4);
    return {ImageFormat::Jpeg, sound ? HeaderState::Sound : HeaderState::Invalid, width, height};
  }
  return {ImageFormat::Jpeg, HeaderState::Truncated};
}

ImageHeader probeWebp(Bytes encoded) {
  WebPBitstreamFeatures features{};
  const VP8StatusCode status = WebPGetFeatures(encoded.data(), encoded.size(), &features);
  if (status != VP8_STATUS_OK)
    return {ImageFormat::WebP, status == VP8_STATUS_NOT_ENOUGH_DATA ? HeaderState::Truncated : HeaderState::Invalid};
  const bool hasProfile = asText(encoded).substr(12).starts_with("VP8X") && (encoded[20] & 0x20) != 0;
  return {ImageFormat::WebP, HeaderState::Sound, features.width, features.height,
          features.has_animation != 0 || hasProfile};
}

ImageHeader probeFixedHeader(ImageFormat format, Bytes encoded, size_t size, size_t widthAt, size_t heightAt) {
  if (encoded.size() < size) return {format, HeaderState::Truncated};
  const int width = sideOf(loadValue<uint32_t>(&encoded[widthAt]));
  const int height = sideOf(loadValue<uint32_t>(&encoded[heightAt]));
  return {format, width > 0 && height > 0 ? HeaderState::Sound : HeaderState::Invalid, width, height};
}

std::string findPngDamage(Bytes encoded) {
  PngChunks chunks(encoded);
  while (const auto chunk = chunks.next()) {
    const uint8_t* data = chunk->data.data();
    if (chunk->type == "IEND") return {};
    if (chunk->type == "IDAT" &&
        crc32_gzip_refl(0, data - 4, chunk->data.size() + 4) != loadBig32(data + chunk->data.size()))
      return "the pixel data fails its checksum";
  }
  return "the file is cut short";
}

/// The size that an uncompressed BMP or TGA file must have; 0 for other files. stb would pad a short one in silence.
uint64_t rawImageBytes(Bytes file, const ImageHeader& header) {
  const uint64_t width = header.width, height = header.height;
  if (asText(file).starts_with("BM")) {
    if (file.size() < 34 || loadValue<uint32_t>(&file[14]) < 40 || (file[30] != 0 && file[30] != 3)) return 0;
    const uint64_t rowBits = width * loadValue<uint16_t>(&file[28]);
    return loadValue<uint32_t>(&file[10]) + (rowBits + 31) / 32 * 4 * (height - 1) + rowBits / 8;
  }
  if (file.size() < 18) return 18;
  const bool isRawTga = file[1] <= 1 && file[2] >= 1 && file[2] <= 3;
  return isRawTga ? 18 + file[0] + width * height * ((file[16] + 7) / 8) : 0;
}

}  // namespace

ImageHeader probeImage(Bytes encoded) {
  const std::string_view text = asText(encoded);
  size_t end = 0;
  if (text.starts_with("\x89PNG\r\n\x1a\n")) return probePng(encoded);
  if (text.starts_with("\xff\xd8")) return probeJpeg(encoded, end);
  if (text.starts_with("RIFF") && text.size() >= 12 && text.substr(8, 4) == "WEBP") return probeWebp(encoded);
  if (text.starts_with("\xabKTX 20\xbb")) return probeFixedHeader(ImageFormat::Ktx2, encoded, 80, 20, 24);
  if (text.starts_with("DDS ")) return probeFixedHeader(ImageFormat::Dds, encoded, 128, 16, 12);
  if (text.starts_with({"II*\0", 4}) || text.starts_with({"MM\0*", 4}) || text.starts_with({"II+\0", 4}))
    return probeTiff(encoded);
  if (text.starts_with("BM") && text.size() >= 54 && loadValue<uint32_t>(&encoded[14]) >= 40 &&
      (loadValue<uint32_t>(&encoded[30]) == 1 || loadValue<uint32_t>(&encoded[30]) == 2))
    return probeFixedHeader(ImageFormat::RunLengthBmp, encoded, 54, 18, 22);
  ImageHeader header;
  if (!encoded.empty() && encoded.size() <= INT_MAX &&
      stbi_info_from_memory(encoded.data(), static_cast<int>(encoded.size()), &header.width, &header.height, nullptr)) {
    header.height = header.height == INT_MIN ? 0 : std::abs(header.height);  // A top-down BMP's is negative.
    const bool isTga = encoded.size() >= 18 && encoded[1] <= 1;              // It alone starts with no letters.
    if (header.width > 0 && header.height > 0)
      return {isTga ? ImageFormat::Tga : ImageFormat::Other, header.state, header.width, header.height};
  }
  return {};
}

std::string findImageDamage(Bytes encoded) {
  const ImageHeader header = probeImage(encoded);
  const ImageFormat format = header.format;
  if ((format == ImageFormat::Other || format == ImageFormat::Tga) && rawImageBytes(encoded, header) > encoded.size())
    return "the file is cut short";
  if (format == ImageFormat::Png) return findPngDamage(encoded);
  if (format == ImageFormat::WebP && loadValue<uint32_t>(&encoded[4]) > encoded.size() - 8)
    return "the file is cut short";
  if (format == ImageFormat::Jpeg) {
    size_t frameEnd = 0;
    probeJpeg(encoded, frameEnd);
    const size_t imageEnd = asText(encoded).rfind("\xff\xd9");
    if (imageEnd == std::string_view::npos || imageEnd < frameEnd) return "the file is cut short";
  }
  return {};
}

}  // namespace meshkiln
