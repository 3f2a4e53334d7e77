#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

#include "tests/support/gltf_edit.hpp"

namespace meshkiln::test {
namespace {

class Validate : public testing::Test {
 protected:
  RunResult run(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "validate");
    return runMeshkiln(arguments, scratch.path());
  }

  nlohmann::json report(std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), {"--format", "json", "--show", "warning"});
    return nlohmann::json::parse(run(arguments).out);
  }

  static std::string frozen(const char* name) { return readFile(sourceDir() / "tests/fixtures/validate" / name); }

  /// A fault, in a file and under a key whose names need escaping in every format.
  void writeAwkwardModel() {
    scratch.write("a, b:<&>%é.gltf", editedTriangle(R"({"/meshes/0/primitives/0/attributes/<{x}>\n::&%": 0})"));
  }

  ScratchDir scratch;
};

TEST_F(Validate, MeasuresEachBudgetAndPassesAtTheLimit) {
  const std::string text = editedTriangle();
  scratch.write("a.gltf", text);
  ASSERT_EQ(runMeshkiln({"convert", "a.gltf", "-o", "a.mkb"}, scratch.path()).status, 0);
  const std::pair<std::string, size_t> costs[] = {{"vertices-per-primitive", 3},
                                                  {"indices-per-primitive", 3},
                                                  {"triangles", 1},
                                                  {"draw-calls", 1},
                                                  {"materials", 1},
                                                  {"node-depth", 2},
                                                  {"joints", 2},
                                                  {"influences", 2},
                                                  {"morph-targets", 1},
                                                  {"texture-size", 2},
                                                  {"texture-memory", (2 + 1) * 4},
                                                  {"file-size", text.size()},
                                                  {"flash", fs::file_size(scratch / "a.mkb")}};
  for (const auto& [key, cost] : costs) {
    scratch.write("p.json", nlohmann::json{{"limits", {{key, cost}}}}.dump());
    EXPECT_EQ(run({"a.gltf", "--profile", "p.json"}).status, 0) << key;
    scratch.write("p.json", nlohmann::json{{"limits", {{key, cost - 1}}}}.dump());
    nlohmann::json finding = report({"a.gltf", "--profile", "p.json"})["files"][0]["findings"][0];
    EXPECT_EQ(finding["measured"], cost) << key;
    EXPECT_EQ(finding["allowed"], cost - 1) << key;
  }
  scratch.write("p.json", R"({"limits": {"ram": 1}})");
  EXPECT_THAT(run({"a.gltf", "--profile", "p.json"}).out, testing::HasSubstr("BUDGET_RAM"));
  for (const char* name : {"shapogfx", "mobile", "web"}) EXPECT_EQ(run({"a.gltf", "--profile", name}).status, 0);
}

TEST_F(Validate, KeepsVersionOneOfTheProfileReportAndBaseline) {
  scratch.write("profile.json", frozen("profile-v1.json"));
  scratch.write("baseline.json", frozen("baseline-v1.json"));
  scratch.write("hero/a.gltf", editedTriangle());
  scratch.write("prop.glb", wrapInGlb(editedTriangle()));
  const std::vector<std::string> call = {"hero", "prop.glb", "--profile", "profile.json", "--ignore", "DATA_URI_GLB"};
  const nlohmann::json now = report(call).flatten(), then = nlohmann::json::parse(frozen("report-v1.json")).flatten();
  for (const auto& [pointer, value] : then.items())
    EXPECT_TRUE(pointer.ends_with("/message") || pointer.ends_with("/remedy") ? now.contains(pointer)
                                                                              : now.at(pointer) == value)
        << pointer;
  EXPECT_EQ(run(call).status, 1);
  EXPECT_EQ(run({"prop.glb", "--profile", "profile.json", "--baseline", "baseline.json"}).status, 0);
  EXPECT_TRUE(matchesSchema(frozen("profile-v1.json"), "profile"));
  EXPECT_TRUE(matchesSchema(frozen("baseline-v1.json"), "baseline"));
  EXPECT_TRUE(matchesSchema(now.unflatten().dump(), "validate-report"));
}

