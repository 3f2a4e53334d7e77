#include "pipeline/document/hierarchy.hpp"
#include "pipeline/import/import.hpp"
#include "tests/support/gltf_edit.hpp"

namespace meshkiln::test {
namespace {

class GltfImport : public testing::Test {
 protected:
  Document load(const fs::path& model) {
    return importModel(model, settings, [&](const Diagnostic& warning) { warnings.push_back(warning.code); });
  }

  Document loadEdited(std::string_view edits) { return load(scratch.write("model/a.gltf", editedTriangle(edits))); }

  std::string refusalOf(std::string_view edits) {
    try {
      loadEdited(edits);
    } catch (const Error& error) {
      return error.what();
    }
    return "accepted";
  }

  static double areaOf(const Document& document) {
    const std::vector<mat4f> world = restWorldMatrices(document, hierarchyOf(document));
    double area = 0;
    for (size_t node = 0; node < world.size(); ++node) {
      if (document.nodes[node].mesh == kNone) continue;
      for (const Primitive& part : document.meshes[document.nodes[node].mesh].primitives) {
        const auto corner = [&](size_t i) { return world[node].transformPoint(part.positions[part.indices[i]]); };
        for (size_t i = 0; i < part.indices.size(); i += 3)
          area += length(cross(corner(i + 1) - corner(i), corner(i + 2) - corner(i))) / 2;
      }
    }
    return area;
  }

  static constexpr std::string_view kRedPixel{"\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x18\0\0\0\xff", 21};  ///< A TGA file.

  ScratchDir scratch;
  ImportSettings settings;
  std::vector<std::string> warnings;
};

TEST_F(GltfImport, RepairsWeightsWithOneWarning) {
  // Each vertex has weights of 0.5 and 0.499999.
  const Document document = loadEdited(R"({"/buffers/6/uri":
    "data:application/gltf-buffer;base64,AAAAP97//z4AAAAAAAAAAAAAAD/e//8+AAAAAAAAAAAAAAA/3v//PgAAAAAAAAAA"})");
  const std::vector<float>& weights = document.meshes[0].primitives[0].weights;
  EXPECT_NEAR(weights[0] + weights[1], 1, 2e-7);
  EXPECT_THAT(warnings, testing::ElementsAre("ACCESSOR_WEIGHTS_NON_NORMALIZED"));
}

TEST_F(GltfImport, RefusesWhatIsUnsafeWithItsPlaceAndCause) {
  EXPECT_THAT(refusalOf(R"({"/accessors/0/count": 4})"), testing::HasSubstr("a.gltf: /accessors/0: error: the data"));
  EXPECT_THAT(refusalOf(R"({"/nodes/2/children": [1]})"), testing::HasSubstr("its own ancestor"));
  EXPECT_THAT(refusalOf(R"({"/extensionsUsed/1": "ACME_x", "/extensionsRequired": ["ACME_x"]})"),
              testing::HasSubstr("requires ACME_x"));
}

TEST_F(GltfImport, PlaysAnAnimationPointerToANodeAndNamesAnyOther) {
  const auto tracksWith = [&](const std::string& pointer) {
    const std::string edits = R"({"/extensionsUsed": ["KHR_lights_punctual", "KHR_animation_pointer"],
      "/animations/0/channels/0/target": {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": ")" +
                              pointer + R"("}}}})";
    return loadEdited(edits).clips.at(0).tracks;
  };
  const std::vector<Track> tracks = tracksWith("/nodes/1/rotation");
  ASSERT_EQ(tracks.size(), 2u);
  EXPECT_EQ(tracks[0].node, 1);
  EXPECT_EQ(tracks[0].target, TrackTarget::Rotation);
  EXPECT_THAT(warnings, testing::Not(testing::Contains("FEATURE_DROPPED")));
  EXPECT_EQ(tracksWith("/materials/0/pbrMetallicRoughness/baseColorFactor").size(), 1u);
  EXPECT_THAT(warnings, testing::Not(testing::Contains("FEATURE_DROPPED")));
  EXPECT_EQ(tracksWith("/materials/0/doubleSided").size(), 1u);
  EXPECT_THAT(warnings, testing::Contains("FEATURE_DROPPED"));
}

TEST_F(GltfImport, FindsPathsAsOtherMachinesSaveThem) {
  scratch.write("model/Maps/Rot é+1.tga", kRedPixel);
  for (const std::string uri : {"Maps/Rot%20%C3%A9+1.tga", "Maps/Rot é+1.tga", R"(Maps\\Rot é+1.tga)",
                                "maps/ROT É+1.TGA", R"(C:\\Users\\x\\Maps\\Rot é+1.tga)", "file:///Maps/Rot é+1.tga"}) {
    warnings.clear();
    EXPECT_THAT(loadEdited(R"({"/images/0/uri": ")" + uri + "\"}").images[0].pixels,
                testing::ElementsAre(Rgba8{255, 0, 0, 255}));
    EXPECT_EQ(warnings.size(), uri.starts_with("Maps/") ? 0u : 1u) << uri;
  }
  EXPECT_THAT(refusalOf(R"({"/images/0/uri": "lost.png"})"), testing::HasSubstr("tried"));
  settings.allowMissingTextures = true;
  EXPECT_EQ(loadEdited(R"({"/images/0/uri": "lost.png"})").materials[0].maps[0].image, kNone);
}

