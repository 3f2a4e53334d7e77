#include <set>

#include "pipeline/emit/cpp_text.hpp"
#include "pipeline/emit/emit.hpp"

namespace meshkiln {
namespace {

std::string escapeForMake(const std::string& path) {
  std::string text;
  size_t backslashes = 0;
  for (const char c : path) {
    if (c == '\n' || c == '\r' || c == '\t')
      throw callError("a depfile cannot hold the path " + stringLiteral(path), "Rename the file");
    if (c == ' ') text.append(backslashes, '\\');  // Those before a space are doubled.
    if (c == ' ' || c == '#' || c == ':') text += '\\';
    if (c == '$') text += '$';
    text += c;
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  return text;
}

}  // namespace

bool suitsDepfile(const std::filesystem::path& path) {
  return path.native().find_first_of("=;'&|*?[]<>^`\"%()\\\n\r\t") == std::string::npos;
}

std::string emitDepfile(const std::filesystem::path& target, const std::vector<std::filesystem::path>& sources) {
  std::set<std::string> escaped;
  for (const std::filesystem::path& source : sources) escaped.insert(escapeForMake(source));
  std::string text = escapeForMake(target) + ':';
  for (const std::string& source : escaped) text += " \\\n  " + source;
  text += '\n';
  // With a rule of its own, a side file that is later removed makes Make convert again instead of stopping.
  for (const std::string& source : escaped) text += '\n' + source + ":\n";
  return text;
}

}  // namespace meshkiln
