#include "pipeline/import/fbx/takes.hpp"

#include <algorithm>
#include <numbers>
#include <tuple>

#include "pipeline/import/common/repair.hpp"

namespace meshkiln::fbx {
namespace {

/// Of "d|Y" or "Y". A property with one number has it first.
size_t componentOf(std::string_view name) {
  if (name.starts_with("d|")) name.remove_prefix(2);
  return name == "Y" ? 1 : name == "Z" ? 2 : 0;
}

Channel readChannel(const Graph& graph, const Object& curveNode) {
  Channel channel;
  for (const Link& link : curveNode.children)
    if (Curve& curve = channel[componentOf(link.property)];
        link.object->type() == "AnimationCurve" && curve.keys.empty())
      curve = readCurve(graph, *link.object->record);
  for (const Record& property : curveNode["Properties70"].children) {
    Curve& curve = channel[componentOf(property.text())];
    if (curve.keys.empty() && property.text().starts_with("d|") && !property.numbers.empty())
      curve.keys = {{0, property.number()}};
  }
  return channel;
}

Layer readLayer(const Graph& graph, const Object& object) {
  Layer layer{static_cast<LayerMode>(std::clamp(toIndex(object.number("BlendMode")), 0, 2)),
              {{{0, object.number("Weight", 100)}}},
              object.number("RotationAccumulationMode") == 0,
              object.number("ScaleAccumulationMode") == 0};
  for (const Object* curveNode : object.childrenOf("AnimationCurveNode"))
    for (const Link& target : curveNode->parents)
      if (!target.property.empty()) layer.channels[{target.object, target.property}] = readChannel(graph, *curveNode);
  return layer;
}

Take readStack(const Graph& graph, const Object& stack) {
  Take take{stack.name};
  for (const std::string span : {"Reference", "Local"}) {
    const double start = stack.number(span + "Start"), stop = stack.number(span + "Stop");
    if (stop > start) take = {stack.name, secondsOf(graph, start), secondsOf(graph, stop)};
  }
  std::vector<const Object*> layers = stack.childrenOf("AnimationLayer");
  std::erase_if(layers, [](const Object* layer) { return layer->number("Mute") != 0; });
  for (const Object* layer : layers) take.layers.push_back(readLayer(graph, *layer));
  for (size_t i = 0; i < layers.size(); ++i)
    for (const size_t holder : {size_t{0}, i})
      if (const auto weight = take.layers[holder].channels.find({layers[i], "Weight"});
          weight != take.layers[holder].channels.end() && !weight->second[0].keys.empty())
        take.layers[i].weight = weight->second[0];
  return take;
}

/// Channels nest: Transform holds T, R and S, and each of those holds X, Y and Z.
void readLegacyChannels(const Graph& graph, const Record& holder, const Object& object, Layer& layer) {
  for (const Record& record : holder.children) {
    if (record.name != "Channel") continue;
    std::string_view name = record.text();
    if (name == "Transform") {
      readLegacyChannels(graph, record, object, layer);
      continue;
    }
    if (holder.text() == "Transform")
      name = name == "T" ? "Lcl Translation" : name == "R" ? "Lcl Rotation" : "Lcl Scaling";
    if (name.ends_with(" (Shape)")) name.remove_suffix(8);
    Channel& channel = layer.channels[{&object, name}];
    const auto readInto = [&](Curve& curve, const Record& source) {
      curve = readLegacyCurve(graph, source);
      if (curve.keys.empty() && source["Default"]) curve.keys = {{0, source["Default"].number()}};
    };
    readInto(channel[0], record);
    for (const Record& part : record.children)
      if (part.name == "Channel") readInto(channel[componentOf(part.text())], part);
  }
}

Take readLegacyTake(const Graph& graph, const Record& record) {
  const Record& span = record["LocalTime"] ? record["LocalTime"] : record["ReferenceTime"];
  Take take{toUtf8(record.text()), secondsOf(graph, span.number(0)), secondsOf(graph, span.number(1)), {Layer()}};
  for (const Record& child : record.children)
    if (const Object* object = graph.find(child, 0, 0)) readLegacyChannels(graph, child, *object, take.layers[0]);
  return take;
}

/// A take that gives no span lasts from its first key to its last.
void settleSpan(Take& take, ImportContext& context) {
  const bool hasSpan = take.stop > take.start;
  double first = HUGE_VAL, last = -HUGE_VAL;
  for (const Layer& layer : take.layers) {
    for (const auto& [target, channel] : layer.channels) {
      for (const Curve& curve : channel) {
        if (curve.keys.size() < 2) continue;
        first = std::min(first, curve.keys.front().time);
        last = std::max(last, curve.keys.back().time);
      }
    }
  }
  if (!hasSpan) std::tie(take.start, take.stop) = first < last ? std::pair(first, last) : std::pair(0.0, 0.0);
  if (!(take.stop - take.start < 1e9)) context.refuse(Code::MODEL_INVALID, "/animations", "a take has no end");
}

float weightOf(const Layer& layer, double seconds) {
  return static_cast<float>(std::clamp(layer.weight.at(seconds) / 100, 0.0, 1.0));
}

vec3f raised(vec3f scale, float power) {
  const auto raise = [&](float value) {
    return std::copysign(std::pow(std::fabs(value), power), power > 0 ? value : 1);
  };
  return {raise(scale.x), raise(scale.y), raise(scale.z)};
}

}  // namespace

std::vector<Take> readTakes(const Graph& graph) {
  std::vector<Take> takes;
  for (const Object& object : graph.objects)
    if (object.type() == "AnimationStack") takes.push_back(readStack(graph, object));
  for (const Record& record : graph.file.root["Takes"].children)
    if (graph.isLegacy() && record.name == "Take") takes.push_back(readLegacyTake(graph, record));
  for (Take& take : takes) settleSpan(take, graph.context);
  return takes;
}

quatf rotationOf(vec3f degrees, RotationOrder order) {
  constexpr std::string_view kAxes[] = {"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"};
  quatf rotation = quatf::identity();
  for (const char axis : kAxes[static_cast<size_t>(order)]) {
    const double half = (axis == 'x' ? degrees.x : axis == 'y' ? degrees.y : degrees.z) * (std::numbers::pi / 360);
    if (half == 0) continue;
    const auto sine = static_cast<float>(std::sin(half));
    rotation =
        quatf{axis == 'x' ? sine : 0, axis == 'y' ? sine : 0, axis == 'z' ? sine : 0, float(std::cos(half))} * rotation;
  }
  return rotation;
}

Value::Value(const Object& object, std::string_view property, const Take* take, vec3f fallback)
    : take_(take), rest_(object.vector(property, fallback)), isScale_(property == "Lcl Scaling") {
  if (take == nullptr) return;
  for (const Layer& layer : take->layers)
    if (const auto found = layer.channels.find({&object, property}); found != layer.channels.end())
      parts_.push_back({&layer, &found->second, &layer == take->layers.data()});
}

vec3f Value::sample(const Part& part, double seconds) const {
  const auto read = [&](size_t component, float rest) {
    const Curve& curve = (*part.channel)[component];
    return curve.keys.empty() ? rest : static_cast<float>(curve.at(seconds));
  };
  return {read(0, rest_.x), read(1, rest_.y), read(2, rest_.z)};
}

vec3f Value::combine(const Part& part, vec3f below, double seconds) const {
  const vec3f value = sample(part, seconds);
  if (part.isBottom || part.layer->mode == LayerMode::Replace) return value;
  const float weight = weightOf(*part.layer, seconds), kept = part.layer->mode == LayerMode::Add ? 1 : 1 - weight;
  if (isScale_ && part.layer->multipliesScale) return raised(below, kept) * raised(value, weight);
  return below * kept + value * weight;
}

vec3f Value::at(double seconds) const {
  vec3f value = rest_;
  for (const Part& part : parts_) value = combine(part, value, seconds);
  return value;
}

quatf Value::rotationAt(double seconds, RotationOrder order) const {
  vec3f degrees = rest_;
  std::optional<quatf> composed;  // Once there is one, later layers compose with it too.
  for (const Part& part : parts_) {
    const Layer& layer = *part.layer;
    if (part.isBottom || layer.mode == LayerMode::Replace || (!layer.composesRotation && !composed)) {
      degrees = combine(part, degrees, seconds);
      composed.reset();
      continue;
    }
    const quatf below = composed.value_or(rotationOf(degrees, order)), own = rotationOf(sample(part, seconds), order);
    const float weight = weightOf(layer, seconds);
    composed = layer.mode == LayerMode::Add ? below * slerp(quatf::identity(), own, weight) : slerp(below, own, weight);
  }
  return composed ? *composed : rotationOf(degrees, order);
}

void Value::addKeyTimes(std::vector<double>& times) const {
  for (const Part& part : parts_) {
    for (const Curve& curve : *part.channel) curve.addKeyTimes(take_->start, take_->stop, times);
    part.layer->weight.addKeyTimes(take_->start, take_->stop, times);
  }
}

}  // namespace meshkiln::fbx
