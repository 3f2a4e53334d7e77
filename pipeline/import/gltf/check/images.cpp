#include <bit>

#include "base/image/probe.hpp"
#include "pipeline/import/gltf/check/checks.hpp"

namespace meshkiln::gltf {
namespace {

constexpr size_t kShortestImage = 14;  ///< In bytes. No format is recognised in less.

struct MediaType {
  ImageFormat format;
  std::string_view name;
  std::string_view extension;  ///< Which allows it; empty for those of the core.
};

constexpr MediaType kMediaTypes[] = {
    {ImageFormat::Png, "image/png"},
    {ImageFormat::Jpeg, "image/jpeg"},
    {ImageFormat::WebP, "image/webp", "EXT_texture_webp"},
    {ImageFormat::Ktx2, "image/ktx2", "KHR_texture_basisu"},
    {ImageFormat::Dds, "image/vnd-ms.dds", "MSFT_texture_dds"},
};

template <class Value>
const MediaType* mediaTypeWith(Value MediaType::*field, Value value) {
  const auto* found = std::ranges::find(kMediaTypes, value, field);
  return found == std::end(kMediaTypes) ? nullptr : found;
}

bool isEnabled(const Asset& asset, const MediaType* type) {
  return type != nullptr && (type->extension.empty() || asset.uses(type->extension));
}

void checkImageObject(Asset& asset, const Item& image) {
  const Item declared = image["mimeType"], view = image["bufferView"];
  if (declared && !isEnabled(asset, mediaTypeWith(&MediaType::name, declared.text())))
    asset
        .report(Code::VALUE_NOT_IN_LIST, declared,
                "\"{:.80}\" is neither image/jpeg nor image/png, and no extension allows it", declared.text())
        .handling = Handling::Ignore;
  if (image.has("bufferView") == static_cast<bool>(image["uri"]))
    asset.report(Code::ONE_OF_MISMATCH, image, "an image needs either a uri or a bufferView").handling =
        Handling::Ignore;
  claimView(asset, view.index(), view, Use::Image);
  if (view && asset.views[view.index()].stride > 0)
    asset.report(Code::IMAGE_BUFFER_VIEW_WITH_BYTESTRIDE, view, "view {} holds an image and has a byteStride",
                 view.index());
}

/// Returns the media type of the data, if it has a sound header.
const MediaType* checkImageData(Asset& asset, const Item& image, EncodedImage& encoded) {
  if (!encoded.failure.empty()) return nullptr;
  const ImageHeader header = probeImage(encoded.data.bytes);
  const MediaType* type = mediaTypeWith(&MediaType::format, header.format);
  const std::string_view uri = image["uri"].text();
  if (uri.starts_with("data:") && (type == nullptr || encoded.data.bytes.size() < kShortestImage ||
                                   lowerCase(uri.substr(5, uri.find_first_of(";,") - 5)) != type->name)) {
    asset.report(Code::INVALID_URI, image["uri"], "the data URI's media type is not that of its data");
    encoded.isReported = true;
    return nullptr;
  }
  if (type == nullptr || (header.format >= ImageFormat::Ktx2 && !isEnabled(asset, type))) {
    const bool isStub = encoded.data.bytes.empty();
    asset.report(isStub ? Code::IMAGE_UNEXPECTED_EOS : Code::IMAGE_UNRECOGNIZED_FORMAT, image,
                 "the data is of no format that glTF allows");
    encoded.isReported = isStub;
    return nullptr;
  }
  if (header.state != HeaderState::Sound) {
    const bool isCut = header.state == HeaderState::Truncated;
    asset.report(isCut ? Code::IMAGE_UNEXPECTED_EOS : Code::IMAGE_DATA_INVALID, image, "the {} header is {}",
                 type->name, isCut ? "cut short" : "damaged");
    encoded.isReported = true;
    return nullptr;
  }
  if (!isEnabled(asset, type))
    asset.report(Code::IMAGE_NON_ENABLED_MIME_TYPE, image, "{} needs {}", type->name, type->extension);
  if (const Item declared = image["mimeType"]; declared && declared.text() != type->name)
    asset.report(Code::IMAGE_MIME_TYPE_INVALID, uri.starts_with("data:") ? image["uri"] : image,
                 "the data is {}, not {:.80}", type->name, declared.text());
  if (!std::has_single_bit(unsigned(header.width)) || !std::has_single_bit(unsigned(header.height)))
    asset.report(Code::IMAGE_NPOT_DIMENSIONS, image, "the image is {}x{}", header.width, header.height);
  if (header.hasExtraFeatures)
    asset.report(Code::IMAGE_FEATURES_UNSUPPORTED, image, "its colour space, pixel shape or animation will be ignored");
  return type;
}

void checkSource(Asset& asset, const Item& source, std::string_view extension,
                 std::span<const MediaType* const> found) {
  if (!source) return;
  const MediaType* actual = found[source.index()];
  const Item declared = asset.follow("images", source)["mimeType"];
  const std::string_view name = declared.text(actual == nullptr ? "" : actual->name);
  const MediaType* type = mediaTypeWith(&MediaType::name, name);
  if (name.empty() || (type != nullptr && type->extension == extension)) return;
  Finding& finding = asset.report(Code::TEXTURE_INVALID_IMAGE_MIME_TYPE, source,
                                  "image {} is {:.80}, which does not belong here", source.index(), name);
  // Khronos's validator does not look inside these, so files that it passes have the fault.
  if (!declared && type->format >= ImageFormat::Ktx2) finding.severity = Severity::Warning;
}

}  // namespace

void checkImages(Asset& asset) {
  std::vector<const MediaType*> found;
  for (const Item& image : asset.root()["images"].items()) {
    if (image) checkImageObject(asset, image);
    found.push_back(checkImageData(asset, image, asset.images[found.size()]));
  }
  for (const Item& texture : asset.root()["textures"].items()) {
    checkSource(asset, texture["source"], "", found);
    for (const MediaType& type : kMediaTypes)
      if (!type.extension.empty())
        checkSource(asset, texture.extension(type.extension)["source"], type.extension, found);
  }
}

}  // namespace meshkiln::gltf
