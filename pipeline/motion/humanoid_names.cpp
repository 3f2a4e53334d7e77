// The names of Mixamo, Unity, Unreal, Rigify, Biped, Character Creator, Daz, MMD and the usual BVH files.
#include "base/text/unicode.hpp"
#include "pipeline/motion/humanoid.hpp"

namespace meshkiln {
namespace {

/// Each between spaces, in the order of HumanBone. The spine's joints are found by their place instead.
constexpr std::string_view kNames[] = {" hips hip pelvis 下半身 ",
                                       " 上半身 ",
                                       " 上半身2 上半身２ ",
                                       " 上半身3 上半身３ ",
                                       " neck neck1 necklower 首 ",
                                       " head 頭 ",
                                       " shoulder clavicle collar 肩 ",
                                       " upperarm arm uparm armupper shldr shldrbend humerus 腕 ",
                                       " lowerarm forearm lowarm armlower forearmbend elbow radius ひじ ",
                                       " hand wrist 手首 ",
                                       " upperleg upleg legupper thigh thighbend hip femur 足 ",
                                       " lowerleg leg lowleg leglower calf shin knee tibia ひざ ",
                                       " foot ankle 足首 ",
                                       " toes toe toe0 toebase ball 足先ex "};
constexpr std::string_view kFingerNames[] = {" thumb finger0 親指 ", " index finger1 人指 人差指 ",
                                             " middle mid finger2 中指 ", " ring finger3 薬指 ",
                                             " little pinky finger4 小指 "};

bool lists(std::string_view names, const std::string& name) {
  return names.find(' ' + name + ' ') != std::string_view::npos;
}

struct JointName {
  std::string part;  ///< In lower case, without its side, its rig's prefix and leading zeros.
  std::optional<size_t> side;
};

/// Split at punctuation, at capitals and at digits.
std::vector<std::string> wordsOf(std::string_view name) {
  const auto kindOf = [](char c) {
    return c >= 'A' && c <= 'Z'                                        ? 'A'
           : c >= '0' && c <= '9'                                      ? '0'
           : (c >= 'a' && c <= 'z') || static_cast<uint8_t>(c) >= 0x80 ? 'a'
                                                                       : ' ';
  };
  std::vector<std::string> words;
  for (size_t i = 0; i < name.size(); ++i) {
    const char kind = kindOf(name[i]), before = i == 0 ? ' ' : kindOf(name[i - 1]),
               after = i + 1 < name.size() ? kindOf(name[i + 1]) : ' ';
    if (kind == ' ') continue;
    if ((kind != before && (kind != 'a' || before != 'A')) || (kind == 'A' && after == 'a')) words.emplace_back();
    words.back() += lowerCase(name.substr(i, 1));
  }
  return words;
}

JointName parseName(std::string_view name) {
  JointName parsed;
  name = name.substr(name.find_last_of(":|") + 1);
  for (const auto& [mark, side] : {std::pair<std::string_view, size_t>("左", kSides[0]), {"右", kSides[1]}}) {
    if (!name.starts_with(mark)) continue;
    parsed.side = side;
    name.remove_prefix(mark.size());
  }
  for (const std::string& word : wordsOf(name)) {
    const bool isNumber = word[0] >= '0' && word[0] <= '9';
    if (lists(" l left r right ", word))
      parsed.side = kSides[word[0] == 'r' ? 1 : 0];
    else if (!lists(" jnt joint bone ", word) &&
             (!parsed.part.empty() ||
              (!isNumber && !lists(" mixamorig bip def cc base j c b f character valve biped ", word))))
      parsed.part += isNumber ? word.substr(std::min(word.find_first_not_of('0'), word.size() - 1)) : word;
  }
  return parsed;
}

int commonAncestor(const NodePoses& rest, int first, int second) {
  while (first != kNone && !rest.isAbove(first, second)) first = rest.hierarchy.parents[first];
  return first;
}

/// A finger's joints are the first three with its name, or the last three of a longer run that starts in the palm.
void addFingers(const std::vector<std::pair<int, JointName>>& named, Humanoid& humanoid) {
  for (const size_t side : kSides) {
    for (size_t finger = 0; finger < std::size(kFingerNames); ++finger) {
      std::vector<int> run;
      for (const auto& [node, name] : named) {
        std::string stem = name.part.starts_with("hand") ? name.part.substr(4) : name.part;
        stem = stem.starts_with("finger")
                   ? stem.substr(0, 7)
                   : stem.substr(0, std::min(stem.find_first_of("0123456789"), stem.find("\xef\xbc")));
        for (const char* joint : {"proximal", "intermediate", "distal"}) stem = stem.substr(0, stem.find(joint));
        if (name.side == side && lists(kFingerNames[finger], stem) && !name.part.ends_with("先")) run.push_back(node);
      }
      for (size_t joint = 0; joint < std::min<size_t>(run.size(), 3); ++joint)
        humanoid.nodes[kFirstFinger + 3 * finger + joint + side] = run[joint];
    }
  }
}

/// Rigs number and name the spine in too many ways, so it is what lies between the legs and the arms.
void addSpine(const NodePoses& rest, Humanoid& humanoid) {
  auto& nodes = humanoid.nodes;
  const int top = commonAncestor(rest, nodes[kUpperArm + kSides[0]], nodes[kUpperArm + kSides[1]]);
  if (nodes[kHips] == kNone)
    nodes[kHips] = commonAncestor(rest, nodes[kUpperLeg + kSides[0]], nodes[kUpperLeg + kSides[1]]);
  if (nodes[kSpine] != kNone || nodes[kHips] == kNone) return;
  std::vector<int> chain;
  for (int node = top; node != kNone && !rest.isAbove(node, nodes[kHips]); node = rest.hierarchy.parents[node])
    if (node != nodes[kNeck]) chain.insert(chain.begin(), node);
  if (!chain.empty()) nodes[kSpine] = chain.front();
  if (chain.size() > 1) nodes[kChest] = chain[chain.size() / 2];
  if (chain.size() > 2) nodes[kUpperChest] = chain.back();
}

}  // namespace

Humanoid humanoidByNames(const Document& document, const NodePoses& rest, std::span<const int> joints) {
  std::vector<std::pair<int, JointName>> named;
  for (const int node : joints) named.emplace_back(node, parseName(document.nodes[node].name));
  const auto find = [&](std::string_view names, std::optional<size_t> side) {
    const auto found = std::ranges::find_if(
        named, [&](const auto& entry) { return entry.second.side == side && lists(names, entry.second.part); });
    return found == named.end() ? kNone : found->first;
  };

  Humanoid humanoid;
  humanoid.foundBy = "names";
  auto& nodes = humanoid.nodes;
  for (size_t bone = 0; bone < kShoulder; ++bone) nodes[bone] = find(kNames[bone], std::nullopt);
  for (const size_t side : kSides) {
    for (size_t bone = kShoulder; bone < kFirstFinger; ++bone) nodes[bone + side] = find(kNames[bone], side);
    // Some rigs name a limb's joints, not its bones; and in some, "hip" is a bone of the pelvis, or "leg" the thigh.
    if (nodes[kUpperArm + side] == kNone) {
      nodes[kUpperArm + side] = find(" shoulder ", side);
      nodes[kShoulder + side] = find(" clavicle collar ", side);
    }
    if (const int thigh = find(" upperleg upleg thigh femur ", side); thigh != kNone) nodes[kUpperLeg + side] = thigh;
    if (const int shin = find(" lowerleg lowleg calf shin knee ", side);
        shin != kNone && find(" leg ", side) != kNone && nodes[kUpperLeg + side] == kNone)
      nodes[kUpperLeg + side] = std::exchange(nodes[kLowerLeg + side], shin);
  }
  addFingers(named, humanoid);
  if (std::ranges::all_of(
          kSides, [&](size_t side) { return nodes[kUpperArm + side] != kNone && nodes[kUpperLeg + side] != kNone; }))
    addSpine(rest, humanoid);
  return humanoid;
}

}  // namespace meshkiln
