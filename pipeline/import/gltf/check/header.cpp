#include "pipeline/import/gltf/check/header.hpp"

#include <charconv>
#include <set>

#include "pipeline/import/gltf/check/schema.hpp"

namespace meshkiln::gltf {
namespace {

/// A vendor's prefix in capitals, an underscore, and a name.
bool isExtensionName(std::string_view name) {
  const auto isCapital = [](char c) { return (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9'); };
  const auto isLetter = [&](char c) { return isCapital(c) || (c >= 'a' && c <= 'z') || c == '_'; };
  const size_t prefix = name.find('_');
  return prefix > 0 && prefix < name.size() - 1 && std::ranges::all_of(name.substr(0, prefix), isCapital) &&
         std::ranges::all_of(name, isLetter);
}

std::set<std::string_view> namesIn(const Item& list) {
  std::set<std::string_view> names;
  for (const Item& name : list.items()) names.insert(name.text());
  return names;
}

std::optional<std::pair<unsigned, unsigned>> readVersion(Asset& asset, const Item& item) {
  if (!item) return std::nullopt;
  const std::string_view text = item.text();
  std::pair<unsigned, unsigned> version;
  const auto [dot, majorFailure] = std::from_chars(text.begin(), text.end(), version.first);
  if (majorFailure == std::errc() && dot != text.end() && *dot == '.') {
    const auto [end, minorFailure] = std::from_chars(dot + 1, text.end(), version.second);
    if (minorFailure == std::errc() && end == text.end()) return version;
  }
  asset.report(Code::PATTERN_MISMATCH, item, "\"{:.40}\" is not a version such as 2.0", text);
  return std::nullopt;
}

}  // namespace

void checkExtensionLists(Asset& asset) {
  const Item root = asset.root();
  asset.extensions = namesIn(root["extensionsUsed"]);
  const std::set<std::string_view> required = namesIn(root["extensionsRequired"]);
  for (const Item& item : root["extensionsUsed"].items()) {
    if (!item) continue;
    const std::string_view name = item.text();
    const ExtensionKind* kind = findExtension(name);
    if (!isExtensionName(name))
      asset.report(Code::INVALID_EXTENSION_NAME_FORMAT, item, "\"{:.80}\" is not of the form PREFIX_name", name);
    if (kind == nullptr)
      asset.report(Code::UNSUPPORTED_EXTENSION, item, "{:.80} is unknown, so its objects are not checked", name);
    if (name == "KHR_mesh_quantization" && !required.contains(name))
      asset.report(Code::NON_REQUIRED_EXTENSION, item, "{} is not in extensionsRequired", name);
  }
  for (const Item& item : root["extensionsRequired"].items()) {
    if (!item) continue;
    if (!asset.uses(item.text()))
      asset.report(Code::UNUSED_EXTENSION_REQUIRED, item, "{:.80} is not in extensionsUsed", item.text());
    if (findExtension(item.text()) != nullptr) continue;
    Finding& finding = asset.report(Code::REQUIRED_EXTENSION_UNKNOWN, item,
                                    "the model requires {:.80}, which meshkiln does not know", item.text());
    if (!root.has("meshes")) finding.severity = Severity::Warning;  // Nothing can be drawn wrongly.
  }
}

void checkVersion(Asset& asset) {
  const Item info = asset.root()["asset"];
  const auto version = readVersion(asset, info["version"]), least = readVersion(asset, info["minVersion"]);
  if (!version) {
    asset.context.stopIfRefused();
    asset.context.refuse(Code::TYPE_MISMATCH, info["version"].pointer(), "the version is not a string");
  }
  if (least > version)
    asset.report(Code::ASSET_MIN_VERSION_GREATER_THAN_VERSION, info["minVersion"], "{} is later than the version, {}",
                 info["minVersion"].text(), info["version"].text());
  if (version->first != 2)
    asset.context.refuse(Code::UNKNOWN_ASSET_MAJOR_VERSION, info["version"].pointer(),
                         fmt::format("this is glTF {}, and only glTF 2 is read", version->first));
  if (version->second > 0)
    asset.report(Code::UNKNOWN_ASSET_MINOR_VERSION, info["version"], "glTF 2.{} is read as 2.0", version->second);
}

}  // namespace meshkiln::gltf
