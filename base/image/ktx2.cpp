// The KTX 2.0 container: the largest level of its first layer and face.
#include <fmt/core.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>

#include "base/image/codecs.hpp"

namespace meshkiln {
namespace {

enum class Supercompression : uint32_t { None, BasisLz, Zstandard, Zlib };

struct Ktx2Header {
  uint8_t identifier[12];
  uint32_t format, typeSize, width, height, depth, layers, faces, levels;
  Supercompression scheme;
  uint32_t descriptorAt, descriptorBytes, keysAt, keysBytes;
  uint64_t globalAt, globalBytes;
  uint64_t levelAt, levelBytes, levelUnpackedBytes;  ///< The first row of the level index.
};

Bytes ktx2Part(Bytes file, uint64_t at, uint64_t size) {
  if (at > file.size() || size > file.size() - at) throw imageError("the file is cut short");
  return file.subspan(at, size);
}

/// The level's first `size` bytes.
SharedBytes unpackLevel(Bytes level, Supercompression scheme, size_t size) {
  if (scheme == Supercompression::None) return {ktx2Part(level, 0, size)};
  const auto unpacked = std::make_shared<Buffer<uint8_t>>(size);
  uLongf filled = size;
  if (scheme == Supercompression::Zstandard) {
    const std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> stream(ZSTD_createDCtx(), ZSTD_freeDCtx);
    ZSTD_inBuffer in{level.data(), level.size(), 0};
    ZSTD_outBuffer out{unpacked->data(), size, 0};
    filled = ZSTD_isError(ZSTD_decompressStream(stream.get(), &out, &in)) != 0 ? 0 : out.pos;
  } else if (scheme != Supercompression::Zlib ||
             uncompress(unpacked->data(), &filled, level.data(), level.size()) == Z_DATA_ERROR) {
    filled = 0;
  }
  if (filled != size) throw imageError("the KTX2 file's level is damaged, or packed in an unknown way");
  return {*unpacked, unpacked};
}

/// Channels of 8 bits, for Vulkan's R8, R8G8B8 and R8G8B8A8 in UNORM and SRGB. Otherwise 0.
size_t plainChannelsOf(uint32_t format) {
  return format == 9 || format == 15 ? 1 : format == 23 || format == 29 ? 3 : format == 37 || format == 43 ? 4 : 0;
}

}  // namespace

void decodeKtx2(Bytes encoded, Plane<Rgba8>& image) {
  constexpr uint8_t kEtc1sModel = 163, kUastcModel = 166;
  constexpr uint32_t kBc7Unorm = 145, kBc7Srgb = 146;
  constexpr size_t kModelAt = 12;
  const auto header = loadValue<Ktx2Header>(ktx2Part(encoded, 0, sizeof(Ktx2Header)).data());
  const uint8_t model = ktx2Part(encoded, header.descriptorAt, kModelAt + 1)[kModelAt];
  const Bytes level = ktx2Part(encoded, header.levelAt, header.levelBytes);
  if (header.depth > 1) throw imageError("the KTX2 file holds a volume, not a picture");

  if (model == kEtc1sModel && header.scheme == Supercompression::BasisLz) {
    const size_t images =
        size_t{std::clamp(header.levels, 1u, 32u)} * std::max(header.layers, 1u) * std::clamp(header.faces, 1u, 6u);
    return decodeEtc1s(ktx2Part(encoded, header.globalAt, header.globalBytes), level, images, image);
  }
  if (model == kUastcModel || header.format == kBc7Unorm || header.format == kBc7Srgb) {
    const SharedBytes blocks = unpackLevel(level, header.scheme, blocksOf(image) * 16);
    const auto decode = model == kUastcModel ? decodeUastcBlock : decodeBc7Block;
    return fillBlocks(image, [&](size_t index) { return decode(&blocks.bytes[index * 16]); });
  }
  const size_t channels = plainChannelsOf(header.format);
  if (channels == 0)
    throw imageError(
        fmt::format("KTX2 of Vulkan format {} is not decoded; encode it as UASTC or ETC1S", header.format));
  const SharedBytes texels = unpackLevel(level, header.scheme, channels * image.width * image.height);
  image.resize(image.width, image.height);
  const uint8_t* from = texels.bytes.data();
  for (Rgba8& pixel : image.pixels) {
    pixel = channels == 1 ? Rgba8{*from, *from, *from, 255}
                          : Rgba8{from[0], from[1], from[2], channels == 4 ? from[3] : uint8_t{255}};
    from += channels;
  }
}

}  // namespace meshkiln
