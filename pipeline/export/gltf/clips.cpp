#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "pipeline/document/gltf_pointers.hpp"
#include "pipeline/export/gltf/output.hpp"

namespace meshkiln::gltf_out {
namespace {

/// By TrackTarget.
constexpr const char* kPaths[] = {"translation", "rotation", "scale", "weights"};

/// glTF's times rise strictly, so the first key of a jump moves back by the least that it can.
std::vector<float> risingTimes(std::vector<float> times) {
  for (size_t i = times.size() - 1; i > 0; --i)
    times[i - 1] = std::min(times[i - 1], std::nextafter(times[i], -HUGE_VALF));
  for (size_t i = 0; i < times.size(); ++i)
    times[i] = std::max(times[i], i == 0 ? 0 : std::nextafter(times[i - 1], HUGE_VALF));
  return times;
}

/// A cubic key's tangents are scaled with it.
void normalizeKeys(Track& track) {
  const size_t stride = track.values.size() / track.times.size();
  for (size_t first = 0; first < track.values.size(); first += stride) {
    const float* key = &track.values[first + (stride == 4 ? 0 : 4)];
    const float size = std::sqrt(key[0] * key[0] + key[1] * key[1] + key[2] * key[2] + key[3] * key[3]);
    for (size_t i = 0; i < stride && std::isnormal(size) && std::fabs(size - 1) > 1e-5f; ++i)
      track.values[first + i] /= size;
  }
}

class ClipWriter {
 public:
  ClipWriter(const Document& document, Output& output) : document_(document), output_(output) {}

  void write(Clip clip) {
    animation_.name = clip.name;
    pointer_ = fmt::format("/animations/{}", output_.model.animations.size());
    std::set<std::pair<int, TrackTarget>> driven;
    std::ranges::reverse(clip.tracks);  // Of two tracks for one thing, the later counts.
    std::erase_if(clip.tracks, [&](const Track& track) { return !driven.emplace(track.node, track.target).second; });
    std::ranges::reverse(clip.tracks);
    keepDuration(clip);
    for (Track& track : clip.tracks)
      if (track.target == TrackTarget::Rotation) normalizeKeys(track);
    if (output_.usesMeshopt() && output_.settings.quantization) shareTimes(clip);
    for (const Track& track : clip.tracks) writeTrack(track);
    for (const PropertyTrack& track : clip.properties) writeProperty(track);
    if (animation_.channels.empty()) return;
    output_.set(pointer_ + "/samplers", std::move(samplerList_));  // tinygltf would spell out every default.
    output_.setExtras(pointer_, clip.extras);
    output_.model.animations.push_back(std::move(animation_));
  }

 private:
  /// A glTF clip lasts until its last key.
  void keepDuration(Clip& clip) const {
    const auto lasts = [&](const auto& track) { return track.times.back() >= clip.duration; };
    if (std::ranges::any_of(clip.tracks, lasts) || std::ranges::any_of(clip.properties, lasts) ||
        document_.nodes.empty())
      return;
    if (clip.tracks.empty()) {
      const vec3f rest = document_.nodes[0].transform.translation;
      clip.tracks.push_back({0, TrackTarget::Translation, Interpolation::Linear, {0}, {rest.x, rest.y, rest.z}});
    }
    Track& track = clip.tracks[0];
    const size_t width = valueWidth(track), end = track.values.size();
    if (track.times.back() >= clip.duration) return;
    track.times.push_back(clip.duration);
    if (track.interpolation == Interpolation::Cubic) std::fill_n(&track.values[end - width], width, 0.0f);
    const std::vector<float> last(
        track.values.end() - static_cast<ptrdiff_t>(width * (track.interpolation == Interpolation::Cubic ? 3 : 1)),
        track.values.end());
    track.values.insert(track.values.end(), last.begin(), last.end());
    if (track.interpolation == Interpolation::Cubic) std::fill_n(&track.values[end], width, 0.0f);
  }

  /// Times of its own cost a track an accessor. Where more keys are cheaper, it takes those of the whole clip.
  static void shareTimes(Clip& clip) {
    constexpr size_t kAccessorBytes = 100, kTimeBytes = 3, kValueBytes = 2;
    std::set<float> all;
    const auto canShare = [](const Track& track) {
      return track.interpolation == Interpolation::Linear && track.times.size() > 1 &&
             std::ranges::adjacent_find(track.times) == track.times.end();
    };
    for (const Track& track : clip.tracks)
      if (canShare(track)) all.insert(track.times.begin(), track.times.end());
    for (Track& track : clip.tracks) {
      const size_t width = valueWidth(track),
                   valueBytes = track.target == TrackTarget::MorphWeights ? width : kValueBytes;
      if (!canShare(track) ||
          all.size() * valueBytes > track.times.size() * (valueBytes + 1 + kTimeBytes) + kAccessorBytes)
        continue;
      std::vector<float> values;
      for (const float time : all) {
        const g3::TrackSample sample = sampleOf(track, time);
        for (uint32_t i = 0; i < width; ++i)
          values.push_back(track.target == TrackTarget::Rotation ? numbersOf(sample.rotation())[i] : sample.number(i));
      }
      track.times.assign(all.begin(), all.end());
      track.values = std::move(values);
    }
  }

