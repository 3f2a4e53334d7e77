#include <tiny_gltf.h>

#include "pipeline/import/gltf/convert/convert.hpp"

namespace meshkiln::gltf {
namespace {

TrackTarget targetOf(const std::string& path) {
  if (path == "translation") return TrackTarget::Translation;
  if (path == "rotation") return TrackTarget::Rotation;
  return path == "scale" ? TrackTarget::Scale : TrackTarget::MorphWeights;
}

void normalizeRotationKeys(std::vector<float>& values) {
  for (size_t at = 0; at + 4 <= values.size(); at += 4) {
    const quatf key{values[at], values[at + 1], values[at + 2], values[at + 3]};
    if (std::fabs(dot(key, key) - 1) < 1e-5f || !std::isfinite(dot(key, key))) continue;
    const quatf unit = normalize(key);
    std::memcpy(&values[at], &unit, sizeof unit);
  }
}

Track convertTrack(Asset& asset, const tinygltf::AnimationChannel& channel, const tinygltf::AnimationSampler& sampler) {
  Track track{channel.target_node, targetOf(channel.target_path)};
  if (sampler.interpolation == "STEP") track.interpolation = Interpolation::Step;
  if (sampler.interpolation == "CUBICSPLINE") track.interpolation = Interpolation::Cubic;
  track.times = needAccessor(asset, sampler.input, 1).read<float>();
  track.values = needAccessor(asset, sampler.output, 1).read<float>();
  if (track.target == TrackTarget::Rotation && track.interpolation != Interpolation::Cubic)
    normalizeRotationKeys(track.values);
  return track;
}

}  // namespace

void convertClips(Asset& asset, const tinygltf::Model& model, Document& document) {
  for (const tinygltf::Animation& animation : model.animations) {
    Clip& clip = document.clips.emplace_back(Clip{animation.name});
    for (const tinygltf::AnimationChannel& channel : animation.channels) {
      Track track = convertTrack(asset, channel, animation.samplers[channel.sampler]);
      clip.duration = std::max(clip.duration, track.times.back());
      Node& node = document.nodes[track.node];
      if (track.target == TrackTarget::MorphWeights) {
        if (node.mesh == kNone || document.meshes[node.mesh].morphs.empty()) continue;
      } else if (node.matrix) {
        node.transform = decompose(*std::exchange(node.matrix, std::nullopt));
      }
      clip.tracks.push_back(std::move(track));
    }
  }
}

}  // namespace meshkiln::gltf
