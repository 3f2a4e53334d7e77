// Users' text inside pages and reports, where it must stay text.
#pragma once

#include <string>
#include <string_view>

namespace meshkiln {

/// For an element's content or a quoted attribute, in HTML or XML.
std::string escapeHtml(std::string_view text);

/// A code span that is safe in a table's cell. Nothing in one becomes markup, a link, a mention or an emoji.
std::string markdownCode(std::string_view text);

/// Every byte that could mean something in a URL, in HTML or in Markdown is escaped, but for slashes.
std::string escapeUrlPath(std::string_view path);

/// As in "1.5 KiB".
std::string describeBytes(double bytes);

}  // namespace meshkiln
