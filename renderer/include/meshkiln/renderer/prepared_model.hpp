// A g3::Model made ready to draw: once for each model, then any number of frames from any thread.
#pragma once

#include "meshkiln/model.hpp"
#include "meshkiln/pose.hpp"
#include "meshkiln/renderer/draw_list.hpp"

namespace meshkiln::render {

Texture makeTexture(const g3::Texture& source, bool srgb, g3::Wrap wrapU, g3::Wrap wrapV);

/// One appearance of a model in a frame.
struct Instance {
  int scene = 0;
  g3::mat4f worldFromModel = g3::mat4f::identity();
  DrawStyle style;
  std::span<const uint8_t> hidden;  ///< Empty, or for each node whether its own mesh and light are left out.
  bool skeleton = false;            ///< Draws joints and bones over the picture.
  uint32_t firstObjectId = 0;       ///< A draw's id is this plus its node's index.
  uint32_t firstMaterialId = 0;     ///< Likewise for its material, where the default one comes after the model's.
  int32_t clip = g3::kAbsent;       ///< Its tracks of materials, textures and lights are played.
  float seconds = 0;
};

class PreparedModel {
 public:
  /// Takes the materials of one variant, or the usual ones. It copies vertices and texels, but keeps using the
  /// model's tables.
  explicit PreparedModel(const g3::Model& model, int32_t variant = g3::kAbsent);

  const g3::Model& model() const { return model_; }
  const Geometry& geometry(uint32_t primitive) const { return geometries_[primitive]; }
  const Material& material(int32_t index) const { return index == g3::kAbsent ? materials_.back() : materials_[index]; }

  /// Appends the draws and lights of the model in `pose`.
  void addTo(DrawList& list, const g3::Pose& pose, const Instance& instance) const;

 private:
  void prepareMaterials();
  const Material* materialAt(DrawList& list, int32_t index, const Instance& instance) const;
  void addMesh(DrawList& list, const g3::Pose& pose, const Instance& instance, uint32_t node, Slice joints) const;
  void addSkeleton(DrawList& list, const g3::Pose& pose, const Instance& instance) const;

  g3::Model model_;
  int32_t variant_;
  std::vector<Geometry> geometries_;  ///< For each of the model's primitives.
  std::vector<Material> materials_;   ///< For each of the model's materials, then the default one.
};

}  // namespace meshkiln::render
