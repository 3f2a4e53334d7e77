// Where views and accessors lie in their buffers. Only what is proven to fit gets data.
#include "pipeline/import/gltf/read/asset.hpp"

namespace meshkiln::gltf {
namespace {

constexpr uint8_t kZeroElement[64] = {};

View readView(Asset& asset, const Item& item) {
  View view{.length = item["byteLength"].whole(), .stride = item["byteStride"].whole()};
  const Item buffer = asset.follow("buffers", item["buffer"]);
  const uint64_t offset = item["byteOffset"].whole(), available = buffer["byteLength"].whole();
  if (available == 0 || view.length == 0 || (item.has("byteOffset") && !item["byteOffset"])) return view;
  if (offset + view.length > available) {
    asset
        .report(Code::BUFFER_VIEW_TOO_LONG, item[offset >= available ? "byteOffset" : "byteLength"],
                "the view ends at byte {}, and its buffer has {}", offset + view.length, available)
        .compare(static_cast<double>(offset + view.length), static_cast<double>(available));
  } else if (const Bytes bytes = asset.buffers[item["buffer"].index()].bytes; !bytes.empty()) {
    view.bytes = bytes.subspan(offset, view.length);
  } else if (const Item compressed = meshoptOf(item)) {
    decompressMeshopt(asset, compressed, view);
  }
  return view;
}

/// Checks that `length` bytes of `component`s fit where `item` puts them. Returns their start, or null.
const uint8_t* placeInView(Asset& asset, const Item& item, uint64_t length, Component component) {
  const int index = item["bufferView"].index();
  if (index < 0 || (item.has("byteOffset") && !item["byteOffset"])) return nullptr;
  const View& view = asset.views[index];
  const uint64_t offset = item["byteOffset"].whole();
  const uint64_t total = offset + asset.root()["bufferViews"].at(index)["byteOffset"].whole();
  const size_t alignment = sizeOf(component);
  if (offset % alignment != 0)
    asset.report(Code::ACCESSOR_OFFSET_ALIGNMENT, item["byteOffset"], "{} is not a multiple of the component size, {}",
                 offset, alignment);
  if (total % alignment != 0)
    asset.report(Code::ACCESSOR_TOTAL_OFFSET_ALIGNMENT, item,
                 "the offset in the buffer, {}, is not a multiple of the component size, {}", total, alignment);
  if (view.length == 0) return nullptr;
  if (offset + length > view.length) {
    asset
        .report(Code::ACCESSOR_TOO_LONG, offset > view.length ? item["byteOffset"] : item,
                "the data ends at byte {}, and view {} has {}", offset + length, index, view.length)
        .compare(static_cast<double>(offset + length), static_cast<double>(view.length));
    return nullptr;
  }
  return view.bytes.empty() ? nullptr : &view.bytes[offset];
}

/// Bytes from the first element's start to the last one's end; the last matrix column needs no padding.
uint64_t extentOf(const Accessor& accessor, uint64_t count, size_t stride) {
  return stride * (count - 1) + accessor.columnBytes() * (accessor.columns - 1) +
         accessor.rows * sizeOf(accessor.component);
}

Accessor readFormat(const Item& item) {
  Accessor accessor{.normalized = item["normalized"].flag(), .count = item["count"].whole()};
  accessor.component = static_cast<Component>(item["componentType"].whole());
  accessor.view = item["bufferView"].index();
  const std::string_view type = item["type"].text();
  if (!type.empty()) accessor.rows = type == "SCALAR" ? 1 : type.back() - '0';
  if (type.starts_with("MAT")) accessor.columns = accessor.rows;
  return accessor;
}

void placeElements(Asset& asset, const Item& item, Accessor& accessor) {
  if (!item.has("bufferView")) accessor.data = kZeroElement;
  if (accessor.view < 0) return;
  const View& view = asset.views[accessor.view];
  accessor.stride = view.stride > 0 ? view.stride : accessor.elementBytes();
  accessor.decompressed = view.decompressed;
  const uint8_t* data =
      placeInView(asset, item, extentOf(accessor, accessor.count, accessor.stride), accessor.component);
  if (accessor.stride < accessor.elementBytes())
    asset.report(Code::ACCESSOR_SMALL_BYTESTRIDE, item, "the view's stride, {}, is less than an element's {} bytes",
                 view.stride, accessor.elementBytes());
  else
    accessor.data = data;
}

std::vector<uint32_t> readSparseIndices(Asset& asset, const Item& sparse, const Accessor& indices, size_t elements) {
  std::vector<uint32_t> positions = indices.read<uint32_t>();
  for (size_t i = 0; i < positions.size(); ++i) {
    if (i > 0 && positions[i] <= positions[i - 1])
      asset.report(Code::ACCESSOR_SPARSE_INDICES_NON_INCREASING, sparse, "index {} is {}, after {}", i, positions[i],
                   positions[i - 1]);
    if (positions[i] >= elements)
      asset.report(Code::ACCESSOR_SPARSE_INDEX_OOB, sparse, "index {} is {}, and the accessor has {} elements", i,
                   positions[i], elements);
  }
  return positions;
}

/// Gives the accessor a copy of its elements with the sparse ones put in.
void applySparse(Asset& asset, const Item& sparse, Accessor& accessor) {
  const uint8_t* base = std::exchange(accessor.data, nullptr);
  Accessor indices{static_cast<Component>(sparse["indices"]["componentType"].whole()), false, 1, 1,
                   sparse["count"].whole()};
  for (const char* part : {"indices", "values"})
    if (const Item view = sparse[part]["bufferView"]; view && asset.views[view.index()].stride > 0)
      asset.report(Code::BUFFER_VIEW_INVALID_BYTE_STRIDE, view, "a view of sparse data has a byteStride");
  if (indices.count > accessor.count)
    asset.report(Code::ACCESSOR_SPARSE_COUNT_OUT_OF_RANGE, sparse["count"], "{} elements are replaced, out of {}",
                 indices.count, accessor.count);
  if (indices.count == 0 || !indices.hasFormat()) return;
  const size_t size = accessor.elementBytes(), used = extentOf(accessor, 1, size);
  indices.stride = indices.elementBytes();
  indices.data = placeInView(asset, sparse["indices"], indices.count * indices.stride, indices.component);
  const uint8_t* values =
      placeInView(asset, sparse["values"], extentOf(accessor, indices.count, size), accessor.component);
  if (indices.data == nullptr) return;
  const std::vector<uint32_t> positions = readSparseIndices(asset, sparse, indices, accessor.count);
  if (base == nullptr || values == nullptr) return;

  const std::span<uint8_t> dense = asset.allocate(accessor.count * size, sparse);
  if (accessor.stride > 0)
    for (size_t i = 0; i < accessor.count; ++i) std::memcpy(&dense[i * size], base + i * accessor.stride, used);
  for (size_t i = 0; i < positions.size(); ++i)
    if (positions[i] < accessor.count) std::memcpy(&dense[positions[i] * size], values + i * size, used);
  accessor.data = dense.data();
  accessor.stride = size;
}

}  // namespace

void readViews(Asset& asset) {
  for (const Item& item : asset.root()["bufferViews"].items()) asset.views.push_back(readView(asset, item));
}

void readAccessors(Asset& asset) {
  const std::vector<Item> items = asset.root()["accessors"].items();
  uint64_t sparseBytes = 0;
  for (const Item& item : items) {
    Accessor& accessor = asset.accessors.emplace_back(readFormat(item));
    if (!accessor.hasFormat() || accessor.count == 0) continue;
    placeElements(asset, item, accessor);
    if (accessor.data != nullptr) asset.context.checkLimit(&InputLimits::elements, accessor.count, item.pointer());
    if (!item.has("sparse") || accessor.data == nullptr) continue;
    sparseBytes += accessor.count * accessor.elementBytes();
    asset.context.checkLimit(&InputLimits::decodedBytes, sparseBytes, item.pointer());
  }
  for (size_t i = 0; i < items.size(); ++i)
    if (Accessor& accessor = asset.accessors[i]; items[i].has("sparse") && accessor.hasFormat() && accessor.count > 0)
      applySparse(asset, items[i]["sparse"], accessor);
}

}  // namespace meshkiln::gltf
