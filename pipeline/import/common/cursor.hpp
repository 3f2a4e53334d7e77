// Reads a binary file from front to back, and refuses it where it ends too soon.
#pragma once

#include "pipeline/import/common/context.hpp"

namespace meshkiln {

class Cursor {
 public:
  /// Faults get `code`, and `subject`, such as "the file", starts their messages.
  Cursor(Bytes file, ImportContext& context, Code code = Code::MODEL_INVALID, std::string subject = "the file")
      : file_(file), context_(context), code_(code), subject_(std::move(subject)) {}

  /// Names the part of the file that follows, such as "bones".
  void enter(const char* section) { section_ = section; }

  bool atEnd() const { return offset_ == file_.size(); }

  Bytes take(uint64_t size);

  template <class Value>
  Value read() {
    return loadValue<Value>(take(sizeof(Value)).data());
  }

  /// Reads the length of a list, each of whose items takes `leastBytes` or more of the file and `memoryBytes` once
  /// read.
  template <class Count = uint32_t>
  size_t count(size_t leastBytes, size_t memoryBytes = 0) {
    return checkCount(read<Count>(), leastBytes, memoryBytes);
  }

  /// The bytes of a field of this size, up to its first NUL.
  std::string_view field(size_t size);

  /// `predicate` follows the subject, as in "has no bones".
  [[noreturn]] void refuse(const std::string& predicate) const;

 private:
  size_t checkCount(uint64_t count, size_t leastBytes, size_t memoryBytes) const;
  std::string pointer() const;

  Bytes file_;
  ImportContext& context_;
  Code code_;
  std::string subject_;
  const char* section_ = "header";
  size_t offset_ = 0;
};

}  // namespace meshkiln
