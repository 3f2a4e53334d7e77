#include <string_view>

#include "tests/support/command_test.hpp"

namespace meshkiln::test {
namespace {

using Job = CommandTest;

constexpr std::string_view kThreeTasks =
    R"({"version": 1, "defaults": {"size": [40, 30], "shadows": false, "validate": {"format": "json"}},
  "tasks": [{"command": "validate", "inputs": ["../windmill.glb"], "output": "out/report.json"},
            {"command": "convert", "model": "../windmill.glb", "output": "out/windmill.mkb"},
            {"command": "render", "inputs": "out/windmill.mkb", "output": "out/still.png", "eye": [9, 4, 9], "fov": 50,
             "supersample": 1.0}]})";

TEST_F(Job, KeysMeanWhatFlagsDoAndPathsLeadFromTheFile) {
  dir.write("jobs é/job.json", "\xEF\xBB\xBF" + std::string(kThreeTasks) + "\r\n");
  EXPECT_TRUE(matchesSchema(kThreeTasks, "job"));
  EXPECT_THAT(succeed("meshkiln batch jobs*/job.json --dry-run"), HasSubstr("out/still.png"));
  EXPECT_FALSE(exists(dir / "jobs é/out"));
  succeed(
      "meshkiln batch jobs*/job.json && meshkiln render windmill.glb -o a.png --size 40x30 --shadows off --eye 9,4,9 "
      "--fov 50 && cmp a.png jobs*/out/still.png");
  EXPECT_TRUE(json("jobs é/out/report.json").contains("files"));
}

TEST_F(Job, AnErrorCarriesItsPointerAndComesBeforeAnyWork) {
  const std::pair<std::string, std::string> cases[] = {
      {R"("inputs": "a.glb", "sise": "9x9")", R"(/tasks/1/sise: .*"size")"},
      {R"("inputs": "a.glb", "samples": 3)", "/tasks/1/samples"},
      {R"("inputs": [7])", "/tasks/1/inputs/0"},
      {R"("inputs": "a\u0000.glb")", "/tasks/1/inputs: .*must be a path"},
      {R"("inputs": "a.glb", "contact-sheet": "out\\all.png")", "/tasks/1/contact-sheet: .*backslash"},
      {R"("inputs": "a.glb", "inputs": "b.glb")", "/tasks/1/inputs is given twice"},
      {R"("size": )" + std::string(200'000, '[') + std::string(200'000, ']'), "nests past the limit"},
      {R"("world": {"duration": 1, "actors": [{"shape": "cube", "velocity": [1, 2]}]})",
       "/tasks/1/world/actors/0/velocity"},
      {R"("world": {"duration": 1, "name": "../up", "actors": [{"shape": "cube"}]})", "/tasks/1/world/name"},
      {R"("world": {"duration": 9, "emitters": [{"interval": 1e-6, "actor": {"shape": "cube"}}]})", "past the limit"}};
  for (const auto& [keys, message] : cases) {
    dir.write(
        "job.json",
        R"({"tasks": [{"command": "convert", "model": "windmill.glb", "output": "a.mkb"}, {"command": "render", "output": "out/", )" +
            keys + "}]}");
    EXPECT_THAT(fail(2, "meshkiln batch job.json"), testing::ContainsRegex(message));
    EXPECT_FALSE(exists(dir / "a.mkb"));
  }
  dir.write("job.json", R"({"version": 2, "tasks": []})");
  EXPECT_THAT(fail(2, "meshkiln batch job.json"), HasSubstr("Update meshkiln"));
}

TEST_F(Job, AFailedTaskDoesNotStopTheRest) {
  dir.write("bad.glb", "glTF");
  dir.write("job.json",
            R"({"defaults": {"output": "out/", "size": "9x9"}, "tasks": [{"command": "render", "inputs": "bad.glb"},
    {"command": "render", "inputs": "windmill.glb"}, {"command": "render", "inputs": "creature.glb"}]})");
  fail(1, "meshkiln batch job.json");
  EXPECT_EQ(filesIn("out").size(), 2u);
  EXPECT_THAT(fail(1, "meshkiln batch job.json --resume"), Not(HasSubstr("1 rendered")));
}