TEST_F(GltfImport, ReadsNothingOutsideItsFolders) {
  const fs::path outside = scratch.write("other/red.tga", kRedPixel);
  fs::create_directory(scratch / "model");
  fs::create_symlink(outside, scratch / "model/link.tga");
  for (const std::string uri : {"../other/red.tga", "%2E%2E/other/red.tga", "link.tga", outside.c_str()}) {
    const std::string edits = R"({"/images/0/uri": ")" + uri + "\"}";
    settings.searchPaths = {};
    EXPECT_THAT(refusalOf(edits), testing::HasSubstr("lies outside"));
    settings.searchPaths = {scratch / "other"};
    EXPECT_EQ(refusalOf(edits), "accepted");
  }
}

TEST_F(GltfImport, Ktx2IsMeasuredAndYieldsToItsFallback) {
  std::string header("\xabKTX 20\xbb\r\n\x1a\n");
  header.resize(80);
  header[20] = header[24] = 64;
  scratch.write("model/wood.ktx2", header);
  const std::string edits = R"({"/extensionsUsed/1": "KHR_texture_basisu", "/images/1": {"uri": "wood.ktx2"},
                                "/textures/0/extensions": {"KHR_texture_basisu": {"source": 1}})";
  const Document document = loadEdited(edits + '}');
  EXPECT_EQ(document.materials[0].maps[0].image, 0);
  EXPECT_EQ(document.images[1].width, 64);
  EXPECT_THAT(refusalOf(edits + R"(, "/textures/0/source": null})"), testing::HasSubstr("wood.ktx2"));
}

TEST_F(GltfImport, ExpandsInstancesAndConvertsSpecularGlossiness) {
  const Document document = loadEdited(R"({
    "/extensionsUsed/1": "EXT_mesh_gpu_instancing", "/extensionsUsed/2": "KHR_materials_pbrSpecularGlossiness",
    "/nodes/0/extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}},
    "/materials/0/extensions": {"KHR_materials_pbrSpecularGlossiness": {"glossinessFactor": 0.75}}})");
  ASSERT_EQ(document.nodes[0].children.size(), 3u);
  EXPECT_EQ(document.nodes[document.nodes[0].children[2]].transform.translation, (vec3f{0, 1, 0}));
  EXPECT_EQ(document.materials[0].surface.roughness, 0.25f);
  EXPECT_EQ(document.materials[0].surface.metallic, 0);
}

TEST_F(GltfImport, UnpacksWhatGltfpackCompresses) {
  const fs::path plain = scratch.write("a.gltf", editedTriangle(R"({"/nodes/0/skin": null, "/animations": null})"));
  ASSERT_EQ(runProgram({"gltfpack", "-cc", "-i", plain, "-o", scratch / "packed.glb"}).status, 0);
  ASSERT_THAT(readFile(scratch / "packed.glb"), testing::HasSubstr("EXT_meshopt_compression"));
  EXPECT_NEAR(areaOf(load(scratch / "packed.glb")), 0.5, 1e-3);
}

TEST_F(GltfImport, DracoGivesThePlainModelsSurface) {
  SKIP_WITHOUT_CORPUS();
  for (const std::string name : {"Duck", "CesiumMan"}) {
    const fs::path stem = corpusDir() / "gltf" / name;
    EXPECT_NEAR(areaOf(load(stem.string() + "-Draco/" + name + ".gltf")) / areaOf(load(stem.string() + ".glb")), 1,
                5e-3);
  }
}

TEST_F(GltfImport, BindsAMotionByNameAcrossPrefixesAndUnits) {
  // The skeleton is in centimetres under a scaled root, and its knee goes to (100, 0, 0) and (0, 100, 0) of them.
  settings.motions = {scratch.write("walk.gltf", editedTriangle(R"({
    "/nodes/5": {"children": [1], "scale": [0.01, 0.01, 0.01]}, "/scenes/0/nodes": [0, 5],
    "/nodes/1/name": "mixamorig:Hip", "/nodes/2/name": "mixamorig:Knee", "/nodes/0/name": "Other",
    "/animations/0/name": "mixamo.com", "/animations/0/channels/0/target/path": "translation",
    "/accessors/11/type": "VEC3", "/buffers/11/uri":
    "data:application/gltf-buffer;base64,AADIQgAAAAAAAAAAAAAAAAAAyEIAAAAAAAAAAAAAAAA="})"))};
  const Document document = loadEdited("{}");
  ASSERT_EQ(document.clips.size(), 2u);
  EXPECT_EQ(document.clips[0].name, "walk");
  ASSERT_EQ(document.clips[0].tracks.size(), 1u);
  EXPECT_EQ(document.clips[0].tracks[0].node, 2);
  EXPECT_THAT(document.clips[0].tracks[0].values, testing::Pointwise(testing::FloatEq(), {1, 0, 0, 0, 1, 0}));
  EXPECT_THAT(warnings, testing::ElementsAre("MOTION_TRACK_UNBOUND"));
  EXPECT_THAT(refusalOf(R"({"/nodes/2/name": "Elbow"})"), testing::HasSubstr("mixamorig:Knee"));
}

TEST_F(GltfImport, UpAndUnitScalePlaceTheModel) {
  settings.up = UpAxis::Z;
  settings.unitScale = 0.5f;
  const Document document = loadEdited(R"({"/scenes/1": {"nodes": [0, 1]}})");
  const vec3f top = restWorldMatrices(document, hierarchyOf(document))[2].transformPoint({0, 0, 2});
  EXPECT_LT(length(top - vec3f{0, 1, 0}), 1e-6f);
}

}  // namespace
}  // namespace meshkiln::test
