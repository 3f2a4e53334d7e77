// Takes become linear tracks: a key at each of the file's, and more between them until the track follows the curves.
#include <algorithm>
#include <functional>

#include "pipeline/document/keys.hpp"
#include "pipeline/import/fbx/convert.hpp"

namespace meshkiln::fbx {
namespace {

// How far a track may stray: as a fraction of the model's size, in a quaternion's components, and relatively.
constexpr float kTranslationSlack = 1e-4f, kRotationSlack = 2.5e-4f, kFactorSlack = 3e-4f;

constexpr double kShortestGap = 1.0 / 1000;  ///< Seconds.
constexpr double kFrameGap = 1.0 / 20;       ///< Keys this close are frames that an exporter sampled.
constexpr float kFlip = 0.25f;               ///< In a quaternion's components.

using Sample = std::vector<float>;
using Sampler = std::function<Sample(double)>;

Sample sampleOf(vec3f v) { return {v.x, v.y, v.z}; }
Sample sampleOf(quatf q) { return {q.x, q.y, q.z, q.w}; }
quatf quaternionOf(const Sample& s) { return {s[0], s[1], s[2], s[3]}; }

class TrackBaker {
 public:
  TrackBaker(const Take& take, float modelSize, Clip& clip, ImportContext& context)
      : take_(take), modelSize_(modelSize), clip_(clip), context_(context) {}

  /// Adds a track, unless it would only repeat `rest`.
  void bake(int node, TrackTarget target, std::span<const Value* const> inputs, const Sample& rest, Sampler sampler) {
    if (std::ranges::none_of(inputs, &Value::isAnimated)) return;
    track_ = {node, target};
    sampler_ = std::move(sampler);
    previous_ = rest;
    isStill_ = true;
    const std::vector<double> times = keyTimes(inputs);
    Sample last = first_ = sampler_(times[0]);
    addKey(times[0], last);
    for (size_t i = 1; i < times.size(); ++i) {
      Sample next = sampler_(times[i]);
      refine(times[i - 1], last, times[i], next, true);
      addKey(times[i], last = std::move(next));
    }
    if (isStill_) {
      if (error(first_, rest) < 0.01f) return;
      track_.times.resize(1);
      track_.values.resize(rest.size());
    }
    clip_.tracks.push_back(std::move(track_));
  }

 private:
  std::vector<double> keyTimes(std::span<const Value* const> inputs) const {
    std::vector<double> times = {take_.start, take_.stop};
    for (const Value* input : inputs) input->addKeyTimes(times);
    context_.reserveDecoded(times.size() * sizeof(double), "/animations");
    std::erase_if(times, [&](double time) { return time < take_.start || time > take_.stop; });
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());
    return times;
  }

  bool isRotation() const { return track_.target == TrackTarget::Rotation; }

  /// As a multiple of the slack.
  float error(const Sample& a, const Sample& b) const {
    const float sign = isRotation() && dot(quaternionOf(a), quaternionOf(b)) < 0 ? -1.0f : 1.0f;
    float worst = 0;
    for (size_t c = 0; c < a.size(); ++c) {
      float slack = kFactorSlack * std::max(std::fabs(a[c]), track_.target == TrackTarget::Scale ? 0.01f : 1.0f);
      if (track_.target == TrackTarget::Translation)
        slack = std::max(kTranslationSlack * modelSize_, 1e-6f * std::fabs(a[c]));  // No finer than floats are.
      worst = std::max(worst, std::fabs(a[c] - sign * b[c]) / (isRotation() ? kRotationSlack : slack));
    }
    return worst;
  }

  Sample between(const Sample& a, const Sample& b, float share) const {
    if (isRotation()) return sampleOf(slerp(quaternionOf(a), quaternionOf(b), share));
    Sample mixed = a;
    for (size_t c = 0; c < a.size(); ++c) mixed[c] += (b[c] - a[c]) * share;
    return mixed;
  }

  void refine(double from, const Sample& a, double to, const Sample& b, bool betweenKeys) {
    const double gap = to - from, time = from + gap / 2;
    if (gap < kShortestGap || static_cast<float>(time - take_.start) == static_cast<float>(to - take_.start)) return;
    const Sample middle = sampler_(time);
    float worst = error(middle, between(a, b, 0.5f));
    // Between two frames, Euler angles that wrap or flip mean the short way round.
    if (betweenKeys && gap < kFrameGap && isRotation() && worst * kRotationSlack > kFlip) return;
    // An S-curve crosses the line in its middle, and whole turns hide behind even fractions.
    for (const float share : {0.21f, 0.77f})
      if (worst <= 1) worst = error(sampler_(from + gap * share), between(a, b, share));
    if (!(worst > (betweenKeys && gap < kFrameGap ? 4 : 1))) return;
    refine(from, a, time, middle, false);
    addKey(time, middle);
    refine(time, middle, to, b, false);
  }

