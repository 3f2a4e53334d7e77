// Outputs appear whole or not at all.
#pragma once

#include <filesystem>
#include <span>
#include <string_view>

namespace meshkiln {

/// Replaces `path` with `bytes` in one step, making its folder if need be. On failure it throws a Fault::System and
/// leaves an earlier file as it was. A device or pipe, such as /dev/stdout, is written in place.
void writeOutput(const std::filesystem::path& path, std::string_view bytes);

inline void writeOutput(const std::filesystem::path& path, std::span<const uint8_t> bytes) {
  writeOutput(path, std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size()));
}

/// Writes all of `bytes` to an open descriptor. `name` is for the message of a failure.
void writeAll(int descriptor, std::string_view bytes, const std::string& name);

}  // namespace meshkiln
