#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>

#include "meshkiln/math.hpp"
#include "tests/support/support.hpp"

namespace meshkiln::test {
namespace {

using g3::vec3f;

struct ObjSurface {
  vec3f low{INFINITY, INFINITY, INFINITY};
  vec3f high = -low;
  double area = 0;
  double moments[3] = {};
  double volume = 0;  ///< Negative where a closed surface is inside out.

  explicit ObjSurface(const std::string& obj) {
    std::vector<vec3f> positions;
    std::istringstream lines(obj);
    for (std::string line; std::getline(lines, line);) {
      vec3f v{};
      if (std::sscanf(line.c_str(), "v %f %f %f", &v.x, &v.y, &v.z) == 3) positions.push_back(v);
      if (!line.starts_with("f ")) continue;
      vec3f corners[3];
      size_t space = 0;
      for (vec3f& corner : corners) corner = positions.at(std::atoi(&line[space = line.find(' ', space + 1)]) - 1);
      addTriangle(corners[0], corners[1], corners[2]);
    }
  }

  void addTriangle(vec3f a, vec3f b, vec3f c) {
    low = componentMin(componentMin(low, a), componentMin(b, c));
    high = componentMax(componentMax(high, a), componentMax(b, c));
    const double size = length(cross(b - a, c - a)) / 2;
    const vec3f middle = (a + b + c) / 3;
    area += size;
    moments[0] += size * middle.x;
    moments[1] += size * middle.y;
    moments[2] += size * middle.z;
    volume += dot(a, cross(b, c)) / 6;
  }

  vec3f centroid() const { return {float(moments[0] / area), float(moments[1] / area), float(moments[2] / area)}; }
};

/// Poses `model` as the row says, and compares it with the row within `tolerance` of its size.
void expectReferencePose(const nlohmann::json& row, const fs::path& model, float tolerance) {
  SCOPED_TRACE(row.dump());
  const ScratchDir scratch;
  std::vector<std::string> arguments{"convert", model, "-o", scratch / "posed.obj"};
  if (row.contains("animation") && !row["animation"].is_null())
    arguments.insert(arguments.end(), {"--animation", row["animation"].dump(), "--time", row["time"].dump()});
  const RunResult run = runMeshkiln(arguments);
  ASSERT_EQ(run.status, 0) << run.err;
  const ObjSurface surface(readFile(scratch / "posed.obj"));
  const auto point = [&](const char* key) { return vec3f{row[key][0], row[key][1], row[key][2]}; };
  const float allowed = tolerance * length(point("max") - point("min"));
  EXPECT_LE(length(surface.low - point("min")), allowed);
  EXPECT_LE(length(surface.high - point("max")), allowed);
  EXPECT_LE(length(surface.centroid() - point("centroid")), allowed);
  EXPECT_NEAR(surface.area / row["area"].get<double>(), 1, tolerance);
}

nlohmann::json referencePoses() { return nlohmann::json::parse(readFile(corpusDir() / "reference/gltf_poses.json")); }

TEST(PosedObj, MatchesEveryReferencePose) {
  SKIP_WITHOUT_CORPUS();
  const nlohmann::json rows = referencePoses();
  ASSERT_GT(rows.size(), 20u);
  // A model's first row is posed from its own file, and the rest from its blob, which loads much sooner.
  const ScratchDir scratch;
  for (const nlohmann::json& row : rows) {
    const fs::path model = corpusDir() / row["model"].get<std::string>(), blob = scratch / model.stem().concat(".mkb");
    const bool isFirst = !fs::exists(blob);
    if (isFirst) runMeshkiln({"convert", model, "-o", blob, "--no-textures"});
    expectReferencePose(row, isFirst ? model : blob, 0.001f);
  }
}

TEST(PosedObj, CompactBlobsAreSmallAndMatchTheReferencePoses) {
  SKIP_WITHOUT_CORPUS();
  // 0.9 times what gltfpack 0.18 writes by default, less its images.
  const std::pair<std::string, size_t> limits[] = {{"gltf/Fox.glb", 51'843},
                                                   {"gltf/CesiumMan.glb", 115'455},
                                                   {"gltf/RiggedFigure.glb", 15'998},
                                                   {"gltf/KayKitKnight.glb", 1'530'000}};
  const ScratchDir scratch;
  for (const auto& [model, limit] : limits) {
    const fs::path blob = scratch / "compact.mkb";
    ASSERT_EQ(runMeshkiln({"convert", corpusDir() / model, "-o", blob, "--compact", "--no-textures"}).status, 0);
    EXPECT_LE(fs::file_size(blob), limit) << model;
    for (const nlohmann::json& row : referencePoses())
      if (row["model"] == model) expectReferencePose(row, blob, 0.005f);
  }
}

TEST(PosedObj, AMirroredNodeStillFacesOutwards) {
  const ScratchDir scratch;
  // A tetrahedron on the three axes, whose volume is 1/6, under a scale of (-2, 1, 1).
  const fs::path model = scratch.write("mirrored.gltf", R"({"asset": {"version": "2.0"},
    "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0, "scale": [-2, 1, 1], "name": "two\nlines"}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [0,0,0], "max": [1,1,1]},
                  {"bufferView": 1, "componentType": 5121, "count": 12, "type": "SCALAR"}],
    "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 12}],
    "buffers": [{"byteLength": 60, "uri": "mirrored.bin"}]})");
  const float positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1};
  const char indices[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
  scratch.write("mirrored.bin", std::string(reinterpret_cast<const char*>(positions), 48) + std::string(indices, 12));
  ASSERT_EQ(runMeshkiln({"convert", model, "-o", scratch / "out.obj"}).status, 0);
  const std::string obj = readFile(scratch / "out.obj");
  EXPECT_NEAR(ObjSurface(obj).volume, 2.0 / 6, 1e-6);
  EXPECT_THAT(obj, testing::HasSubstr("\no two_lines\n"));
}

}  // namespace
}  // namespace meshkiln::test
