#include <tuple>

#include "base/image/decode.hpp"
#include "meshkiln/blob.hpp"
#include "pipeline/import/import.hpp"
#include "tests/tasks/convert/convert_support.hpp"

namespace meshkiln::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

TEST(Convert, IsReproducibleAndLeavesAnUnchangedOutputAlone) {
  const ScratchDir scratch;
  for (const char* name : {"out.hpp", "out.mkb"}) {
    const std::vector<std::string> call{
        "convert", sampleModel("windmill.glb"), "-o", scratch / name, "--compact", "--report", "json"};
    const RunResult first = runMeshkiln(call);
    ASSERT_TRUE(succeeded(first));
    EXPECT_TRUE(matchesSchema(first.out, "convert-report"));
    const auto written = fs::last_write_time(scratch / name);
    EXPECT_EQ(json::parse(runMeshkiln(call).out)["rewritten"], false);
    EXPECT_TRUE(fs::last_write_time(scratch / name) == written);
  }
}

TEST(Convert, BlamesTheCallOrTheAssetAndKeepsTheEarlierOutput) {
  const ScratchDir scratch;
  const fs::path model = writeModel(scratch, "model.mkb", randomDocument(1)), out = scratch.write("out.hpp", "earlier");
  std::string newer = readFile(model);
  newer[4] = 3;
  const std::tuple<std::vector<std::string>, int, const char*> cases[] = {
      {{model, "-o", scratch / "out.txt"}, 2, ".hpp for a header"},
      {{model, "-o", model}, 2, "which it reads"},
      {{model, "-o", out, "--namespace", "class"}, 2, "namespace"},
      {{model, "-o", out, "--clip", "Run"}, 2, "\"Smooth\""},
      {{model, "-o", out, "--max-vertices", "9", "--strict"}, 1, "/meshes/0/primitives/0"},
      {{model, "-o", out, "--fit", "1K"}, 1, "at its coarsest"},
      {{scratch.write("newer.mkb", newer), "-o", out}, 1, "version 3"},
      {{scratch.write("cut.mkb", readFile(model).substr(0, 999)), "-o", out}, 1, "cut short"}};
  for (auto [call, status, message] : cases) {
    call.insert(call.begin(), "convert");
    const RunResult run = runMeshkiln(call);
    EXPECT_EQ(run.status, status) << run.err;
    EXPECT_THAT(run.err, HasSubstr(message));
  }
  EXPECT_EQ(readFile(out), "earlier");
}

TEST(Convert, BlobsForOtherEnginesReadBackAsTheSource) {
  const ScratchDir scratch;
  const Document source = randomDocument(4);
  const fs::path out = scratch / "out.mkb";
  ASSERT_TRUE(succeeded(runMeshkiln(
      {"convert", writeModel(scratch, "in.mkb", source), "-o", out, "--left-handed", "--row-major", "--flip-v"})));
  const std::string bytes = readFile(out);
  const g3::Model stored = g3::openBlob(bytes.data(), bytes.size()).model;
  EXPECT_EQ(stored.matrices[stored.nodes[8].matrix].m[11], -source.nodes[8].matrix->m[14]);
  EXPECT_EQ(g3::geometryOf(stored, stored.primitives[0]).uv(0, 0).y, 1);
  const Document back = importModel(out, {}, {});
  EXPECT_TRUE(samePoses(bake(source).model(), bake(back).model(), 0));
  EXPECT_EQ(back.meshes[0].primitives[0].uvs[0], source.meshes[0].primitives[0].uvs[0]);
}

TEST(Convert, KeepsOnlyTheClipsThatAreAskedFor) {
  const ScratchDir scratch;
  ASSERT_TRUE(
      succeeded(runMeshkiln({"convert", sampleModel("creature.glb"), "-o", scratch / "out.mkb", "--clip", "Wave"})));
  EXPECT_THAT(importModel(scratch / "out.mkb", {}, {}).clips,
              testing::ElementsAre(testing::Field(&Clip::name, "Wave")));
}

TEST(Fit, MeetsTheBudgetOrSaysThatTheFloorIsOutOfReach) {
  const ScratchDir scratch;
  const fs::path out = scratch / "fit.mkb";
  const RunResult run = runMeshkiln({"convert", sampleModel("creature.glb"), "-o", out, "--fit", "100K",
                                     "--fit-picture", scratch / "fit.png", "--report", "json"});
  ASSERT_TRUE(succeeded(run));
  EXPECT_TRUE(matchesSchema(run.out, "convert-report"));
  const json report = json::parse(run.out);
  EXPECT_THAT(fs::file_size(out), testing::AllOf(testing::Le(102400u), testing::Gt(85000u)));
  EXPECT_EQ(report["clips"], 2);
  EXPECT_GT(report["fit"]["psnr"], 26);
  EXPECT_FALSE(report["fit"]["gaveUp"].empty());
  EXPECT_EQ(decodeImage(mapFile(scratch / "fit.png").bytes, 4096).height, 2 * 448);

  const fs::path small = writeModel(scratch, "small.mkb", randomDocument(1));
  const RunResult floored =
      runMeshkiln({"convert", small, "-o", out, "--fit", "1M", "--quantize", "on", "--min-psnr", "90"});
  EXPECT_EQ(floored.status, 1);
  EXPECT_THAT(floored.err, HasSubstr("under the floor of 90 dB"));
  EXPECT_THAT(runMeshkiln({"convert", small, "-o", out, "--fit", "1M"}).out, HasSubstr("gives up nothing"));
}

TEST(Inspect, GivesWorldMatricesAtTheChosenPose) {
  const RunResult run = runMeshkiln({"inspect", sampleModel("windmill.glb"), "--format", "json", "--time", "1"});
  ASSERT_TRUE(succeeded(run));
  EXPECT_TRUE(matchesSchema(run.out, "inspect"));
  const json blades = json::parse(run.out)["nodes"].back();
  EXPECT_EQ(blades["name"], "Blades");
  EXPECT_NEAR(blades["world"][4], -1, 1e-5) << "a quarter turn takes +Y to -X";
  EXPECT_NEAR(blades["world"][13], 9.05, 1e-5);
  const ScratchDir scratch;
  const fs::path everything = writeModel(scratch, "all.mkb", randomDocument(1));
  EXPECT_TRUE(matchesSchema(runMeshkiln({"inspect", everything, "--format", "json"}).out, "inspect"));
  EXPECT_THAT(runMeshkiln({"inspect", everything}).out, HasSubstr("0 \"Smooth\": 1 s, 6 tracks, 186 keys"));
}

TEST(Samples, HaveNoErrorsOrWarnings) {
  const RunResult run =
      runMeshkiln({"validate", sampleModel("windmill.glb"), sampleModel("creature.glb"), "--format", "json"});
  ASSERT_TRUE(succeeded(run));
  const json report = json::parse(run.out);
  ASSERT_EQ(report["files"].size(), 2u);
  for (const json& file : report["files"])
    for (const json& finding : file["findings"]) EXPECT_NE(finding["severity"], "warning") << finding;
}

}  // namespace
}  // namespace meshkiln::test
