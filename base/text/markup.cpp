#include "base/text/markup.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstdint>

#include "base/text/printable.hpp"

namespace meshkiln {

std::string escapeHtml(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text))
    escaped += std::string_view("&<>\"'").find(letter) == std::string_view::npos ? std::string(1, letter)
                                                                                 : fmt::format("&#{};", int{letter});
  return escaped;
}

std::string markdownCode(std::string_view text) {
  // Renderers disagree on a backslash before a bar in a table, and a span must outnumber the backticks inside it.
  std::string content, fence = "`";
  for (const char letter : printableLine(text)) {
    if (letter == '|' && content.ends_with('\\')) content += ' ';
    content += letter == '|' ? "\\|" : std::string(1, letter);
    if (content.ends_with(fence)) fence += '`';
  }
  const char* padding = fence.size() > 1 || content.empty() || content.ends_with('\\') ? " " : "";
  return fence + padding + content + padding + fence;
}

std::string escapeUrlPath(std::string_view path) {
  std::string url;
  for (const char c : path) {
    const bool isLetter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
    const bool isPlain = isLetter || std::string_view("/-._~").find(c) != std::string_view::npos;
    url += isPlain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<uint8_t>(c));
  }
  return url;
}

std::string describeBytes(double bytes) {
  if (std::fabs(bytes) < 1024) return fmt::format("{} B", bytes);
  return std::fabs(bytes) < 1 << 20 ? fmt::format("{:.1f} KiB", bytes / 1024)
                                    : fmt::format("{:.1f} MiB", bytes / 1024 / 1024);
}

}  // namespace meshkiln
