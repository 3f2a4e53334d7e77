// EXT_meshopt_compression, and as much of KHR_meshopt_compression as is the same.
#include <meshoptimizer.h>

#include "pipeline/import/gltf/read/asset.hpp"

namespace meshkiln::gltf {
namespace {

/// The codec asserts these.
bool suitsCodec(std::string_view mode, std::string_view filter, size_t count, size_t stride) {
  if (mode != "ATTRIBUTES")
    return filter == "NONE" && (stride == 2 || stride == 4) && (mode == "INDICES" || count % 3 == 0);
  if (filter == "OCTAHEDRAL") return stride == 4 || stride == 8;
  return filter == "QUATERNION" ? stride == 8 : stride % 4 == 0;
}

bool decodeStream(std::string_view mode, Bytes source, uint8_t* out, size_t count, size_t stride) {
  const auto decode = mode == "ATTRIBUTES" ? meshopt_decodeVertexBuffer
                      : mode == "TRIANGLES"
                          ? static_cast<decltype(&meshopt_decodeVertexBuffer)>(meshopt_decodeIndexBuffer)
                          : static_cast<decltype(&meshopt_decodeVertexBuffer)>(meshopt_decodeIndexSequence);
  return decode(out, count, stride, source.data(), source.size()) == 0;
}

}  // namespace

Item meshoptOf(const Item& holder) {
  return holder.extension(holder.extension("KHR_meshopt_compression") ? "KHR_meshopt_compression"
                                                                      : "EXT_meshopt_compression");
}

void decompressMeshopt(Asset& asset, const Item& extension, View& view) {
  const std::string_view mode = extension["mode"].text(), filter = extension["filter"].text("NONE");
  const uint64_t offset = extension["byteOffset"].whole(), length = extension["byteLength"].whole();
  const uint64_t count = extension["count"].whole(), stride = extension["byteStride"].whole();
  if (!extension["buffer"] || mode.empty() || length == 0 || count == 0 || stride == 0) return;
  const Bytes buffer = asset.buffers[extension["buffer"].index()].bytes;
  if (buffer.empty() || (extension.has("filter") && !extension["filter"])) return;
  if (offset + length > buffer.size() || count * stride != view.length || !suitsCodec(mode, filter, count, stride)) {
    asset.report(Code::COMPRESSED_DATA_INVALID, extension, "its lengths, stride, mode and filter do not agree");
    return;
  }
  constexpr uint8_t kSecondVertexCodec = 0xa1;
  if (filter == "COLOR" || (mode == "ATTRIBUTES" && buffer[offset] == kSecondVertexCodec))
    asset.context.refuse(
        Code::DATA_UNAVAILABLE, extension.pointer(),
        "meshopt's second vertex codec and its colour filter are not read; pack the model again with `gltfpack -cc`");
  const std::span<uint8_t> out = asset.allocate(view.length, extension);
  if (!decodeStream(mode, buffer.subspan(offset, length), out.data(), count, stride)) {
    asset.report(Code::COMPRESSED_DATA_INVALID, extension, "the meshopt data is damaged");
    return;
  }
  if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(out.data(), count, stride);
  if (filter == "QUATERNION") meshopt_decodeFilterQuat(out.data(), count, stride);
  if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(out.data(), count, stride);
  view.bytes = out;
  view.decompressed = true;
}

}  // namespace meshkiln::gltf
