// The fixed parts of the .mkb format. docs/blob-format.md describes all of it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "meshkiln/model.hpp"

namespace meshkiln::g3 {

inline constexpr uint32_t kBlobMagic = 0x1A424B4D;  ///< "MKB" and Ctrl-Z, read as a little-endian word.
inline constexpr uint32_t kBlobVersion = 2;         ///< The newest. A blob has the oldest that holds its model.
inline constexpr size_t kBlobAlignment = 4;
inline constexpr size_t kBlobTableCount = 22;
inline constexpr size_t kLaterBlobTableCount = 7;

struct BlobSection {
  uint32_t offset;  ///< Bytes from the start of the blob.
  uint32_t count;   ///< Rows.
};

struct BlobHeader {
  uint32_t magic;
  uint32_t version;
  uint32_t size;      ///< Of the whole blob, in bytes.
  uint32_t checksum;  ///< CRC-32 of every byte after this field.
  uint32_t defaultScene;
  uint32_t conventions;
  BlobSection tables[kBlobTableCount];  ///< In the order of forEachFirstTable().
  BlobSection arrayOffsets;             ///< Where each array starts, then where the last one ends.
};

/// From version 2 on, this follows the header.
struct LaterBlobHeader {
  BlobSection tables[kLaterBlobTableCount];  ///< In the order of forEachLaterTable().
};

constexpr size_t blobHeaderBytes(uint32_t version) {
  return sizeof(BlobHeader) + (version > 1 ? sizeof(LaterBlobHeader) : 0);
}

inline constexpr size_t kBlobChecksumStart = offsetof(BlobHeader, defaultScene);

// A change to any of these is a new version of the format.
static_assert(sizeof(BlobHeader) == 208 && sizeof(Stream) == 12 && sizeof(SceneRecord) == 12 &&
              sizeof(NodeRecord) == 80 && sizeof(MeshRecord) == 20 && sizeof(MorphRecord) == 8 &&
              sizeof(PrimitiveRecord) == 64 && sizeof(AttributeRecord) == 16 && sizeof(TargetRecord) == 52 &&
              sizeof(LodRecord) == 20 && sizeof(MaterialRecord) == 156 && sizeof(MapRecord) == 40 &&
              sizeof(TextureRecord) == 20 && sizeof(SkinRecord) == 16 && sizeof(ClipRecord) == 16 &&
              sizeof(TrackRecord) == 36 && sizeof(CameraRecord) == 28 && sizeof(LightRecord) == 36 &&
              sizeof(VariantRecord) == 4 && sizeof(ParameterRecord) == 24 && sizeof(NoteRecord) == 8 &&
              sizeof(PropertyTrackRecord) == 40 && sizeof(UvTargetRecord) == 16 && sizeof(VertexFieldRecord) == 8 &&
              sizeof(VertexArrayRecord) == 16 && sizeof(TextureLevelRecord) == 20);

namespace detail {

struct CrcTable {
  uint32_t entries[256] = {};

  constexpr CrcTable() {
    for (uint32_t byte = 0; byte < 256; ++byte) {
      uint32_t crc = byte;
      for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) != 0 ? 0xEDB88320u : 0);
      entries[byte] = crc;
    }
  }
};

inline constexpr CrcTable kCrcTable;

}  // namespace detail

/// The CRC-32 of zlib and PNG.
inline uint32_t crc32(const unsigned char* bytes, size_t size) {
  uint32_t crc = ~0u;
  for (size_t i = 0; i < size; ++i) crc = (crc >> 8) ^ detail::kCrcTable.entries[(crc ^ bytes[i]) & 0xFF];
  return ~crc;
}

}  // namespace meshkiln::g3
