// The files of tests/fixtures/cases, each as some exporter writes it.
#include "pipeline/import/import.hpp"
#include "tests/support/command_test.hpp"
#include "tests/support/posed_corners.hpp"

namespace meshkiln::test {
namespace {

class Cases : public CommandTest {
 protected:
  static fs::path folder(const std::string& name) { return sourceDir() / "tests/fixtures/cases" / name; }

  static fs::path model(const std::string& name) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder(name)))
      if (isModelFile(entry.path())) return entry.path();
    return {};
  }

  RunResult draw(const std::string& name, const std::string& options) const {
    return shell("meshkiln render '" + model(name).string() +
                 "' -o a.png --size 64x64 --samples 1 --up stl=y --search-path '" + folder(name).string() + "' " +
                 options);
  }

  /// The colours along the middle row: red, green, blue, black (k) or grey (w), and a space for a gap.
  std::string colorsAcross(const std::string& name, const std::string& view = "front") const {
    const RunResult run = draw(name, "--orthographic --shading unlit --view " + view);
    if (run.status != 0) return run.err;
    const Plane<Rgba8> picture = image("a.png");
    std::string colors;
    for (int x = 6; x < 58; ++x) {
      const auto [r, g, b, a] = picture.at(x, 32);
      const char color = a == 0             ? ' '
                         : r > 2 * (g + b)  ? 'r'
                         : g > 2 * (r + b)  ? 'g'
                         : b > 2 * (r + g)  ? 'b'
                         : r + g + b < 30   ? 'k'
                         : r == g && g == b ? 'w'
                                            : '?';
      if (color != '?' && !colors.ends_with(color)) colors += color;
    }
    return colors;
  }

  static float widthOf(const std::vector<vec3f>& corners) {
    return std::ranges::max(corners, {}, &vec3f::x).x - std::ranges::min(corners, {}, &vec3f::x).x;
  }
  static bool has(const std::vector<vec3f>& corners, vec3f wanted) {
    return std::ranges::any_of(corners, [&](vec3f corner) { return length(corner - wanted) < 1e-4f; });
  }
};

TEST_F(Cases, ShowTheirColours) {
  const std::pair<const char*, std::vector<const char*>> groups[] = {
      {"r",
       {"dae-empty-image", "fbx-max-gltf", "fbx-show-off", "fbx-unreal-collision", "frame-zero-size", "gltf-cesium-rtc",
        "gltf-nan-uv", "obj-back-to-back", "obj-colour-255", "obj-colour-rgba", "obj-mtl-aniso", "off-coff",
        "ply-colour-type", "vrm0-facing", "x-empty-skin", "x-one-semicolon"}},
      {"rb",
       {"3mf-base-per-triangle", "3mf-colorgroup", "dae-1-5-texture", "dae-uv-binding", "fbx-vray-map",
        "obj-false-warning", "obj-two-mtllibs", "obj-udim", "off-face-colours", "ply-face-colours", "ply-two-textures",
        "stl-magics", "texture-bmp-rle", "texture-jpeg-padded"}},
      {"rg",
       {"3mf-texture", "fbx-black-colours", "fbx-fbm", "fbx-sibling-textures", "gltf-texcoord-minus", "name-decomposed",
        "obj-map-quoted", "obj-map-short-option", "obj-map-trailing-space", "obj-mtl-subfolder", "obj-tr-one",
        "ply-corner-uvs", "texture-tiff", "x-shift-jis-texture", "x-sphere-map-name"}},
      {"w",
       {"obj-dangling-uv", "obj-inline-comment", "ply-first-byte-newline", "stl-count-zero", "stl-not-finite",
        "stl-trailing-bytes", "stl-upper-case"}},
      {"rgrg", {"obj-map-scale"}},
      {"br", {"texture-tga-right-to-left"}},
      {"r r", {"dae-polygon-hole"}},
      {"g", {"fbx-stingray-off"}},
      {"b", {"fbx-third-uv"}},
      {"brb", {"depth-decal"}}};
  for (const auto& [colors, names] : groups)
    for (const char* name : names) EXPECT_EQ(colorsAcross(name), colors) << name;
  EXPECT_EQ(colorsAcross("obj-back-to-back", "back"), "b");
}

TEST_F(Cases, HaveTheirSizes) {
  for (const auto& [name, metres] :
       {std::pair("3mf-unit", 0.254f), {"amf-unit", 0.0254f}, {"obj-no-leading-zero", 1.0f}})
    EXPECT_NEAR(widthOf(posedCorners(model(name))), metres, 1e-6f) << name;
  for (const auto& [name, triangles] :
       {std::pair("3mf-production", 6u), {"3mf-zip64", 6u}, {"ply-tristrips", 4u}, {"stl-not-finite", 12u}})
    EXPECT_EQ(importModel(model(name), {}, {}).meshes.at(0).primitives.at(0).indices.size(), 3 * triangles) << name;
}

