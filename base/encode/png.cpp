#include "base/encode/png.hpp"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstring>

#include "base/encode/png_filter.hpp"

namespace meshkiln {
namespace {

constexpr size_t kStripBytes = size_t{256} << 10;
constexpr uint64_t kAdlerModulus = 65521;

/// Deflate blocks that end on a byte and refer to nothing before them, so strips can be joined.
struct Strip {
  std::string blocks;
  uint32_t adler = 1;
  size_t plainBytes = 0;
};

/// The checksum of two byte strings in a row, from that of each (RFC 1950).
uint32_t joinAdler(uint32_t first, uint32_t second, size_t secondBytes) {
  const uint64_t carried = (first & 0xFFFF) + kAdlerModulus - 1;
  const uint64_t low = (carried + (second & 0xFFFF)) % kAdlerModulus;
  const uint64_t high = ((first >> 16) + (second >> 16) + secondBytes % kAdlerModulus * carried) % kAdlerModulus;
  return static_cast<uint32_t>(high << 16 | low);
}

/// One for each thread.
class StripCompressor {
 public:
  /// Takes the `count` rows from `first` on, of an image's `bytes`.
  Strip compress(std::span<const uint8_t> bytes, size_t first, size_t count, size_t rowBytes, size_t pixelBytes) {
    constexpr size_t kCountedEvery = 4;  // Of the rows that differ from the one above.
    rowBytes_ = rowBytes;
    stride_ = (rowBytes + kRowSlack + 63) / 64 * 64;
    // The last row is all zeros, for each that repeats the one above, and for what lies above the first.
    filtered_.resize((count + 1) * stride_);
    const uint8_t* const zeros = &filtered_[count * stride_];
    std::memset(&filtered_[count * stride_], 0, stride_);
    rows_.clear();
    SymbolCounts counts{};
    Strip strip{.plainBytes = count * (rowBytes + 1)};
    for (size_t y = first, changed = 0; y < first + count; ++y) {
      const uint8_t *row = &bytes[y * rowBytes], *above = y == 0 ? zeros : row - rowBytes;
      strip.adler = joinAdler(strip.adler, (kPaethFilter + 1) * 0x10001, 1);
      if (rowBytes > kShortestRun && std::memcmp(row, above, rowBytes) == 0) {
        strip.adler = joinAdler(strip.adler, static_cast<uint32_t>(rowBytes % kAdlerModulus) << 16 | 1, rowBytes);
        if (y % kCountedEvery == 0) countRun(rowBytes - 1, counts);
        rows_.push_back(zeros);
        continue;
      }
      uint8_t* const out = &filtered_[(y - first) * stride_];
      filterPaeth(row, above, rowBytes, pixelBytes, out);
      std::memset(out + rowBytes, 0, kRowSlack);
      strip.adler = isal_adler32(strip.adler, out, rowBytes);
      if (changed++ % kCountedEvery == 0) countRow({out, rowBytes}, counts);
      rows_.push_back(out);
    }
    strip.blocks = deflate(PngCodes(counts), zeros);
    if (strip.blocks.size() > strip.plainBytes + kStoredHeaderBytes * count) strip.blocks = store();
    return strip;
  }

 private:
  static constexpr size_t kStoredHeaderBytes = 5, kMostStored = 0xFFFF;

  std::string deflate(const PngCodes& codes, const uint8_t* zeros) {
    constexpr size_t kHeaderRoom = 512;
    packed_.resize(rows_.size() * (rowBytes_ + 1) * PngCodes::kRareBits / 8 + kHeaderRoom);
    BitWriter writer{packed_.data()};
    codes.putHeader(writer);
    for (const uint8_t* row : rows_) {
      codes.putSymbol(kPaethFilter, writer);
      if (row == zeros) {
        codes.putSymbol(0, writer);
        codes.putRun(rowBytes_ - 1, writer);
      } else {
        putRow({row, rowBytes_}, codes, writer);
      }
    }
    codes.putSymbol(kEndOfBlock, writer);
    // An empty stored block brings the strip to a whole byte.
    writer.put(0, 3);
    writer.alignToByte();
    writer.put(0xFFFF0000, 32);
    return {reinterpret_cast<const char*>(packed_.data()), static_cast<size_t>(writer.next - packed_.data())};
  }

  /// For noise, which the codes would make larger.
  std::string store() const {
    std::string plain, blocks;
    for (const uint8_t* row : rows_)
      plain.append(1, kPaethFilter).append(reinterpret_cast<const char*>(row), rowBytes_);
    for (size_t at = 0; at < plain.size(); at += kMostStored) {
      const size_t size = std::min(kMostStored, plain.size() - at);
      for (const size_t byte : {size_t{0}, size, size >> 8, ~size, ~size >> 8}) blocks += static_cast<char>(byte);
      blocks.append(plain, at, size);
    }
    return blocks;
  }

  size_t rowBytes_ = 0, stride_ = 0;
  Buffer<uint8_t> filtered_, packed_;
  std::vector<const uint8_t*> rows_;  ///< In `filtered_`.
};

std::string compressRows(std::span<const uint8_t> bytes, size_t width, size_t pixelBytes) {
  const size_t rowBytes = width * pixelBytes;
  const size_t height = bytes.size() / rowBytes, stripRows = std::max<size_t>(kStripBytes / rowBytes, 1);
  std::vector<Strip> strips((height + stripRows - 1) / stripRows);
  tbb::parallel_for(size_t{0}, strips.size(), [&](size_t i) {
    static thread_local StripCompressor compressor;
    strips[i] =
        compressor.compress(bytes, i * stripRows, std::min(stripRows, height - i * stripRows), rowBytes, pixelBytes);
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
