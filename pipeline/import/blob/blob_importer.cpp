#include "pipeline/import/blob/blob_importer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/image/decode.hpp"
#include "meshkiln/blob.hpp"
#include "pipeline/bake/unbake.hpp"
#include "pipeline/import/common/upright.hpp"
#include "pipeline/optimize/scene/passes.hpp"

namespace meshkiln {
namespace {

g3::Model openOrRefuse(Bytes file, ImportContext& context) {
  const uint64_t maxBytes = context.settings.limits.decodedBytes;
  const g3::BlobView view = g3::openBlob(file.data(), file.size(), {.maxValues = maxBytes / sizeof(float)});
  if (view) return view.model;
  const std::string pointer = *view.table == '\0' ? "" : fmt::format("/{}", view.table);
  if (view.status == g3::BlobStatus::NewerVersion)
    context.refuse(Code::BLOB_VERSION_NEWER, pointer,
                   fmt::format("the blob has format version {}, and this meshkiln reads up to version {}",
                               loadValue<uint32_t>(file.data() + offsetof(g3::BlobHeader, version)), g3::kBlobVersion));
  if (view.status == g3::BlobStatus::TooLarge)
    context.refuse(Code::LIMIT_EXCEEDED, pointer,
                   fmt::format("unpacked, the blob passes the decoded-bytes limit of {}", maxBytes));
  context.refuse(Code::BLOB_INVALID, pointer, describe(view.status));
}

void decodeStored(Bytes encoded, Image& image, ImportContext& context) {
  context.reserveDecoded(sizeof(Rgba8) * image.width * image.height, "/textures");
  try {
    image = {decodeImage(encoded, std::max(image.width, image.height)), image.name, encoded.size()};
  } catch (const Error& error) {
    context.refuse(Code::BLOB_INVALID, "/textures", error.diagnostic().message);
  }
  if (context.settings.keepImageFiles) image.file = share({encoded.begin(), encoded.end()});
}

}  // namespace

Document importBlob(Bytes file, ImportContext& context) {
  const g3::Model model = openOrRefuse(file, context);
  for (uint32_t i = 0; i < model.textures.size(); ++i)
    context.checkLimit(&InputLimits::imageSide, std::max(model.textures[i].width, model.textures[i].height),
                       fmt::format("/textures/{}", i));
  Document document = unbake(model);
  document.format = "mkb";
  for (Image& image : document.images)
    if (const SharedBytes encoded = std::exchange(image.file, {}); image.empty())
      decodeStored(encoded.bytes, image, context);
  if ((model.conventions & g3::kLeftHanded) != 0) switchHandedness(document);
  if ((model.conventions & g3::kFlippedV) != 0) flipV(document);
  placeUpright(document, context.settings);
  return document;
}

}  // namespace meshkiln
