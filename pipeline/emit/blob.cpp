#include <bit>
#include <cstring>
#include <type_traits>

#include "meshkiln/blob_format.hpp"
#include "pipeline/emit/emit.hpp"
#include "pipeline/emit/fields.hpp"

namespace meshkiln {
namespace {

static_assert(std::endian::native == std::endian::little, "blobs are written from memory as it is");

/// Copies a value member by member, so that the padding between members stays as it is in `to`.
template <class Value>
void copyMembers(const Value& value, char* to) {
  if constexpr (std::is_class_v<Value>) {
    const auto offsetOf = [&](const void* member) {
      return static_cast<const char*>(member) - reinterpret_cast<const char*>(&value);
    };
    std::apply([&](const auto&... members) { (copyMembers(members, to + offsetOf(&members)), ...); }, fieldsOf(value));
  } else {
    std::memcpy(to, &value, sizeof value);
  }
}

/// Adds zeros for `size` bytes and their padding, and returns where they start.
uint32_t grow(std::string& blob, size_t size) {
  const size_t offset = blob.size();
  blob.resize((offset + size + g3::kBlobAlignment - 1) / g3::kBlobAlignment * g3::kBlobAlignment);
  return static_cast<uint32_t>(offset);
}

}  // namespace

Emitted emitBlob(const BakedModel& baked) {
  const g3::Model& model = baked.model();
  const ModelSizes sizes = measureSizes(baked);
  if (sizes.flash > UINT32_MAX)
    throw Error(Fault::Asset,
                {.message = "the blob would pass 4 GiB", .remedy = "Use --compact or --max-texture-size"});
  g3::BlobHeader header{g3::kBlobMagic,     formatVersionOf(model), static_cast<uint32_t>(sizes.flash), 0,
                        model.defaultScene, model.conventions};
  std::string blob;
  blob.reserve(sizes.flash);
  grow(blob, g3::blobHeaderBytes(header.version));

  g3::BlobSection* section = header.tables;
  const auto addTable = [&](const char*, auto table) {
    constexpr size_t kRowBytes = sizeof(*table.rows);
    const uint32_t offset = grow(blob, table.size() * kRowBytes);
    for (size_t row = 0; row < table.size(); ++row) copyMembers(table[row], &blob[offset + row * kRowBytes]);
    *section++ = {offset, table.size()};
  };
  g3::forEachFirstTable(model, addTable);
  if (header.version > 1) {
    g3::LaterBlobHeader later{};
    section = later.tables;
    g3::forEachLaterTable(model, addTable);
    std::memcpy(&blob[sizeof header], &later, sizeof later);
  }

  const auto offsetCount = static_cast<uint32_t>(baked.arrays().size() + 1);
  header.arrayOffsets = {grow(blob, offsetCount * sizeof(uint32_t)), offsetCount};
  std::vector<uint32_t> offsets;
  for (const BakedArray& array : baked.arrays()) {
    offsets.push_back(grow(blob, array.bytes.size()));
    std::memcpy(&blob[offsets.back()], array.bytes.data(), array.bytes.size());
  }
  offsets.push_back(header.size);
  std::memcpy(&blob[header.arrayOffsets.offset], offsets.data(), offsets.size() * sizeof(uint32_t));

  std::memcpy(blob.data(), &header, sizeof header);
  const auto* bytes = reinterpret_cast<const unsigned char*>(blob.data());
  header.checksum = g3::crc32(bytes + g3::kBlobChecksumStart, blob.size() - g3::kBlobChecksumStart);
  std::memcpy(blob.data(), &header, sizeof header);
  return {std::move(blob), sizes};
}

}  // namespace meshkiln
