#include <fmt/format.h>

#include "cli/reference.hpp"

namespace meshkiln::cli {
namespace {

// Where it offers nothing, `-o default` has bash offer file names.
constexpr const char* kCompletionScript = R"bash(# Bash completion for meshkiln and gltf2cpp.
_meshkiln() {{
  local typed=$2 previous=$3 command=${{COMP_WORDS[1]}} words= flags=
  if [[ ${{1##*/}} == gltf2cpp ]]; then
    command=gltf2cpp
  elif ((COMP_CWORD == 1)); then
    command=
  fi
  [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  case $command in
    '') words='{}' flags='--help --version' ;;
{}  esac
  [[ $typed == -* ]] && words=$flags
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$typed")
}}
complete -o default -F _meshkiln meshkiln gltf2cpp
)bash";

std::string completionCase(const Command& command) {
  std::string flags = "--help", values, otherwise;
  for (const Option& option : command.options) {
    if (option.kind == ValueKind::Object) continue;
    const std::string choices = fmt::format("{}", fmt::join(option.choices, " "));
    if (option.positional) {
      otherwise += choices;
      continue;
    }
    flags += " --" + option.name;
    if (!choices.empty()) values += fmt::format("        --{}) words='{}' ;;\n", option.name, choices);
  }
  if (!otherwise.empty()) values += fmt::format("        {}) words='{}' ;;\n", command.name, otherwise);
  return fmt::format("    {})\n      flags='{}'\n      case $previous in\n{}      esac\n      ;;\n", command.name,
                     flags, values);
}

}  // namespace

std::string bashCompletion(const std::vector<Command>& commands) {
  std::vector<std::string> names;
  std::string cases;
  for (const Command& command : commands) {
    names.push_back(command.name);
    cases += completionCase(command);
  }
  return fmt::format(kCompletionScript, fmt::join(names, " "), cases);
}

}  // namespace meshkiln::cli
