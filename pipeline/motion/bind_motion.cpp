#include "pipeline/motion/bind_motion.hpp"

#include <fmt/format.h>

#include "pipeline/motion/bone_map.hpp"
#include "pipeline/motion/by_name.hpp"
#include "pipeline/motion/expressions.hpp"
#include "pipeline/motion/retarget.hpp"

namespace meshkiln {
namespace {

constexpr float kFramesPerSecond = 60, kVmdFramesPerSecond = 30;

bool movesNode(const Track& track) {
  return track.target != TrackTarget::MorphWeights && track.target != TrackTarget::FieldOfView;
}

/// Whether each bone that both have lies where its namesake does, as seen from its parent. With `needsAll`, a bone
/// without a namesake is a difference too.
bool agreeInBuild(const Document& motion, const Humanoid& from, const Document& model, const Humanoid& to,
                  bool needsAll) {
  constexpr float kSlack = 0.05f;
  const std::vector<int> matches = matchNodes(motion, model);
  const NodePoses source(motion), target(model);
  const auto offsetOf = [](const NodePoses& rest, int node) {
    return rest.local[node].translation * length(rest.worldFromParent(node).column(1));
  };
  for (int node = 0; node < std::ssize(matches); ++node) {
    const auto isLimb = [](const Humanoid& humanoid, int joint) {
      return joint != kNone && std::ranges::any_of(kSides, [&](size_t side) {
               return std::ranges::any_of(std::array{kLowerArm, kHand, kLowerLeg, kFoot},
                                          [&](size_t bone) { return humanoid.nodes[bone + side] == joint; });
             });
    };
    if (!isLimb(from, node) && !isLimb(to, matches[node])) continue;
    if (matches[node] == kNone) {
      if (needsAll) return false;
    } else if (length(offsetOf(source, node) - offsetOf(target, matches[node])) >
               kSlack * length(offsetOf(target, matches[node]))) {
      return false;
    }
  }
  return true;
}

class MotionChooser {
 public:
  MotionChooser(const Document& motion, Document& model, ImportContext& context)
      : motion_(motion), model_(model), context_(context), file_(motion.sources.front()) {}

  std::vector<Clip> bind() {
    const bool movesBones = std::ranges::any_of(
        motion_.clips, [](const Clip& clip) { return std::ranges::any_of(clip.tracks, movesNode); });
    if (context_.settings.retargeting == Retargeting::Off || !movesBones) return bindNamesakes();
    const Humanoid from = correctedHumanoid(motion_, context_.settings.boneMap, "motion"),
                   to = correctedHumanoid(model_, context_.settings.boneMap, "model");
    const bool isWhole[] = {from.missing().empty(), to.missing().empty()};
    if (isWhole[0] && isWhole[1]) {
      const bool isSame =
          context_.settings.boneMap.empty() && motion_.format != "vmd" && agreeInBuild(motion_, from, model_, to, true);
      return isSame ? bindNamesakes() : bindBodies(Body(motion_, from), Body(model_, to));
    }
    // Names are trusted between other creatures, and where one skeleton is a part of the other.
    if (isWhole[0] == isWhole[1] || (sharesMostJoints() && agreeInBuild(motion_, from, model_, to, false)))
      return bindNamesakes();
    context_.refuse(
        Code::MOTION_UNUSABLE, "",
        fmt::format("\"{}\" has another skeleton than the model, and cannot be retargeted: the {} has no joints for {}",
                    file_.string(), isWhole[0] ? "model" : "motion",
                    fmt::join((isWhole[0] ? to : from).missing(), ", ")));
  }

 private:
  /// Of the smaller skeleton.
  bool sharesMostJoints() const {
    const std::vector<int> matches = matchNodes(motion_, model_);
    return 2 * (matches.size() - std::ranges::count(matches, kNone)) >
           std::min(motion_.nodes.size(), model_.nodes.size());
  }

