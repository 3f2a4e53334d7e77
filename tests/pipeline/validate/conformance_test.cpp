// Agreement with the Khronos glTF validator.
#include <nlohmann/json.hpp>
#include <set>

#include "pipeline/validate/validate.hpp"
#include "tests/support/gltf_edit.hpp"

namespace meshkiln::test {
namespace {

using ErrorSet = std::set<std::string>;

ErrorSet errorsOf(const fs::path& model) {
  ErrorSet errors;
  for (const Finding& finding : validateModel(model, {}, {}).findings)
    if (finding.severity == Severity::Error)
      errors.insert(std::string(infoOf(finding.code).name) + ' ' + finding.pointer);
  return errors;
}

TEST(Conformance, FindsTheErrorsOfEveryKhronosCaseAtTheSamePlaces) {
  SKIP_WITHOUT_CORPUS();
  int cases = 0;
  for (const auto& entry : fs::recursive_directory_iterator(corpusDir() / "validator")) {
    if (!entry.path().native().ends_with(".report.json")) continue;
    const auto report = nlohmann::json::parse(readFile(entry.path()));
    ErrorSet expected;
    for (const nlohmann::json& issue : report["issues"]["messages"])
      if (issue["severity"] == 0) expected.insert(issue["code"].get<std::string>() + ' ' + issue.value("pointer", ""));
    EXPECT_EQ(errorsOf(fs::path(entry.path()).replace_extension().replace_extension()), expected) << entry.path();
    ++cases;
  }
  EXPECT_GE(cases, 249);
}

// Each row's "finds" is what gltf-validator 2.0.0-dev.3.10 reports for the edit.
TEST(Conformance, FindsTheErrorsOfEachEditOfTheTriangle) {
  const ScratchDir scratch;
  const auto rows = nlohmann::ordered_json::parse(readFile(sourceDir() / "tests/fixtures/gltf/edits.json"));
  ASSERT_GT(rows.size(), 150u);
  for (const auto& row : rows) {
    const fs::path model = scratch.write("edited.gltf", editedTriangle(row["set"].dump()));
    EXPECT_EQ(errorsOf(model), row["finds"].get<ErrorSet>()) << row["set"];
    try {
      importModel(model, {}, {});
    } catch (const Error& error) {
      EXPECT_EQ(error.fault(), Fault::Asset) << row["set"];
    }
  }
}

TEST(Conformance, ChecksTheGlbContainer) {
  const ScratchDir scratch;
  const std::string sound = wrapInGlb(R"({"asset": {"version": "2.0"}})");
  const auto codesOf = [&](const std::string& bytes) {
    std::vector<Code> codes;
    for (const Finding& finding : validateModel(scratch.write("a.glb", bytes), {}, {}).findings)
      if (finding.code != Code::SCENE_EMPTY) codes.push_back(finding.code);
    return codes;
  };
  std::string unaligned = sound.substr(0, sound.size() - 1);
  --unaligned[8];
  --unaligned[12];
  EXPECT_THAT(codesOf(sound), testing::IsEmpty());
  EXPECT_THAT(codesOf(unaligned), testing::ElementsAre(Code::GLB_CHUNK_LENGTH_UNALIGNED));
  EXPECT_THAT(codesOf(sound + "more"), testing::ElementsAre(Code::GLB_EXTRA_DATA));
  EXPECT_THAT(codesOf(sound.substr(0, 30)), testing::ElementsAre(Code::GLB_UNEXPECTED_END_OF_CHUNK_DATA));
}

TEST(Conformance, OneWrongAccessorIsOneFindingWithACountAndALine) {
  const ScratchDir scratch;
  const std::string text = editedTriangle(R"({"/buffers/8/uri": "data:application/gltf-buffer;base64,BwAIAAkA"})");
  const ModelReport report = validateModel(scratch.write("a.gltf", text), {}, {});
  ASSERT_EQ(report.countOf(Severity::Error), 1u);
  const Finding& finding = report.findings[0];
  EXPECT_EQ(finding.code, Code::ACCESSOR_INDEX_OOB);
  EXPECT_EQ(finding.count, 3u);
  EXPECT_EQ(finding.measured, 7);
  EXPECT_EQ(finding.allowed, 2);
  EXPECT_EQ(finding.line, 1 + std::ranges::count(text.substr(0, text.find("\"indices\"")), '\n'));
}

TEST(Content, ReportsFaultsThatTheFormatAllows) {
  const ScratchDir scratch;
  const std::pair<Code, const char*> cases[] = {
      {Code::MATERIAL_INVISIBLE,
       R"({"/materials/0/alphaMode": "BLEND", "/materials/0/pbrMetallicRoughness/baseColorFactor": [1, 1, 1, 0]})"},
      {Code::SIZE_IMPLAUSIBLE, R"({"/nodes/1/scale": [5000, 5000, 5000]})"},
      {Code::SCENE_EMPTY, R"({"/scenes/0/nodes": [3], "/animations": null})"},
      {Code::TRACK_WITHOUT_EFFECT, R"({"/nodes/5": {"name": "Idle"}, "/animations/0/channels/0/target/node": 5})"},
      {Code::TRIANGLE_WITHOUT_AREA, R"({"/meshes/1": {"primitives": [{"attributes": {"POSITION": 7}}]}})"},
      {Code::VERTEX_UNUSED, R"({"/meshes/0/primitives/0/mode": 0, "/accessors/8/count": 2})"},
      {Code::REQUIRED_EXTENSION_UNKNOWN, R"({"/extensionsUsed/1": "ACME_x", "/extensionsRequired": ["ACME_x"]})"},
  };
  const auto has = [&](Code code, const char* edits) {
    const ModelReport report = validateModel(scratch.write("a.gltf", editedTriangle(edits)), {}, {});
    return std::ranges::count(report.findings, code, &Finding::code) > 0;
  };
  for (const auto& [code, edits] : cases) {
    EXPECT_TRUE(has(code, edits)) << edits;
    EXPECT_FALSE(has(code, "{}")) << edits;
  }
}

}  // namespace
}  // namespace meshkiln::test
