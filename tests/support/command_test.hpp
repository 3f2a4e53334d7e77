#pragma once

#include <algorithm>
#include <climits>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/image/image_file.hpp"
#include "tests/support/support.hpp"

namespace meshkiln::test {

using testing::HasSubstr;
using testing::Not;

/// A scratch folder that holds the samples, and a shell in it in which `meshkiln` is the program under test.
class CommandTest : public testing::Test {
 protected:
  CommandTest() {
    for (const char* name : {"windmill.glb", "creature.glb"}) fs::copy_file(sourceDir() / "samples" / name, dir / name);
  }

  RunResult shell(const std::string& line) const {
    return runProgram({"bash", "-c", "PATH=\"$0:$PATH\"; " + line, binaryDir()}, dir.path());
  }

  /// Returns what it printed.
  std::string succeed(const std::string& line) const {
    const RunResult result = shell(line);
    EXPECT_EQ(result.status, 0) << line << '\n' << result.err;
    return result.out;
  }

  /// Returns its messages.
  std::string fail(int status, const std::string& line) const {
    const RunResult result = shell(line);
    EXPECT_EQ(result.status, status) << line << '\n' << result.err;
    return result.err;
  }

  /// Runs a script with NumPy as `np`, Pillow's Image and `json`. Returns what it printed.
  std::string python(const std::string& script) const {
    const RunResult result = runProgram(
        {"/usr/bin/python3", "-c", "import json, numpy as np\nfrom PIL import Image\n" + script}, dir.path());
    EXPECT_EQ(result.status, 0) << result.err;
    return result.out;
  }

  Plane<Rgba8> image(const fs::path& name) const { return loadImage(dir / name); }
  nlohmann::json json(const fs::path& name) const { return nlohmann::json::parse(readFile(dir / name)); }

  /// A hash of each file below the folder, manifests aside.
  std::map<std::string, size_t> filesIn(const fs::path& folder) const {
    std::map<std::string, size_t> files;
    for (const auto& entry : fs::recursive_directory_iterator(dir / folder))
      if (entry.is_regular_file() && !entry.path().filename().native().starts_with("meshkiln-manifest"))
        files[entry.path().lexically_relative(dir / folder)] = std::hash<std::string>()(readFile(entry.path()));
    return files;
  }

  ScratchDir dir;
};

/// With square.gltf, the slidingSquare().
class SquareTest : public CommandTest {
 protected:
  SquareTest();
};

/// The pixels that are not wholly transparent, inclusive.
struct Covered {
  int left = INT_MAX, top = INT_MAX, right = -1, bottom = -1;

  Covered& add(const Plane<Rgba8>& image) {
    for (int y = 0; y < image.height; ++y)
      for (int x = 0; x < image.width; ++x)
        if (image.at(x, y).a > 0)
          left = std::min(left, x), right = std::max(right, x), top = std::min(top, y), bottom = std::max(bottom, y);
    return *this;
  }
};

/// A square metre about the origin that faces +Z, and a camera 2 m before it. A clip slides the square 8 m along +X.
inline std::string slidingSquare(const std::string& material = "{}") {
  return R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}],
    "nodes": [{"name": "Square", "mesh": 0}, {"name": "Eye", "camera": 0, "translation": [0, 0, 2]}],
    "cameras": [{"type": "orthographic", "orthographic": {"xmag": 1, "ymag": 1, "znear": 0.1, "zfar": 9}}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5, "material": 0}]}],
    "animations": [{"name": "Slide", "samplers": [{"input": 1, "output": 2}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [-0.5, -0.5, 0], "max": [0.5, 0.5, 0]},
                  {"bufferView": 1, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [1]},
                  {"bufferView": 2, "componentType": 5126, "count": 2, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 8}, {"buffer": 0, "byteOffset": 56, "byteLength": 24}],
    "buffers": [{"byteLength": 80, "uri": "square.bin"}], "materials": [)" +
         material + "]}";
}

/// Two triangles that face +Z, as lines of an OBJ file.
inline std::string objSquare(double x, double y, double z, double side) {
  std::string text;
  for (const auto& [across, up] : {std::pair(0, 0), {1, 0}, {1, 1}, {0, 1}})
    text +=
        "v " + std::to_string(x + across * side) + ' ' + std::to_string(y + up * side) + ' ' + std::to_string(z) + '\n';
  return text + "f -4 -3 -2\nf -4 -2 -1\n";
}

/// The sliding square in red, with the variants "Sea/Blue" and "Leaf", whose green is `green`.
inline std::string squareWithVariants(double green = 1) {
  nlohmann::json model = nlohmann::json::parse(slidingSquare());
  const auto material = [](const char* name, double r, double g, double b) {
    return nlohmann::json{{"name", name},
                          {"pbrMetallicRoughness", {{"baseColorFactor", {r, g, b, 1}}, {"metallicFactor", 0}}}};
  };
  model["materials"] = {material("Red", 1, 0, 0), material("Blue", 0, 0, 1), material("Green", 0, green, 0)};
  model["extensionsUsed"] = {"KHR_materials_variants"};
  model["extensions"]["KHR_materials_variants"] =
      nlohmann::json::parse(R"({"variants": [{"name": "Sea/Blue"}, {"name": "Leaf"}]})");
  model["meshes"][0]["primitives"][0]["extensions"]["KHR_materials_variants"] =
      nlohmann::json::parse(R"({"mappings": [{"material": 1, "variants": [0]}, {"material": 2, "variants": [1]}]})");
  return model.dump();
}

inline std::string slidingSquareData(float travel = 8) {
  const float values[] = {-0.5f, -0.5f, 0, 0.5f, -0.5f, 0, -0.5f, 0.5f, 0, 0.5f, 0.5f, 0, 0, 1, 0, 0, 0, travel, 0, 0};
  return {reinterpret_cast<const char*>(values), sizeof values};
}

inline SquareTest::SquareTest() {
  dir.write("square.gltf", slidingSquare());
  dir.write("square.bin", slidingSquareData());
}

}  // namespace meshkiln::test
