// Outputs appear whole or not at all.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace meshkiln {

/// A file that replaces its path in one step when it is committed, and otherwise leaves no trace. It makes its folder
/// if need be. A device or pipe, such as /dev/stdout, is written in place. Every failure is a Fault::System.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view bytes) const;
  void commit();

  /// Where the bytes lie until commit(), for another program to write them.
  const std::filesystem::path& partialPath() const { return partial_.empty() ? path_ : partial_; }

 private:
  std::filesystem::path path_;
  std::filesystem::path partial_;
  int descriptor_ = -1;
};

/// Writes and commits an OutputFile.
void writeOutput(const std::filesystem::path& path, std::string_view bytes);

inline void writeOutput(const std::filesystem::path& path, std::span<const uint8_t> bytes) {
  writeOutput(path, std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size()));
}

/// Writes all of `bytes` to an open descriptor. `name` is for the message of a failure.
void writeAll(int descriptor, std::string_view bytes, const std::string& name);

}  // namespace meshkiln
