#pragma once

#include <fmt/core.h>
#include <isa-l/crc64.h>

#include <string>
#include <system_error>

#include "base/file/input_file.hpp"

namespace meshkiln {

/// CRC-64 in hexadecimal. It notices changes; it is no defence against forgery. `more` follows `bytes`.
inline std::string checksumOf(Bytes bytes, Bytes more = {}) {
  const uint64_t start = crc64_ecma_refl(0, bytes.data(), bytes.size());
  return fmt::format("{:016x}", crc64_ecma_refl(start, more.data(), more.size()));
}

/// "missing" for a file that cannot be read.
inline std::string checksumOfFile(const std::filesystem::path& path) {
  try {
    return checksumOf(mapFile(path).bytes);
  } catch (const std::system_error&) {
    return "missing";
  }
}

}  // namespace meshkiln
