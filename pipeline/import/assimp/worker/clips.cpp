#include <fmt/core.h>

#include <set>
#include <utility>

#include "pipeline/document/keys.hpp"
#include "pipeline/import/assimp/worker/worker.hpp"

namespace meshkiln::worker {
namespace {

constexpr double kUsualFrameRate = 30;

double tickRateOf(const aiAnimation& animation, ImportContext& context) {
  if (context.settings.tickRate) return *context.settings.tickRate;
  if (animation.mTicksPerSecond > 0) return animation.mTicksPerSecond;
  if (animation.mDuration > 0)
    context.findings.add(Code::TICK_RATE_ASSUMED, "/animations",
                         fmt::format("clips play at {} ticks a second", kUsualFrameRate));
  return kUsualFrameRate;
}

void appendValue(const aiVectorKey& key, Track& track) {
  for (unsigned c = 0; c < 3; ++c) track.values.push_back(key.mValue[c]);
}

void appendValue(const aiQuatKey& key, Track& track) {
  const quatf unit = normalize(quatf{key.mValue.x, key.mValue.y, key.mValue.z, key.mValue.w});
  for (const float part : {unit.x, unit.y, unit.z, unit.w}) track.values.push_back(part);
}

class ClipConverter {
 public:
  ClipConverter(const NodesByName& nodes, double tickRate, Document& document, ImportContext& context)
      : nodes_(nodes), tickRate_(tickRate), document_(document), context_(context) {}

  Clip convert(const aiAnimation& animation) {
    clip_ = {textOf(animation.mName), static_cast<float>(std::max(animation.mDuration, 0.0) / tickRate_)};
    const auto appendPlain = [](const auto& key, Track& track) { appendValue(key, track); };
    for (const aiNodeAnim* channel : std::span(animation.mChannels, animation.mNumChannels)) {
      const int node = nodeNamed(channel->mNodeName);
      if (node == kNone) continue;
      makeMovable(document_.nodes[node]);
      addTrack({node, TrackTarget::Translation}, channel->mPositionKeys, channel->mNumPositionKeys, appendPlain);
      addTrack({node, TrackTarget::Rotation}, channel->mRotationKeys, channel->mNumRotationKeys, appendPlain);
      addTrack({node, TrackTarget::Scale}, channel->mScalingKeys, channel->mNumScalingKeys, appendPlain);
    }
    for (const aiMeshMorphAnim* channel : std::span(animation.mMorphMeshChannels, animation.mNumMorphMeshChannels))
      addMorphTrack(*channel);
    return std::move(clip_);
  }

 private:
  int nodeNamed(const aiString& name) {
    const auto found = nodes_.find(textOf(name));
    if (found != nodes_.end()) return found->second;
    context_.findings
        .add(Code::TRACK_WITHOUT_EFFECT, fmt::format("/animations/{}", document_.clips.size()),
             fmt::format("there is no node \"{}\"", textOf(name)))
        .handling = Handling::Warn;
    return kNone;
  }

  template <class Key, class Append>
  void addTrack(Track track, Key* keys, unsigned count, const Append& append) {
    if (keys == nullptr || count == 0) return;
    std::vector<const Key*> ordered;
    for (const Key& key : std::span(keys, count)) ordered.push_back(&key);
    std::ranges::stable_sort(ordered, {}, &Key::mTime);
    for (const Key* key : ordered) {
      track.times.push_back(static_cast<float>(key->mTime / tickRate_));
      append(*key, track);
    }
    clip_.duration = std::max(clip_.duration, track.times.back());
    clip_.tracks.push_back(std::move(track));
  }

  void addMorphTrack(const aiMeshMorphAnim& channel) {
    const int node = nodeNamed(channel.mName);
    if (node == kNone || document_.nodes[node].mesh == kNone) return;
    const size_t morphs = document_.meshes[document_.nodes[node].mesh].morphs.size();
    addTrack({node, TrackTarget::MorphWeights}, channel.mKeys, morphs == 0 ? 0 : channel.mNumKeys,
             [&](const aiMeshMorphKey& key, Track& track) {
               const size_t first = track.values.size();
               track.values.resize(first + morphs);
               for (unsigned i = 0; i < key.mNumValuesAndWeights; ++i)
                 if (key.mValues[i] < morphs)
                   track.values[first + key.mValues[i]] = static_cast<float>(key.mWeights[i]);
             });
  }

  const NodesByName& nodes_;
  double tickRate_;
  Document& document_;
  ImportContext& context_;
  Clip clip_;
};

}  // namespace

void convertClips(const aiScene& scene, const NodesByName& nodes, Document& document, ImportContext& context) {
  for (const aiAnimation* animation : std::span(scene.mAnimations, scene.mNumAnimations)) {
    Clip clip = ClipConverter(nodes, tickRateOf(*animation, context), document, context).convert(*animation);
    if (!clip.tracks.empty()) document.clips.push_back(std::move(clip));
  }
}

void joinClips(Document& document) {
  if (document.clips.size() < 2) return;
  Clip joined{document.clips[0].name};
  std::set<std::pair<int, TrackTarget>> driven;
  for (const Clip& clip : document.clips) {
    joined.duration = std::max(joined.duration, clip.duration);
    for (const Track& track : clip.tracks) {
      if (!driven.emplace(track.node, track.target).second) return;
      joined.tracks.push_back(track);
    }
  }
  document.clips = {std::move(joined)};
}

}  // namespace meshkiln::worker
