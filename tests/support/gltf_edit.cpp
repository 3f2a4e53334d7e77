#include "tests/support/gltf_edit.hpp"

#include <nlohmann/json.hpp>

namespace meshkiln::test {

std::string editedTriangle(std::string_view edits) {
  auto model = nlohmann::ordered_json::parse(readFile(sourceDir() / "tests/fixtures/gltf/triangle.gltf"));
  const auto changes = nlohmann::ordered_json::parse(edits);
  for (const auto& [place, value] : changes.items()) {
    const nlohmann::ordered_json::json_pointer pointer(place);
    if (value.is_null())
      model[pointer.parent_pointer()].erase(pointer.back());
    else
      model[pointer] = value;
  }
  return model.dump(1);
}

std::string wrapInGlb(std::string json) {
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const auto word = [](size_t value) { return std::string(reinterpret_cast<const char*>(&value), 4); };
  return "glTF" + word(2) + word(20 + json.size()) + word(json.size()) + "JSON" + json;
}

}  // namespace meshkiln::test
