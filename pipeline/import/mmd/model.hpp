// What PMD and PMX files hold, in MMD's own left-handed axes and its unit.
#pragma once

#include <optional>

#include "pipeline/import/common/cursor.hpp"

namespace meshkiln::mmd {

struct Vertex {
  vec3f position{};
  vec3f normal{};
  vec2f uv{};
  colorf color{1, 1, 1, 1};
  std::array<int, 4> bones{kNone, kNone, kNone, kNone};
  std::array<float, 4> weights{};
  g3::SkinBlend blend;
  float edgeScale = 1;
};

/// Colours are as MMD shows them, not linear.
struct Material {
  std::string name;
  colorf diffuse{};
  vec3f specular{};
  float shininess = 0;
  vec3f ambient{};
  bool doubleSided = false;
  bool vertexColors = false;
  Topology topology = Topology::Triangles;
  colorf edgeColor{0, 0, 0, 1};
  float edgeWidth = 0;
  std::string texture, sphere, toon;  ///< Paths, or empty.
  g3::SphereMode sphereMode = g3::SphereMode::Multiply;
  bool toonIsShared = false;  ///< It names one of the ten that come with MMD, and never a file of the model's.
  uint32_t indexCount = 0;    ///< Materials take the model's indices in turn.
};

/// A bone's share of another's movement.
struct Append {
  int source = kNone;
  float ratio = 1;
  bool rotation = false;
  bool translation = false;
  bool local = false;  ///< MMD's word for taking the source's whole movement, its ancestors' included.
};

struct Bone {
  std::string name;
  vec3f position{};  ///< In the model's space.
  int parent = kNone;
  int64_t layer = 0;  ///< Bones are worked out by layer, then by index.
  Append append;
  std::optional<vec3f> fixedAxis;
};

struct AngleLimits {
  std::array<float, 3> low, high;  ///< Radians about X, Y and Z.
};

struct IkLink {
  int bone;
  std::optional<AngleLimits> limits;
};

struct IkChain {
  int goal;
  int effector;
  int iterations;
  float maxStep;              ///< Radians in one iteration, for the first link.
  std::vector<IkLink> links;  ///< From the effector outwards.
  int64_t layer = 0;          ///< It is solved straight after the bone with this layer and index.
  int index = 0;
};

enum class MorphKind : uint8_t { Vertex, Uv, Bone, Material, Group, Flip, Unsupported };

/// Whether a morph of this kind is one of the mesh's.
constexpr bool shapesMesh(MorphKind kind) { return kind == MorphKind::Vertex || kind == MorphKind::Uv; }

/// What a morph multiplies a material's values by, or adds to them.
struct MaterialChange {
  int material;  ///< kNone for all.
  bool adds;
  colorf diffuse;
  vec3f specular;
  float shininess;
  vec3f ambient;
  colorf edgeColor;
  float edgeWidth;
};

/// What a morph does to one vertex, bone or other morph.
struct MorphEntry {
  int64_t target;
  vec3f offset{};
  quatf rotation = quatf::identity();
  float ratio = 0;
};

struct Morph {
  std::string name;
  MorphKind kind = MorphKind::Vertex;
  std::vector<MorphEntry> entries;
  std::vector<MaterialChange> changes;
};

/// As both formats store it after its name and bone. Angles are radians about X, Y and Z.
struct Body {
  int bone;
  uint8_t group;
  uint16_t collidesWith;
  uint8_t shape;
  vec3f size, position, angles;
  std::array<float, 5> massDampingsRestitutionFriction;
  uint8_t drive;
};

struct Joint {
  std::array<int, 2> bodies;
  vec3f position, angles, lowest, highest, leastTurn, mostTurn, stiffness, turnStiffness;
};

inline constexpr float kMetresPerUnit = 0.08f;

struct Model {
  std::string format;
  std::string name;
  std::vector<Vertex> vertices;
  std::vector<uint32_t> indices;
  std::vector<Material> materials;
  std::vector<Bone> bones;
  std::vector<IkChain> chains;
  std::vector<Morph> morphs;
  std::vector<Body> bodies;  ///< Positions are in the model's space.
  std::vector<Joint> joints;
};

// The readers leave the checking of indices to checkModel().
Model readPmd(Bytes file, ImportContext& context);
Model readPmx(Bytes file, ImportContext& context);

Body readBody(Cursor& in, int bone);
Joint readJoint(Cursor& in, std::array<int, 2> bodies);

/// The bones that VMD dances are made for, and one that each usual face morph moves along X by its weight in metres.
Model standardSkeleton(std::vector<Expression>& expressions);

/// Followers, bodies and joints, right-handed. Those that name nothing are left out.
Rigging riggingOf(const Model& model, float metresPerUnit);

g3::Appearance appearanceOf(const Material& material);

/// Refuses an index that names nothing, and a bone that is its own ancestor. Returns the levels of the bone tree.
size_t checkModel(const Model& model, ImportContext& context);

/// Linear light from a level that MMD would show, which is first brought between 0 and 1.
float linearFromShown(float level);

/// Adds a material for each of the model's, and their images.
void addMaterials(const Model& model, Document& document, ImportContext& context);

/// A primitive for each material that draws anything, and a morph for each vertex morph.
Mesh makeMesh(const Model& model, float metresPerUnit, ImportContext& context);

/// Masks or blends each material whose texture is not opaque where `mesh` shows it.
void chooseAlphaModes(const Mesh& mesh, Document& document);

}  // namespace meshkiln::mmd