TEST_F(Job, AWorldLooksTheSameAtAnyFrameRateAndAlone) {
  for (const std::string sample : {"fountain", "crowd"}) {
    nlohmann::json task = json(sourceDir() / "samples/worlds" / (sample + ".json"))["tasks"][0], job;
    task["size"] = "48x48";
    task["world"]["duration"] = 0.75;
    if (sample == "crowd") task["world"].erase("camera");
    for (const char* keys :
         {R"({"fps": 24, "output": "../a{frame}.png"})", R"({"fps": 60, "output": "../b{frame}.png"})",
          R"({"time": 0.58333333, "output": "../c.png"})"})
      job["tasks"].emplace_back(task).update(nlohmann::json::parse(keys));
    dir.write("worlds/job.json", job.dump());
    succeed("meshkiln batch worlds/job.json && cmp a14.png b35.png && cmp a14.png c.png && ! cmp a14.png a13.png");
  }
}

TEST_F(Job, TheShippedSchemaIsCurrentAndFitsTheSamples) {
  EXPECT_TRUE(succeed("meshkiln batch --schema") == readFile(sourceDir() / "schemas/job.schema.json"))
      << "run: meshkiln batch --schema > schemas/job.schema.json";
  for (const char* job :
       {"samples/worlds/fountain.json", "samples/worlds/crowd.json", "tests/fixtures/jobs/version1.json"})
    EXPECT_TRUE(matchesSchema(readFile(sourceDir() / job), "job"));
}

TEST_F(Job, NoShardReadsWhatAnotherHasYetToWrite) {
  dir.write("job.json", R"({"tasks": [{"command": "convert", "model": "windmill.glb", "output": "out/a.mkb"},
                                      {"command": "validate", "inputs": "out", "output": "report.txt"}]})");
  succeed(
      "meshkiln batch job.json --shard 1/2 && test ! -e report.txt && meshkiln batch job.json --shard 0/2 && test -s "
      "report.txt");
  dir.write("jobs/job.json", kThreeTasks);
  EXPECT_THAT(fail(2, "meshkiln batch jobs/job.json --shard 0/2"), HasSubstr("/tasks/2"));
}

TEST_F(Job, AManifestOfVersionTwoStillGathers) {
  fs::copy(sourceDir() / "tests/fixtures/jobs/shards-v2", dir / "out", fs::copy_options::recursive);
  succeed("meshkiln gather out");
  EXPECT_EQ(python("print(Image.open('out/square_front_color.apng').n_frames)"), "2\n");
}

TEST_F(Job, ACameraFileAndReportsLeadFromTheJobFile) {
  dir.write("jobs/job.json", R"({"defaults": {"inputs": "../windmill.glb", "size": 16}, "tasks": [
    {"command": "render", "output": "a/", "views": ["front", "30/18"], "passes": ["color", "depth:npy"], "write-cameras": "t.json"},
    {"command": "render", "output": "b/", "views": "t.json", "passes": "color,depth:npy"},
    {"command": "validate", "report": ["sarif=r.sarif"]}]})");
  succeed("meshkiln batch jobs/job.json && test -s jobs/r.sarif");
  EXPECT_EQ(filesIn("jobs/a"), filesIn("jobs/b"));
}

TEST_F(Job, VersionOneFilesStillMeanTheSame) {
  fs::copy(sourceDir() / "tests/fixtures/jobs", dir.path(), fs::copy_options::recursive);
  succeed("meshkiln batch version1.json && meshkiln diff out/world.png version1.png && meshkiln gather shards");
  EXPECT_TRUE(exists(dir / "shards/square.apng"));
}

}  // namespace
}  // namespace meshkiln::test
