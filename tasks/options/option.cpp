#include "tasks/options/option.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <iterator>
#include <map>

#include "base/text/suggest.hpp"
#include "meshkiln/diagnostic.hpp"

namespace meshkiln {
namespace {

template <class Number>
Number parseInRange(std::string_view text, Number low, Number high, const char* expected) {
  std::string_view digits = text;
  while (digits.starts_with(' ') || digits.starts_with('+')) digits.remove_prefix(1);
  while (digits.ends_with(' ')) digits.remove_suffix(1);
  Number value{};
  const auto [end, failure] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (failure != std::errc() || end != digits.data() + digits.size() || !(value >= low && value <= high))
    throw callError(fmt::format("\"{}\" is not {} from {} to {}", text, expected, low, high));
  return value;
}

}  // namespace

void append(Options& options, Options more) { std::move(more.begin(), more.end(), std::back_inserter(options)); }

bool contradict(const Options& options, const OptionValue& a, const OptionValue& b) {
  const auto first = std::ranges::find(options, a.first, &Option::name);
  const auto second = std::ranges::find(options, b.first, &Option::name);
  const auto isOff = [](const Option& option, const std::string& value) {
    return option.kind == ValueKind::Flag && value == "false";
  };
  if (isOff(*first, a.second) || isOff(*second, b.second)) return false;
  return (first->excludes && std::ranges::count(first->excludes(a.second), b.first) > 0) ||
         (second->excludes && std::ranges::count(second->excludes(b.second), a.first) > 0);
}

void applyOptions(const Options& options, std::span<const OptionValue> values) {
  std::vector<std::string_view> names;
  for (const Option& option : options)
    if (option.kind != ValueKind::Object) names.push_back(option.name);
  std::map<std::string_view, const OptionValue*> last;
  for (const OptionValue& value : values) {
    if (std::ranges::count(names, value.first) == 0)
      throw callError(fmt::format("there is no option \"{}\"", value.first), suggestSpelling(value.first, names));
    last[value.first] = &value;
  }
  for (const Option& option : options) {
    const std::string spelling = option.positional ? option.valueName : "--" + option.name;
    if (option.required && !last.contains(option.name)) throw callError(spelling + " is required");
    try {
      for (const OptionValue& value : values)
        if (value.first == option.name && (option.repeatable || &value == last[value.first])) option.set(value.second);
    } catch (const Error& error) {
      Diagnostic diagnostic = error.diagnostic();
      if (diagnostic.file.empty()) diagnostic.pointer = spelling;
      throw Error(error.fault(), diagnostic);
    }
  }
  for (const auto& [first, a] : last)
    for (const auto& [second, b] : last)
      if (first < second && contradict(options, *a, *b))
        throw callError(fmt::format("--{} cannot go with --{}", first, second), "Leave one of them out");
}

int64_t parseInteger(std::string_view text, int64_t low, int64_t high) {
  return parseInRange(text, low, high, "a whole number");
}

double parseNumber(std::string_view text, double low, double high) { return parseInRange(text, low, high, "a number"); }

std::vector<std::string_view> splitAt(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

size_t parseChoice(std::string_view text, const std::vector<std::string>& choices) {
  const auto found = std::find(choices.begin(), choices.end(), text);
  if (found == choices.end()) throw callError(fmt::format("\"{}\" is not one of {}", text, fmt::join(choices, ", ")));
  return static_cast<size_t>(found - choices.begin());
}

Option flagOption(std::string name, std::string help, bool& target) {
  return {std::move(name), "", std::move(help), ValueKind::Flag, [&target](const std::string& text) {
            target = parseChoice(text, {"false", "true"}) == 1;
          }};
}

Option textOption(std::string name, std::string valueName, std::string help,
                  std::function<void(const std::string&)> set) {
  return {std::move(name), std::move(valueName), std::move(help), ValueKind::Text, std::move(set)};
}

Option pathOption(std::string name, std::string valueName, std::string help, std::filesystem::path& target) {
  return {std::move(name), std::move(valueName), std::move(help), ValueKind::Path, [&target](const std::string& text) {
            if (text.empty()) throw callError("the path is empty");
            target = text;
          }};
}

Option pathsOption(std::string name, std::string valueName, std::string help,
                   std::vector<std::filesystem::path>& target) {
  Option option{std::move(name), std::move(valueName), std::move(help), ValueKind::Path,
                [&target](const std::string& text) { target.emplace_back(text); }};
  option.repeatable = true;
  return option;
}

Option indexOption(std::string name, std::string help, std::vector<std::string> choices,
                   std::function<void(size_t)> choose) {
  Option option = textOption(
      std::move(name), fmt::format("{}", fmt::join(choices, "|")), std::move(help),
      [choices, choose = std::move(choose)](const std::string& text) { choose(parseChoice(text, choices)); });
  option.choices = std::move(choices);
  return option;
}

Option positional(Option option) {
  option.positional = option.required = true;
  return option;
}

Option excluding(Option option, std::vector<std::string> others) {
  option.excludes = [others = std::move(others)](const std::string&) { return others; };
  return option;
}

Option outputOption(std::string help, std::filesystem::path& target) {
  Option option = pathOption("output", "OUT", std::move(help), target);
  option.shortName = 'o';
  option.required = true;
  return option;
}

}  // namespace meshkiln