TEST_F(Validate, ABaselineFailsOnlyOnGrowthOrANewFinding) {
  scratch.write("p.json", R"({"limits": {"triangles": 0}})");
  scratch.write("a.gltf", editedTriangle());
  EXPECT_EQ(run({".", "--profile", "p.json", "--write-baseline", "b.json"}).status, 0);
  EXPECT_EQ(run({"a.gltf", "--profile", "p.json", "--baseline", "b.json"}).status, 0);
  for (const char* worse : {R"({"/nodes/3/mesh": 0})", R"({"/accessors/0/max": [2, 1, 0]})"}) {
    scratch.write("a.gltf", editedTriangle(worse));
    EXPECT_EQ(run({".", "--profile", "p.json", "--baseline", "b.json"}).status, 1) << worse;
  }
}

TEST_F(Validate, AFaultyProfileIsAFaultOfTheCall) {
  scratch.write("a.gltf", editedTriangle());
  const std::pair<const char*, const char*> cases[] = {
      {R"({"limits": {"triangels": 1}})", "triangles"},
      {R"({"ignore": ["NODE_EMTPY"]})", "NODE_EMPTY"},
      {R"({"limits": {"joints": -1}})", "/limits/joints"},
      {R"({"extends": "p.json"})", "loop"},
      {R"({"extends": "mobil"})", "mobile"},
      {R"({"version": 2, "novelty": 1})", "Update meshkiln"},
      {"{\n\"limits\": {,}}", "line 2"},
      {"{\"limits\": {\"joints\": 1},\n\"limits\": {}}", "line 2: error: /limits is given twice"},
      {R"({"overrides": [{"paths": ["hero\\**"], "limits": {"joints": 1}}]})", "Separate folders with /"},
      {R"({"extends": "..\game.json"})", "a backslash in a string"},
      {R"({"limits": {"joints": 1, }})", "a comma follows the last entry"},
      {"// Ours.\n{}", "JSON has no comments"},
      {"{“limits”: {}}", "straight double quotes"},
  };
  for (const auto& [profile, hint] : cases) {
    scratch.write("p.json", profile);
    const RunResult result = run({"a.gltf", "--profile", "p.json"});
    EXPECT_EQ(result.status, 2) << profile;
    EXPECT_THAT(result.err, testing::HasSubstr(hint));
  }
}

TEST_F(Validate, WarningsFailOnlyWhenAsked) {
  scratch.write("a.gltf", editedTriangle(R"({"/nodes/0/colour": 1})"));
  EXPECT_EQ(run({"a.gltf"}).status, 0);
  EXPECT_EQ(run({"a.gltf", "--warnings-as-errors"}).status, 1);
  EXPECT_EQ(run({"a.gltf", "--warnings-as-errors", "--ignore", "UNEXPECTED_PROPERTY"}).status, 0);
}

TEST_F(Validate, WalksFoldersInOrderAndGoesOnPastBadFiles) {
  scratch.write("empty/notes.txt", "");
  EXPECT_EQ(run({"empty"}).status, 2);
  scratch.write("m/b/Z.GLTF", editedTriangle());
  scratch.write("m/a.glb", "junk");
  fs::create_symlink("nowhere", scratch / "m/c.gltf");
  nlohmann::json files = report({"m"})["files"];
  ASSERT_EQ(files.size(), 3u);
  EXPECT_EQ(files[1], (nlohmann::json{{"path", "m/b/Z.GLTF"}, {"findings", nlohmann::json::array()}}));
  EXPECT_EQ(files[2]["findings"][0]["code"], "IO_ERROR");
  EXPECT_EQ(run({"m", "--threads", "1"}).out, run({"m", "--threads", "4"}).out);
}

TEST_F(Validate, SarifHasWhatCodeScanningNeeds) {
  writeAwkwardModel();
  nlohmann::json sarif = nlohmann::json::parse(run({".", "--format", "sarif"}).out);
  nlohmann::json &driver = sarif["runs"][0]["tool"]["driver"], &result = sarif["runs"][0]["results"][0];
  nlohmann::json& location = result["locations"][0]["physicalLocation"];
  EXPECT_EQ(sarif["version"], "2.1.0");
  EXPECT_EQ(driver["name"], "meshkiln");
  EXPECT_EQ(result["level"], "error");
  EXPECT_EQ(result["ruleId"], "MESH_PRIMITIVE_INVALID_ATTRIBUTE");
  EXPECT_EQ(driver["rules"][result["ruleIndex"].get<size_t>()]["id"], result["ruleId"]);
  EXPECT_THAT(result["message"]["text"], testing::HasSubstr("<{{x}}>"));
  EXPECT_EQ(location["artifactLocation"]["uri"], "a%2C%20b%3A%3C%26%3E%25%C3%A9.gltf");
  EXPECT_GT(location["region"]["startLine"], 1);
}

