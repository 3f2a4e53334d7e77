// Draws static scenes and posed models with meshkiln's rasterizer, on a host.
#pragma once

#include <memory>

#include "meshkiln/g3.hpp"
#include "meshkiln/renderer/renderer.hpp"

namespace meshkiln::g3 {

/// Between beginScene() and render(), put things in with the members of SceneWalker or with putModel().
/// A generated model is prepared when it is first seen, and known from then on by its address. Hand-written vertices
/// are read by each call that puts them, and hand-written textures once in each scene.
class Graphics3D : public SceneWalker<Graphics3D> {
 public:
  Graphics3D(int width, int height);
  ~Graphics3D();

  render::Settings settings;
  render::DrawStyle style;  ///< For what is put from now on.
  /// It starts at the origin and looks along -Z, so lookAt() can place the scene before it instead.
  render::Camera camera;

  /// `aspect` is width over height; 0 follows the image.
  void setPerspectiveProjection(float fovY, float aspect, float zNear, float zFar);
  void setOrthographicProjection(float left, float right, float bottom, float top, float zNear, float zFar);

  /// Channels are as the image stores them, from 0 to 1.
  void setClearColor(const colorf& color);

  /// Forgets what was put, and resets the stack, the matrix and the statistics.
  void beginScene();

  /// Puts a scene of a model, its default one for kAbsent, with its skins, morphs and lights, at the current matrix.
  void putModel(const Model& model, const Pose& pose, int32_t scene = kAbsent);

  /// The image lasts until the next call.
  const render::Image& render();

  /// Frees the prepared models and begins a scene. Call it before reusing the memory of a blob that was drawn.
  void forgetModels();

 private:
  friend class SceneWalker<Graphics3D>;
  void drawPrimitive(const DrawCall& call);

  struct Workspace;
  std::unique_ptr<Workspace> workspace_;
};

}  // namespace meshkiln::g3
