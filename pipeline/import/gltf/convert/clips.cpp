#include <charconv>
#include <cstring>

#include "pipeline/import/gltf/convert/convert.hpp"

namespace meshkiln::gltf {
namespace {

TrackTarget targetOf(std::string_view path) {
  if (path == "translation") return TrackTarget::Translation;
  if (path == "rotation") return TrackTarget::Rotation;
  return path == "scale" ? TrackTarget::Scale : TrackTarget::MorphWeights;
}

/// A track with no keys for a KHR_animation_pointer to a node's transform or weights. None for any other.
std::optional<Track> trackOfPointer(std::string_view pointer, size_t nodeCount) {
  constexpr std::string_view kNodes = "/nodes/";
  if (!pointer.starts_with(kNodes)) return {};
  size_t node = nodeCount;
  const std::string_view path(std::from_chars(pointer.begin() + kNodes.size(), pointer.end(), node).ptr, pointer.end());
  if (node >= nodeCount || (path != "/translation" && path != "/rotation" && path != "/scale" && path != "/weights"))
    return {};
  return Track{static_cast<int>(node), targetOf(path.substr(1))};
}

/// A track with no keys for what the channel drives. A channel that cannot be played is reported.
std::optional<Track> trackOfChannel(Asset& asset, const Item& animation, const Item& channel, size_t nodeCount) {
  const Item target = channel["target"];
  const int node = target["node"].index();
  const std::string_view path = target["path"].text("pointer");
  if (node >= 0 && path != "pointer") return Track{node, targetOf(path)};
  const std::string_view pointer = target.extension("KHR_animation_pointer")["pointer"].text();
  std::optional<Track> track = trackOfPointer(pointer, nodeCount);
  if (pointer.empty())
    asset.report(Code::TRACK_WITHOUT_EFFECT, channel, "the channel names no node or no known property");
  else if (!track)
    asset.report(Code::FEATURE_DROPPED, animation, "only nodes are animated, not \"{}\"", pointer);
  return track;
}

void normalizeRotationKeys(std::vector<float>& values) {
  for (size_t at = 0; at + 4 <= values.size(); at += 4) {
    const quatf key{values[at], values[at + 1], values[at + 2], values[at + 3]};
    if (std::fabs(dot(key, key) - 1) < 1e-5f || !std::isfinite(dot(key, key))) continue;
    const quatf unit = normalize(key);
    std::memcpy(&values[at], &unit, sizeof unit);
  }
}

void readKeys(Asset& asset, const Item& sampler, Track& track) {
  const std::string_view interpolation = sampler["interpolation"].text();
  if (interpolation == "STEP") track.interpolation = Interpolation::Step;
  if (interpolation == "CUBICSPLINE") track.interpolation = Interpolation::Cubic;
  track.times = needAccessor(asset, sampler["input"].index(), 1).read<float>();
  track.values = needAccessor(asset, sampler["output"].index(), 1).read<float>();
  if (track.target == TrackTarget::Rotation && track.interpolation != Interpolation::Cubic)
    normalizeRotationKeys(track.values);
}

}  // namespace

void convertClips(Asset& asset, Document& document) {
  const size_t nodeCount = asset.root()["nodes"].size();
  for (const Item& animation : asset.root()["animations"].items()) {
    Clip& clip = document.clips.emplace_back(Clip{std::string(animation["name"].text())});
    const Item samplers = animation["samplers"];
    for (const Item& channel : animation["channels"].items()) {
      std::optional<Track> track = trackOfChannel(asset, animation, channel, nodeCount);
      if (!track) continue;
      readKeys(asset, samplers.at(channel["sampler"].index()), *track);
      clip.duration = std::max(clip.duration, track->times.back());
      Node& node = document.nodes[track->node];
      if (track->target == TrackTarget::MorphWeights) {
        if (node.mesh == kNone || document.meshes[node.mesh].morphs.empty()) continue;
      } else if (node.matrix) {
        node.transform = decompose(*std::exchange(node.matrix, std::nullopt));
      }
      clip.tracks.push_back(std::move(*track));
    }
  }
}

}  // namespace meshkiln::gltf
