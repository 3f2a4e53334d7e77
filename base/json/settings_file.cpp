#include "base/json/settings_file.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/file/input_file.hpp"
#include "base/json/text.hpp"
#include "base/text/suggest.hpp"
#include "meshkiln/diagnostic.hpp"

namespace meshkiln {
namespace {

constexpr size_t kDeepestSettings = 32;

}  // namespace

SettingsFile::SettingsFile(std::string name, std::string_view text, int newestVersion) : name_(std::move(name)) {
  if (outlineJson(text).depth > kDeepestSettings)
    throw Error(Fault::Call, {.file = name_,
                              .message = fmt::format("the JSON nests past the limit of {} levels", kDeepestSettings)});
  try {
    json_ = std::make_shared<const Json>(parseJson(text));
    refuseRepeatedKeys(text);
  } catch (const JsonSyntaxError& error) {
    throw Error(Fault::Call, {.file = name_, .pointer = fmt::format("line {}", error.line), .message = error.message});
  }
  if (!json_->is_object()) fail(root(), "the file must hold a JSON object");
  const Item version = root()["version"];
  if (version && version.number() < 1) fail(version, "the version must be a number from 1 up");
  if (version.number() > newestVersion)
    fail(version,
         fmt::format("the file is of version {}, and this meshkiln reads up to {}", version.number(), newestVersion),
         "Update meshkiln");
}

SettingsFile SettingsFile::load(const std::filesystem::path& path, int newestVersion) {
  return {path.string(), asText(mapArgument(path).bytes), newestVersion};
}

void SettingsFile::fail(const Item& place, std::string message, std::string remedy) const {
  throw Error(Fault::Call,
              {.file = name_, .pointer = place.pointer(), .message = std::move(message), .remedy = std::move(remedy)});
}

void SettingsFile::expectKeys(const Item& object, std::span<const std::string_view> known) const {
  if (!object.json().is_object()) fail(object, "this must be an object");
  for (const std::string& key : object.keys())
    if (std::ranges::find(known, key) == known.end())
      fail(object[key], fmt::format("there is no key \"{}\"", key), suggestSpelling(key, known));
}

std::vector<Item> SettingsFile::array(const Item& item) const {
  if (item && !item.json().is_array()) fail(item, "this must be an array");
  return item.items();
}

std::vector<std::string> SettingsFile::keys(const Item& item) const {
  if (item && !item.json().is_object()) fail(item, "this must be an object");
  return item.keys();
}

std::string SettingsFile::text(const Item& item) const {
  if (!item.json().is_string()) fail(item, "this must be a string");
  return std::string(item.text());
}

std::string SettingsFile::pathText(const Item& item) const {
  const std::string_view path = item.text();
  if (path.empty() || path.find('\0') != std::string_view::npos) fail(item, "this must be a path");
  if (path.find('\\') != std::string_view::npos) fail(item, "the path has a backslash", "Separate folders with /");
  return std::string(path);
}

bool SettingsFile::flag(const Item& item) const {
  if (!item.json().is_boolean()) fail(item, "this must be true or false");
  return item.flag();
}

size_t SettingsFile::choice(const Item& item, std::span<const std::string_view> choices) const {
  const auto found = std::ranges::find(choices, text(item));
  if (found == choices.end())
    fail(item, fmt::format("\"{}\" is not a choice", item.text()), suggestSpelling(item.text(), choices));
  return static_cast<size_t>(found - choices.begin());
}

}  // namespace meshkiln
