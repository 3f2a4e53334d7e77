#include "pipeline/import/mmd/mmd.hpp"

#include "pipeline/import/common/upright.hpp"
#include "pipeline/import/mmd/clips.hpp"
#include "pipeline/optimize/scene/passes.hpp"

namespace meshkiln {
namespace {

/// A node for each bone, at the bone's own index, then one for the mesh.
void addMmdNodes(const mmd::Model& model, float metresPerUnit, Document& document) {
  Scene& scene = document.scenes.emplace_back(Scene{model.name});
  Skin skin{model.name};
  document.nodes.resize(model.bones.size());
  for (int index = 0; index < std::ssize(model.bones); ++index) {
    const mmd::Bone& bone = model.bones[index];
    const vec3f parentPosition = bone.parent == kNone ? vec3f{} : model.bones[bone.parent].position;
    document.nodes[index].name = bone.name;
    document.nodes[index].transform.translation = (bone.position - parentPosition) * metresPerUnit;
    (bone.parent == kNone ? scene.roots : document.nodes[bone.parent].children).push_back(index);
    skin.joints.push_back(index);
    skin.jointFromMesh.push_back(mat4f::translation(bone.position * -metresPerUnit));
  }
  scene.roots.push_back(static_cast<int>(document.nodes.size()));
  document.nodes.push_back({.name = model.name, .mesh = 0, .skin = model.bones.empty() ? kNone : 0});
  if (!model.bones.empty()) document.skins.push_back(std::move(skin));
}

}  // namespace

Document importMmd(Bytes file, ImportContext& context) {
  const bool isPmd = asText(file).starts_with("Pmd");
  if (!isPmd && !asText(file).starts_with("PMX"))
    context.refuse(Code::MODEL_INVALID, "/header", "the file starts as neither PMD nor PMX does");
  mmd::Model model = isPmd ? mmd::readPmd(file, context) : mmd::readPmx(file, context);
  for (mmd::IkChain& chain : model.chains) chain.iterations = std::max(chain.iterations, context.settings.ikIterations);
  const size_t boneLevels = mmd::checkModel(model, context);
  const float metresPerUnit = context.settings.unitScale.value_or(mmd::kMetresPerUnit);

  Document document{.format = model.format};
  addMmdNodes(model, metresPerUnit, document);
  document.meshes.push_back(mmd::makeMesh(model, metresPerUnit, context));
  mmd::addMaterials(model, document, context);
  mmd::chooseAlphaModes(document.meshes[0], document);
  mmd::addClips({model, metresPerUnit, boneLevels, static_cast<int>(model.bones.size())}, document, context);
  // Everything so far is in MMD's left-handed axes, so no limit or curve ever needs mirroring.
  switchHandedness(document);
  document.rigging = mmd::riggingOf(model, metresPerUnit);
  placeUpright(document, {.up = context.settings.up});
  return document;
}

Document importVmdOnStandardSkeleton(ImportContext& context) {
  Document document{.format = "vmd"};
  const mmd::Model model = mmd::standardSkeleton(document.rigging.expressions);
  addMmdNodes(model, mmd::kMetresPerUnit, document);
  document.nodes.back() = {};
  document.skins.clear();
  mmd::addClips({model, mmd::kMetresPerUnit, mmd::checkModel(model, context), static_cast<int>(model.bones.size())},
                document, context);
  switchHandedness(document);
  return document;
}

}  // namespace meshkiln
