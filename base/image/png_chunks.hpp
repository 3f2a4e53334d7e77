#pragma once

#include <optional>

#include "base/file/input_file.hpp"

namespace meshkiln {

inline uint32_t loadBig32(const uint8_t* from) { return __builtin_bswap32(loadValue<uint32_t>(from)); }

struct PngChunk {
  std::string_view type;
  Bytes data;  ///< The type lies before it and the checksum after it.
};

/// Walks the chunks of a file that starts with PNG's signature.
class PngChunks {
 public:
  explicit PngChunks(Bytes file) : rest_(file.subspan(8)) {}

  /// Nothing at the end of the file, or for a chunk that is cut short.
  std::optional<PngChunk> next() {
    if (rest_.size() < 8) return std::nullopt;
    const size_t length = loadBig32(rest_.data());
    lastType_ = asText(rest_.subspan(4, 4));
    if (length + 12 > rest_.size()) return std::nullopt;
    const PngChunk chunk{lastType_, rest_.subspan(8, length)};
    rest_ = rest_.subspan(length + 12);
    return chunk;
  }

  /// Of the last chunk that began, whole or not.
  std::string_view lastType() const { return lastType_; }

 private:
  Bytes rest_;
  std::string_view lastType_;
};

}  // namespace meshkiln
