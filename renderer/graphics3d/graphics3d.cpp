#include "meshkiln/graphics3d.hpp"

#include <cmath>
#include <deque>
#include <map>

#include "meshkiln/renderer/prepared_model.hpp"
#include "renderer/graphics3d/plain_scene.hpp"

namespace meshkiln::g3 {
namespace detail {

struct KnownModel {
  render::PreparedModel prepared;
  std::vector<float> memory;
  Pose rest;

  explicit KnownModel(const Model& model)
      : prepared(model), memory(poseBytes(model) / sizeof(float)), rest(poseIn(model, memory.data())) {
    evaluatePose(model, kAbsent, 0, rest);
  }
};

/// Gives a draw of one of the node's primitives the morphs and the skin of the rest pose.
void deformAtRest(const KnownModel& known, uint32_t index, render::DrawList& list, render::Draw& draw) {
  const Model& model = known.prepared.model();
  const NodeRecord& node = model.nodes[index];
  const Table<float> weights = model.restWeights[{node.firstWeight, model.meshes[node.mesh].morphs.count}];
  draw.objectId = index;
  draw.morphWeights = {static_cast<uint32_t>(list.morphWeights.size()), weights.size()};
  list.morphWeights.insert(list.morphWeights.end(), weights.begin(), weights.end());
  if (node.skin == kAbsent || !std::isnormal(determinant(known.rest.world[index]))) return;

  const SkinRecord& skin = model.skins[node.skin];
  draw.joints = {static_cast<uint32_t>(list.jointMatrices.size()), skin.joints.count};
  list.jointMatrices.resize(draw.joints.first + draw.joints.count);
  jointMatrices(model, skin, known.rest, list.jointMatrices.data() + draw.joints.first);
  // A skin gives positions in the model's space, and the walk has applied the node's own transform.
  draw.worldFromLocal = draw.worldFromLocal * affineInverse(known.rest.world[index]);
  draw.reversed = determinant(known.rest.world[index]) < 0;
}

/// False for a hand-written primitive, even one that picks its own elements from a header's vertices.
bool isAsGenerated(const Primitive& primitive) {
  const Model* model = primitive.vertexBuffer->model;
  if (model == nullptr) return false;
  const PrimitiveRecord& record = model->primitives[primitive.vertexBuffer->primitive];
  return (primitive.indices == nullptr || primitive.indices == model->array(record.indices.array)) &&
         primitive.indexCount == record.indexCount && topologyOf(primitive.type) == record.topology;
}

}  // namespace detail

using detail::KnownModel;

struct Graphics3D::Workspace {
  render::Renderer renderer;
  render::Image image;
  render::DrawList list;
  vec2f orthographicCentre{};
  std::map<const void*, KnownModel> models;
  std::map<const Texture*, std::shared_ptr<const render::Texture>> plainTextures;
  std::deque<render::Material> plainMaterials;

  /// Copies of a Model share its tables.
  const KnownModel& know(const Model& model) { return models.try_emplace(model.scenes.rows, model).first->second; }

  const render::Material* materialFor(const Material* material) {
    static constexpr Material kWhite{{1, 1, 1, 1}};
    if (material == nullptr) material = &kWhite;
    if (material->model != nullptr) return &know(*material->model).prepared.material(material->index);
    std::shared_ptr<const render::Texture> texture;
    if (render::isTextured(*material)) {
      std::shared_ptr<const render::Texture>& made = plainTextures[material->texture];
      if (!made)
        made = std::make_shared<render::Texture>(
            render::makeTexture(*material->texture, true, Wrap::Repeat, Wrap::Repeat));
      texture = made;
    }
    return &plainMaterials.emplace_back(render::plainMaterial(*material, std::move(texture)));
  }
};

Graphics3D::Graphics3D(int width, int height) : settings{width, height}, workspace_(std::make_unique<Workspace>()) {}
Graphics3D::~Graphics3D() = default;

void Graphics3D::setPerspectiveProjection(float fovY, float aspect, float zNear, float zFar) {
  camera.lens = {.fovY = fovY, .aspect = aspect, .zNear = zNear, .zFar = zFar};
  workspace_->orthographicCentre = {};
}

void Graphics3D::setOrthographicProjection(float left, float right, float bottom, float top, float zNear, float zFar) {
  camera.lens = {.orthographic = true,
                 .halfHeight = (top - bottom) / 2,
                 .aspect = (right - left) / (top - bottom),
                 .zNear = zNear,
                 .zFar = zFar};
  workspace_->orthographicCentre = vec2f{left + right, bottom + top} * 0.5f;
}

void Graphics3D::setClearColor(const colorf& color) {
  const auto channel = [packed = packColor(color)](int shift) { return static_cast<uint8_t>(packed >> shift); };
  const render::Rgba8 fill{channel(16), channel(8), channel(0), channel(24)};
  settings.background = {fill, fill};
}

void Graphics3D::beginScene() {
  SceneWalker::beginScene();
  workspace_->list = {};
  workspace_->plainMaterials.clear();
  workspace_->plainTextures.clear();
}

void Graphics3D::forgetModels() {
  beginScene();
  workspace_->models.clear();
}

void Graphics3D::putModel(const Model& model, const Pose& pose, int32_t scene) {
  const int shown = scene == kAbsent ? static_cast<int>(model.defaultScene) : scene;
  workspace_->know(model).prepared.addTo(workspace_->list, pose, {shown, currentMatrix(), style});
}

void Graphics3D::drawPrimitive(const DrawCall& call) {
  render::DrawList& list = workspace_->list;
  render::Draw draw{nullptr, workspace_->materialFor(call.material), call.matrix, style};
  const VertexBuffer& buffer = *call.primitive.vertexBuffer;
  const Model* model = buffer.model;
  if (detail::isAsGenerated(call.primitive)) {
    const KnownModel& known = workspace_->know(*model);
    draw.geometry = &known.prepared.geometry(buffer.primitive);
    const Node* node = call.node;
    if (node != nullptr && node->model == model && node->index != kAbsent &&
        model->nodes[node->index].mesh != kAbsent) {
      const Range own = model->meshes[model->nodes[node->index].mesh].primitives;
      if (buffer.primitive - own.first < own.count) deformAtRest(known, node->index, list, draw);
    }
  } else {
    const mat4f viewFromLocal = affineInverse(camera.worldFromCamera) * call.matrix;
    list.ownedGeometry.push_back(std::make_shared<render::Geometry>(render::plainGeometry(call, viewFromLocal)));
    draw.geometry = list.ownedGeometry.back().get();
  }
  list.draws.push_back(draw);
}

const render::Image& Graphics3D::render() {
  render::Camera shifted = camera;
  if (const vec2f centre = workspace_->orthographicCentre; camera.lens.orthographic)
    shifted.worldFromCamera = camera.worldFromCamera * mat4f::translation(centre.x, centre.y, 0);
  workspace_->renderer.render(workspace_->list, shifted, settings, workspace_->image);
  return workspace_->image;
}

}  // namespace meshkiln::g3
