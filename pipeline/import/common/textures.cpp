#include "pipeline/import/common/textures.hpp"

#include <fmt/core.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <climits>

#include "base/image/decode.hpp"
#include "base/image/probe.hpp"

namespace meshkiln {
namespace {

struct TextureJob {
  size_t image;
  ImageFormat format;
  std::string failure;
};

std::vector<bool> imagesInUse(const Document& document, size_t count) {
  std::vector<bool> used(count);
  for (const Material& material : document.materials)
    for (const TextureMap& map : material.maps)
      if (map.image >= 0 && static_cast<size_t>(map.image) < count) used[map.image] = true;
  return used;
}

/// Measures every image, and returns the work for those in use.
std::vector<TextureJob> planTextures(const std::vector<EncodedImage>& encoded, Document& document,
                                     ImportContext& context) {
  const std::vector<bool> used = imagesInUse(document, encoded.size());
  std::vector<TextureJob> jobs;
  document.images.clear();
  for (size_t i = 0; i < encoded.size(); ++i) {
    const ImageHeader header = probeImage(encoded[i].data.bytes);
    document.images.push_back({encoded[i].name,
                               header.width,
                               header.height,
                               {},
                               encoded[i].data.bytes.size(),
                               header.format == ImageFormat::Ktx2});
    if (!used[i]) continue;
    context.checkLimit(&InputLimits::imageSide, std::max(header.width, header.height), encoded[i].pointer);
    context.reserveDecoded(uint64_t{4} * header.width * header.height, encoded[i].pointer);
    jobs.push_back({i, header.format, encoded[i].failure});
  }
  return jobs;
}

void runTextureJob(TextureJob& job, Bytes data, bool pixels, Image& image) {
  if (!job.failure.empty()) return;
  const bool showsDamage = job.format == ImageFormat::Png || job.format == ImageFormat::Jpeg;
  if (!pixels && showsDamage && probeImage(data).state == HeaderState::Sound) {
    job.failure = findImageDamage(data);
    return;
  }
  try {
    image.rgba = decodeImage(data, INT_MAX).rgba;
  } catch (const Error& error) {
    job.failure = error.diagnostic().message;
  }
}

void dropTexture(const TextureJob& job, const EncodedImage& source, Document& document, ImportContext& context) {
  const Code code = job.format == ImageFormat::Ktx2 ? Code::TEXTURE_FORMAT_UNSUPPORTED : Code::TEXTURE_UNREADABLE;
  const std::string name = source.name.empty() ? std::to_string(job.image) : '"' + source.name + '"';
  Finding finding = makeFinding(code, source.pointer, fmt::format("texture {}: {}", name, job.failure));
  if (context.settings.allowMissingTextures) finding.severity = Severity::Warning;
  if (context.settings.allowMissingTextures || context.purpose.allFindings) finding.handling = Handling::Warn;
  if (!source.isReported || !context.purpose.allFindings) context.findings.add(std::move(finding));
  for (Material& material : document.materials)
    for (TextureMap& map : material.maps)
      if (map.image == static_cast<int>(job.image)) map = {};
}

}  // namespace

EncodedImage readImageFile(std::string_view reference, size_t index, ImportContext& context) {
  EncodedImage image{std::string(reference.substr(reference.find_last_of("/\\") + 1)),
                     fmt::format("/images/{}", index)};
  image.data = context.readSideFile(reference, image.pointer, image.failure).value_or(SharedBytes());
  return image;
}

void loadTextures(const std::vector<EncodedImage>& encoded, Document& document, ImportContext& context,
                  const std::function<void()>& meanwhile) {
  std::vector<TextureJob> jobs = planTextures(encoded, document, context);
  // Isolated, so that a thread which waits here does not start on another model and hold this one up.
  tbb::this_task_arena::isolate([&] {
    tbb::task_group decoding;
    for (TextureJob& job : jobs)
      decoding.run([&] {
        runTextureJob(job, encoded[job.image].data.bytes, context.purpose.pixels, document.images[job.image]);
      });
    decoding.run_and_wait([&] {
      if (meanwhile) meanwhile();
    });
  });
  for (const TextureJob& job : jobs)
    if (!job.failure.empty()) dropTexture(job, encoded[job.image], document, context);
}

}  // namespace meshkiln