  template <class AnyTrack>
  void addChannel(const AnyTrack& track, const Layout& layout, int node, const std::string& path) {
    const bool isLoneCubic = track.interpolation == Interpolation::Cubic && track.times.size() == 1;
    const int input = output_.addAccessor({Part::Animation, "times"}, risingTimes(track.times), true);
    const int values = output_.addAccessor(
        layout, isLoneCubic ? std::span(track.values).subspan(valueWidth(track), valueWidth(track)) : track.values);
    const char* curve = track.times.size() == 1 || track.interpolation == Interpolation::Linear ? nullptr
                        : track.interpolation == Interpolation::Step                            ? "STEP"
                                                                                                : "CUBICSPLINE";
    Json sampler = {{"input", input}, {"output", values}};
    if (curve != nullptr) sampler["interpolation"] = curve;
    const auto [known, isNew] = samplers_.try_emplace(sampler.dump(), samplers_.size());
    if (isNew) samplerList_.push_back(std::move(sampler));
    tinygltf::AnimationChannel& channel = animation_.channels.emplace_back();
    std::tie(channel.sampler, channel.target_node, channel.target_path) = std::tuple(known->second, node, path);
  }

  template <class AnyTrack>
  void addPointerChannel(const AnyTrack& track, const Layout& layout, const std::string& target) {
    output_.set(fmt::format("{}/channels/{}/target", pointer_, animation_.channels.size()),
                {{"path", "pointer"}, {"extensions", {{"KHR_animation_pointer", {{"pointer", target}}}}}});
    output_.use("KHR_animation_pointer");
    addChannel(track, layout, kNone, "pointer");
  }

  void writeTrack(const Track& track) {
    if (track.target == TrackTarget::FieldOfView) {
      if (const int camera = document_.nodes[track.node].camera; !document_.cameras[camera].lens.orthographic)
        addPointerChannel(track, {Part::Animation, "numbers"}, fmt::format("/cameras/{}/perspective/yfov", camera));
      return;
    }
    const bool isTurn = track.target == TrackTarget::Rotation, isWeights = track.target == TrackTarget::MorphWeights;
    Layout layout{Part::Animation, kPaths[static_cast<size_t>(track.target)], Component::F32,
                  isWeights ? 1 : valueWidth(track)};
    if (const auto& quantization = output_.settings.quantization;
        quantization && track.interpolation != Interpolation::Cubic && !isWeights) {
      const int bits = std::clamp(static_cast<int>(std::ceil(-std::log2(quantization->motionError))) + 2, 8, 16);
      if (isTurn) std::tie(layout.component, layout.isNormalized) = std::pair(Component::I16, true);
      if (output_.usesMeshopt())
        std::tie(layout.filter, layout.filterBits) =
            isTurn ? std::pair("QUATERNION", bits) : std::pair("EXPONENTIAL", bits + 4);
    }
    addChannel(track, layout, track.node, layout.use);
  }

  void writeProperty(PropertyTrack track) {
    static const std::vector<PointerRow> kRows = pointerRows();
    const PropertyOwner owner = ownerOf(track.property);
    const bool isFlat = owner == PropertyOwner::Camera && document_.cameras[track.object].lens.orthographic;
    const auto row = std::ranges::find_if(kRows, [&](const PointerRow& known) {
      return known.property == track.property && known.part == track.part &&
             known.path.starts_with("/orthographic") == isFlat;
    });
    if (row == kRows.end()) {
      output_.approximated.insert("keys for outlines and for a camera's projection are left out");
      return;
    }
    if (movesMap(track.property) && document_.materials[track.object].maps[track.part].image == kNone) return;
    const bool isSwitch = track.property == g3::Property::NodeVisible;
    if (isSwitch) {
      track.interpolation = Interpolation::Step;
      output_.set(fmt::format("/nodes/{}{}", track.object, row->path), document_.nodes[track.object].visible);
      output_.use("KHR_node_visibility");
    }
    addPointerChannel(track,
                      {Part::Animation, isSwitch ? "switches" : "numbers", isSwitch ? Component::U8 : Component::F32,
                       valueWidth(track)},
                      fmt::format("{}{}{}", kOwnerPointers[static_cast<size_t>(owner)], track.object, row->path));
  }

  const Document& document_;
  Output& output_;
  tinygltf::Animation animation_;
  std::string pointer_;
  std::map<std::string, int> samplers_;
  Json samplerList_;
};

}  // namespace

void writeClips(const Document& document, Output& output) {
  for (const Clip& clip : document.clips) ClipWriter(document, output).write(clip);
}

}  // namespace meshkiln::gltf_out
