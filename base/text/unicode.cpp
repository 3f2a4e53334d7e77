#include "base/text/unicode.hpp"

#include <iconv.h>
#include <utf8proc.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <memory>

#include "meshkiln/diagnostic.hpp"

namespace meshkiln {
namespace {

class Transcoder {
 public:
  Transcoder(const char* to, const char* from) : handle_(iconv_open(to, from)) {
    if (reinterpret_cast<intptr_t>(handle_) == -1)
      throw systemError("", std::string("convert text from ") + from + " to " + to, errno);
  }
  ~Transcoder() { iconv_close(handle_); }
  Transcoder(const Transcoder&) = delete;
  Transcoder& operator=(const Transcoder&) = delete;

  std::string operator()(std::string_view text, size_t unitBytes) const {
    std::string result(text.size() * 3, '\0');
    char *in = const_cast<char*>(text.data()), *out = result.data();
    size_t inLeft = text.size(), outLeft = result.size();
    while (inLeft > 0 && iconv(handle_, &in, &inLeft, &out, &outLeft) == SIZE_MAX && errno == EILSEQ) {
      const size_t skipped = std::min(unitBytes, inLeft);
      in += skipped;
      inLeft -= skipped;
      *out++ = '?';
      --outLeft;
    }
    result.resize(result.size() - outLeft);
    return result;
  }

 private:
  iconv_t handle_;
};

}  // namespace

std::string fromCp932(std::string_view bytes) {
  thread_local const Transcoder transcode("UTF-8", "CP932");
  return transcode(bytes, 1);
}

std::string fromUtf16(std::string_view bytes) {
  thread_local const Transcoder transcode("UTF-8", "UTF-16LE");
  return transcode(bytes, 2);
}

std::string toCp932(std::string_view text) {
  thread_local const Transcoder transcode("CP932", "UTF-8");
  return transcode(text, 1);
}

bool isUtf8(std::string_view text) {
  for (utf8proc_int32_t letter = 0; !text.empty();) {
    const auto size = utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()), std::ssize(text), &letter);
    if (size <= 0) return false;
    text.remove_prefix(static_cast<size_t>(size));
  }
  return true;
}

std::string toUtf8(std::string_view text) {
  if (isUtf8(text)) return std::string(text);
  thread_local const Transcoder transcode("UTF-8", "CP1252");
  return transcode(text, 1);
}

std::string fromMarkedUtf16(std::string_view bytes) { return Transcoder("UTF-8", "UTF-16")(bytes, 2); }

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower)
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter + ('a' - 'A'));
  return lower;
}

std::string foldName(std::string_view name) {
  utf8proc_uint8_t* folded = nullptr;
  const auto size = utf8proc_map(reinterpret_cast<const uint8_t*>(name.data()), std::ssize(name), &folded,
                                 static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(folded, std::free);
  return size < 0 ? std::string(name) : std::string(folded, folded + size);
}

}  // namespace meshkiln
