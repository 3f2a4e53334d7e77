// A model's matrix is T * Roff * Rp * Rpre * R * Rpost^-1 * Rp^-1 * Soff * Sp * S * Sp^-1 (FBX SDK, "Computing
// transformation matrices"). That is one scale, one rotation and one translation.
#include "pipeline/import/fbx/rig.hpp"

#include <algorithm>

namespace meshkiln::fbx {
namespace {

// The values of InheritType.
constexpr double kScaleAxisByAxis = 0, kWholeMatrix = 1;

const Object* parentOf(const Object& model) {
  for (const Link& link : model.parents)
    if (link.object->type() == "Model" && link.property.empty()) return link.object;
  return nullptr;
}

Rig listModels(const Graph& graph) {
  Rig rig;
  std::unordered_map<const Object*, std::vector<const Object*>> children;
  size_t count = 0;
  for (const Object& object : graph.objects) {
    const bool isViewport =
        graph.isLegacy() && (object.name.starts_with("Producer ") || object.name == "Camera Switcher");
    if (object.type() != "Model" || isViewport) continue;
    ++count;
    children[parentOf(object)].push_back(&object);
  }
  graph.context.checkLimit(&InputLimits::nodes, count, "/nodes");
  for (const Object* root : children[nullptr]) rig.push_back({root});
  for (size_t i = 0; i < rig.size(); ++i)
    for (const Object* child : children[rig[i].object]) rig.push_back({child, static_cast<int>(i)});
  if (rig.size() < count) graph.context.refuse(Code::MODEL_INVALID, "/nodes", "a node is its own ancestor");
  return rig;
}

bool staysUniform(const Object& model, const std::vector<Take>& takes) {
  return isUniform(model.vector("Lcl Scaling", {1, 1, 1})) && std::ranges::all_of(takes, [&](const Take& take) {
           const Value scale(model, "Lcl Scaling", &take, {1, 1, 1});
           std::vector<double> times = {take.start};
           scale.addKeyTimes(times);
           return std::ranges::all_of(times, [&](double time) { return isUniform(scale.at(time)); });
         });
}

int addRigNode(Document& document, std::string name, int parent) {
  const int index = static_cast<int>(document.nodes.size());
  document.nodes.push_back({std::move(name)});
  (parent == kNone ? document.scenes[0].roots : document.nodes[parent].children).push_back(index);
  return index;
}

}  // namespace

bool isUniform(vec3f scale) {
  return std::max(std::fabs(scale.x - scale.y), std::fabs(scale.x - scale.z)) <= 1e-4f * std::fabs(scale.x);
}

Rig buildRig(const Graph& graph, const std::vector<Take>& takes, Document& document) {
  Rig rig = listModels(graph);
  graph.context.checkLimit(&InputLimits::elements, rig.size() * takes.size(), "/animations");
  document.scenes.emplace_back();
  for (RigModel& model : rig) {
    const double inherit = model.object->number("InheritType", kWholeMatrix);
    model.undoesParentScale = model.parent != kNone && inherit != kWholeMatrix;
    if (model.undoesParentScale)
      model.scaleSource = inherit == kScaleAxisByAxis ? model.parent : rig[model.parent].scaleSource;
    model.hasUniformScale =
        (model.scaleSource == kNone || rig[model.scaleSource].hasUniformScale) && staysUniform(*model.object, takes);
    const int parent = model.parent == kNone ? kNone : rig[model.parent].node;
    const bool needsTwo = model.undoesParentScale && !rig[model.parent].hasUniformScale;
    model.outerNode = addRigNode(document, model.object->name + (needsTwo ? " unscale" : ""), parent);
    model.node = needsTwo ? addRigNode(document, model.object->name, model.outerNode) : model.outerNode;
  }
  const RigMotion rest(rig, nullptr);
  for (size_t i = 0; i < rig.size(); ++i) {
    if (rig[i].outerNode != rig[i].node) document.nodes[rig[i].outerNode].transform.scale = rest.outerScale(i, 0);
    document.nodes[rig[i].outerNode].transform.translation = rest.translation(i, 0);
    document.nodes[rig[i].node].transform.rotation = rest.rotation(i, 0);
    document.nodes[rig[i].node].transform.scale = rest.scale(i, 0);
  }
  return rig;
}

RigMotion::RigMotion(const Rig& rig, const Take* take) : rig_(rig) {
  for (const RigModel& model : rig) {
    const Object& object = *model.object;
    const auto value = [&](std::string_view property) { return Value(object, property, take); };
    const int order = toIndex(object.number("RotationOrder"));
    Values own{value("Lcl Translation"),
               value("Lcl Rotation"),
               Value(object, "Lcl Scaling", take, {1, 1, 1}),
               value("PreRotation"),
               value("PostRotation"),
               value("RotationOffset"),
               value("RotationPivot"),
               value("ScalingOffset"),
               value("ScalingPivot"),
               object.number("RotationActive", 1) != 0 && object.number("RotationSpaceForLimitOnly") == 0,
               static_cast<RotationOrder>(order >= 0 && order < 6 ? order : 0)};
    own.restScale = own.scale.at(0) * inheritedScale(model.scaleSource, 0);
    own.isScaleAnimated =
        own.scale.isAnimated() || (model.scaleSource != kNone && values_[model.scaleSource].isScaleAnimated);
    values_.push_back(std::move(own));
  }
}

vec3f RigMotion::inheritedScale(int model, double seconds) const {
  vec3f product = {1, 1, 1};
  for (; model != kNone && values_[model].isScaleAnimated; model = rig_[model].scaleSource)
    product = product * values_[model].scale.at(seconds);
  return model == kNone ? product : product * values_[model].restScale;
}

quatf RigMotion::rotation(size_t model, double seconds) const {
  const Values& own = values_[model];
  if (!own.hasRotationSpace) return normalize(own.rotation.rotationAt(seconds, RotationOrder::Xyz));
  return normalize(rotationOf(own.preRotation.at(seconds)) * own.rotation.rotationAt(seconds, own.order) *
                   conjugate(rotationOf(own.postRotation.at(seconds))));
}

vec3f RigMotion::translation(size_t model, double seconds) const {
  const Values& own = values_[model];
  const vec3f rotationPivot = own.rotationPivot.at(seconds), scalePivot = own.scalePivot.at(seconds);
  const vec3f arm = scalePivot - own.scale.at(seconds) * scalePivot + own.scaleOffset.at(seconds) - rotationPivot;
  const vec3f moved = own.translation.at(seconds) + own.rotationOffset.at(seconds) + rotationPivot;
  return arm == vec3f{} ? moved : moved + rotate(rotation(model, seconds), arm);
}

vec3f RigMotion::outerScale(size_t model, double seconds) const {
  const vec3f parent = inheritedScale(rig_[model].parent, seconds);
  const auto undo = [](float factor) { return std::fabs(factor) > 1e-9f ? 1 / factor : 1; };
  return {undo(parent.x), undo(parent.y), undo(parent.z)};
}

vec3f RigMotion::scale(size_t model, double seconds) const {
  const RigModel& own = rig_[model];
  const vec3f inherited = inheritedScale(static_cast<int>(model), seconds);
  return own.undoesParentScale && own.outerNode == own.node ? inherited * outerScale(model, seconds) : inherited;
}

std::vector<const Value*> RigMotion::inputs(size_t model, TrackTarget target) const {
  const Values& own = values_[model];
  if (target == TrackTarget::Rotation) return {&own.rotation, &own.preRotation, &own.postRotation};
  if (target == TrackTarget::Translation) {
    if (own.rotationPivot.isZero() && own.scalePivot.isZero() && own.scaleOffset.isZero())
      return {&own.translation, &own.rotationOffset};
    return {&own.translation,    &own.rotation,      &own.scale,       &own.preRotation, &own.postRotation,
            &own.rotationOffset, &own.rotationPivot, &own.scaleOffset, &own.scalePivot};
  }
  std::vector<const Value*> scales = {&own.scale};
  int above = rig_[model].undoesParentScale ? rig_[model].parent : kNone;
  for (; above != kNone && values_[above].isScaleAnimated; above = rig_[above].scaleSource)
    scales.push_back(&values_[above].scale);
  return scales;
}

}  // namespace meshkiln::fbx
