// A 3MF package's resources, as its model parts list them. Colours are sRGB levels from 0 to 1.
#pragma once

#include "base/file/zip_archive.hpp"
#include "base/text/xml_reader.hpp"
#include "pipeline/import/common/vertex_pools.hpp"

namespace meshkiln::threemf {

inline constexpr uint32_t kNoId = UINT32_MAX;

/// Entries of one property group, for each corner of a triangle.
struct Paint {
  uint32_t group = kNoId;
  std::array<uint32_t, 3> entries{};
};

struct PropertyGroup {
  enum class Kind : uint8_t { BaseMaterials, Colors, Coordinates, Layers, Finishes, Texture };

  Kind kind;
  std::vector<colorf> colors;
  std::vector<std::string> names;
  std::vector<vec2f> pairs;  ///< Coordinates, with v pointing down; or metallic and roughness.
  uint32_t related = kNoId;  ///< The texture of coordinates; the finishes of colours; or what composites mix.
  std::vector<uint32_t> layerGroups;
  std::vector<bool> multiplies;               ///< For each layer after the first. Otherwise it is laid over.
  std::vector<std::vector<uint32_t>> stacks;  ///< For each entry, an entry of each layer's group.
  std::string path;                           ///< Of a texture.
  g3::Sampling sampling;
};

struct Beam {
  std::array<uint32_t, 2> ends;  ///< The same for a ball.
  std::array<float, 2> radii;
  std::array<bool, 2> isRounded;
  Paint paint;
};

struct Placement {
  std::string part;  ///< Empty for the part that holds it.
  uint32_t object;
  mat4f parentFromObject;
};

struct Object {
  std::string name;
  bool isShown = true;
  Paint paint;
  VertexPools vertices;
  std::vector<uint32_t> corners;
  std::vector<Paint> paints;  ///< For each triangle, up to the last that has its own.
  std::vector<Beam> beams;
  std::vector<Placement> components;
};

struct ModelPart {
  float metresInUnit = 0.001f;
  std::map<uint32_t, PropertyGroup> groups;
  std::map<uint32_t, Object> objects;
  std::vector<Placement> build;
};

/// Faults of the archive and of its XML are thrown as Fault::Asset.
class Package {
 public:
  Package(Bytes file, ImportContext& context) : archive_(file), context_(context) {}

  std::string rootName();
  /// Each is read once, and stays where it is.
  ModelPart& part(const std::string& name);
  /// Nothing if there is no such entry.
  std::optional<SharedBytes> bytesOf(const std::string& name);
  /// False if there is no such entry.
  bool readXml(const std::string& name, const std::function<void(const XmlTag&)>& visit);

 private:
  const ZipArchive::Entry* find(const std::string& name) const;

  ZipArchive archive_;
  ImportContext& context_;
  std::map<const ZipArchive::Entry*, ModelPart> parts_;
};

/// kNoId unless the text is a whole number.
uint32_t idOf(std::string_view text);

}  // namespace meshkiln::threemf
