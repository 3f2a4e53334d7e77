// The files inside a Zip archive in memory. Debian 12's minizip misreads Zip64, so only inflating is left to a library.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/file/input_file.hpp"

namespace meshkiln {

/// Every failure is a Fault::Asset with no file name.
class ZipArchive {
 public:
  explicit ZipArchive(Bytes archive);

  struct Entry {
    std::string name;
    uint64_t size;  ///< Unpacked. Reading never gives more.
    uint64_t packedSize, offset;
    uint32_t checksum;
    uint16_t method;
  };

  const std::vector<Entry>& entries() const { return entries_; }
  /// Ignores letter case and a leading slash. Null if there is none.
  const Entry* find(std::string_view name) const;
  /// Hands the entry's bytes to `take` piece by piece, and tests their checksum.
  void read(const Entry& entry, const std::function<void(std::string_view)>& take) const;

 private:
  Bytes part(uint64_t offset, uint64_t size) const;
  template <class Value>
  Value at(uint64_t offset) const {
    return loadValue<Value>(part(offset, sizeof(Value)).data());
  }
  /// Returns where the next entry starts.
  uint64_t addEntry(uint64_t offset);

  Bytes archive_;
  std::vector<Entry> entries_;
};

}  // namespace meshkiln
