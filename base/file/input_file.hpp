// Whole files as bytes, without a copy.
#pragma once

#include <cstdint>
#include <cstring>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace meshkiln {

using Bytes = std::span<const uint8_t>;

/// Bytes that stay valid while any copy of this object lives.
struct SharedBytes {
  Bytes bytes;
  std::shared_ptr<const void> owner;
};

/// Maps a regular file. Throws std::system_error if it cannot.
SharedBytes mapFile(const std::filesystem::path& path);

/// As mapFile, for a file that the caller named: a failure is a Fault::Call.
SharedBytes mapArgument(const std::filesystem::path& path);

/// As mapFile. The descriptor stays open.
SharedBytes mapOpenFile(int descriptor);

/// Gives back the memory that reading this part of a mapped file took. It can still be read.
void releaseMapped(Bytes part);

SharedBytes share(std::vector<uint8_t> bytes);

inline std::string_view asText(Bytes bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }
inline Bytes asBytes(std::string_view text) { return {reinterpret_cast<const uint8_t*>(text.data()), text.size()}; }

/// A little-endian value at any alignment.
template <class Value>
Value loadValue(const uint8_t* from) {
  Value value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

}  // namespace meshkiln
