#include "base/json/text.hpp"

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <unordered_map>
#include <unordered_set>

namespace meshkiln {
namespace {

/// The position of the quote that closes the string opened at `open`, or the text's end.
size_t closingQuote(std::string_view text, size_t open) {
  for (size_t quote = text.find('"', open + 1); quote != std::string_view::npos; quote = text.find('"', quote + 1))
    if ((quote - 1 - text.find_last_not_of('\\', quote - 1)) % 2 == 0) return quote;
  return text.size();
}

bool isNumberLetter(char c) { return (c >= '0' && c <= '9') || c == '.' || c == '-' || c == '+' || (c | 32) == 'e'; }

bool isHuge(std::string_view number) {
  const size_t exponent = number.find_first_of("eE");
  if (exponent == std::string_view::npos ? number.size() < 309 : number.substr(exponent + 1).starts_with('-'))
    return false;
  double value = 0;
  return std::from_chars(number.begin(), number.end(), value).ec == std::errc::result_out_of_range;
}

/// An array or object that the walk is inside.
struct OpenValue {
  std::string pointer;
  bool isObject;
  size_t index = 0;
};

/// Calls `visit(pointer, line)` for each value, and for a member on the line of its key.
template <class Visit>
void walkValues(std::string_view text, const Visit& visit) {
  std::vector<OpenValue> open;
  std::string pointer;
  bool atEntry = true;
  int line = 1;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    line += c == '\n' ? 1 : 0;
    if (static_cast<uint8_t>(c) <= ' ') continue;
    const size_t end = c == '"' ? closingQuote(text, at) : at;
    if (atEntry && c != ']' && c != '}') {
      if (!open.empty() && open.back().isObject)
        pointer =
            pointerTo(open.back().pointer, Item(Json::parse(text.substr(at, end + 1 - at), nullptr, false)).text());
      else if (!open.empty())
        pointer = pointerTo(open.back().pointer, std::to_string(open.back().index++));
      visit(pointer, line);
    }
    atEntry = c == '{' || c == '[' || c == ',';
    if (c == '{' || c == '[') open.push_back({pointer, c == '{'});
    if ((c == '}' || c == ']') && !open.empty()) open.pop_back();
    at = end;
  }
}

/// Names the usual slip, if it is one, where a parser stopped at the start of `rest`.
const char* usualSlip(std::string_view before, std::string_view rest) {
  if (rest.starts_with("//") || rest.starts_with("/*") || rest.starts_with('#')) return "JSON has no comments";
  if (rest.starts_with('\'') || rest.starts_with("“")) return "a string needs straight double quotes";
  const bool followsComma = before.substr(0, before.find_last_not_of(" \t\r\n") + 1).ends_with(',');
  if (followsComma && (rest.starts_with('}') || rest.starts_with(']'))) return "a comma follows the last entry";
  return before.ends_with('\\') ? "a backslash in a string must be doubled, and paths take /" : nullptr;
}

}  // namespace

JsonOutline outlineJson(std::string_view text) {
  JsonOutline outline;
  size_t depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') {
      at = closingQuote(text, at);
    } else if (c == '{' || c == '[') {
      outline.depth = std::max(outline.depth, ++depth);
      ++outline.values;
    } else if (c == '}' || c == ']') {
      depth -= std::min<size_t>(depth, 1);
    } else if (c == ',') {
      ++outline.values;
    } else if (c >= '0' && c <= '9') {
      const std::string_view number(&text[at], std::find_if_not(text.begin() + at, text.end(), isNumberLetter));
      if (number.size() > 4 && isHuge(number)) outline.hugeNumbers.push_back(number);
      at += number.size() - 1;
    }
  }
  return outline;
}

Json parseJson(std::string_view text) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
    throw JsonSyntaxError{"the text is UTF-16, and JSON must be saved as UTF-8", 1};
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    // The library's sentence starts with its own label and may end with a quotation of any length.
    std::string_view cause = error.what();
    cause.remove_prefix(std::min(cause.find(" - "), cause.size() - 3) + 3);
    const std::string_view before = text.substr(0, std::max<size_t>(error.byte, 1) - 1);
    if (const char* slip = usualSlip(before, text.substr(before.size()))) cause = slip;
    const int line = 1 + static_cast<int>(std::ranges::count(before, '\n'));
    throw JsonSyntaxError{"the JSON is malformed: " + std::string(cause.substr(0, cause.find("; last read"))), line};
  } catch (const Json::out_of_range&) {
    throw JsonSyntaxError{"the JSON holds a number that is too large", 1};
  }
}

std::string jsonText(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

void refuseRepeatedKeys(std::string_view text) {
  std::vector<std::unordered_set<std::string>> siblingsByDepth;
  walkValues(text, [&](const std::string& pointer, int line) {
    siblingsByDepth.resize(1 + static_cast<size_t>(std::ranges::count(pointer, '/')));
    if (!siblingsByDepth.back().insert(pointer).second) throw JsonSyntaxError{pointer + " is given twice", line};
  });
}

std::vector<int> linesOf(std::string_view text, std::span<const std::string> pointers) {
  std::unordered_map<std::string_view, int> wanted;
  for (std::string_view pointer : pointers)
    for (; pointer.starts_with('/'); pointer = pointer.substr(0, pointer.rfind('/'))) wanted.emplace(pointer, 0);
  if (!wanted.empty()) {
    walkValues(text, [&](const std::string& pointer, int line) {
      if (const auto found = wanted.find(pointer); found != wanted.end()) found->second = line;
    });
  }
  std::vector<int> lines;
  for (std::string_view pointer : pointers) {
    while (pointer.starts_with('/') && wanted[pointer] == 0) pointer = pointer.substr(0, pointer.rfind('/'));
    lines.push_back(pointer.starts_with('/') ? wanted[pointer] : 1);
  }
  return lines;
}

}  // namespace meshkiln
