// Writes the objects of the static-scene API, which both kinds of header have: tex<i>, mat<i>, mesh<i>, nodes and
// scenes. A subclass writes the bulk data.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "pipeline/emit/emit.hpp"

namespace meshkiln {

class SceneWriter {
 public:
  SceneWriter(const BakedModel& baked, const HeaderSettings& settings, const LimitReporter& limits, bool forShapoGfx);
  virtual ~SceneWriter() = default;

 protected:
  struct Member {
    const char* name;
    std::string value;
  };

  /// The name of the array of the texture's pixels, which is written now if it was not before.
  virtual std::string pixelsOf(size_t texture) = 0;

  /// The same for a primitive's indices. `name` is the primitive's own, such as mesh0Prim1.
  virtual std::string indicesOf(const g3::PrimitiveRecord& primitive, const std::string& name) = 0;

  /// The members of the primitive's g3::VertexBuffer.
  virtual std::vector<Member> vertexBufferOf(const g3::PrimitiveRecord& primitive, const std::string& name) = 0;

  /// Appends the start of a definition, up to its equals sign. Returns the text.
  std::string& declare(std::string_view type, std::string_view name);

  void writeStaticScenes();

  const BakedModel& baked_;
  const g3::Model& model_;
  const HeaderSettings& settings_;
  const LimitReporter& limits_;
  Emitted result_;
  std::string_view linkage_;            ///< "static" or "inline".
  std::vector<std::string> nodeNames_;  ///< The model's nodes, then any that only group others.
  std::vector<int> holders_;            ///< For each of those, the node that has it as a child, or kNone.

 private:
  std::string aggregate(std::string_view type, const std::vector<Member>& members) const;
  void define(std::string_view type, const std::string& name, const std::vector<Member>& members, size_t bytes);
  std::string listOfNodes(const std::string& name, const std::vector<int>& nodes);
  void writeTextures();
  std::string material(int index, bool vertexColors);
  void writeMesh(size_t index);
  std::string nameNode(int index);
  std::string partsOfNode(int index, const g3::mat4f& transform);
  void writeNodesAndScenes();

  const bool forShapoGfx_;
  std::set<std::string> defined_;  ///< Materials and nodes.
};

}  // namespace meshkiln
