#include <map>

#include "pipeline/import/gltf/check/checks.hpp"

namespace meshkiln::gltf {
namespace {

bool isCubic(const Item& sampler) { return sampler["interpolation"].text() == "CUBICSPLINE"; }

void checkSampler(Asset& asset, const Item& sampler) {
  const Item input = sampler["input"];
  if (const Accessor* times = claimAccessor(asset, input, Use::KeyTimes)) {
    checkFormat(asset, *times, "SCALAR float", Code::ANIMATION_SAMPLER_INPUT_ACCESSOR_INVALID_FORMAT, input);
    if (times->min.empty() || times->max.empty())
      asset.report(Code::ANIMATION_SAMPLER_INPUT_ACCESSOR_WITHOUT_BOUNDS, input, "accessor {} lacks min or max",
                   input.index());
    if (isCubic(sampler) && times->count < 2)
      asset.report(Code::ANIMATION_SAMPLER_INPUT_ACCESSOR_TOO_FEW_ELEMENTS, input, "a cubic curve has only {} key",
                   times->count);
  }
  claimAccessor(asset, sampler["output"], Use::KeyValues);
}

/// Whether the text is empty or starts with a slash, and has a 0 or 1 after each tilde.
bool isJsonPointer(std::string_view text) {
  for (size_t at = text.find('~'); at != std::string_view::npos; at = text.find('~', at + 1))
    if (at + 1 == text.size() || (text[at + 1] != '0' && text[at + 1] != '1')) return false;
  return text.empty() || text.starts_with('/');
}

void checkPointerTarget(Asset& asset, const Item& target) {
  const Item extension = target.extension("KHR_animation_pointer"), pointer = extension["pointer"];
  if (target["path"].text() == "pointer" && !asset.uses("KHR_animation_pointer"))
    asset.report(Code::VALUE_NOT_IN_LIST, target["path"], "\"pointer\" needs KHR_animation_pointer");
  if (!extension) return;
  asset.report(Code::INCOMPLETE_EXTENSION_SUPPORT, extension, "what the pointer names is not checked");
  if (!isJsonPointer(pointer.text()))
    asset.report(Code::PATTERN_MISMATCH, pointer, "\"{:.200}\" is not a JSON pointer", pointer.text());
  if (target["node"])
    asset.report(Code::KHR_ANIMATION_POINTER_ANIMATION_CHANNEL_TARGET_NODE, extension, "the target also has a node");
  if (target["path"].text() != "pointer")
    asset.report(Code::KHR_ANIMATION_POINTER_ANIMATION_CHANNEL_TARGET_PATH, extension,
                 "the target's path is not \"pointer\"");
}

/// Returns how many elements a key's value takes; 0 if that is unknown.
size_t checkTargetNode(Asset& asset, const Item& target) {
  const Item node = asset.follow("nodes", target["node"]);
  if (target["path"].text() == "weights") {
    const size_t morphs = asset.follow("meshes", node["mesh"])["primitives"].at(0)["targets"].size();
    if (node && morphs == 0)
      asset.report(Code::ANIMATION_CHANNEL_TARGET_NODE_WEIGHTS_NO_MORPHS, target, "node {} has no morph targets",
                   target["node"].index());
    return morphs;
  }
  if (node["matrix"])
    asset.report(Code::ANIMATION_CHANNEL_TARGET_NODE_MATRIX, target, "node {} has a matrix", target["node"].index());
  if (node["skin"])
    asset.report(Code::ANIMATION_CHANNEL_TARGET_NODE_SKIN, target["path"],
                 "moving node {} does not move its skinned mesh", target["node"].index());
  return 1;
}

void checkChannel(Asset& asset, const Item& channel, const Item& sampler) {
  const std::string_view path = channel["target"]["path"].text();
  checkPointerTarget(asset, channel["target"]);
  if (path.empty() || path == "pointer") return;
  const size_t elementsPerValue = checkTargetNode(asset, channel["target"]);
  const Accessor *times = asset.accessor(sampler["input"]), *values = asset.accessor(sampler["output"]);
  if (values == nullptr) return;
  std::string_view formats = "VEC3 float";
  if (path == "rotation") formats = "VEC4 float, VEC4 i8n, VEC4 u8n, VEC4 i16n, VEC4 u16n";
  if (path == "weights") formats = "SCALAR float, SCALAR i8n, SCALAR u8n, SCALAR i16n, SCALAR u16n";
  checkFormat(asset, *values, formats, Code::ANIMATION_SAMPLER_OUTPUT_ACCESSOR_INVALID_FORMAT, channel["sampler"]);
  const size_t expected = times == nullptr ? 0 : times->count * elementsPerValue * (isCubic(sampler) ? 3 : 1);
  const bool knowsCurve = sampler["interpolation"] || !sampler.has("interpolation");
  if (expected > 0 && values->count > 0 && values->count != expected && knowsCurve)
    asset.report(Code::ANIMATION_SAMPLER_OUTPUT_ACCESSOR_INVALID_COUNT, channel["sampler"],
                 "there are {} values, and the keys need {}", values->count, expected);
}

}  // namespace

void checkAnimations(Asset& asset) {
  for (const Item& animation : asset.root()["animations"].items()) {
    const Item samplers = animation["samplers"];
    for (const Item& sampler : samplers.items()) checkSampler(asset, sampler);
    std::map<std::pair<int, std::string_view>, Item> targets;
    for (const Item& channel : animation["channels"].items()) {
      checkChannel(asset, channel, samplers.at(channel["sampler"].index()));
      const Item target = channel["target"];
      if (!target["node"] || !target["path"]) continue;
      const auto [first, isNew] = targets.try_emplace({target["node"].index(), target["path"].text()}, target);
      if (!isNew) asset.report(Code::ANIMATION_DUPLICATE_TARGETS, first->second, "{} drives it too", channel.pointer());
    }
  }
}

}  // namespace meshkiln::gltf