TEST_F(Validate, JunitIsXmlThatKeepsTheUsersText) {
  writeAwkwardModel();
  EXPECT_EQ(run({".", "--format", "junit", "-o", "r.xml"}).status, 1);
  const char* query = "string(/testsuites/testsuite[@failures=1]/testcase[failure]/@name)";
  EXPECT_EQ(runProgram({"xmllint", "--xpath", query, scratch / "r.xml"}).out, "./a, b:<&>%é.gltf\n");
}

TEST_F(Validate, AnAnnotationIsOneEscapedLine) {
  writeAwkwardModel();
  const std::string out = run({".", "--format", "github"}).out;
  EXPECT_THAT(out, testing::StartsWith("::error file=a%2C b%3A<&>%25é.gltf,line="));
  EXPECT_EQ(std::ranges::count(out, '\n'), 2);  // And the summary.
}

TEST_F(Validate, OneRunWritesSeveralReportsAndItsLogSaysWhyItFailed) {
  scratch.write("a.gltf", editedTriangle(R"({"/nodes/0/mesh": 9})"));
  const RunResult result = run({"a.gltf", "-o", "r.sarif", "--report", "junit=r.xml", "--report", "json=r.json"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, testing::HasSubstr("UNRESOLVED_REFERENCE"));
  EXPECT_EQ(nlohmann::json::parse(readFile(scratch / "r.sarif"))["version"], "2.1.0");
  EXPECT_EQ(nlohmann::json::parse(readFile(scratch / "r.json"))["summary"]["failed"], 1);
  EXPECT_THAT(readFile(scratch / "r.xml"), testing::HasSubstr("<failure"));
  EXPECT_EQ(run({"a.gltf", "-o", "r.sarif", "--format", "text"}).status, 2);
  EXPECT_THAT(run({"a.gltf", "--format", "github"}).out,
              testing::ContainsRegex("::a.gltf: .*\\[UNRESOLVED_REFERENCE\\]"));
}

TEST_F(Validate, ASarifFingerprintOutlivesMovedLinesAndTellsFilesApart) {
  const std::string model = editedTriangle(R"({"/nodes/0/mesh": 9})");
  const auto fingerprint = [&](const std::string& name, const std::string& text) {
    const nlohmann::json sarif =
        nlohmann::json::parse(run({scratch.write(name, text), "--format", "sarif"}).out)["runs"][0];
    EXPECT_TRUE(sarif["tool"]["driver"]["rules"][0].contains("fullDescription"));
    EXPECT_EQ(sarif["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], name);
    return sarif["results"][0].at("partialFingerprints");
  };
  EXPECT_EQ(fingerprint("a.gltf", model), fingerprint("a.gltf", "\n\n" + model));
  EXPECT_NE(fingerprint("a.gltf", model), fingerprint("b.gltf", model));
}

TEST_F(Validate, AHookChecksTheModelsThatUseAChangedFile) {
  scratch.write("art/a.gltf", editedTriangle(R"({"/images/0/uri": "wood.png"})"));
  scratch.write("art/wood.png", "no picture");
  scratch.write("logo.png", "no picture");
  scratch.write("memory.x", "MEMORY { FLASH : ORIGIN = 0, LENGTH = 256K }");
  EXPECT_EQ(run({"--changed-files", "memory.x", "logo.png"}).status, 0);
  const RunResult result = run({"--changed-files", "art/wood.png"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, testing::StartsWith("art/a.gltf"));
}

TEST_F(Validate, TheManualListsTheCodesThatItExplains) {
  EXPECT_EQ(run({"--list-codes"}).out, readFile(sourceDir() / "docs/codes.md"))
      << "run: meshkiln validate --list-codes > docs/codes.md";
  EXPECT_THAT(run({"--explain", "NODE_LOOP"}).out, testing::StartsWith("NODE_LOOP (error)\n"));
}

}  // namespace
}  // namespace meshkiln::test
