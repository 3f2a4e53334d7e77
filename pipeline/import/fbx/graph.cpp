#include "pipeline/import/fbx/graph.hpp"

#include <fmt/core.h>

#include "pipeline/import/common/repair.hpp"

namespace meshkiln::fbx {
namespace {

constexpr int kOldestVersion = 6000;

Properties propertiesOf(const Record& record) {
  Properties properties;
  for (const char* block : {"Properties60", "Properties70"})
    for (const Record& property : record[block].children) properties[property.text()] = &property;
  return properties;
}

/// A binary file writes "Name\0\1Class", and an ASCII file "Class::Name".
std::string objectName(std::string_view label, bool isBinary) {
  if (isBinary) return toUtf8(label.substr(0, label.find(std::string_view("\0\1", 2))));
  const size_t separator = label.find("::");
  std::string name = toUtf8(separator == std::string_view::npos ? label : label.substr(separator + 2));
  for (size_t at = name.find("&quot;"); at != std::string::npos; at = name.find("&quot;", at))
    name.replace(at, 6, 1, '"');
  return name;
}

}  // namespace

const Record* Object::property(std::string_view key) const {
  for (const Properties* source : {&properties, defaults}) {
    if (source == nullptr) continue;
    if (const auto found = source->find(key); found != source->end()) return found->second;
  }
  return nullptr;
}

double Object::number(std::string_view key, double fallback) const {
  const Record* found = property(key);
  return found == nullptr ? fallback : found->number(0, fallback);
}

vec3f Object::vector(std::string_view key, vec3f fallback) const {
  const Record* found = property(key);
  if (found == nullptr || found->numbers.empty()) return fallback;
  const double first = found->number();
  return {float(first), float(found->number(1, first)), float(found->number(2, first))};
}

std::string_view Object::text(std::string_view key) const {
  const Record* found = property(key);
  return found == nullptr || found->texts.empty() ? std::string_view() : found->texts.back();
}

std::vector<const Object*> Object::childrenOf(std::string_view ofType, std::string_view ofSubtype) const {
  std::vector<const Object*> found;
  for (const Link& link : children)
    if (link.object->type() == ofType && (ofSubtype.empty() || link.object->subtype == ofSubtype))
      found.push_back(link.object);
  return found;
}

Graph::Graph(Bytes bytes, ImportContext& importContext) : context(importContext) {
  file = asText(bytes).starts_with("Kaydara FBX Binary") ? parseBinary(bytes, context)
                                                         : parseAscii(asText(bytes), context);
  if (file.version <= 0) context.refuse(Code::MODEL_INVALID, "", "the file has no FBX header");
  if (file.version < kOldestVersion)
    context.refuse(Code::FORMAT_UNKNOWN, "", fmt::format("FBX version {} is older than 6.0", file.version));
  if (!file.root["Objects"] || !file.root["Connections"])
    context.refuse(Code::MODEL_INVALID, "", "the file lacks its Objects or its Connections; it may be cut short");
  for (const Record& type : file.root["Definitions"].children)
    templates_[type.text()] = propertiesOf(type["PropertyTemplate"]);
  settings.record = isLegacy() ? &file.root["Objects"]["GlobalSettings"] : &file.root["GlobalSettings"];
  settings.properties = propertiesOf(*settings.record);
  readObjects();
  readConnections();
}

std::string Graph::keyOf(const Record& record, size_t id, size_t text) const {
  return isLegacy() ? std::string(record.text(text)) : std::to_string(record.ids[id]);
}

const Object* Graph::find(const Record& record, size_t id, size_t text) const {
  const auto found = byKey_.find(keyOf(record, id, text));
  return found == byKey_.end() ? nullptr : found->second;
}

void Graph::readObjects() {
  for (const Record& record : file.root["Objects"].children) {
    if (record.texts.empty()) continue;
    context.reserveDecoded(sizeof(Object), "");
    Object& object = objects.emplace_back(
        Object{&record, objectName(record.text(), file.isBinary), record.text(1), propertiesOf(record)});
    if (const auto found = templates_.find(record.name); found != templates_.end()) object.defaults = &found->second;
    if (!byKey_.try_emplace(keyOf(record, 0, 0), &object).second && record.name == "Model")
      context.findings.add(
          Code::DATA_SKIPPED, "/nodes",
          fmt::format("two objects are known as \"{}\", so the first gets the links of both", object.name));
  }
}

void Graph::readConnections() {
  for (const Record& record : file.root["Connections"].children) {
    const auto child = byKey_.find(keyOf(record, 0, 1)), parent = byKey_.find(keyOf(record, 1, 2));
    const std::string_view kind = record.text();
    if (child == byKey_.end() || parent == byKey_.end() || (kind != "OO" && kind != "OP")) continue;
    const std::string_view property = kind == "OP" ? record.texts.back() : std::string_view();
    parent->second->children.push_back({child->second, property});
    child->second->parents.push_back({parent->second, property});
  }
}

}  // namespace meshkiln::fbx
