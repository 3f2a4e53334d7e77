// The command reference, as Markdown and as a man page.
#include <fmt/core.h>

#include "cli/reference.hpp"

namespace meshkiln::cli {
namespace {

constexpr const char* kExitStatuses[] = {
    "Done.", "An asset is at fault: invalid, over budget, different, or one of a batch failed.",
    "The call is at fault.", "The system is at fault, as when a disk is full."};

/// As in "-o, --output OUT".
std::string spelling(const Option& option) {
  if (option.positional) return option.valueName + (option.repeatable ? "..." : "");
  std::string text = option.shortName != 0 ? fmt::format("-{}, ", option.shortName) : "";
  text += "--" + option.name;
  return option.kind == ValueKind::Flag ? text : text + " " + option.valueName;
}

std::string meaning(const Option& option) {
  const bool unsaid = option.repeatable && !option.positional && option.help.find("repeat") == std::string::npos;
  return unsaid ? option.help + " (may be repeated)" : option.help;
}

std::string synopsis(const Command& command) {
  std::string arguments, requiredFlags;
  for (const Option& option : command.options) {
    if (option.positional)
      arguments += option.required ? " " + spelling(option) : " [" + spelling(option) + "]";
    else if (option.required)
      requiredFlags += fmt::format(" --{} {}", option.name, option.valueName);
  }
  return fmt::format("meshkiln {}{}{} [OPTIONS]", command.name, arguments, requiredFlags);
}

std::string backslashed(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

/// One line of text in roff, in which hyphens and quotes stay the ASCII that a shell needs.
std::string roffLine(std::string_view text) {
  std::string line = text.starts_with('.') ? "\\&" : "";
  for (const char c : text) line += c == '\\' ? "\\e" : c == '-' ? "\\-" : c == '\'' ? "\\(aq" : std::string(1, c);
  return line + "\n";
}

}  // namespace

std::string markdownReference(const std::vector<Command>& commands) {
  std::string page = "# Commands\n\nThis page is the output of `meshkiln reference markdown`.\n\n";
  page += "| command | does |\n|---|---|\n";
  for (const Command& command : commands)
    page += fmt::format("| [`{0}`](#{0}) | {1} |\n", command.name, command.summary);
  page += "\n| exit status | meaning |\n|---|---|\n";
  for (size_t status = 0; status < std::size(kExitStatuses); ++status)
    page += fmt::format("| {} | {} |\n", status, kExitStatuses[status]);
  for (const Command& command : commands) {
    page += fmt::format("\n## {}\n\n`{}`\n\n{}.\n\n```sh\n", command.name, synopsis(command), command.summary);
    for (const std::string& example : command.examples) page += example + "\n";
    page += "```\n\n| option | meaning |\n|---|---|\n";
    for (const Option& option : command.options)
      if (option.kind != ValueKind::Object)
        page +=
            fmt::format("| `{}` | {} |\n", backslashed(spelling(option), "|"), backslashed(meaning(option), "|*<\\"));
  }
  return page;
}

std::string manPage(const std::vector<Command>& commands) {
  std::string page = ".TH MESHKILN 1 \"\" \"meshkiln " MESHKILN_VERSION "\"\n.nh\n.ad l\n";
  page += ".SH NAME\nmeshkiln, gltf2cpp \\- validate, convert and render 3D models, with no GPU\n.SH SYNOPSIS\n";
  for (const Command& command : commands) page += roffLine(synopsis(command)) + ".br\n";
  page += ".SH DESCRIPTION\nResults go to standard output and messages to standard error.\n";
  page += "Outputs appear whole or not at all.\n";
  for (const Command& command : commands) {
    page += fmt::format(".SH \"meshkiln {}\"\n{}", command.name, roffLine(command.summary + "."));
    for (const Option& option : command.options)
      if (option.kind != ValueKind::Object) page += ".TP\n.B " + roffLine(spelling(option)) + roffLine(meaning(option));
    page += ".SS Examples\n";
    for (const std::string& example : command.examples) page += roffLine(example) + ".br\n";
  }
  page += ".SH \"EXIT STATUS\"\n";
  for (size_t status = 0; status < std::size(kExitStatuses); ++status)
    page += fmt::format(".TP\n.B {}\n{}\n", status, kExitStatuses[status]);
  return page;
}

}  // namespace meshkiln::cli
