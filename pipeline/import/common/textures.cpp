#include "pipeline/import/common/textures.hpp"

#include <fmt/core.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <climits>

#include "base/image/decode.hpp"
#include "base/image/probe.hpp"
#include "base/image/resize.hpp"

namespace meshkiln {
namespace {

constexpr int kFirstUdim = 1001, kUdimColumns = 10, kUdimRows = 10;

/// Above this many bytes of pixels, images that the caller will shrink are never all held at full size.
constexpr uint64_t kMostUnshrunk = uint64_t{1} << 30;

struct TextureJob {
  size_t image;
  ImageHeader header;
  int columns = 1, rows = 1;  ///< Of tiles.
  int width, height;          ///< Of each tile, as it is kept.
  std::string failure;

  uint64_t bytes() const { return sizeof(Rgba8) * columns * rows * width * height; }

  void shrinkTo(int side) {
    const double factor = std::min(1.0, 1.0 * side / std::max({columns * width, rows * height, 1}));
    for (int* length : {&width, &height}) *length = std::max(static_cast<int>(*length * factor), 1);
  }
};

TextureJob planTexture(size_t index, const EncodedImage& source, const ImageHeader& header, ImportContext& context) {
  context.checkLimit(&InputLimits::imageSide, std::max(header.width, header.height), source.pointer);
  TextureJob job{index, header, 1, 1, header.width, header.height, source.failure};
  for (const UdimTile& tile : source.tiles) {
    const ImageHeader own = probeImage(tile.data.bytes);
    context.checkLimit(&InputLimits::imageSide, std::max(own.width, own.height), source.pointer);
    job.columns = std::max(job.columns, tile.column + 1);
    job.rows = std::max(job.rows, tile.row + 1);
    job.width = std::max(job.width, own.width);
    job.height = std::max(job.height, own.height);
  }
  if (!source.tiles.empty()) job.shrinkTo(kMaxImageSide);
  return job;
}

Plane<Rgba8> decodeToSize(Bytes data, const TextureJob& job) {
  Plane<Rgba8> pixels = decodeImage(data, INT_MAX);
  if (pixels.width == job.width && pixels.height == job.height) return pixels;
  return resized(pixels, job.width, job.height, {});
}

Plane<Rgba8> joinTiles(std::span<const UdimTile> tiles, const TextureJob& job) {
  Plane<Rgba8> atlas{job.columns * job.width, job.rows * job.height};
  atlas.pixels.assign(job.bytes() / sizeof(Rgba8), {0, 0, 0, 255});
  for (const UdimTile& tile : tiles) {
    const Plane<Rgba8> part = decodeToSize(tile.data.bytes, job);
    const size_t width = job.width, height = job.height, top = height * (job.rows - 1 - tile.row);
    for (size_t y = 0; y < height; ++y)
      std::copy_n(&part.pixels[y * width], width, &atlas.pixels[((top + y) * job.columns + tile.column) * width]);
  }
  return atlas;
}

void runTextureJob(TextureJob& job, const EncodedImage& source, const ImportContext& context, Image& image) {
  if (!job.failure.empty()) return;
  const bool showsDamage = job.header.format == ImageFormat::Png || job.header.format == ImageFormat::Jpeg;
  if (!context.purpose.pixels && showsDamage && job.header.state == HeaderState::Sound) {
    job.failure = findImageDamage(source.data.bytes);
    return;
  }
  try {
    Plane<Rgba8> pixels = source.tiles.empty() ? decodeToSize(source.data.bytes, job) : joinTiles(source.tiles, job);
    if (!context.purpose.pixels) return;
    static_cast<Plane<Rgba8>&>(image) = std::move(pixels);
    if (context.settings.keepImageFiles && source.tiles.empty() && image.width == job.header.width &&
        image.height == job.header.height)
      image.file = share({source.data.bytes.begin(), source.data.bytes.end()});
  } catch (const Error& error) {
    job.failure = error.diagnostic().message;
  }
}

void reportLoss(const TextureJob& job, const EncodedImage& source, ImportContext& context) {
  const std::string name = source.name.empty() ? std::to_string(job.image) : '"' + source.name + '"';
  Finding finding =
      makeFinding(Code::TEXTURE_UNREADABLE, source.pointer, fmt::format("texture {}: {}", name, job.failure));
  if (context.settings.allowMissingTextures) finding.severity = Severity::Warning;
  if (context.settings.allowMissingTextures || context.purpose.allFindings) finding.handling = Handling::Warn;
  if (!source.isReported || !context.purpose.allFindings) context.findings.add(std::move(finding));
}

/// From uv that run over all the tiles, with the first one's top at v = 0, to the joined image's.
void fitToTiles(g3::Sampling& sampling, const TextureJob& job) {
  float* rows = sampling.uvTransform;
  rows[5] += static_cast<float>(job.rows - 1);
  for (int i = 0; i < 6; ++i) rows[i] /= static_cast<float>(i < 3 ? job.columns : job.rows);
  sampling.wrapU = sampling.wrapV = g3::Wrap::Clamp;
}

}  // namespace

EncodedImage readImageFile(std::string_view reference, size_t index, ImportContext& context,
                           const std::filesystem::path& referrer) {
  const std::string text = toUtf8(reference);
  EncodedImage image{text.substr(text.find_last_of("/\\") + 1), fmt::format("/images/{}", index)};
  const auto read = [&](std::string_view name) {
    return context.readSideFile(name, image.pointer, image.failure, referrer).value_or(SharedBytes());
  };

  constexpr std::string_view kToken = "<udim>";
  const size_t token = lowerCase(reference).find(kToken);
  for (int tile = 0; token != std::string::npos && tile < kUdimColumns * kUdimRows && image.failure.empty(); ++tile) {
    const std::string name = std::string(reference).replace(token, kToken.size(), std::to_string(kFirstUdim + tile));
    if (!context.findSideFile(name, referrer).empty())
      image.tiles.push_back({tile % kUdimColumns, tile / kUdimColumns, read(name)});
  }
  image.data = image.tiles.empty() ? read(reference) : image.tiles[0].data;
  return image;
}

int ImageFiles::indexOf(std::string_view reference, const std::filesystem::path& referrer) {
  const auto [entry, isNew] = indices_.try_emplace({std::string(reference), referrer.parent_path()}, images.size());
  if (isNew) images.push_back(readImageFile(reference, images.size(), context_, referrer));
  return entry->second;
}

bool isMapWanted(const ImportSettings& settings, g3::MapRole role, bool showsAlpha) {
  if (role == g3::MapRole::BaseColor && settings.alphaMapsOnly) return showsAlpha;
  return (settings.texturesWanted >> static_cast<int>(role) & 1) != 0;
}

std::vector<Image> loadImages(const std::vector<EncodedImage>& encoded, std::span<TextureMap* const> maps,
                              ImportContext& context, const std::function<void()>& meanwhile) {
  std::vector<std::vector<TextureMap*>> users(encoded.size());
  for (TextureMap* map : maps)
    if (map->image >= 0 && static_cast<size_t>(map->image) < users.size()) users[map->image].push_back(map);

  std::vector<Image> images;
  std::vector<TextureJob> jobs;
  uint64_t bytes = 0;
  for (size_t i = 0; i < encoded.size(); ++i) {
    const ImageHeader header = probeImage(encoded[i].data.bytes);
    images.push_back({{header.width, header.height},
                      encoded[i].name,
                      encoded[i].data.bytes.size(),
                      header.format == ImageFormat::Ktx2,
                      header.isDeep});
    if (!users[i].empty()) bytes += jobs.emplace_back(planTexture(i, encoded[i], header, context)).bytes();
  }
  for (TextureJob& job : jobs) {
    if (bytes > kMostUnshrunk && context.settings.maxTextureSide > 0) job.shrinkTo(context.settings.maxTextureSide);
    if (context.purpose.pixels) context.reserveDecoded(job.bytes(), encoded[job.image].pointer);
  }

  // Isolated, so that a thread which waits here does not start on another model and hold this one up.
  tbb::this_task_arena::isolate([&] {
    tbb::task_group decoding;
    for (TextureJob& job : jobs)
      decoding.run([&] { runTextureJob(job, encoded[job.image], context, images[job.image]); });
    decoding.run_and_wait([&] {
      if (meanwhile) meanwhile();
    });
  });

  for (const TextureJob& job : jobs) {
    if (!job.failure.empty()) reportLoss(job, encoded[job.image], context);
    for (TextureMap* map : users[job.image]) {
      if (!encoded[job.image].tiles.empty()) fitToTiles(map->sampling, job);
      if (!job.failure.empty()) *map = {};
    }
  }
  return images;
}

void loadTextures(const std::vector<EncodedImage>& encoded, Document& document, ImportContext& context,
                  const std::function<void()>& meanwhile) {
  std::vector<TextureMap*> maps;
  for (Material& material : document.materials) {
    for (size_t role = 0; role < material.maps.size(); ++role) {
      if (isMapWanted(context.settings, static_cast<g3::MapRole>(role),
                      material.surface.alphaMode != g3::AlphaMode::Opaque))
        maps.push_back(&material.maps[role]);
      else
        material.maps[role] = {};
    }
  }
  document.images = loadImages(encoded, maps, context, meanwhile);
}

}  // namespace meshkiln
