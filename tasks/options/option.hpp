// One definition of a setting serves its command-line flag, its job-file key, its help and its schema.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace meshkiln {

class Item;
class SettingsFile;

/// What a value looks like. A job file's paths are relative to that file, and only it can hold an object.
enum class ValueKind : uint8_t { Flag, Integer, Number, Text, Path, Object };

struct Option {
  std::string name;       ///< "look-at" is --look-at and the key "look-at".
  std::string valueName;  ///< For the help, such as "X,Y,Z".
  std::string help;
  ValueKind kind = ValueKind::Text;
  /// Stores one value in the settings that the option was made for. A flag gets "true" or "false".
  /// Throws a Fault::Call that says what was expected.
  std::function<void(const std::string&)> set;
  std::vector<std::string> choices;  ///< Empty where the value is free.
  bool repeatable = false;
  bool required = false;
  bool positional = false;  ///< Given without a flag on the command line.
  char shortName = 0;
  std::function<void(const SettingsFile&, const Item&)> setObject;  ///< In place of `set`, for ValueKind::Object.
  /// Optional: the names of the options that contradict this one when it has this value.
  std::function<std::vector<std::string>(const std::string& value)> excludes;
};

using Options = std::vector<Option>;

void append(Options& options, Options more);

/// An option's name and one of its values, as a call gives them.
using OptionValue = std::pair<std::string, std::string>;

/// Whether either of two given options excludes the other. A flag that is off excludes nothing.
bool contradict(const Options& options, const OptionValue& a, const OptionValue& b);

/// Sets each value, in the order of `options`. Throws a Fault::Call for an unknown name, a bad value, a missing option
/// or two that contradict each other.
void applyOptions(const Options& options, std::span<const OptionValue> values);

// Parsers for values. They ignore the locale and throw a Fault::Call.
int64_t parseInteger(std::string_view text, int64_t low, int64_t high);
double parseNumber(std::string_view text, double low, double high);
std::vector<std::string_view> splitAt(std::string_view text, char separator);
size_t parseChoice(std::string_view text, const std::vector<std::string>& choices);

// Makers of options. Each keeps a reference to `target`, which may be a std::optional.
Option flagOption(std::string name, std::string help, bool& target);

/// An option whose value `set` parses.
Option textOption(std::string name, std::string valueName, std::string help,
                  std::function<void(const std::string&)> set);

Option pathOption(std::string name, std::string valueName, std::string help, std::filesystem::path& target);
Option pathsOption(std::string name, std::string valueName, std::string help,
                   std::vector<std::filesystem::path>& target);

template <class Target>
Option integerOption(std::string name, std::string help, Target& target, int low, int high) {
  return {std::move(name), "N", std::move(help), ValueKind::Integer,
          [&target, low, high](const std::string& text) { target = static_cast<int>(parseInteger(text, low, high)); }};
}

template <class Target>
Option numberOption(std::string name, std::string valueName, std::string help, Target& target, double low,
                    double high) {
  return {std::move(name), std::move(valueName), std::move(help), ValueKind::Number,
          [&target, low, high](const std::string& text) { target = static_cast<float>(parseNumber(text, low, high)); }};
}

/// An option that takes one of `choices` and hands its position to `choose`.
Option indexOption(std::string name, std::string help, std::vector<std::string> choices,
                   std::function<void(size_t)> choose);

template <class Value, class Target>
Option choiceOption(std::string name, std::string help, Target& target,
                    std::vector<std::pair<std::string, Value>> values) {
  std::vector<std::string> choices;
  for (const auto& value : values) choices.push_back(value.first);
  return indexOption(std::move(name), std::move(help), std::move(choices),
                     [&target, values](size_t index) { target = values[index].second; });
}

/// An option that takes "on" or "off".
template <class Target>
Option switchOption(std::string name, std::string help, Target& target) {
  return choiceOption<bool>(std::move(name), std::move(help), target, {{"on", true}, {"off", false}});
}

/// `option` as a required argument without a flag.
Option positional(Option option);

/// `option`, which cannot go with any of `others`.
Option excluding(Option option, std::vector<std::string> others);

/// The required -o, --output.
Option outputOption(std::string help, std::filesystem::path& target);

}  // namespace meshkiln
