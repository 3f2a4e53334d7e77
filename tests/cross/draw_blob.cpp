// Writes to standard output the raw pixels of a blob in every shading mode, and names the instruction set.
#include <cstdio>
#include <filesystem>
#include <fstream>

#include "meshkiln/blob.hpp"
#include "meshkiln/renderer/prepared_model.hpp"
#include "meshkiln/renderer/renderer.hpp"

int main(int, char** arguments) {
  using namespace meshkiln;
  Buffer<char> bytes(std::filesystem::file_size(arguments[1]));
  std::ifstream(arguments[1], std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  const g3::Model model = g3::openBlob(bytes.data(), bytes.size()).model;
  const render::PreparedModel prepared(model);

  std::vector<g3::Transform> local(model.nodes.size());
  std::vector<g3::mat4f> world(model.nodes.size());
  std::vector<float> weights(model.restWeights.size());
  const g3::Pose pose{local.data(), world.data(), weights.data()};
  g3::evaluatePose(model, 0, 0.3f, pose);

  render::Renderer renderer;
  render::Image image;
  for (int mode = 0; mode < std::ssize(render::shadingModes()); ++mode) {
    render::DrawList list;
    prepared.addTo(list, pose, {.style = {.mode = mode}});
    const render::Box bounds = render::boundsOf(list);
    const g3::vec3f eye = bounds.centre() + g3::vec3f{1.2f, 0.7f, 2} * bounds.radius();
    renderer.render(list, render::Camera::lookingAt(eye, bounds.centre(), {}),
                    {.width = 203, .height = 131, .ground = true}, image);
    std::fwrite(image.bytes().data(), 1, image.bytes().size(), stdout);
  }
  std::fprintf(stderr, "drawn with %s\n", render::supportedInstructionSets().front().c_str());
}
