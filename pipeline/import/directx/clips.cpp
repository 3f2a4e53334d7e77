#include <fmt/core.h>

#include "pipeline/document/keys.hpp"
#include "pipeline/import/directx/convert.hpp"

namespace meshkiln::directx {
namespace {

enum class KeyType : uint8_t { Rotation, Scale, Translation };  // Any other is a matrix.

/// Values by their ticks.
using Keys = std::map<double, std::array<float, 4>>;

class SetReader {
 public:
  explicit SetReader(Conversion& conversion) : conversion_(conversion), context_(conversion.context) {}

  void readAnimation(const Object& animation) {
    const auto target = std::ranges::find_if(
        animation.children, [](const Object& child) { return child.type.empty() || child.type == "frame"; });
    const std::string name = target == animation.children.end() ? "" : target->name;
    const auto frame = conversion_.frames.find(name);
    if (frame == conversion_.frames.end()) {
      context_.findings
          .add(Code::TRACK_WITHOUT_EFFECT, "/animations", fmt::format("there is no node \"{}\"", nameOf(name)))
          .handling = Handling::Warn;
      return;
    }
    for (const Object& child : animation.children)
      if (child.type == "animationkey") readKeys(child, frame->second);
  }

  /// `statedRate` is 0 where the file gives none.
  Clip finish(const std::string& name, double statedRate) {
    double lastTick = 0;
    for (const auto& [target, keys] : keys_) lastTick = std::max(lastTick, keys.rbegin()->first);
    const double rate = context_.settings.tickRate.value_or(statedRate > 0 ? statedRate : assumedRate(lastTick));
    Clip clip{nameOf(name), static_cast<float>(lastTick / rate)};
    for (const auto& [target, keys] : keys_) {
      Track& track = clip.tracks.emplace_back(Track{target.first, target.second});
      makeMovable(conversion_.document.nodes[track.node]);
      for (const auto& [tick, value] : keys) {
        track.times.push_back(static_cast<float>(tick / rate));
        track.values.insert(track.values.end(), value.begin(),
                            value.begin() + (track.target == TrackTarget::Rotation ? 4 : 3));
      }
    }
    return clip;
  }

 private:
  /// Some exporters count frames. At D3DX's rate, their clips would be over within a few frames.
  double assumedRate(double lastTick) {
    constexpr double kD3dxRate = 4800, kFrameRate = 30;
    const double rate = lastTick > kD3dxRate / 8 ? kD3dxRate : kFrameRate;
    if (lastTick > 0 && !context_.settings.tickRate)
      context_.findings.add(Code::TICK_RATE_ASSUMED, "/animations",
                            fmt::format("clips play at {} ticks a second", rate));
    return rate;
  }

  void readKeys(const Object& source, int node) {
    Numbers numbers(source, context_);
    const auto type = static_cast<KeyType>(std::min<uint32_t>(numbers.index(), UINT8_MAX));
    for (size_t count = numbers.count(2); count > 0; --count) {
      const double tick = std::fmax(numbers.exact(), 0);
      const size_t end = numbers.left() - 1, size = numbers.count(1);
      const auto add = [&](TrackTarget target, const auto& value) {
        std::ranges::copy(numbersOf(value), keys_[{node, target}][tick].begin());
      };
      if (type == KeyType::Rotation) {
        // Stored with w first, as the inverse rotation, and left-handed.
        const float w = numbers.real();
        const vec3f axis = numbers.vector();
        add(TrackTarget::Rotation, normalize(quatf{axis.x, axis.y, axis.z, w}));
      } else if (type == KeyType::Scale) {
        add(TrackTarget::Scale, vec3f{numbers.real(), numbers.real(), numbers.real()});
      } else if (type == KeyType::Translation) {
        add(TrackTarget::Translation, numbers.vector());
      } else {
        const g3::Transform parts = partsOf(numbers.matrix());
        add(TrackTarget::Translation, parts.translation);
        add(TrackTarget::Rotation, parts.rotation);
        add(TrackTarget::Scale, parts.scale);
      }
      if (end - numbers.left() != size)
        context_.refuse(Code::MODEL_INVALID, "/animations",
                        fmt::format("a key has {} numbers, which does not suit its type", size));
    }
  }

  g3::Transform partsOf(const mat4f& matrix) {
    constexpr float kLeastShear = 0.01f;
    const g3::Transform parts = decompose(matrix);
    for (int axis = 0; axis < 3; ++axis)
      if (length(parts.matrix().column(axis) - matrix.column(axis)) > kLeastShear * length(matrix.column(axis)))
        context_.findings.add(Code::POSE_APPROXIMATED, "/animations", "the shear of matrix keys is left out");
    return parts;
  }

  Conversion& conversion_;
  ImportContext& context_;
  std::map<std::pair<int, TrackTarget>, Keys> keys_;
};

double rateOf(const Object& object, double otherwise) {
  return object.type == "animtickspersecond" && !object.numbers.empty() && object.numbers[0] > 0 ? object.numbers[0]
                                                                                                 : otherwise;
}

}  // namespace

void convertClips(const Object& root, Conversion& conversion) {
  // A rate holds for the sets after it, and the first also for those before.
  double rate = 0;
  for (const Object& object : root.children)
    if (rate == 0) rate = rateOf(object, 0);
  for (const Object& object : root.children) {
    rate = rateOf(object, rate);
    if (object.type != "animationset") continue;
    SetReader reader(conversion);
    for (const Object& child : object.children) {
      rate = rateOf(child, rate);
      if (child.type == "animation") reader.readAnimation(child);
    }
    if (Clip clip = reader.finish(object.name, rate); !clip.tracks.empty())
      conversion.document.clips.push_back(std::move(clip));
  }
}

}  // namespace meshkiln::directx