  void addKey(double time, Sample value) {
    auto seconds = static_cast<float>(time - take_.start);
    // Hours into a clip, a step's two keys round to one time. The first moves back if it can, or else the second on.
    if (const size_t count = track_.times.size(); count > 0 && seconds <= track_.times.back()) {
      const float earlier = std::nextafter(seconds, 0.0f);
      if (count >= 2 && earlier > track_.times[count - 2])
        track_.times.back() = earlier;
      else
        seconds = std::nextafter(track_.times.back(), HUGE_VALF);
    }
    context_.reserveDecoded((1 + value.size()) * sizeof(float), {});
    isStill_ &= error(value, first_) < 0.01f;
    if (isRotation() && dot(quaternionOf(value), quaternionOf(previous_)) < 0)
      for (float& part : value) part = -part;
    track_.times.push_back(seconds);
    track_.values.insert(track_.values.end(), value.begin(), value.end());
    previous_ = std::move(value);
  }

  const Take& take_;
  float modelSize_;
  Clip& clip_;
  ImportContext& context_;
  Track track_;
  Sampler sampler_;
  Sample first_;
  Sample previous_;  ///< The key before, or else the rest value.
  bool isStill_ = true;
};

void bakeMorphs(const Take& take, const MorphedNode& morphed, const Mesh& mesh, TrackBaker& baker) {
  std::vector<Value> sliders;
  std::vector<const Value*> inputs;
  for (const BlendChannel& channel : morphed.channels) sliders.push_back(channel.percent(&take));
  for (const Value& slider : sliders) inputs.push_back(&slider);
  Sample rest;
  for (const Morph& morph : mesh.morphs) rest.push_back(morph.restWeight);
  baker.bake(morphed.node, TrackTarget::MorphWeights, inputs, rest, [&](double time) {
    Sample weights;
    for (size_t i = 0; i < sliders.size(); ++i) morphed.channels[i].addWeights(sliders[i].at(time).x, weights);
    return weights;
  });
}

void bakeVisibility(const Take& take, const ShownNode& shown, const Document& document, Clip& clip) {
  const Value visibility(*shown.model, "Visibility", &take, {1, 1, 1});
  std::vector<double> times = {take.start};
  visibility.addKeyTimes(times);
  std::ranges::sort(times);
  KeyRecorder recorder(PropertyTrack{shown.node, g3::Property::NodeVisible, 0, Interpolation::Step});
  float latest = -1;
  for (const double time : times) {
    if (const auto seconds = static_cast<float>(time - take.start);
        seconds >= 0 && seconds > latest && time <= take.stop)
      recorder.add(latest = seconds, numbersOf(visibility.at(time).x > 0 ? 1.0f : 0.0f));
  }
  recorder.finish(numbersOf(document.nodes[shown.node].visible ? 1.0f : 0.0f), clip.properties);
}

}  // namespace

Clip bakeTake(const Take& take, const Rig& rig, std::span<const MorphedNode> morphed, std::span<const ShownNode> shown,
              const Document& document, float modelSize, ImportContext& context) {
  using enum TrackTarget;
  Clip clip{take.name, static_cast<float>(take.stop - take.start)};
  TrackBaker baker(take, modelSize, clip, context);
  const RigMotion motion(rig, &take);
  for (size_t i = 0; i < rig.size(); ++i) {
    const auto bake = [&](int node, TrackTarget target, auto part, auto evaluate) {
      baker.bake(node, target, motion.inputs(i, target), sampleOf(document.nodes[node].transform.*part),
                 [&](double time) { return sampleOf((motion.*evaluate)(i, time)); });
    };
    bake(rig[i].outerNode, Translation, &g3::Transform::translation, &RigMotion::translation);
    bake(rig[i].node, Rotation, &g3::Transform::rotation, &RigMotion::rotation);
    bake(rig[i].node, Scale, &g3::Transform::scale, &RigMotion::scale);
    if (rig[i].outerNode != rig[i].node) bake(rig[i].outerNode, Scale, &g3::Transform::scale, &RigMotion::outerScale);
  }
  for (const MorphedNode& node : morphed)
    bakeMorphs(take, node, document.meshes[document.nodes[node.node].mesh], baker);
  for (const ShownNode& node : shown) bakeVisibility(take, node, document, clip);
  return clip;
}

}  // namespace meshkiln::fbx
