#include "pipeline/import/mmd/binding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text/unicode.hpp"

namespace meshkiln::mmd {
namespace {

bool moves(const BoneKey& key) { return key.translation != vec3f{} || std::fabs(key.rotation.w) < 1; }
bool moves(const ValueKey& key) { return key.value != 0; }

/// For each item, the keys of the track that has its name cut to `nameBytes`, even in the middle of a character.
/// Some tools cut before that character instead. Tracks that move something, but find no item, go to `unbound`.
template <class Item, class Key>
std::vector<const std::vector<Key>*> bindTracks(const std::vector<Item>& items,
                                                const std::map<std::string, std::vector<Key>>& tracks, size_t nameBytes,
                                                std::vector<std::string>& unbound) {
  std::map<std::string, size_t> byBytes, byWholeCharacters;
  for (size_t i = 0; i < items.size(); ++i) {
    const std::string cut = toCp932(items[i].name).substr(0, nameBytes);
    byBytes.try_emplace(cut, i);
    byWholeCharacters.try_emplace(fromCp932(cut), i);
  }
  std::vector<const std::vector<Key>*> bound(items.size());
  for (const auto& [name, keys] : tracks) {
    if (const auto exact = byBytes.find(name); exact != byBytes.end())
      bound[exact->second] = &keys;
    else if (const auto near = byWholeCharacters.find(fromCp932(name));
             near != byWholeCharacters.end() && !bound[near->second])
      bound[near->second] = &keys;
    else if (std::ranges::any_of(keys, [](const Key& key) { return moves(key); }))
      unbound.push_back('"' + fromCp932(name) + '"');
  }
  return bound;
}

}  // namespace

Binding::Binding(const Model& model, const Motion& motion, ImportContext& context) : model_(model) {
  std::vector<std::string> unbound, harmless;
  boneKeys_ = bindTracks(model.bones, motion.bones, kTrackNameBytes, unbound);
  morphKeys_ = bindTracks(model.morphs, motion.morphs, kTrackNameBytes, unbound);
  switchKeys_ = bindTracks(model.bones, motion.ikSwitches, kIkNameBytes, harmless);
  const auto noneOf = [](const auto& bound) { return std::ranges::count(bound, nullptr) == std::ssize(bound); };
  if (noneOf(boneKeys_) && noneOf(morphKeys_) && motion.camera.empty() && motion.light.empty())
    context.refuse(Code::MOTION_UNUSABLE, "",
                   fmt::format("the motion \"{}\" has keys for none of the model's bones or morphs", motion.name));
  if (unbound.empty() || model.format == "vmd") return;  // Only the humanoid is retargeted.
  const size_t named = std::min<size_t>(unbound.size(), 5);
  context.findings.add(
      Code::MOTION_TRACK_UNBOUND, "",
      fmt::format("the motion \"{}\" moves bones or morphs that the model lacks: {}{}", motion.name,
                  fmt::join(std::span(unbound).first(named), ", "), named < unbound.size() ? " and others" : ""),
      unbound.size());
}

std::vector<float> Binding::weightsAt(uint32_t frame) const {
  std::vector<float> keyed(morphKeys_.size());
  for (size_t i = 0; i < keyed.size(); ++i)
    if (morphKeys_[i] != nullptr) keyed[i] = weightAt(*morphKeys_[i], frame);

  // As in MMD, a group passes its weight on to other kinds of morph only. A flip picks one entry by its weight.
  std::vector<float> weights = keyed;
  for (size_t i = 0; i < keyed.size(); ++i)
    if (model_.morphs[i].kind == MorphKind::Group && keyed[i] != 0)
      for (const MorphEntry& entry : model_.morphs[i].entries)
        if (entry.target != kNone) weights[entry.target] += keyed[i] * entry.ratio;
  for (size_t i = 0; i < keyed.size(); ++i) {
    const std::vector<MorphEntry>& entries = model_.morphs[i].entries;
    if (model_.morphs[i].kind != MorphKind::Flip || !(weights[i] > 0)) continue;
    const size_t ordinal = std::min(
        entries.size(), static_cast<size_t>(std::min(weights[i], 1.0f) * static_cast<float>(entries.size() + 1)));
    if (ordinal > 0 && entries[ordinal - 1].target != kNone)
      weights[entries[ordinal - 1].target] = entries[ordinal - 1].ratio;
  }
  return weights;
}

std::vector<BonePose> Binding::bonesAt(uint32_t frame, const std::vector<float>& weights) const {
  std::vector<BonePose> poses(boneKeys_.size());
  for (size_t i = 0; i < poses.size(); ++i) {
    if (boneKeys_[i] == nullptr) continue;
    const BoneKey key = boneAt(*boneKeys_[i], frame);
    const std::optional<vec3f>& axis = model_.bones[i].fixedAxis;
    poses[i] = {key.translation, axis ? turnOnlyAbout(*axis, key.rotation) : key.rotation};
  }
  for (size_t i = 0; i < weights.size(); ++i) {
    if (model_.morphs[i].kind != MorphKind::Bone || weights[i] == 0) continue;
    for (const MorphEntry& entry : model_.morphs[i].entries) {
      if (entry.target == kNone) continue;
      BonePose& pose = poses[entry.target];
      pose = {pose.translation + entry.offset * weights[i], scaleRotation(entry.rotation, weights[i]) * pose.rotation};
    }
  }
  return poses;
}

std::vector<bool> Binding::chainsOnAt(uint32_t frame) const {
  std::vector<bool> on;
  for (const IkChain& chain : model_.chains)
    on.push_back(chain.goal == kNone || switchKeys_[chain.goal] == nullptr ||
                 isSwitchedOn(*switchKeys_[chain.goal], frame));
  return on;
}

}  // namespace meshkiln::mmd
