#include <charconv>
#include <tuple>

#include "pipeline/document/gltf_pointers.hpp"
#include "pipeline/import/gltf/convert/convert.hpp"

namespace meshkiln::gltf {
namespace {

/// Takes a slash and a number from the front of `path`. kNone if they are not there.
int takeIndex(std::string_view& path, std::string_view prefix) {
  int index = kNone;
  if (!path.starts_with(prefix)) return kNone;
  const char* end = std::from_chars(path.begin() + prefix.size(), path.end(), index).ptr;
  if (index >= 0) path = {end, path.end()};
  return std::max(index, kNone);
}

void normalizeRotationKeys(std::vector<float>& values) {
  for (size_t at = 0; at + 4 <= values.size(); at += 4) {
    const quatf key{values[at], values[at + 1], values[at + 2], values[at + 3]};
    if (std::fabs(dot(key, key) - 1) < 1e-5f || !std::isfinite(dot(key, key))) continue;
    const quatf unit = normalize(key);
    std::memcpy(&values[at], &unit, sizeof unit);
  }
}

/// One track of all a node's weights, from tracks of single ones by their morphs.
Track joinWeights(int node, const std::map<int, Track>& singles, const std::vector<float>& rest) {
  constexpr int kStepsInCurve = 8;
  Track joined{node, TrackTarget::MorphWeights};
  for (const auto& [morph, track] : singles) {
    for (size_t key = 0; key < track.times.size(); ++key) {
      joined.times.push_back(track.times[key]);
      if (key > 0 && track.interpolation == Interpolation::Step)
        joined.times.push_back(std::nextafter(track.times[key], 0.0f));
      for (int step = 1; key > 0 && track.interpolation == Interpolation::Cubic && step < kStepsInCurve; ++step)
        joined.times.push_back(
            std::lerp(track.times[key - 1], track.times[key], static_cast<float>(step) / kStepsInCurve));
    }
  }
  std::ranges::sort(joined.times);
  joined.times.erase(std::unique(joined.times.begin(), joined.times.end()), joined.times.end());
  for (const float time : joined.times) {
    std::vector<float> weights = rest;
    for (const auto& [morph, track] : singles) weights[morph] = sampleOf(track, time).number(0);
    joined.values.insert(joined.values.end(), weights.begin(), weights.end());
  }
  return joined;
}

class ClipReader {
 public:
  ClipReader(Asset& asset, const Item& animation, Document& document)
      : asset_(asset), animation_(animation), document_(document) {}

  Clip read() {
    clip_ = {.name = objectName(animation_), .extras = extrasOf(animation_)};
    const Item samplers = animation_["samplers"];
    for (const Item& channel : animation_["channels"].items())
      readChannel(channel, samplers.at(channel["sampler"].index()));
    for (const auto& [node, singles] : singleWeights_) {
      const std::vector<float> rest = restWeightsOf(document_, document_.nodes[node]);
      for (const auto& [morph, track] : singles)
        asset_.context.reserveDecoded(8 * track.times.size() * rest.size() * sizeof(float), animation_.pointer());
      clip_.tracks.push_back(joinWeights(node, singles, rest));
    }
    for (const PropertyTrack& partner : partners_) {
      const auto isSame = [&](const PropertyTrack& track) {
        return std::tie(track.object, track.property, track.part) ==
               std::tie(partner.object, partner.property, partner.part);
      };
      if (std::ranges::none_of(clip_.properties, isSame)) clip_.properties.push_back(partner);
    }
    return std::move(clip_);
  }

 private:
  void readChannel(const Item& channel, const Item& sampler) {
    const Item target = channel["target"];
    const std::string_view path = target["path"].text("pointer"),
                           pointer = target.extension("KHR_animation_pointer")["pointer"].text();
    if (target["node"] && path != "pointer")
      addNodeTrack(target["node"].index(), path, sampler);
    else if (pointer.empty())
      asset_.report(Code::TRACK_WITHOUT_EFFECT, channel, "the channel names no node or no known property");
    else if (!addPointerTrack(pointer, sampler))
      asset_.report(Code::FEATURE_DROPPED, animation_, "\"{:.200}\" is not animated", pointer);
  }