TEST_F(Cases, CloudsArePointsWithTheirColours) {
  for (const std::string name : {"obj-points-only", "ply-nan-point", "ply-diffuse-red", "ply-splat-colour"}) {
    const Primitive cloud = importModel(model(name), {}, {}).meshes.at(0).primitives.at(0);
    EXPECT_EQ(cloud.topology, Topology::Points) << name;
    EXPECT_TRUE(name.starts_with("obj") || cloud.colors.at(0).r > 0.9f + cloud.colors[0].g) << name;
  }
}

TEST_F(Cases, MoveAsTheirKeysSay) {
  const auto at = [&](const char* name, const char* seconds) { return posedCorners(model(name), {"--time", seconds}); };
  EXPECT_LT(distanceBetween(at("x-mirror-key", "0"), {{-1, 0, 0}, {0, 2, 0}, {0, 0, -3}}), 1e-5f);
  EXPECT_TRUE(has(at("x-split-animation", "1"), {10, 1, 0}));
  EXPECT_TRUE(has(at("x-two-rates", "0.5"), {6, 0, 0}));
  EXPECT_FLOAT_EQ(importModel(model("x-two-rates"), {}, {}).clips.at(1).duration, 1);
  EXPECT_EQ(at("x-mesh-reference", "0").size(), 6u);
  EXPECT_TRUE(has(at("gltf-pointer-weight", "1"), at("gltf-pointer-weight", "0").at(0) + vec3f{0, 1, 0}));
}

TEST_F(Cases, MaterialsHaveTheirNumbers) {
  EXPECT_EQ(importModel(model("obj-roughness-zero"), {}, {}).materials.at(0).surface.roughness, 0);
  EXPECT_EQ(importModel(model("fbx-emissive-factor"), {}, {}).materials.at(0).surface.emissive, (vec3f{0, 0, 0}));
}

TEST_F(Cases, OnlyDamageIsReported) {
  for (const char* name :
       {"obj-false-warning", "obj-mtl-aniso", "3mf-production", "dae-polygon-hole", "x-sphere-map-name"})
    EXPECT_THAT(draw(name, "").err, Not(HasSubstr("["))) << name;
  for (const char* name : {"stl-trailing-bytes", "stl-not-finite", "gltf-nan-uv", "obj-dangling-uv"})
    EXPECT_EQ(std::ranges::count(draw(name, "").err, '['), 1) << name;
  EXPECT_THAT(draw("lfs-texture", "").err, HasSubstr("Git LFS pointer"));
  EXPECT_THAT(draw("x-shear-key", "--cull none").err, HasSubstr("POSE_APPROXIMATED"));
}

TEST_F(Cases, AreFramedAndLitByWhatCanBeSeen) {
  const auto coveredWidth = [&](const std::string& name, const std::string& options) {
    EXPECT_EQ(draw(name, options).status, 0) << name;
    const Covered covered = Covered().add(image("a.png"));
    return covered.right - covered.left;
  };
  EXPECT_GT(coveredWidth("frame-unseen-floor", ""), 32);
  EXPECT_GT(coveredWidth("gltf-camera-aspect", "--camera 0"), 0);
  EXPECT_EQ(coveredWidth("gltf-camera-scaled", "--camera 0 --unit-scale 0.01"),
            coveredWidth("gltf-camera-scaled", "--camera 0"));
  ASSERT_EQ(draw("gltf-light-whiteout", "").status, 0);
  EXPECT_GT(image("a.png").at(32, 32).r, image("a.png").at(32, 32).g + 60);
  ASSERT_EQ(draw("gltf-specular-colour", "").status, 0);
  EXPECT_GE(image("a.png").at(32, 32).r, image("a.png").at(32, 32).g);
  succeed("for m in far near; do meshkiln render '" + folder("far-from-origin").string() +
          "'/$m.obj -o $m.png --size 64x64; done; meshkiln diff far.png near.png");
}

TEST_F(Cases, SurviveShaping) {
  const auto convert = [&](const char* name, const std::string& options) {
    return succeed("meshkiln convert '" + model(name).string() + "' -o a.mkb --report json " + options);
  };
  const auto triangles = [&](const std::string& options) {
    return nlohmann::json::parse(convert("simplify-flat-shaded", options))["triangles"].get<double>();
  };
  EXPECT_NEAR(triangles("--simplify 0.5") / triangles(""), 0.5, 0.03);
  convert("gltf-specular-average", "--no-textures");
  succeed("meshkiln render a.mkb -o a.png --size 64x64 --view front");
  EXPECT_GT(image("a.png").at(32, 32).r, image("a.png").at(32, 32).g + 60);
  convert("compact-small-part", "--compact");
  succeed("for m in a.mkb '" + model("compact-small-part").string() +
          "'; do meshkiln render \"$m\" -o \"${m##*.}.png\" --size 64x64 --eye 0,0,0.1 --look-at 0,0,0; done; meshkiln "
          "diff mkb.png gltf.png");
}

}  // namespace
}  // namespace meshkiln::test
