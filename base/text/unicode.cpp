#include "base/text/unicode.hpp"

#include <iconv.h>

#include <algorithm>
#include <cerrno>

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
      in += skipped, inLeft -= skipped;
      *out++ = '?', --outLeft;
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

}  // namespace meshkiln
