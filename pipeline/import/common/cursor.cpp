#include "pipeline/import/common/cursor.hpp"

#include <fmt/core.h>

namespace meshkiln {

Bytes Cursor::take(uint64_t size) {
  if (size > file_.size() - offset_) refuse(fmt::format("ends inside its {}", section_));
  offset_ += size;
  return file_.subspan(offset_ - size, size);
}

std::string_view Cursor::field(size_t size) {
  const std::string_view padded = asText(take(size));
  return padded.substr(0, padded.find('\0'));
}

void Cursor::refuse(const std::string& predicate) const {
  context_.findings.add(code_, pointer(), fmt::format("{} {} (byte {})", subject_, predicate, offset_)).offset =
      offset_;
  throw ImportRefused{};
}

size_t Cursor::checkCount(uint64_t count, size_t leastBytes, size_t memoryBytes) const {
  if (count * leastBytes > file_.size() - offset_)
    refuse(fmt::format("ends inside its {}: a list there has {} items", section_, count));
  context_.checkLimit(&InputLimits::elements, count, pointer());
  context_.reserveDecoded(count * memoryBytes, pointer());
  return count;
}

std::string Cursor::pointer() const { return code_ == Code::MODEL_INVALID ? std::string("/") + section_ : ""; }

}  // namespace meshkiln