  std::string nameOf(const Clip& source) const {
    return source.name.empty() || source.name == "mixamo.com" ? file_.stem().string()
                                                              : source.name;  // Mixamo names every clip so.
  }

  std::vector<Clip> bindNamesakes() {
    std::vector<Clip> clips;
    std::set<std::string> lost;
    for (const Clip& source : motion_.clips) {
      Clip clip = bindByName(source, motion_, model_, lost);
      clip.name = nameOf(source);
      if (!clip.tracks.empty()) clips.push_back(std::move(clip));
    }
    std::vector<std::string> examples(lost.begin(), lost.end());
    examples.resize(std::min<size_t>(examples.size(), 5));
    const std::string message = lost.empty()
                                    ? fmt::format("\"{}\" has no clips", file_.string())
                                    : fmt::format("\"{}\" animates {} nodes that the model lacks, such as \"{}\"",
                                                  file_.string(), lost.size(), fmt::join(examples, "\", \""));
    if (clips.empty()) context_.refuse(Code::MOTION_UNUSABLE, "", message);
    if (!lost.empty()) context_.findings.add(Code::MOTION_TRACK_UNBOUND, "", message);
    return clips;
  }

  std::vector<Clip> bindBodies(const Body& from, const Body& to) {
    if (!std::isnormal(to.legLength / from.legLength) || !std::isnormal(length(from.left) * length(to.left)))
      context_.refuse(
          Code::MOTION_UNUSABLE, "",
          fmt::format("\"{}\" cannot be retargeted, as a skeleton's legs have no length or no width between them",
                      file_.string()));
    std::vector<Clip> clips;
    for (const Clip& source : motion_.clips) {
      const float rate = motion_.format == "vmd" ? kVmdFramesPerSecond : kFramesPerSecond;
      context_.reserveDecoded(
          static_cast<uint64_t>(std::min(source.duration * rate, 1e12f)) * kHumanBoneCount * 3 * sizeof(quatf),
          "/animations");
      const std::vector<float> times = frameTimes(source.duration, rate);
      Clip morphs = source;
      std::erase_if(morphs.tracks, [](const Track& track) { return track.target != TrackTarget::MorphWeights; });
      std::set<std::string> unneeded;
      Clip& clip = clips.emplace_back(bindByName(morphs, motion_, model_, unneeded));
      clip.name = nameOf(source);
      retarget(source, from, to, times, model_, clip);
      if (morphs.tracks.empty()) playExpressions(motion_, source, times, model_, clip);
    }
    if (motion_.format == "vmd" && !motion_.cameras.empty()) carryCamera(to.legLength / from.legLength, clips);
    return clips;
  }

  /// A dance's camera work, brought to the dancer's size.
  void carryCamera(float scale, std::vector<Clip>& clips) {
    const auto source = static_cast<int>(std::ranges::find(motion_.nodes, 0, &Node::camera) - motion_.nodes.begin());
    const auto node = static_cast<int>(model_.nodes.size()), camera = static_cast<int>(model_.cameras.size());
    model_.cameras.push_back(motion_.cameras[0]);
    model_.nodes.emplace_back(motion_.nodes[source]).camera = camera;
    model_.nodes.push_back({.transform = {.scale = {scale, scale, scale}}, .children = {node}});
    for (Scene& scene : model_.scenes) scene.roots.push_back(node + 1);
    for (size_t i = 0; i < clips.size(); ++i) {
      for (const Track& track : motion_.clips[i].tracks)
        if (track.node == source) clips[i].tracks.emplace_back(track).node = node;
      for (const PropertyTrack& track : motion_.clips[i].properties)
        if (ownerOf(track.property) == PropertyOwner::Camera) clips[i].properties.emplace_back(track).object = camera;
    }
  }

  const Document& motion_;
  Document& model_;
  ImportContext& context_;
  const std::filesystem::path& file_;
};

}  // namespace

std::vector<Clip> bindMotion(const Document& motion, Document& model, ImportContext& context) {
  return MotionChooser(motion, model, context).bind();
}

}  // namespace meshkiln
