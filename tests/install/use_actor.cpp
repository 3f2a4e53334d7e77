// The recipe of docs/jobs.md.
#include <cmath>

#include "staging/shot.hpp"
#include "staging/world/mesh_actor.hpp"
#include "staging/world/shapes.hpp"
#include "staging/world/world.hpp"

using namespace meshkiln;

struct Firefly : Actor {
  void draw(render::DrawList& list, double age, uint32_t) const override {
    list.lights.push_back({{.intensity = 3}, g3::mat4f::translation(std::cos(age), 1, std::sin(age))});
  }
};

/// Succeeds if the firefly's light changes the picture of a cube.
int main() {
  World world(4);
  auto cube = std::make_unique<MeshActor>();
  cube->mesh = world.keep(prepareModel(makeShape(BuiltInShape::Cube, {}), "cube"));
  world.add(std::move(cube));
  Canvas dark, lit;
  Shot(world, ViewSettings(), {.width = 32, .height = 32}).draw(30, dark);
  world.add(std::make_unique<Firefly>());
  Shot(world, ViewSettings(), {.width = 32, .height = 32}).draw(30, lit);
  return dark.image == lit.image ? 1 : 0;
}
