// Outputs appear whole or not at all.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "base/file/output_guard.hpp"

namespace meshkiln {

/// A file that replaces its path in one step when it is committed, and otherwise leaves no trace: where the file system
/// allows, it has no name until then, so not even a killed process leaves one. It makes its folder if need be. A device
/// or pipe, such as /dev/stdout, is written in place. Every failure is a Fault::System.
class OutputFile {
 public:
  explicit OutputFile(const OutputPermit& permit);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view bytes) const;
  void commit();

  /// For another program to write the bytes.
  int descriptor() const { return descriptor_; }

 private:
  void giveName();

  std::filesystem::path path_;
  std::filesystem::path partial_;  ///< Its name before commit(), if it has one.
  bool nameless_ = false;
  int descriptor_ = -1;
};

/// Writes and commits an OutputFile.
void writeOutput(const OutputPermit& permit, std::string_view bytes);
inline void writeOutput(const OutputPermit& permit, std::span<const uint8_t> bytes) {
  writeOutput(permit, std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size()));
}

/// Removes the unfinished files that killed runs have left directly in `folder`. Those of living runs stay.
void removeAbandonedParts(const std::filesystem::path& folder);

/// Writes all of `bytes` to an open descriptor. `name` is for the message of a failure.
void writeAll(int descriptor, std::string_view bytes, const std::string& name);

}  // namespace meshkiln
