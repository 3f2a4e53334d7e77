#include "pipeline/validate/profile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <system_error>

#include "base/json/settings_file.hpp"
#include "base/text/byte_size.hpp"
#include "base/text/suggest.hpp"

namespace meshkiln {
namespace {

constexpr int kProfileVersion = 1;
constexpr int kLongestChain = 16;

constexpr std::string_view kBuiltInNames[] = {"shapogfx", "mobile", "web"};
constexpr std::string_view kBuiltInProfiles[] = {
    R"({"limits": {"vertices-per-primitive": 65535, "indices-per-primitive": 65535, "node-depth": 16,
                   "power-of-two": true}})",
    R"({"limits": {"vertices-per-primitive": 65535, "triangles": 100000, "draw-calls": 100, "materials": 16,
                   "joints": 128, "influences": 4, "morph-targets": 64, "texture-size": 2048, "power-of-two": true,
                   "texture-memory": "128M", "file-size": "10M"}})",
    R"({"limits": {"triangles": 500000, "draw-calls": 500, "materials": 64, "joints": 256, "influences": 4,
                   "morph-targets": 128, "texture-size": 4096, "texture-memory": "512M", "file-size": "25M"}})",
};

constexpr std::string_view kProfileKeys[] = {"$schema",  "version", "description",        "extends", "limits",
                                             "severity", "ignore",  "warnings-as-errors", "compact", "overrides"};
constexpr std::string_view kOverrideKeys[] = {"paths",  "description",        "limits", "severity",
                                              "ignore", "warnings-as-errors", "compact"};
constexpr std::string_view kIgnoreKeys[] = {"code", "pointer"};
constexpr std::string_view kSeverityNames[] = {"error", "warning", "info", "hint"};

/// Gives the fault of a value's parser its file and place.
template <class Parse>
auto parseAt(const SettingsFile& file, const Item& place, const Parse& parse) {
  try {
    return parse();
  } catch (const Error& error) {
    file.fail(place, error.diagnostic().message, error.diagnostic().remedy);
  }
}

Code readCode(const SettingsFile& file, const Item& place, const std::string& name) {
  return parseAt(file, place, [&] { return parseCode(name); });
}

std::optional<uint64_t> readLimit(const SettingsFile& file, const Item& item, BudgetUnit unit) {
  if (!item) return std::nullopt;
  if (unit == BudgetUnit::Flag) return file.flag(item) ? std::optional<uint64_t>(1) : std::nullopt;
  if (unit == BudgetUnit::Size && !item.text().empty())
    return parseAt(file, item, [&] { return parseByteSize(item.text()); });
  const double number = item.number(-1);
  if (number < 0 || number > 0x1p53 || number != std::floor(number))
    file.fail(item, unit == BudgetUnit::Size ? "this must be a number of bytes, a size such as \"150K\", or null"
                                             : "this must be a whole number, or null");
  return static_cast<uint64_t>(number);
}

void readLimits(const SettingsFile& file, const Item& limits, ProfileLayer& layer) {
  std::vector<std::string_view> keys;
  for (const BudgetKind& kind : budgetKinds()) keys.push_back(kind.key);
  file.expectKeys(limits, keys);
  for (const BudgetKind& kind : budgetKinds())
    if (limits.has(kind.key)) layer.limits[kind.code] = readLimit(file, limits[kind.key], kind.unit);
}

IgnoreRule readIgnore(const SettingsFile& file, const Item& item) {
  if (item.size() == 0) return {readCode(file, item, file.text(item))};
  file.expectKeys(item, kIgnoreKeys);
  return {readCode(file, item["code"], file.text(item["code"])), item["pointer"] ? file.text(item["pointer"]) : ""};
}

ProfileLayer readLayer(const SettingsFile& file, const Item& item, const std::filesystem::path& folder) {
  ProfileLayer layer{folder};
  layer.file = file.name();
  for (const Item& pattern : file.array(item["paths"])) layer.paths.push_back(file.pathText(pattern));
  if (item["limits"]) readLimits(file, item["limits"], layer);
  for (const std::string& name : file.keys(item["severity"])) {
    const Item entry = item["severity"][name];
    layer.severities[readCode(file, entry, name)] = static_cast<Severity>(file.choice(entry, kSeverityNames));
  }
  for (const Item& entry : file.array(item["ignore"])) layer.ignores.push_back(readIgnore(file, entry));
  if (item["compact"]) layer.compact = file.flag(item["compact"]);
  if (item["warnings-as-errors"]) layer.warningsAsErrors = file.flag(item["warnings-as-errors"]);
  return layer;
}

Profile findProfile(const std::string& nameOrPath, const std::filesystem::path& folder, int depth);

Profile readProfile(const SettingsFile& file, const std::filesystem::path& path, int depth) {
  const Item root = file.root();
  file.expectKeys(root, kProfileKeys);
  Profile profile;
  if (const Item base = root["extends"]) {
    if (depth == kLongestChain) file.fail(base, "the profiles extend one another in a loop");
    profile = findProfile(file.pathText(base), path.parent_path(), depth + 1);
  }
  const std::filesystem::path folder = absolute(path).lexically_normal().parent_path();
  profile.layers.push_back(readLayer(file, root, folder));
  for (const Item& item : file.array(root["overrides"])) {
    file.expectKeys(item, kOverrideKeys);
    profile.layers.push_back(readLayer(file, item, folder));
    if (profile.layers.back().paths.empty()) file.fail(item, "an override needs \"paths\"");
  }
  return profile;
}

Profile findProfile(const std::string& nameOrPath, const std::filesystem::path& folder, int depth) {
  if (const auto* name = std::ranges::find(kBuiltInNames, nameOrPath); name != std::end(kBuiltInNames))
    return readProfile({nameOrPath, kBuiltInProfiles[name - kBuiltInNames], kProfileVersion}, nameOrPath, depth);
  const std::filesystem::path path = folder / nameOrPath;
  if (std::error_code ignored; !exists(path, ignored))
    throw Error(Fault::Call, {.file = path.string(),
                              .message = "there is no such profile or file",
                              .remedy = suggestSpelling(nameOrPath, kBuiltInNames)});
  return readProfile(SettingsFile::load(path, kProfileVersion), path, depth);
}

}  // namespace

Code parseCode(std::string_view name) {
  if (const auto code = findCode(name)) return *code;
  std::vector<std::string_view> names;
  for (const CodeInfo& info : allCodes()) names.push_back(info.name);
  throw callError(fmt::format("there is no code {}", name), suggestSpelling(name, names));
}

Profile loadProfile(const std::string& nameOrPath) { return findProfile(nameOrPath, {}, 0); }

Profile parseProfile(std::string_view text, const std::filesystem::path& path) {
  return readProfile({path.string(), text, kProfileVersion}, path, 0);
}

}  // namespace meshkiln
