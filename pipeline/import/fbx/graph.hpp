// FBX's objects, with their properties and the connections between them.
#pragma once

#include <deque>
#include <unordered_map>

#include "pipeline/import/fbx/record.hpp"

namespace meshkiln::fbx {

struct Object;

struct Link {
  const Object* object;
  std::string_view property;  ///< Of the parent; empty for a link to the whole object.
};

using Properties = std::unordered_map<std::string_view, const Record*>;

struct Object {
  const Record* record = nullptr;
  std::string name;
  std::string_view subtype;  ///< Such as "Mesh" or "Cluster".
  Properties properties;
  const Properties* defaults = nullptr;
  std::vector<Link> children, parents;  ///< In the file's order.

  /// Such as "Model" or "Deformer".
  std::string_view type() const { return record->name; }
  const Record& operator[](std::string_view child) const { return (*record)[child]; }

  /// Null if neither the object nor the file's template has it.
  const Record* property(std::string_view key) const;
  double number(std::string_view key, double fallback = 0) const;
  vec3f vector(std::string_view key, vec3f fallback = {0, 0, 0}) const;
  std::string_view text(std::string_view key) const;

  /// An empty `ofSubtype` takes any.
  std::vector<const Object*> childrenOf(std::string_view ofType, std::string_view ofSubtype = {}) const;
};

class Graph {
 public:
  Graph(Bytes bytes, ImportContext& importContext);
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  ImportContext& context;
  File file;
  std::deque<Object> objects;
  Object settings;

  /// Version 6 names objects where version 7 numbers them.
  bool isLegacy() const { return file.version < 7000; }

  bool isFromBlender() const { return file.root["Creator"].text().starts_with("Blender"); }
  /// The object that the record's first id names, or its second. Null if there is none.
  const Object* find(const Record& record, size_t id, size_t text) const;

  std::vector<double> array(const Record& record) const { return readArray(record, context); }

 private:
  std::string keyOf(const Record& record, size_t id, size_t text) const;
  void readObjects();
  void readConnections();

  std::unordered_map<std::string_view, Properties> templates_;
  std::unordered_map<std::string, Object*> byKey_;
};

}  // namespace meshkiln::fbx
