// Uses a .mkb blob in place, from flash or a mapped file.
#pragma once

#include <cstddef>
#include <cstdint>

#include "meshkiln/blob_format.hpp"
#include "meshkiln/detail/blob_checker.hpp"
#include "meshkiln/model.hpp"

namespace meshkiln::g3 {

enum class BlobStatus : uint8_t { Ok, NotABlob, NewerVersion, Misaligned, Truncated, BadChecksum, Malformed, TooLarge };

constexpr const char* describe(BlobStatus status) {
  constexpr const char* kTexts[] = {"the blob is sound",
                                    "the data is not a meshkiln blob",
                                    "the blob's format is newer than this runtime",
                                    "the blob does not start at a multiple of 4 bytes",
                                    "the blob is cut short",
                                    "the blob's checksum does not match its contents",
                                    "the blob holds an index, offset or value that is out of range",
                                    "the blob stands for more values than the limit"};
  return kTexts[static_cast<size_t>(status)];
}

struct BlobOptions {
  bool verifyChecksum = true;              ///< Offsets and indices are checked either way.
  uint64_t maxValues = uint64_t{1} << 29;  ///< Numbers and pixels in all. It bounds the time that checking takes.
};

struct BlobView {
  BlobStatus status = BlobStatus::Ok;
  const char* table = "";  ///< Where a malformed blob is at fault, such as "nodes".
  Model model{};           ///< Points into the blob. Empty unless the status is Ok.

  explicit constexpr operator bool() const { return status == BlobStatus::Ok; }
};

namespace detail {

inline BlobStatus checkEnvelope(const unsigned char* bytes, size_t size, const BlobOptions& options) {
  uint32_t start[2] = {0, kBlobVersion};  // The magic and the version, which every version keeps here.
  if (size >= 4) std::memcpy(start, bytes, size >= 8 ? 8 : 4);
  if (start[0] != kBlobMagic || start[1] == 0) return BlobStatus::NotABlob;
  if (start[1] > kBlobVersion) return BlobStatus::NewerVersion;
  if (reinterpret_cast<uintptr_t>(bytes) % kBlobAlignment != 0) return BlobStatus::Misaligned;
  if (size < sizeof(BlobHeader)) return BlobStatus::Truncated;
  const auto& header = *static_cast<const BlobHeader*>(static_cast<const void*>(bytes));
  if (header.size > size) return BlobStatus::Truncated;
  if (header.size < blobHeaderBytes(header.version)) return BlobStatus::Malformed;
  if (options.verifyChecksum && crc32(bytes + kBlobChecksumStart, header.size - kBlobChecksumStart) != header.checksum)
    return BlobStatus::BadChecksum;
  return BlobStatus::Ok;
}

template <class Row>
bool mapSection(const BlobHeader& header, BlobSection section, Table<Row>& table) {
  if (section.offset % kBlobAlignment != 0 || section.offset + uint64_t{section.count} * sizeof(Row) > header.size)
    return false;
  const void* rows = reinterpret_cast<const unsigned char*>(&header) + section.offset;
  table = {static_cast<const Row*>(rows), section.count};
  return true;
}

/// Points `model` at the blob's tables. Returns the name of one that does not fit, or null.
inline const char* mapTables(const BlobHeader& header, Model& model) {
  const char* fault = nullptr;
  const BlobSection* section = header.tables;
  const auto mapNext = [&](const char* name, auto& table) {
    if (!mapSection(header, *section++, table)) fault = name;
  };
  forEachFirstTable(model, mapNext);
  if (header.version > 1) {
    section = static_cast<const LaterBlobHeader*>(static_cast<const void*>(&header + 1))->tables;
    forEachLaterTable(model, mapNext);
  }
  if (fault != nullptr) return fault;

  Table<uint32_t> offsets;
  if (!mapSection(header, header.arrayOffsets, offsets) || offsets.empty()) return "arrays";
  for (uint32_t i = 0; i < offsets.size(); ++i)
    if (offsets[i] % kBlobAlignment != 0 || offsets[i] > (i + 1 < offsets.size() ? offsets[i + 1] : header.size))
      return "arrays";
  model.arrayOffsets = offsets.rows;
  model.blob = reinterpret_cast<const unsigned char*>(&header);
  model.defaultScene = header.defaultScene;
  model.conventions = header.conventions;

  if (model.names.empty() || model.names[model.names.size() - 1] != '\0') return "names";
  if (model.defaultScene >= model.scenes.size()) return "scenes";
  if (model.nodeOrder.size() != model.nodes.size()) return "nodeOrder";
  if (!model.vertexArrays.empty() && model.vertexArrays.size() != model.primitives.size()) return "vertexArrays";
  if (!consecutive(model.meshes, &MeshRecord::primitives) || !consecutive(model.meshes, &MeshRecord::morphs))
    return "meshes";
  return consecutive(model.clips, &ClipRecord::tracks) ? nullptr : "clips";
}

}  // namespace detail

/// Checks a blob once, so that nothing done with its model later can read outside it. Nothing is copied: the bytes
/// must outlive the model. `size` may be that of a larger region, such as a flash partition.
inline BlobView openBlob(const void* data, size_t size, const BlobOptions& options = {}) {
  const BlobStatus envelope = detail::checkEnvelope(static_cast<const unsigned char*>(data), size, options);
  if (envelope != BlobStatus::Ok) return {envelope};
  const auto& header = *static_cast<const BlobHeader*>(data);
  Model model;
  const char* fault = detail::mapTables(header, model);
  detail::BlobChecker checker(model, header.arrayOffsets.count - 1, options.maxValues);
  forEachTable(model, [&](const char* name, auto table) {
    if (fault == nullptr && !checker.soundTable(table)) fault = name;
  });
  if (fault != nullptr) return {checker.overBudget() ? BlobStatus::TooLarge : BlobStatus::Malformed, fault};
  return {BlobStatus::Ok, "", model};
}

}  // namespace meshkiln::g3
