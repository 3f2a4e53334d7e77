#include <fmt/format.h>

#include <algorithm>

#include "base/text/printable.hpp"
#include "pipeline/document/material_table.hpp"
#include "tasks/inspect/facts.hpp"

namespace meshkiln {
namespace {

/// In quotes, with control characters escaped so that a name cannot steer the terminal.
std::string quotedName(const Facts& name) {
  return printableLine(name.dump(-1, ' ', false, Facts::error_handler_t::replace));
}

std::string labelOf(const Facts& list, size_t index) {
  const Facts& name = list[index].is_string() ? list[index] : list[index]["name"];
  return name.get<std::string>().empty() ? std::to_string(index) : fmt::format("{} {}", index, quotedName(name));
}

std::string counted(const Facts& count, std::string_view one, std::string_view many = {}) {
  const auto number = count.get<size_t>();
  return fmt::format("{} {}{}", number, number == 1 || many.empty() ? one : many,
                     number != 1 && many.empty() ? "s" : "");
}

std::string listed(const Facts& numbers) {
  return fmt::format("({:.4g})", fmt::join(numbers.get<std::vector<double>>(), ", "));
}

template <class Describe>
void addSection(std::string& text, const char* title, const Facts& list, Describe describe) {
  if (!list.empty()) text += fmt::format("\n{}\n", title);
  for (size_t i = 0; i < list.size(); ++i) {
    const std::string details = describe(list[i]);
    text += fmt::format("  {}{}{}\n", labelOf(list, i), details.empty() ? "" : ": ", details);
  }
}

void addTree(std::string& text, const Facts& facts) {
  constexpr size_t kDeepestIndent = 40;
  const auto scene = facts["pose"]["scene"].get<size_t>();
  text += fmt::format("\nNodes of scene {}\n", labelOf(facts["scenes"], scene));
  std::vector<std::pair<size_t, size_t>> pending;  // Nodes, with their depths.
  const auto addChildren = [&pending](const Facts& children, size_t depth) {
    for (size_t i = children.size(); i-- > 0;) pending.emplace_back(children[i].get<size_t>(), depth);
  };
  addChildren(facts["scenes"][scene]["roots"], 1);
  while (!pending.empty()) {
    const auto [index, depth] = pending.back();
    pending.pop_back();
    const Facts& node = facts["nodes"][index];
    text += std::string(2 * std::min(depth, kDeepestIndent), ' ') + labelOf(facts["nodes"], index);
    for (const char* kind : {"mesh", "skin", "camera", "light"})
      if (!node[kind].is_null()) text += fmt::format("  [{} {}]", kind, node[kind].get<int>());
    text += node["visible"] == true ? "\n" : "  [hidden]\n";
    addChildren(node["children"], depth + 1);
  }
}

std::string meshDetails(const Facts& mesh) {
  size_t vertices = 0, triangles = 0;
  for (const Facts& primitive : mesh["primitives"]) {
    vertices += primitive["vertices"].get<size_t>();
    triangles += primitive["topology"] == "triangles" ? primitive["indices"].get<size_t>() / 3 : 0;
  }
  std::string text = fmt::format("{}, {}, {}", counted(mesh["primitives"].size(), "primitive"),
                                 counted(vertices, "vertex", "vertices"), counted(triangles, "triangle"));
  for (size_t i = 0; i < mesh["morphs"].size(); ++i) text += (i == 0 ? "; morphs " : ", ") + labelOf(mesh["morphs"], i);
  return text;
}

std::string materialDetails(const Facts& material) {
  std::string text = fmt::format("{}, colour {}, metallic {:.3g}, roughness {:.3g}",
                                 material["alphaMode"].get<std::string>(), listed(material["baseColor"]),
                                 material["metallic"].get<double>(), material["roughness"].get<double>());
  for (const ParameterRow& row : std::span(kParameterRows).subspan(static_cast<size_t>(g3::Parameter::emissive))) {
    const Facts value = material.value(std::string(row.name), Facts());
    if (value.is_number()) text += fmt::format(", {} {:.3g}", row.name, value.get<double>());
    if (value.is_array() && (row.parameter != g3::Parameter::emissive || value != Facts{0, 0, 0}))
      text += fmt::format(", {} {}", row.name, listed(value));
  }
  if (material["doubleSided"] == true) text += ", double-sided";
  if (material["unlit"] == true) text += ", unlit";
  for (const auto& map : material["maps"].items())
    text += fmt::format(", {} image {}", map.key(), map.value().get<int>());
  return text;
}

void addHumanoid(std::string& text, const Facts& facts) {
  if (!facts.contains("humanoid")) return;
  const Facts& humanoid = facts["humanoid"];
  text += fmt::format("\nHumanoid, found by {}\n", humanoid["foundBy"].get<std::string>());
  for (const auto& bone : humanoid["bones"].items())
    text += fmt::format("  {:<24}{}\n", bone.key(), quotedName(bone.value()));
  if (!humanoid["missing"].empty())
    text += fmt::format("  retargeting also needs {}\n",
                        fmt::join(humanoid["missing"].get<std::vector<std::string>>(), ", "));
}

void addSizes(std::string& text, const Facts& baked) {
  text += fmt::format("\nConverted without loss: {} of flash, {} of RAM to pose\n",
                      counted(baked["flash"]["total"], "byte"), counted(baked["ram"]["total"], "byte"));
  for (const auto& part : baked["flash"].items())
    if (part.key() != "total" && part.value() != 0)
      text += fmt::format("  {:<10}{:>11}\n", part.key(), part.value().get<size_t>());
}

}  // namespace

std::string factsAsText(const Facts& facts) {
  const Facts& drawn = facts["drawn"];
  std::string text = fmt::format("{}: {}, {}\n  {}, {}, {}\n", printableLine(facts["path"].get<std::string>()),
                                 facts["format"].get<std::string>(), counted(facts["fileBytes"], "byte"),
                                 counted(drawn["triangles"], "triangle"),
                                 counted(drawn["vertices"], "vertex", "vertices"), counted(drawn["draws"], "draw"));
  if (!drawn["bounds"].is_null())
    text += fmt::format("  bounds {} to {} metres\n", listed(drawn["bounds"]["min"]), listed(drawn["bounds"]["max"]));
  const auto typeOf = [](const Facts& item) { return item["type"].get<std::string>(); };
  addSection(text, "Scenes", facts["scenes"],
             [](const Facts& scene) { return counted(scene["roots"].size(), "root"); });
  addTree(text, facts);
  addSection(text, "Clips", facts["clips"], [](const Facts& clip) {
    return fmt::format("{:.4g} s, {}, {}", clip["duration"].get<double>(), counted(clip["tracks"], "track"),
                       counted(clip["keys"], "key"));
  });
  addSection(text, "Meshes", facts["meshes"], meshDetails);
  addSection(text, "Skins", facts["skins"], [](const Facts& skin) { return counted(skin["joints"], "joint"); });
  addHumanoid(text, facts);
  addSection(text, "Materials", facts["materials"], materialDetails);
  addSection(text, "Images", facts["images"], [](const Facts& image) {
    return fmt::format("{}x{}, {}", image["width"].get<int>(), image["height"].get<int>(),
                       counted(image["encodedBytes"], "byte"));
  });
  addSection(text, "Cameras", facts["cameras"], typeOf);
  addSection(text, "Lights", facts["lights"], typeOf);
  addSection(text, "Variants", facts["variants"], [](const Facts&) { return std::string(); });
  addSizes(text, facts["baked"]);
  return text;
}

}  // namespace meshkiln
