#include "meshkiln/blob.hpp"

#include <random>

#include "pipeline/bake/array_store.hpp"
#include "pipeline/bake/pixels.hpp"
#include "pipeline/bake/unbake.hpp"
#include "pipeline/emit/emit.hpp"
#include "tests/support/random_document.hpp"

namespace meshkiln::test {
namespace {

g3::BlobView openBytes(const std::string& blob, bool verifyChecksum = true) {
  return g3::openBlob(blob.data(), blob.size(), {verifyChecksum, 1 << 16});
}

std::string compactBlob(uint32_t seed) { return emitBlob(bake(randomDocument(seed), {Quantization(), true})).bytes; }

TEST(Blob, ComesBackByteForByteThroughADocument) {
  for (uint32_t seed = 0; seed < 20; ++seed) {
    const BakedModel baked = bake(randomDocument(seed));
    const Emitted blob = emitBlob(baked);
    const g3::BlobView view = openBytes(blob.bytes);
    ASSERT_TRUE(view) << view.table;
    EXPECT_EQ(blob.sizes.flash, blob.bytes.size());
    EXPECT_TRUE(samePoses(baked.model(), view.model, 0));
    const std::string again = emitBlob(bake(unbake(view.model))).bytes;
    EXPECT_TRUE(emitBlob(bake(unbake(openBytes(again).model))).bytes == again) << "seed " << seed;
    EXPECT_TRUE(samePoses(baked.model(), openBytes(again).model, 0));
    EXPECT_EQ(unbake(view.model).images[1].pixels, randomDocument(seed).images[1].pixels);
  }
}

TEST(Blob, SaysWhyItCannotBeOpened) {
  const std::string blob = compactBlob(1);
  for (size_t size = 0; size < blob.size(); ++size) ASSERT_FALSE(g3::openBlob(blob.data(), size)) << size;
  const auto statusWith = [&](size_t offset) {
    std::string changed = blob;
    changed[offset] += 2;
    return openBytes(changed).status;
  };
  EXPECT_EQ(statusWith(0), g3::BlobStatus::NotABlob);
  EXPECT_EQ(statusWith(4), g3::BlobStatus::NewerVersion);
  EXPECT_EQ(statusWith(10), g3::BlobStatus::Truncated);
  EXPECT_EQ(statusWith(blob.size() - 1), g3::BlobStatus::BadChecksum);
  EXPECT_EQ(g3::openBlob((" " + blob).data() + 1, blob.size()).status, g3::BlobStatus::Misaligned);
  EXPECT_EQ(g3::openBlob(blob.data(), blob.size(), {.maxValues = 100}).status, g3::BlobStatus::TooLarge);
  EXPECT_TRUE(openBytes(blob + "the rest of a flash partition"));
  EXPECT_EQ(g3::crc32(reinterpret_cast<const unsigned char*>("123456789"), 9), 0xCBF43926u);
}

// The sanitizer build turns any stray read here into a failure.
TEST(Blob, WithAnyDamageIsRefusedOrSafeToPose) {
  std::mt19937 random(7);
  const std::string blob = compactBlob(2);
  int refused = 0, opened = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    std::string damaged = blob;
    damaged[random() % blob.size()] = static_cast<char>(random());
    const g3::BlobView view = openBytes(damaged, false);
    ++(view ? opened : refused);
    if (view) posedElements(view.model, view.model.clips.empty() ? kNone : 0, 0.5f), unbake(view.model);
  }
  EXPECT_GT(refused, 150);
  EXPECT_GT(opened, 150);
}

TEST(Streams, PackedIntegersReadBackExactly) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 200; ++trial) {
    const uint32_t components = 1 + random() % 5, spread = 1u << random() % 26;
    std::vector<uint32_t> values((1 + random() % 300) * components);
    for (size_t i = 0; i < values.size(); ++i) values[i] = i / 40 * 999 + random() % spread;
    BakedModel::Storage storage;
    const g3::Stream stream = ArrayStore(storage).integers(values, components, true, {Part::Indices, ""});
    const g3::StreamView view{storage.addresses[stream.array], stream};
    for (size_t i = 0; i < values.size(); ++i) ASSERT_EQ(view.integer(i / components, i % components), values[i]);
  }
}

TEST(Pixels, HaveTheLayoutsThatDisplaysTake) {
  using g3::PixelFormat;
  const std::pair<PixelFormat, std::vector<uint8_t>> layouts[] = {
      {PixelFormat::RGB888, {255, 0, 0, 0, 255, 255}},
      {PixelFormat::RGB565, {0x00, 0xF8, 0xFF, 0x07}},
      {PixelFormat::RGB565_SWAPPED, {0xF8, 0x00, 0x07, 0xFF}},
      {PixelFormat::ARGB4444, {0x00, 0xFF, 0xFF, 0x00}},
      {PixelFormat::RGB444, {0xF0, 0x00, 0xFF}},
      {PixelFormat::GRAY1, {0x40}}};
  for (const auto& [format, bytes] : layouts) {
    Image redThenClearCyan{{2, 1, {{255, 0, 0, 255}, {0, 255, 255, 0}}}};
    EXPECT_EQ(encodePixels(redThenClearCyan, format, Dither::None), bytes);
    const g3::Rgba8 second = g3::texel({format, 2, 1, g3::minStride(format, 2), bytes.data()}, 1, 0);
    EXPECT_EQ(second.g, 255);
    EXPECT_EQ(second.r, format == PixelFormat::GRAY1 ? 255 : 0);
  }
}

TEST(Pixels, DitheringAndBlockCompressionKeepTheAverage) {
  const std::pair<g3::PixelFormat, Dither> cases[] = {{g3::PixelFormat::GRAY1, Dither::Diffusion},
                                                      {g3::PixelFormat::GRAY1, Dither::Pattern},
                                                      {g3::PixelFormat::BC1, Dither::None}};
  for (const auto& [format, dither] : cases) {
    const Image gray{{32, 32, Buffer<Rgba8>(size_t{32} * 32, {64, 64, 64, 64})}};
    const std::vector<uint8_t> bytes = encodePixels(gray, format, dither);
    const Plane<Rgba8> back = decodePixels({format, 32, 32, g3::minStride(format, 32), bytes.data()});
    double sum = 0;
    for (const Rgba8 pixel : back.pixels) sum += pixel.r;
    EXPECT_NEAR(sum / (32 * 32), 64, 3);
  }
}

}  // namespace
}  // namespace meshkiln::test