  template <class AnyTrack>
  AnyTrack withKeys(AnyTrack track, const Item& sampler) {
    const std::string_view interpolation = sampler["interpolation"].text();
    if (interpolation == "STEP") track.interpolation = Interpolation::Step;
    if (interpolation == "CUBICSPLINE") track.interpolation = Interpolation::Cubic;
    track.times = needAccessor(asset_, sampler["input"].index(), 1).template read<float>();
    track.values = needAccessor(asset_, sampler["output"].index(), 1).template read<float>();
    clip_.duration = std::max(clip_.duration, track.times.back());
    return track;
  }

  bool addNodeTrack(int index, std::string_view path, const Item& sampler) {
    constexpr std::pair<std::string_view, TrackTarget> kTargets[] = {{"translation", TrackTarget::Translation},
                                                                     {"rotation", TrackTarget::Rotation},
                                                                     {"scale", TrackTarget::Scale},
                                                                     {"weights", TrackTarget::MorphWeights}};
    Node& node = document_.nodes[index];
    const size_t morphs = node.mesh == kNone ? 0 : document_.meshes[node.mesh].morphs.size();
    if (const int morph = takeIndex(path, "weights/"); morph != kNone) {
      Track single = withKeys(Track{}, sampler);
      if (static_cast<size_t>(morph) >= morphs || !path.empty() || valueWidth(single) != 1) return false;
      singleWeights_[index][morph] = std::move(single);
      return true;
    }
    const auto* target = std::ranges::find(kTargets, path, [](const auto& row) { return row.first; });
    if (target == std::end(kTargets)) return false;
    Track track = withKeys(Track{index, target->second}, sampler);
    if (track.target == TrackTarget::Rotation && track.interpolation != Interpolation::Cubic)
      normalizeRotationKeys(track.values);
    if (track.target != TrackTarget::MorphWeights) makeMovable(node);
    if (track.target != TrackTarget::MorphWeights || morphs > 0) clip_.tracks.push_back(std::move(track));
    return true;
  }

  bool addPointerTrack(std::string_view pointer, const Item& sampler) {
    static const std::vector<PointerRow> kRows = pointerRows();
    for (size_t kind = 0; kind < std::size(kOwnerPointers); ++kind) {
      const auto owner = static_cast<PropertyOwner>(kind);
      const int object = takeIndex(pointer, kOwnerPointers[kind]);
      if (object == kNone) continue;
      if (static_cast<size_t>(object) >= countOf(document_, owner) || !pointer.starts_with('/')) return false;
      const auto row = std::ranges::find(kRows, pointer, &PointerRow::path);
      if (row == kRows.end() || ownerOf(row->property) != owner)
        return owner == PropertyOwner::Node && addNodeTrack(object, pointer.substr(1), sampler);
      PropertyTrack track = withKeys(PropertyTrack{object, row->property, row->part}, sampler);
      if (valueWidth(track) != componentsOf(track.property, track.part)) return false;
      if (track.property == g3::Property::MapRotation || track.property == g3::Property::MapScale)
        addPartners(track, pointer);
      clip_.properties.push_back(std::move(track));
      return true;
    }
    return false;
  }

  /// A map's rotation and scale are stored as one matrix, so a clip that changes one must say both.
  void addPartners(const PropertyTrack& track, std::string_view path) {
    const Item transform = itemAt(asset_.root()["materials"].at(track.object), path.substr(0, path.rfind('/')));
    partners_.push_back({track.object,
                         g3::Property::MapRotation,
                         track.part,
                         Interpolation::Step,
                         {0},
                         {floatOf(transform["rotation"])}});
    partners_.push_back({track.object,
                         g3::Property::MapScale,
                         track.part,
                         Interpolation::Step,
                         {0},
                         {floatOf(transform["scale"].at(0), 1), floatOf(transform["scale"].at(1), 1)}});
  }

  Asset& asset_;
  const Item& animation_;
  Document& document_;
  Clip clip_;
  std::map<int, std::map<int, Track>> singleWeights_;  ///< By node and morph.
  std::vector<PropertyTrack> partners_;
};

}  // namespace

void convertClips(Asset& asset, Document& document) {
  for (const Item& animation : asset.root()["animations"].items())
    document.clips.push_back(ClipReader(asset, animation, document).read());
}

}  // namespace meshkiln::gltf
