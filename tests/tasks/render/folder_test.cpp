// Folders, output formats, resuming and shards.
#include "tasks/options/option.hpp"
#include "tests/support/command_test.hpp"

namespace meshkiln::test {
namespace {

class Folder : public CommandTest {
 protected:
  Folder() {
    for (const std::string folder : {"in/a/", "in/b/"}) {
      dir.write(folder + "square.gltf", slidingSquare(R"({"doubleSided": true})"));
      dir.write(folder + "square.bin", slidingSquareData());
    }
    fs::copy_file(dir / "windmill.glb", dir / "in/windmill.glb");
  }

  const std::string render = "meshkiln render in --turntable --frames 5 --size 40x30 ";
};

TEST_F(Folder, ABadFileIsReportedAndTheRestFinish) {
  dir.write("in/bad.glb", "glTF");
  EXPECT_THAT(fail(1, render + "-o out/"), HasSubstr("bad.glb"));
  EXPECT_EQ(filesIn("out").size(), 15u);
  EXPECT_TRUE(exists(dir / "out/b/square_0004.png"));
  EXPECT_TRUE(matchesSchema(readFile(dir / "out/meshkiln-manifest.json"), "manifest"));
  EXPECT_EQ(json("out/meshkiln-manifest.json")["models"][2]["status"], "failed");
}

TEST_F(Folder, ResumeGoesByContentNotByTime) {
  const auto resume = [&](const std::string& change, const std::string& options = "") {
    return fail(0, change + " && " + render + "-o out/ --resume " + options);
  };
  succeed(render + "-o out/");
  const auto whole = filesIn("out");
  EXPECT_EQ(resume("touch in/windmill.glb", "--threads 1"), "0 rendered, 3 current, 0 failed\n");
  const auto untouched = last_write_time(dir / "out/windmill_0000.png");
  EXPECT_EQ(resume("rm out/windmill_0001.png && echo damage >> out/a/square_0002.png"),
            "2 rendered, 1 current, 0 failed\n");
  EXPECT_EQ(filesIn("out"), whole);
  EXPECT_EQ(last_write_time(dir / "out/windmill_0000.png"), untouched);
  dir.write("in/b/square.bin", slidingSquareData(3));
  EXPECT_EQ(resume("true"), "1 rendered, 2 current, 0 failed\n");
  EXPECT_EQ(resume("true", "--exposure 2"), "3 rendered, 0 current, 0 failed\n");
  EXPECT_THAT(resume("echo '{' > out/meshkiln-manifest.json"), HasSubstr("3 rendered"));
}

TEST_F(Folder, ShardsGatherToTheBytesOfOneRun) {
  for (const std::string options :
       {"--gallery --contact-sheet $out/all.png", "--format apng", "--format gif", "--format sheet"}) {
    succeed("rm -rf one many; out=one; " + render + "-o $out/ " + options);
    succeed("out=many; for i in 3 0 2 1; do " + render + "-o $out/ --shard $i/4 " + options +
            " || exit; done; meshkiln gather many");
    EXPECT_EQ(filesIn("one"), filesIn("many")) << options;
  }
}

TEST_F(Folder, GatherNamesMissingFramesAndResumingMendsThem) {
  succeed(render + "-o out/ --format webp --shard 0/2");
  EXPECT_THAT(
      fail(1, "meshkiln gather out"),
      testing::AllOf(HasSubstr("no manifest from 1"), HasSubstr("these are missing: 3-4"), HasSubstr("every frame")));
  succeed(
      "SLURM_ARRAY_TASK_ID=20 SLURM_ARRAY_TASK_MIN=10 SLURM_ARRAY_TASK_MAX=20 SLURM_ARRAY_TASK_STEP=10 "
      "SLURM_ARRAY_TASK_COUNT=2 " +
      render + "-o out/ --format webp --shard auto");
  EXPECT_THAT(fail(0, "JOB_COMPLETION_INDEX=0 MESHKILN_SHARD_COUNT=2 " + render +
                          "-o out/ --format webp --shard auto --resume"),
              HasSubstr("0 rendered"));
  succeed("meshkiln gather out");
  EXPECT_EQ(filesIn("out").size(), 3u);
  fail(2, render + "-o out/ --shard auto");
}

TEST_F(Folder, AShardCanLeaveABadModelToGather) {
  dir.write("in/bad.glb", "glTF");
  succeed("for i in 0 1; do " + render + "-o out/ --shard $i/2 --leave-failures-to-gather || exit; done");
  EXPECT_THAT(fail(1, "meshkiln gather out"), HasSubstr("bad.glb"));
  EXPECT_EQ(filesIn("out").size(), 15u);
}

TEST_F(Folder, NamesNeedNotBeUtf8) {
  fs::rename(dir / "in/a", dir / "in/caf\xe9 \xee");
  succeed("for i in 0 1; do " + render + "-o out/ --format apng --shard $i/2 || exit; done; meshkiln gather out");
  EXPECT_TRUE(exists(dir / "out/caf\xe9 \xee/square.apng"));
  EXPECT_THAT(fail(0, render + "-o out/ --format apng --resume"), HasSubstr("3 current"));
}

TEST_F(Folder, AModelsTextureIsNotOverwritten) {
  succeed("meshkiln render windmill.glb --size 4 -o tile.png && cp tile.png before.png");
  dir.write("tile.mtl", "newmtl a\nmap_Kd tile.png\n");
  dir.write("tile.obj", "mtllib tile.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
  EXPECT_THAT(fail(2, "meshkiln render tile.obj -o ./"), HasSubstr("replace its own file"));
  succeed("cmp tile.png before.png");
}

TEST_F(Folder, AFullDiskLeavesNoPartialFile) {
  for (const std::string format : {"png", "apng", "gif"}) {
    EXPECT_THAT(
        fail(3, "ulimit -f 1; meshkiln render windmill.glb --size 200x200 --turntable --frames 3 -o out/ --format " +
                    format),
        HasSubstr("out/windmill"));
    EXPECT_THAT(filesIn("out"), testing::IsEmpty());
  }
}

TEST_F(Folder, AnInterruptLeavesOnlyWholeFiles) {
  const auto interrupt = [&](const std::string& format) {
    return "set -m; meshkiln render in/a --turntable --eye 0,1,3 --size 64x64 --frames " +
           std::string(format == "png" ? "20000" : "900000") + " -o " + format + "/ --format " + format +
           " & until [[ $(ls -A " + format + " 2>/dev/null) ]]; do sleep 0.02; done; sleep 0.1; kill -INT $!; wait $!";
  };
  fail(130, interrupt("apng"));
  EXPECT_THAT(filesIn("apng"), testing::IsEmpty());
  fail(130, interrupt("png"));
  for (const auto& [name, hash] : filesIn("png")) EXPECT_EQ(image("png/" + name).width, 64);
  EXPECT_EQ(json("png/meshkiln-manifest.json")["models"][0]["outputs"].size(), filesIn("png").size());
}

TEST_F(Folder, PillowPlaysTheAnimations) {
  dir.write("check.py", R"(
import sys
from PIL import Image, ImageChops, ImageSequence, ImageStat
animation, worst, milliseconds = Image.open(sys.argv[1]), 0, 0
for index, frame in enumerate(ImageSequence.Iterator(animation)):
    flat = [Image.alpha_composite(Image.new("RGBA", each.size, "gray"), each.convert("RGBA")) for each in (frame, Image.open(f"{index}.png"))]
    worst = max(worst, *ImageStat.Stat(ImageChops.difference(*flat)).rms)
    milliseconds += frame.info["duration"]
print(index + 1, round(milliseconds), animation.info["loop"], worst <= float(sys.argv[2]))
)");
  const std::string turn = "meshkiln render windmill.glb --turntable --frames 6 --size 81x63 --samples 1 -o ";
  succeed(turn + "'{frame}.png'");
  // Lossy WebP halves the detail of colours, which at this size costs about 9 steps.
  for (const auto& [output, error] :
       {std::pair{"a.apng", "0"}, {"a.webp --quality 100", "0"}, {"b.webp", "12"}, {"a.gif", "3"}})
    EXPECT_EQ(
        succeed(turn + output + " && /usr/bin/python3 check.py " + std::string(splitAt(output, ' ')[0]) + ' ' + error),
        "6 200 0 True\n")
        << output;
}

TEST_F(Folder, TheAtlasSaysWhereEachSpriteIs) {
  succeed(render + "-o out/ && " + render + "-o out/ --format sheet");
  EXPECT_TRUE(matchesSchema(readFile(dir / "out/windmill.json"), "atlas"));
  const nlohmann::json cell = json("out/windmill.json")["frames"][4]["frame"];
  const Plane<Rgba8> sheet = image("out/windmill.png"), sprite = image("out/windmill_0004.png");
  for (int y = 0; y < 30; ++y)
    for (int x = 0; x < 40; ++x)
      ASSERT_EQ(sheet.at(cell["x"].get<int>() + x, cell["y"].get<int>() + y), sprite.at(x, y));
}

TEST_F(Folder, VideoGoesThroughFfmpeg) {
  const std::string turn = " render windmill.glb --turntable --frames 6 --size 81x63 -o ";
  EXPECT_THAT(fail(3, "PATH=/nowhere " + (binaryDir() / "meshkiln").string() + turn + "out/a.mp4"),
              HasSubstr("Install ffmpeg"));
  EXPECT_THAT(filesIn("out"), testing::IsEmpty());
  if (shell("command -v ffmpeg").status != 0) GTEST_SKIP() << "no ffmpeg";
  const std::string probe = " && ffprobe -v error -count_frames -show_entries stream=width,nb_read_frames -of csv=p=0 ";
  EXPECT_EQ(succeed("meshkiln" + turn + "a.mp4" + probe + "a.mp4"), "82,6\n");
  EXPECT_EQ(succeed("meshkiln" + turn + "a.webm" + probe + "a.webm"), "81,6\n");
}

TEST_F(Folder, TheGalleryKeepsMarkupInNamesAsText) {
  fs::rename(dir / "in/windmill.glb", dir / "in/<img src=x onerror=alert(1)> \"#%&.glb");
  dir.write("in/<b>.gltf", "{}");
  fail(1, render + "-o out/ --gallery");
  const std::string page = readFile(dir / "out/index.html");
  EXPECT_THAT(page, testing::AllOf(Not(HasSubstr("<img src=x")), Not(HasSubstr("<b>")), HasSubstr("&#60;b&#62;"),
                                   HasSubstr("%20%22%23%25%26_0004.png")));
  EXPECT_THAT(page, HasSubstr("UNDEFINED_PROPERTY"));
}

}  // namespace
}  // namespace meshkiln::test
