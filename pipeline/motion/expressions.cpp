#include "pipeline/motion/expressions.hpp"

#include <fmt/format.h>

#include "pipeline/document/keys.hpp"
#include "pipeline/document/material_table.hpp"

namespace meshkiln {
namespace {

/// Null if there is none.
const Expression* findExpression(const Document& model, std::string_view name) {
  const auto found = std::ranges::find(model.rigging.expressions, lowerCase(name),
                                       [](const Expression& known) { return lowerCase(known.name); });
  return found == model.rigging.expressions.end() ? nullptr : &*found;
}

/// What some expressions make of the weights and colours that they touch.
struct Face {
  std::map<int, std::vector<float>> weights;  ///< By node.
  std::map<std::pair<int, g3::Parameter>, ParameterValue> colors;

  void add(const Expression& expression, float weight, const Document& model) {
    for (const Expression::MorphBind& bind : expression.morphs) {
      std::vector<float>& own = weights[bind.node];
      if (own.empty()) own = restWeightsOf(model, model.nodes[bind.node]);
      if (static_cast<size_t>(bind.morph) < own.size()) own[bind.morph] += bind.weight * weight;
    }
    for (const Expression::ColorBind& bind : expression.colors) {
      const ParameterValue rest = valueOf(model.materials[bind.material].surface, bind.parameter);
      ParameterValue& value = colors.try_emplace({bind.material, bind.parameter}, rest).first->second;
      for (size_t i = 0; i < value.size(); ++i) value[i] += (bind.value[i] - rest[i]) * weight;
    }
  }
};

}  // namespace

void holdExpressions(Document& model, const ImportContext& context) {
  Face face;
  for (const auto& [name, weight] : context.settings.expressions) {
    if (const Expression* expression = findExpression(model, name)) {
      face.add(*expression, weight, model);
      continue;
    }
    std::vector<std::string> names;
    for (const Expression& known : model.rigging.expressions) names.push_back(known.name);
    throw Error(Fault::Call, {.file = context.path.string(),
                              .message = fmt::format("there is no expression \"{}\"", name),
                              .remedy = names.empty() ? "Only VRM models have expressions"
                                                      : fmt::format("It has {}", fmt::join(names, ", "))});
  }
  for (const auto& [node, weights] : face.weights) model.nodes[node].morphWeights = weights;
  for (const auto& [target, value] : face.colors)
    setParameter(model.materials[target.first].surface, target.second, value.data());
}

void playExpressions(const Document& motion, const Clip& source, std::span<const float> times, const Document& model,
                     Clip& clip) {
  std::vector<std::pair<const Expression*, const Track*>> driven;
  for (const Expression& named : motion.rigging.expressions)
    for (const Track& track : source.tracks)
      if (track.node == named.driver && track.target == TrackTarget::Translation &&
          findExpression(model, named.name) != nullptr)
        driven.emplace_back(findExpression(model, named.name), &track);

  std::map<int, KeyRecorder<Track>> weights;
  std::map<std::pair<int, g3::Parameter>, KeyRecorder<PropertyTrack>> colors;
  for (const float time : times) {
    Face face;
    for (const auto& [expression, track] : driven)
      face.add(*expression, std::clamp(sampleOf(*track, time).number(0), 0.0f, 1.0f), model);
    for (const auto& [node, values] : face.weights)
      if (!values.empty())
        weights.try_emplace(node, Track{node, TrackTarget::MorphWeights}).first->second.add(time, values);
    for (const auto& [target, value] : face.colors) {
      const PropertyTrack empty{target.first, g3::Property::MaterialParameter, static_cast<uint8_t>(target.second)};
      colors.try_emplace(target, empty).first->second.add(time, std::span(value).first(componentsOf(target.second)));
    }
  }
  for (auto& [node, keys] : weights) keys.finish(restWeightsOf(model, model.nodes[node]), clip.tracks);
  for (auto& [target, keys] : colors) keys.finish({}, clip.properties);
}

}  // namespace meshkiln
