// The GLB wrapping, and the JSON inside or without it.
#include <nlohmann/json.hpp>

#include "base/json/text.hpp"
#include "pipeline/import/gltf/read/asset.hpp"

namespace meshkiln::gltf {
namespace {

constexpr size_t kGlbHeaderBytes = 12;
constexpr size_t kChunkHeaderBytes = 8;
constexpr uint32_t kJsonChunk = 0x4e4f534a;
constexpr uint32_t kBinChunk = 0x004e4942;

class GlbReader {
 public:
  GlbReader(Bytes file, Asset& asset) : file_(file), asset_(asset) {}

  /// Whether the container is sound enough for its JSON to be read.
  bool read() {
    if (!readHeader()) return false;
    size_t at = kGlbHeaderBytes;
    for (size_t chunk = 0; at < file_.size() && at != declaredLength_; ++chunk) {
      if (file_.size() - at < kChunkHeaderBytes)
        return fail(Code::GLB_UNEXPECTED_END_OF_CHUNK_HEADER, file_.size(), "the file ends inside a chunk's header");
      const size_t length = word(at);
      readChunk(chunk, at, length);
      at += kChunkHeaderBytes + length;
      if (at > file_.size())
        return fail(Code::GLB_UNEXPECTED_END_OF_CHUNK_DATA, file_.size(),
                    fmt::format("the file ends {} bytes before its last chunk does", at - file_.size()));
    }
    if (at != declaredLength_)
      fail(Code::GLB_LENGTH_MISMATCH, at, fmt::format("the header gives {} bytes, not {}", declaredLength_, at));
    else if (at < file_.size())
      note(Code::GLB_EXTRA_DATA, at, fmt::format("{} bytes follow the last chunk", file_.size() - at));
    return hasJson_;
  }

 private:
  uint32_t word(size_t at) const { return loadValue<uint32_t>(&file_[at]); }

  void note(Code code, size_t offset, std::string message) {
    Finding& finding = asset_.context.findings.add(code, "", std::move(message));
    if (!finding.offset) finding.offset = offset;
  }

  bool fail(Code code, size_t offset, std::string message) {
    note(code, offset, std::move(message));
    return false;
  }

  bool readHeader() {
    if (file_.size() < kGlbHeaderBytes)
      return fail(Code::GLB_UNEXPECTED_END_OF_HEADER, file_.size(), "the file ends inside its 12-byte header");
    if (!asText(file_).starts_with("glTF"))
      return fail(Code::GLB_INVALID_MAGIC, 0, "the file does not start with glTF");
    if (word(4) != 2) return fail(Code::GLB_INVALID_VERSION, 4, fmt::format("the version is {}, not 2", word(4)));
    declaredLength_ = word(8);
    if (declaredLength_ <= kGlbHeaderBytes)
      return fail(Code::GLB_LENGTH_TOO_SMALL, 8, fmt::format("a length of {} leaves no room for a chunk", word(8)));
    return true;
  }

  void readChunk(size_t chunk, size_t at, size_t length) {
    const uint32_t type = word(at + 4);
    const Bytes rest = file_.subspan(at + kChunkHeaderBytes);
    const Bytes data = rest.first(std::min(length, rest.size()));
    if (length % 4 != 0)
      note(Code::GLB_CHUNK_LENGTH_UNALIGNED, at, fmt::format("a chunk's length, {}, is not a multiple of 4", length));
    if (at + kChunkHeaderBytes + length > declaredLength_)
      note(Code::GLB_CHUNK_TOO_BIG, at, fmt::format("a chunk of {} bytes passes the file's declared end", length));
    if (chunk == 0 && type != kJsonChunk) note(Code::GLB_UNEXPECTED_FIRST_CHUNK, at, "the first chunk is not JSON");
    if (type == kJsonChunk) {
      if (length == 0) note(Code::GLB_EMPTY_CHUNK, at, "the JSON chunk is empty");
      if (seenJson_) note(Code::GLB_DUPLICATE_CHUNK, at, "there is a second JSON chunk");
      if (!hasJson_) asset_.text = asText(data);
      hasJson_ |= length > 0 || at + kChunkHeaderBytes < file_.size();
      seenJson_ = true;
    } else if (type == kBinChunk) {
      if (chunk > 1 && !asset_.binChunk) note(Code::GLB_UNEXPECTED_BIN_CHUNK, at, "the BIN chunk is not the second");
      if (length == 0) note(Code::GLB_EMPTY_BIN_CHUNK, at, "the BIN chunk is empty");
      if (asset_.binChunk) note(Code::GLB_DUPLICATE_CHUNK, at, "there is a second BIN chunk");
      if (!asset_.binChunk) asset_.binChunk = data;
    } else {
      note(Code::GLB_UNKNOWN_CHUNK_TYPE, at, fmt::format("a chunk has the unknown type {:#010x}", type));
    }
  }

  Bytes file_;
  Asset& asset_;
  size_t declaredLength_ = 0;
  bool seenJson_ = false;
  bool hasJson_ = false;
};

/// The parser refuses a number beyond a double's range. As the largest power of ten, it is reported at its place.
std::string withoutHugeNumbers(std::string_view text, const JsonOutline& outline) {
  std::string patched(text);
  for (const std::string_view number : outline.hugeNumbers)
    patched.replace(number.data() - text.data(), number.size(), fmt::format("{:<{}}", "1e308", number.size()));
  return patched;
}

void parseText(Asset& asset) {
  ImportContext& context = asset.context;
  const JsonOutline outline = outlineJson(asset.text);
  context.checkLimit(&InputLimits::jsonDepth, outline.depth, "");
  context.checkLimit(&InputLimits::jsonValues, outline.values, "");
  try {
    asset.json = std::make_shared<Json>(
        outline.hugeNumbers.empty() ? parseJson(asset.text) : parseJson(withoutHugeNumbers(asset.text, outline)));
  } catch (const JsonSyntaxError& error) {
    context.findings.add(Code::INVALID_JSON, "", error.message).line = asset.isGlb ? 0 : error.line;
    throw ImportRefused();
  }
  if (asset.text.starts_with("\xef\xbb\xbf"))
    context.findings.add(Code::INVALID_JSON, "", "the text starts with a byte order mark, which glTF forbids")
        .handling = Handling::Ignore;
  if (!asset.json->is_object()) context.refuse(Code::TYPE_MISMATCH, "", "the JSON is not an object");
}

}  // namespace

void readContainer(Bytes file, Asset& asset) {
  asset.text = asText(file);
  const bool namedGlb = extensionOf(asset.context.path) != ".gltf";
  asset.isGlb = asset.text.starts_with("glTF") || namedGlb;
  if (asset.isGlb && !GlbReader(file, asset).read()) {
    asset.context.stopIfRefused();
    asset.context.refuse(Code::INVALID_JSON, "", "there is no JSON chunk");
  }
  parseText(asset);
}

}  // namespace meshkiln::gltf
