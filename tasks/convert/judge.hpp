// Measures how unlike a reference another model looks, over several angles and moments of its clips.
#pragma once

#include "meshkiln/renderer/compare.hpp"
#include "meshkiln/renderer/renderer.hpp"
#include "pipeline/bake/baked_model.hpp"

namespace meshkiln {

class Judge {
 public:
  /// Views are `side` pixels across, or a usual size for 0.
  Judge(const g3::Model& reference, int side);

  /// `model` must have the reference's clips.
  render::Difference compare(const g3::Model& model) const;

  /// 0 for the same pictures, and more the worse they look. Those of small, separate faults roughly add up.
  double penalty(const g3::Model& model) const;

  /// A row of views of the reference, above the same views of `model`.
  render::Image picture(const g3::Model& model) const;

 private:
  struct View {
    int clip;
    float seconds;
    render::Camera camera;
  };

  std::vector<render::Image> draw(const g3::Model& model) const;

  int side_;
  std::vector<View> views_;
  std::vector<render::Image> references_;
};

}  // namespace meshkiln
