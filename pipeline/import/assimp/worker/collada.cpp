// Rewrites what is valid in Collada, and what assimp refuses or misreads.
#include <fmt/format.h>

#include <pugixml.hpp>

#include <iterator>
#include <set>
#include <sstream>

#include "base/text/scanner.hpp"
#include "pipeline/import/assimp/worker/worker.hpp"
#include "pipeline/import/common/polygon.hpp"

namespace meshkiln::worker {
namespace {

using Element = pugi::xml_node;

std::vector<Element> findAll(Element root, const char* path) {
  std::vector<Element> found;
  for (const pugi::xpath_node& match : root.select_nodes(path)) found.push_back(match.node());
  return found;
}

/// The id in an attribute such as url="#id".
std::string targetOf(pugi::xml_attribute link) { return link.value() + (link.value()[0] == '#' ? 1 : 0); }

std::vector<double> numbersIn(Element element) {
  std::vector<double> numbers;
  Scanner text(element.text().get());
  text.skipSpace();
  for (double value = 0; text.number(value); text.skipSpace()) numbers.push_back(value);
  return numbers;
}

/// Also drops the textures that show them.
void dropEmptyImages(Element root) {
  for (Element image : findAll(root, "library_images/image[not(data) and normalize-space(init_from) = '']")) {
    pugi::xpath_variable_set variables;
    variables.set("id", image.attribute("id").value());
    constexpr const char* kUsers =
        "library_effects//texture[@texture = $id or @texture = ancestor::effect//newparam[sampler2D/source = "
        "../newparam[surface/init_from = $id]/@sid]/@sid]";
    for (const pugi::xpath_node& user : root.select_nodes(kUsers, &variables)) user.parent().remove_child(user.node());
    image.parent().remove_child(image);
  }
}

/// assimp knows only version 1.4's way from a sampler to its image. It takes an image's id in place of a sampler's.
void bypassSamplers(Element root) {
  for (const Element reference : findAll(root, "library_images/image/init_from/ref")) {
    const std::string path = reference.text().get();
    Element holder = reference.parent();
    holder.remove_children();
    holder.text() = path.c_str();
    root.attribute("version") = "1.4.1";
  }
  for (Element image : findAll(root, "library_effects//newparam/sampler2D/instance_image")) {
    const Element parameter = image.parent().parent();
    for (const Element texture : findAll(parameter.parent(), ".//texture"))
      if (std::string_view(texture.attribute("texture").value()) == parameter.attribute("sid").value())
        texture.attribute("texture") = targetOf(image.attribute("url")).c_str();
    parameter.parent().remove_child(parameter);
  }
}

/// assimp goes by the digits in a texture's `texcoord`, and not by what bind_vertex_input says of it.
void applyUvBindings(Element root) {
  std::set<Element> done;
  for (const Element binding :
       findAll(root, "library_visual_scenes//bind_vertex_input | library_nodes//bind_vertex_input")) {
    const Element material = root.child("library_materials")
                                 .find_child_by_attribute("id", targetOf(binding.parent().attribute("target")).c_str());
    const Element effect =
        root.child("library_effects")
            .find_child_by_attribute("id", targetOf(material.child("instance_effect").attribute("url")).c_str());
    const Element instance = binding.parent().parent().parent().parent();
    const Element geometry =
        root.child("library_geometries").find_child_by_attribute("id", targetOf(instance.attribute("url")).c_str());
    std::set<int> sets;
    for (const Element input : findAll(geometry, "mesh/*/input[@semantic = 'TEXCOORD']"))
      sets.insert(input.attribute("set").as_int());
    const auto bound = sets.find(binding.attribute("input_set").as_int());
    const std::string channel = fmt::format("UV{}", bound == sets.end() ? 0 : std::distance(sets.begin(), bound));
    for (const Element texture : findAll(effect, ".//texture"))
      if (std::string_view(texture.attribute("texcoord").value()) == binding.attribute("semantic").value() &&
          done.insert(texture).second)
        texture.attribute("texcoord") = channel.c_str();
  }
}

/// One polygon that runs around the holes of a `ph` element too, as the text of a `p`.
std::string withoutHoles(Element polygon, size_t stride, size_t vertexOffset, std::span<const double> coordinates) {
  std::vector<double> indices;
  std::vector<vec3f> positions;
  std::vector<std::vector<uint32_t>> rings;
  for (const Element ring : polygon.children()) {
    const std::vector<double> numbers = numbersIn(ring);
    std::vector<uint32_t> corners;
    for (size_t at = 0; at + stride <= numbers.size(); at += stride) {
      const double first = 3 * numbers[at + vertexOffset];
      const auto part = [&](double axis) {
        return first >= 0 && first + 2 < static_cast<double>(coordinates.size())
                   ? static_cast<float>(coordinates[static_cast<size_t>(first + axis)])
                   : 0;
      };
      corners.push_back(static_cast<uint32_t>(positions.size()));
      positions.push_back({part(0), part(1), part(2)});
      std::copy_n(&numbers[at], stride, std::back_inserter(indices));
    }
    if (corners.size() >= 3) rings.push_back(std::move(corners));
  }
  if (rings.empty()) return "";
  for (size_t i = 1; i < rings.size(); ++i) joinHole(rings[0], rings[i], std::span(rings).subspan(i + 1), positions);
  std::string text;
  for (const uint32_t corner : rings[0])
    text += fmt::format("{:.0f} ", fmt::join(std::span(indices).subspan(corner * stride, stride), " "));
  return text;
}

void fillHoles(Element root) {
  for (Element list : findAll(root, "library_geometries/geometry/mesh/polygons[ph]")) {
    const Element mesh = list.parent(),
                  input = mesh.child("vertices").find_child_by_attribute("input", "semantic", "POSITION");
    const std::vector<double> coordinates =
        numbersIn(mesh.find_child_by_attribute("id", targetOf(input.attribute("source")).c_str()).child("float_array"));
    size_t stride = 1;
    for (const Element other : list.children("input"))
      stride = std::max<size_t>(stride, other.attribute("offset").as_uint() + size_t{1});
    const size_t vertexOffset =
        list.find_child_by_attribute("input", "semantic", "VERTEX").attribute("offset").as_uint();
    for (const Element polygon : findAll(list, "ph")) {
      list.insert_child_before("p", polygon).text() = withoutHoles(polygon, stride, vertexOffset, coordinates).c_str();
      list.remove_child(polygon);
    }
  }
}

}  // namespace

SharedBytes mendCollada(Bytes file, ImportContext& context) {
  pugi::xml_document document;
  if (const pugi::xml_parse_result parsed =
          document.load_buffer(file.data(), file.size(), pugi::parse_default | pugi::parse_trim_pcdata);
      !parsed)
    context.refuse(Code::MODEL_INVALID, "",
                   fmt::format("the XML is malformed at byte {}: {}", parsed.offset, parsed.description()));
  const Element root = document.document_element();
  dropEmptyImages(root);
  bypassSamplers(root);
  applyUvBindings(root);
  fillHoles(root);
  if (!findAll(root, "library_animations//Name_array[contains(., 'BEZIER')]").empty())
    context.findings.add(Code::POSE_APPROXIMATED, "/animations", "Collada's Bezier curves are linear between keys");

  std::ostringstream text;
  document.save(text, "", pugi::format_raw);
  const std::string_view mended = text.view();
  return share({mended.begin(), mended.end()});
}

}  // namespace meshkiln::worker
