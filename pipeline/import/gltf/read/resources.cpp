// Buffers and images, from the GLB, a data URI or a side file.
#include "base/text/base64.hpp"
#include "pipeline/import/gltf/read/asset.hpp"

namespace meshkiln::gltf {
namespace {

struct Resource {
  std::optional<SharedBytes> data;
  std::string failure;
  std::optional<std::string> mediaType;  ///< Of a data URI.
};

Resource readDataUri(Asset& asset, const Item& uri) {
  const std::string_view text = uri.text().substr(5);
  const size_t comma = text.find(',');
  const std::string_view header = text.substr(0, comma);
  const std::string mediaType = lowerCase(header.substr(0, header.find(';')));
  std::optional<std::vector<uint8_t>> bytes;
  if (comma != std::string_view::npos && (mediaType.empty() || std::ranges::count(mediaType, '/') == 1)) {
    std::string_view payload = text.substr(comma + 1);
    std::string unescaped;
    if (payload.find('%') != std::string_view::npos) payload = unescaped = decodePercentEscapes(payload);
    bytes = header.ends_with(";base64") ? decodeBase64(payload) : std::vector<uint8_t>(payload.begin(), payload.end());
  }
  if (!bytes) {
    asset.report(Code::INVALID_URI, uri, "the data URI is malformed");
    return {.failure = "its data URI is malformed"};
  }
  if (header.find(";;") != std::string_view::npos)
    asset.report(Code::INVALID_URI, uri, "the data URI has an empty parameter");
  if (asset.isGlb) asset.report(Code::DATA_URI_GLB, uri, "a data URI in a GLB takes a third more room than it need");
  return {share(std::move(*bytes)), "", mediaType};
}

Resource readUri(Asset& asset, const Item& uri) {
  const std::string_view text = uri.text();
  if (asset.isGlb) asset.report(Code::URI_GLB, uri, "a GLB refers to data by URI");
  if (text.starts_with("data:")) return readDataUri(asset, uri);

  const size_t delimiter = text.find_first_of(":/\\?#");
  const bool hasScheme = delimiter != std::string_view::npos && text[delimiter] == ':';
  const std::string scheme = hasScheme ? lowerCase(text.substr(0, delimiter)) : "";
  const bool isMalformed =
      hasScheme && (scheme[0] < 'a' || scheme[0] > 'z' ||
                    scheme.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789+-.") != std::string::npos);
  const bool isAbsolute = hasScheme || text.starts_with('/');
  if (isMalformed)
    asset.report(Code::INVALID_URI, uri, "\"{:.200}\" has a colon but no valid scheme", text);
  else if (isAbsolute)
    asset.report(Code::NON_RELATIVE_URI, uri, "\"{:.200}\" is not relative to the model", text);

  Resource resource;
  resource.data = asset.context.readSideFile(text, uri.pointer(), resource.failure);
  // Whether a buffer or image is needed, and so whether its loss stops the work, is decided where it is used.
  if (!resource.data && !isAbsolute)
    asset.report(Code::IO_ERROR, uri, "{}", resource.failure).handling = Handling::Ignore;
  return resource;
}

Resource readBufferData(Asset& asset, const Item& buffer, bool isFirst) {
  if (const Item uri = buffer["uri"]) {
    Resource resource = readUri(asset, uri);
    if (resource.mediaType && resource.mediaType != "application/octet-stream" &&
        resource.mediaType != "application/gltf-buffer")
      asset.report(Code::BUFFER_DATA_URI_MIME_TYPE_INVALID, uri, "\"{:.80}\" is not a buffer's media type",
                   *resource.mediaType);
    return resource;
  }
  const bool isFallback = meshoptOf(buffer)["fallback"].flag();
  if (!asset.isGlb || !isFirst || buffer.has("uri") || isFallback) return {.failure = "the buffer has no uri"};
  if (!asset.binChunk) {
    asset.report(Code::BUFFER_MISSING_GLB_DATA, buffer, "the buffer has no uri and the GLB has no BIN chunk");
    return {};
  }
  const uint64_t length = buffer["byteLength"].whole();
  if (const uint64_t padded = (length + 3) / 4 * 4; length > 0 && asset.binChunk->size() > padded)
    asset.report(Code::BUFFER_GLB_CHUNK_TOO_BIG, buffer, "the BIN chunk has {} bytes more than the buffer needs",
                 asset.binChunk->size() - padded);
  return {SharedBytes{*asset.binChunk}};
}

}  // namespace

void readBuffers(Asset& asset) {
  std::set<int> viewed;
  for (const Item& view : asset.root()["bufferViews"].items()) viewed.insert(view["buffer"].index());
  for (const Item& buffer : asset.root()["buffers"].items()) {
    const Resource resource = buffer ? readBufferData(asset, buffer, asset.buffers.empty()) : Resource();
    SharedBytes& kept = asset.buffers.emplace_back();
    const uint64_t length = buffer["byteLength"].whole();
    if (!resource.data) {
      const bool isViewed = viewed.contains(static_cast<int>(asset.buffers.size()) - 1);
      if (isViewed && asset.context.findings.find(Code::NON_RELATIVE_URI, buffer["uri"].pointer()) != nullptr)
        asset.report(Code::IO_ERROR, buffer["uri"], "{}", resource.failure);
      for (const Code code : {Code::IO_ERROR, Code::INVALID_URI})
        if (Finding* loss = asset.context.findings.find(code, buffer["uri"].pointer()))
          loss->handling = Handling::Refuse;
    } else if (resource.data->bytes.size() < length) {
      asset.report(Code::BUFFER_BYTE_LENGTH_MISMATCH, buffer, "the data has {} bytes, not the declared {}",
                   resource.data->bytes.size(), length);
    } else {
      kept = {resource.data->bytes.first(length), resource.data->owner};
    }
  }
}

void readImages(Asset& asset) {
  for (const Item& image : asset.root()["images"].items()) {
    EncodedImage& encoded = asset.images.emplace_back(EncodedImage{std::string(image["name"].text()), image.pointer()});
    const int view = image["bufferView"].index();
    if (const Item uri = image["uri"]) {
      Resource resource = readUri(asset, uri);
      encoded.data = resource.data.value_or(SharedBytes());
      encoded.failure = std::move(resource.failure);
      Finding* loss = asset.context.findings.find(Code::IO_ERROR, uri.pointer());
      if (loss != nullptr && asset.context.settings.allowMissingTextures) loss->severity = Severity::Warning;
      encoded.isReported = loss != nullptr || asset.context.findings.find(Code::INVALID_URI, uri.pointer()) != nullptr;
      if (encoded.name.empty() && !uri.text().starts_with("data:")) encoded.name = decodePercentEscapes(uri.text());
    } else if (view >= 0 && !asset.views[view].bytes.empty()) {
      encoded.data.bytes = asset.views[view].bytes;
    } else {
      encoded.failure = "it has no data";
      encoded.isReported = view < 0;
    }
  }
}

}  // namespace meshkiln::gltf
