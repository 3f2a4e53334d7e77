#include "meshkiln/diagnostic.hpp"

#include "base/text/printable.hpp"

#include <system_error>

namespace meshkiln {

const char* nameOf(Severity severity) {
  constexpr const char* kNames[] = {"error", "warning", "info", "hint"};
  return kNames[static_cast<size_t>(severity)];
}

std::string describe(const Diagnostic& diagnostic) {
  const auto sentence = [](const std::string& text) { return text.ends_with('.') ? text : text + '.'; };
  std::string line;
  if (!diagnostic.file.empty()) line += diagnostic.file + ": ";
  if (!diagnostic.pointer.empty()) line += diagnostic.pointer + ": ";
  line += std::string(nameOf(diagnostic.severity)) + ": " + sentence(diagnostic.message);
  if (diagnostic.count > 1) line += " (" + std::to_string(diagnostic.count) + " times)";
  if (!diagnostic.remedy.empty()) line += ' ' + sentence(diagnostic.remedy);
  if (!diagnostic.code.empty()) line += " [" + diagnostic.code + ']';
  return printableLine(line);
}

Error::Error(Fault fault, Diagnostic diagnostic)
    : std::runtime_error(describe(diagnostic)), fault_(fault), diagnostic_(std::move(diagnostic)) {}

Error callError(std::string message, std::string remedy) {
  return {Fault::Call, {.message = std::move(message), .remedy = std::move(remedy)}};
}

Error systemError(std::string file, const std::string& action, int errorNumber) {
  return {Fault::System,
          {.file = std::move(file), .message = action + ": " + std::generic_category().message(errorNumber)}};
}

}  // namespace meshkiln
