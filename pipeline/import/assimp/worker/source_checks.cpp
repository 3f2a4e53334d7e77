#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "pipeline/import/assimp/worker/worker.hpp"

namespace meshkiln::worker {
namespace {

/// Splits text at blanks, commas and semicolons, and skips comments.
class Words {
 public:
  explicit Words(std::string_view text) : rest_(text) {}

  /// Empty at the end.
  std::string_view next() {
    while (true) {
      rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n,;"), rest_.size()));
      if (!rest_.starts_with('#') && !rest_.starts_with("//")) break;
      rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
    }
    const size_t end = rest_.starts_with('"') ? rest_.find('"', 1) + 1 : rest_.find_first_of(" \t\r\n,;{}");
    const std::string_view word = rest_.substr(0, std::max<size_t>(end, 1));
    rest_.remove_prefix(word.size());
    return word;
  }

  std::optional<int64_t> nextWhole() {
    const std::string_view word = next();
    int64_t value = 0;
    const auto [end, failure] = std::from_chars(word.begin(), word.end(), value);
    if (word.empty() || end != word.end()) return std::nullopt;
    return failure == std::errc() ? value : INT64_MAX;
  }

 private:
  std::string_view rest_;
};

bool isStray(char letter) {
  return static_cast<uint8_t>(letter) > '~' || (letter < ' ' && letter != '\t' && letter != '\r');
}

/// assimp allocates by these counts, and fills what the file lacks with zeros.
void checkPly(std::string_view file, ImportContext& context) {
  const size_t headerEnd = file.find("end_header");
  if (headerEnd == std::string_view::npos) context.refuse(Code::MODEL_INVALID, "", "the PLY header has no end");
  const std::string_view header = file.substr(0, headerEnd), body = file.substr(headerEnd + 10);
  const bool isText = header.find("format ascii") != std::string_view::npos;
  uint64_t needed = 0, count = 0;
  for (size_t at = 0; at < header.size(); at = std::min(header.find('\n', at), header.size()) + 1) {
    Words line(header.substr(at));
    const std::string_view keyword = line.next(), kind = line.next();
    if (keyword != "comment" && keyword != "obj_info" &&
        std::ranges::any_of(header.substr(at, header.find('\n', at) - at), isStray))
      context.refuse(Code::MODEL_INVALID, "", "the PLY header holds a character that is not plain ASCII");
    if (keyword == "element") {
      context.checkLimit(&InputLimits::elements, count = line.nextWhole().value_or(0), "");
      if (isText) needed += count;
    }
    const bool isWide = kind == "float" || kind == "int" || kind == "uint" || kind == "double" || kind.ends_with("32");
    if (keyword == "property" && !isText) needed += count * (isWide ? 4 : 1);
  }
  const auto lines = [&] { return std::max(std::ranges::count(body, '\n'), std::ranges::count(body, '\r')); };
  if (needed > (isText ? lines() - (body.ends_with('\n') ? 1 : 0) : body.size()))
    context.refuse(Code::MODEL_INVALID, "", "the file is too short for the elements that its header counts");
}

/// assimp drops an index that is out of range, and keeps the rest of its face.
void checkDirectXText(std::string_view file, ImportContext& context) {
  Words words(file);
  for (std::string_view word = words.next(); !word.empty(); word = words.next()) {
    if (word != "Mesh" || (words.next() != "{" && words.next() != "{")) continue;
    const int64_t vertices = words.nextWhole().value_or(0);
    context.checkLimit(&InputLimits::elements, vertices, "");
    for (int64_t i = 0; i < 3 * vertices && !words.next().empty();) ++i;
    const int64_t faces = vertices == 0 ? 0 : words.nextWhole().value_or(0);
    context.checkLimit(&InputLimits::elements, faces, "");
    for (int64_t face = 0; face < faces; ++face) {
      const std::optional<int64_t> corners = words.nextWhole();
      if (!corners) return;  // assimp says what is wrong with the syntax.
      for (int64_t corner = 0; corner < *corners; ++corner) {
        const std::optional<int64_t> index = words.nextWhole();
        if (!index) return;
        if (*index < 0 || *index >= vertices)
          context.refuse(Code::MODEL_INVALID, "",
                         fmt::format("face {} names vertex {}, and there are {}", face, *index, vertices));
      }
    }
  }
}

}  // namespace

void checkSource(std::string_view file, ImportContext& context) {
  if (file.starts_with("\xef\xbb\xbf")) file.remove_prefix(3);
  if (file.empty()) context.refuse(Code::MODEL_INVALID, "", "the file is empty");
  if (file.starts_with("ply")) checkPly(file, context);
  if (file.starts_with("xof ") && file.size() > 16 && file.substr(8, 3) == "txt") checkDirectXText(file, context);
  if (extensionOf(context.path) == ".dae" && file.find("BEZIER") != std::string_view::npos)
    context.findings.add(Code::POSE_APPROXIMATED, "/animations", "Collada's Bezier curves are linear between keys");
  const bool isTextStl = file.starts_with("solid") && file.find('\0') == std::string_view::npos;
  if (isTextStl && file.find("endsolid", file.rfind("vertex") + 1) == std::string_view::npos)
    context.refuse(Code::MODEL_INVALID, "", "the last solid has no endsolid, so the file may be cut short");
  if (Words words(file); words.next() == "OFF")
    for (int i = 0; i < 2; ++i) context.checkLimit(&InputLimits::elements, words.nextWhole().value_or(0), "");
}

}  // namespace meshkiln::worker
