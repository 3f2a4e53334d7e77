#include "base/encode/png.hpp"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>
#include <stdexcept>

#include "base/encode/png_filter.hpp"

namespace meshkiln {
namespace {

constexpr size_t kStripBytes = size_t{256} << 10;

/// Deflate blocks that end on a byte and refer to nothing before them, so strips can be joined.
struct Strip {
  std::string blocks;
  uint32_t adler = 1;
  size_t plainBytes = 0;
};

/// The checksum of two byte strings in a row, from that of each (RFC 1950).
uint32_t joinAdler(uint32_t first, uint32_t second, size_t secondBytes) {
  constexpr uint64_t kModulus = 65521;
  const uint64_t carried = (first & 0xFFFF) + kModulus - 1;
  const uint64_t low = (carried + (second & 0xFFFF)) % kModulus;
  const uint64_t high = ((first >> 16) + (second >> 16) + secondBytes % kModulus * carried) % kModulus;
  return static_cast<uint32_t>(high << 16 | low);
}

/// One for each thread.
class StripCompressor {
 public:
  /// `rows` follow a row of `rowBytes` in memory, unless they are the `first`.
  Strip compress(std::span<const uint8_t> rows, size_t rowBytes, size_t pixelBytes, bool first) {
    const size_t count = rows.size() / rowBytes;
    const bool repeats = !first && std::memcmp(rows.data(), rows.data() - rowBytes, rows.size()) == 0;
    if (repeats && repeatShape_ == std::pair(rowBytes, count)) return repeat_;
    filtered_.resize(rows.size() + count);
    for (size_t y = 0; y < count; ++y) {
      const uint8_t* row = &rows[y * rowBytes];
      uint8_t* out = &filtered_[y * (rowBytes + 1)];
      *out++ = kPaethFilter;
      filterPaeth(row, first && y == 0 ? std::vector<uint8_t>(rowBytes).data() : row - rowBytes, rowBytes, pixelBytes,
                  out);
    }
    Strip strip = deflate();
    if (repeats) {
      repeat_ = strip;
      repeatShape_ = {rowBytes, count};
    }
    return strip;
  }

 private:
  /// With no history, ISA-L 2.30 seeds its hash table from the address of its stream, and the bytes then differ from
  /// run to run. So a strip begins with a stored block of one byte, which serves as its history.
  Strip deflate() {
    const uint8_t stored[] = {0, 1, 0, 0xFE, 0xFF, kPaethFilter};
    packed_.resize(filtered_.size() + filtered_.size() / 8 + 1024);
    std::ranges::copy(stored, packed_.begin());
    isal_deflate_init(&stream_);
    stream_.level = 1;
    stream_.level_buf = levelBuffer_;
    stream_.level_buf_size = sizeof levelBuffer_;
    stream_.flush = SYNC_FLUSH;
    isal_deflate_set_dict(&stream_, filtered_.data(), 1);
    stream_.next_in = filtered_.data() + 1;
    stream_.avail_in = static_cast<uint32_t>(filtered_.size() - 1);
    stream_.next_out = packed_.data() + sizeof stored;
    stream_.avail_out = static_cast<uint32_t>(packed_.size() - sizeof stored);
    if (isal_deflate(&stream_) != COMP_OK || stream_.avail_out == 0)
      throw std::logic_error("a PNG strip outgrew its buffer");
    return {{reinterpret_cast<const char*>(packed_.data()), sizeof stored + stream_.total_out},
            isal_adler32(1, filtered_.data(), filtered_.size()),
            filtered_.size()};
  }

  isal_zstream stream_;
  alignas(64) uint8_t levelBuffer_[ISAL_DEF_LVL1_DEFAULT];
  Buffer<uint8_t> filtered_, packed_;
  Strip repeat_;  ///< Rows that each equal the one above filter to the same bytes, whatever they show.
  std::pair<size_t, size_t> repeatShape_;
};

std::string compressRows(std::span<const uint8_t> bytes, size_t width, size_t pixelBytes) {
  const size_t rowBytes = width * pixelBytes;
  const size_t stripBytes = std::max<size_t>(kStripBytes / rowBytes, 1) * rowBytes;
  std::vector<Strip> strips((bytes.size() + stripBytes - 1) / stripBytes);
  tbb::parallel_for(size_t{0}, strips.size(), [&](size_t i) {
    static thread_local const std::unique_ptr<StripCompressor> compressor(new StripCompressor);
    const auto rest = bytes.subspan(i * stripBytes);
    strips[i] = compressor->compress(rest.first(std::min(stripBytes, rest.size())), rowBytes, pixelBytes, i == 0);
  });
  size_t total = 16;
  for (const Strip& strip : strips) total += strip.blocks.size();
  std::string stream = "\x78\x01";
  stream.reserve(total);
  uint32_t adler = 1;
  for (const Strip& strip : strips) {
    stream += strip.blocks;
    adler = joinAdler(adler, strip.adler, strip.plainBytes);
  }
  appendBigEndian(stream, 0x0300, 2);  // An empty last block.
  appendBigEndian(stream, adler);
  return stream;
}

/// As IHDR holds it: the bits of a channel, then the colour type.
enum class PngLayout : uint16_t { Gray8 = 0x0800, Gray16 = 0x1000, Rgb8 = 0x0802, Rgba8 = 0x0806 };

std::string pngStart(int width, int height, PngLayout layout) {
  std::string header;
  appendBigEndian(header, static_cast<uint32_t>(width));
  appendBigEndian(header, static_cast<uint32_t>(height));
  appendBigEndian(header, static_cast<uint32_t>(layout), 2);
  header.append(3, '\0');
  std::string file = "\x89PNG\r\n\x1a\n";
  appendPngChunk(file, "IHDR", header);
  return file;
}

template <class Pixel>
std::string pngFile(const Plane<Pixel>& plane, PngLayout layout) {
  std::string file = pngStart(plane.width, plane.height, layout);
  appendPngChunk(file, "IDAT", compressRows(plane.bytes(), static_cast<size_t>(plane.width), sizeof(Pixel)));
  appendPngChunk(file, "IEND", {});
  return file;
}

}  // namespace

void appendBigEndian(std::string& bytes, uint32_t value, int size) {
  while (size-- > 0) bytes += static_cast<char>(value >> (8 * size));
}

void appendPngChunk(std::string& file, std::string_view type, std::string_view contents) {
  file.reserve(file.size() + contents.size() + 32);
  appendBigEndian(file, static_cast<uint32_t>(contents.size()));
  const size_t start = file.size();
  file.append(type).append(contents);
  appendBigEndian(file, crc32_gzip_refl(0, reinterpret_cast<const uint8_t*>(&file[start]), file.size() - start));
}

std::string pngHeader(int width, int height) { return pngStart(width, height, PngLayout::Rgba8); }

std::string compressPngRows(const Plane<Rgba8>& image) {
  return compressRows(image.bytes(), static_cast<size_t>(image.width), sizeof(Rgba8));
}

std::string encodePng(const Plane<Rgba8>& image) { return pngFile(image, PngLayout::Rgba8); }
std::string encodePng(const Plane<Rgb8>& image) { return pngFile(image, PngLayout::Rgb8); }
std::string encodePng(const Plane<uint8_t>& grays) { return pngFile(grays, PngLayout::Gray8); }

std::string encodePng(const Plane<uint16_t>& grays) {
  Plane<uint16_t> bigEndian = grays;
  for (uint16_t& gray : bigEndian.pixels) gray = __builtin_bswap16(gray);
  return pngFile(bigEndian, PngLayout::Gray16);
}

}  // namespace meshkiln
