// FBX's syntax, binary or ASCII: a tree of named records that hold values.
#pragma once

#include "pipeline/import/common/context.hpp"

namespace meshkiln::fbx {

inline constexpr int kDeepestRecord = 64;

/// An array as a binary file holds it.
struct PackedArray {
  char type = 0;
  bool isDeflated = false;
  uint32_t count = 0;
  Bytes bytes;
};

/// Text points into the file.
struct Record {
  std::string_view name;
  std::vector<std::string_view> texts;
  std::vector<double> numbers;  ///< A lone letter is here as its code.
  int64_t ids[2] = {};          ///< The first numbers again, without rounding.
  PackedArray packed;
  std::vector<Record> children;

  /// The first such child, or an empty record.
  const Record& operator[](std::string_view child) const;
  explicit operator bool() const { return !name.empty(); }

  std::string_view text(size_t index = 0) const { return index < texts.size() ? texts[index] : std::string_view(); }
  double number(size_t index = 0, double fallback = 0) const {
    return index < numbers.size() ? numbers[index] : fallback;
  }
  void addNumber(double value, int64_t exact) {
    if (numbers.size() < 2) ids[numbers.size()] = exact;
    numbers.push_back(value);
  }
};

struct File {
  Record root;
  int version = 0;  ///< Such as 7400.
  bool isBinary = false;
};

// Each ends the import if the file is damaged.
File parseBinary(Bytes bytes, ImportContext& context);
File parseAscii(std::string_view text, ImportContext& context);

/// The record's numbers, unpacked if need be. They count against the limits.
std::vector<double> readArray(const Record& record, ImportContext& context);

/// -1 unless the number is from 0 to INT_MAX.
inline int toIndex(double number) { return number >= 0 && number < 0x1p31 ? static_cast<int>(number) : -1; }

}  // namespace meshkiln::fbx
