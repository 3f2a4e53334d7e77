// The files inside a Zip archive in memory.
#pragma once

#include <array>
#include <functional>
#include <string>

#include "base/file/input_file.hpp"

namespace meshkiln {

/// Every failure is a Fault::Asset with no file name.
class ZipArchive {
 public:
  explicit ZipArchive(Bytes archive);
  ~ZipArchive();
  ZipArchive(const ZipArchive&) = delete;
  ZipArchive& operator=(const ZipArchive&) = delete;

  struct Entry {
    std::string name;
    uint64_t size;  ///< Unpacked. Reading never gives more.
    std::array<uint64_t, 2> place;
  };

  const std::vector<Entry>& entries() const { return entries_; }

  /// Ignores letter case and a leading slash. Null if there is none.
  const Entry* find(std::string_view name) const;

  /// Hands the entry's bytes to `take` piece by piece, and tests their checksum.
  void read(const Entry& entry, const std::function<void(std::string_view)>& take);

 private:
  struct Source;
  std::unique_ptr<Source> source_;
  std::vector<Entry> entries_;
};

}  // namespace meshkiln
