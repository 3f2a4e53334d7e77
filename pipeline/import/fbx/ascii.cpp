// The ASCII syntax: `Name: value, value { children }`, with comments after a semicolon.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "pipeline/import/fbx/record.hpp"

namespace meshkiln::fbx {
namespace {

bool endsWord(char c) {
  return static_cast<uint8_t>(c) <= ' ' || c == ',' || c == ':' || c == '{' || c == '}' || c == ';' || c == '"';
}

class AsciiParser {
 public:
  AsciiParser(std::string_view text, ImportContext& context) : text_(text), context_(context) {}

  File parse() {
    if (text_.starts_with("\xef\xbb\xbf")) at_ = 3;
    File file;
    while (skipSpace()) readRecord(file.root, 0);
    file.version = toIndex(file.root["FBXHeaderExtension"]["FBXVersion"].number());
    return file;
  }

 private:
  [[noreturn]] void fail(std::string message) {
    context_.findings.add(Code::MODEL_INVALID, "", std::move(message)).line =
        1 + static_cast<int>(std::ranges::count(text_.substr(0, at_), '\n'));
    throw ImportRefused();
  }

  /// Also skips commas and comments. Returns whether anything is left.
  bool skipSpace() {
    for (; at_ < text_.size(); ++at_) {
      if (text_[at_] == ';')
        at_ = std::min(text_.find_first_of("\r\n", at_), text_.size() - 1);
      else if (static_cast<uint8_t>(text_[at_]) > ' ' && text_[at_] != ',')
        return true;
    }
    return false;
  }

  std::string_view nextWord() const {
    return {text_.begin() + at_, std::find_if(text_.begin() + at_, text_.end(), endsWord)};
  }

  bool isName(std::string_view word) const { return text_.substr(at_ + word.size()).starts_with(':'); }

  void addWord(std::string_view word, Record& record) {
    double number = 0;
    int64_t exact = 0;
    const auto [end, failure] = std::from_chars(word.begin() + (word[0] == '+' ? 1 : 0), word.end(), number);
    if (record.numbers.size() < 2) std::from_chars(word.begin(), word.end(), exact);
    if (word.find('#') != std::string_view::npos)  // As Windows prints what is not finite: 1.#INF.
      record.addNumber(NAN, 0);
    else if (end == word.end())
      record.addNumber(failure == std::errc() || word.find("e-") != std::string_view::npos ? number : HUGE_VAL, exact);
    else if (word.size() == 1)
      record.addNumber(word[0], 0);
    else if (failure == std::errc())
      fail(fmt::format("\"{}\" is not a number", word.substr(0, 40)));
  }

  /// Returns the length that an array claims with `*N`, if this is one.
  std::optional<size_t> readValues(Record& record) {
    std::optional<size_t> length;
    while (skipSpace()) {
      if (text_[at_] == '"') {
        const size_t close = text_.find('"', at_ + 1);
        if (close == std::string_view::npos) fail("the file ends inside a string");
        record.texts.push_back(text_.substr(at_ + 1, close - at_ - 1));
        at_ = close + 1;
        continue;
      }
      const std::string_view word = nextWord();
      if (word.empty() || isName(word)) break;
      if (word[0] == '*')
        std::from_chars(word.begin() + 1, word.end(), length.emplace());
      else
        addWord(word, record);
      at_ += word.size();
    }
    return length;
  }

  void readRecord(Record& parent, int depth) {
    const std::string_view name = nextWord();
    if (name.empty() || !isName(name)) fail("this is not FBX, where a name and a colon would come next");
    if (depth == kDeepestRecord) fail("records nest too deeply");
    context_.reserveDecoded(sizeof(Record), "");
    at_ += name.size() + 1;
    Record& record = parent.children.emplace_back(Record{name});
    const std::optional<size_t> length = readValues(record);
    if (at_ == text_.size() && record.texts.empty() && record.numbers.empty()) fail("the file is cut short");
    if (at_ == text_.size() || text_[at_] != '{') return;
    ++at_;
    while (skipSpace() && text_[at_] != '}') readRecord(record, depth + 1);
    if (at_ == text_.size()) fail("the file is cut short");
    ++at_;
    if (length && !record.children.empty()) record.numbers = std::move(record.children[0].numbers);
  }

  std::string_view text_;
  ImportContext& context_;
  size_t at_ = 0;
};

}  // namespace

File parseAscii(std::string_view text, ImportContext& context) { return AsciiParser(text, context).parse(); }

}  // namespace meshkiln::fbx
