// An exit status of 0 means that the job was done, and done usefully.
#include "tests/support/command_test.hpp"

namespace meshkiln::test {
namespace {

class Safety : public SquareTest {
 protected:
  bool hasFfmpeg() const { return shell("command -v ffmpeg").status == 0; }

  const std::string render = "meshkiln render square.gltf --size 16 ";
};

TEST_F(Safety, AVideoOnAFullDiskIsNotPutInPlace) {
  if (!hasFfmpeg()) GTEST_SKIP() << "no ffmpeg";
  for (const std::string name : {"a.mp4", "a.webm"}) {
    fail(3, "ulimit -c 0 -f 1; " + render + "--size 64 --turntable --frames 12 --quality 100 -o " + name);
    EXPECT_FALSE(exists(dir / name));
  }
  // As ffmpeg 5 does when the disk fills while it writes the end of the file.
  dir.write("bin/ffmpeg", "#!/bin/sh\ncat >/dev/null; echo 'Error writing trailer: No space left on device' >&2\n");
  EXPECT_THAT(fail(3, "chmod +x bin/ffmpeg; PATH=bin:$PATH; " + render + "-o a.mp4"), HasSubstr("No space left"));
}

TEST_F(Safety, AVideoPlaysTheClipWithSoundAndColorTags) {
  if (!hasFfmpeg()) GTEST_SKIP() << "no ffmpeg";
  EXPECT_EQ(succeed("ffmpeg -v error -f lavfi -i sine=d=3 tone.wav && " + render +
                    "--fps 10 --audio tone.wav -o a.mp4 && ffprobe -v error -of csv=p=0 -show_entries "
                    "stream=codec_type,color_primaries,color_transfer,duration a.mp4"),
            "video,iec61966-2-1,bt709,1.000000\naudio,1.000000\n");
  fail(2, render + "--audio tone.wav -o a.gif");
}

TEST_F(Safety, AsTheFirstProcessItDoesNotExitWithZeroOnSigterm) {
  if (shell("unshare --user --pid --fork true").status != 0) GTEST_SKIP() << "no PID namespaces";
  fail(143,
       "unshare --user --pid --fork " + render +
           "--turntable --frames 20000 --eye 0,0,3 -o out/ & until [[ -e out/square_0001.png ]]; do sleep 0.02; done; "
           "for status in /proc/[0-9]*/status; do grep -qsP \"^PPid:\\t$!$\" $status && kill ${status//[^0-9]/}; done; "
           "wait $!");
}

TEST_F(Safety, AKilledRunLeavesNoPartAndNoChild) {
  dir.write("bin/ffmpeg", "#!/bin/sh\necho $$ >child.tmp; mv child.tmp child; exec sleep 100\n");
  succeed("chmod +x bin/ffmpeg; PATH=bin:$PATH; " + render +
          "-o out/a.mp4 & until [[ -e child ]]; do sleep 0.02; done; kill -9 $!; for i in {1..500}; do "
          "grep -qs '^State:.[RS]' /proc/$(cat child)/status || exit 0; sleep 0.02; done; kill $(cat child); exit 1");
  succeed("touch -c -d '1 hour ago' out/.meshkiln-*; " + render + "-o out/a.png");
  EXPECT_EQ(filesIn("out").size(), 1u);
}

TEST_F(Safety, AKilledRunCanBeResumed) {
  const std::string run = render + "--turntable --frames 1500 --eye 0,0,3 --cull none --threads 1 -o out/ ";
  // Stopped now and then, the run lasts long enough to keep a journal on any machine.
  succeed(run +
          "& until [[ -e out/square_0001.png ]]; do sleep 0.001; done; kill -STOP $!; sleep 0.3; kill -CONT $!; "
          "until grep -qs square_0000 out/meshkiln-manifest*; do sleep 0.001; done; kill -9 $!; wait");
  const auto written = last_write_time(dir / "out/square_0000.png");
  succeed(run + "--resume");
  EXPECT_EQ(last_write_time(dir / "out/square_0000.png"), written);
  EXPECT_EQ(succeed("ls out | wc -l"), "1501\n");
}

TEST_F(Safety, TheFirstClipPlaysWhenMoreThanAStillIsAskedFor) {
  succeed(render + "--animation 0 --fps 4 -o 'asked/{frame}.png' && " + render + "--fps 4 -o 'unasked/{frame}.png'");
  EXPECT_EQ(filesIn("asked").size(), 4u);
  EXPECT_EQ(filesIn("asked"), filesIn("unasked"));
  EXPECT_THAT(fail(0, render + "--frames 2 -o cut/ && ! cmp cut/*.png"), HasSubstr("cuts \"Slide\" short"));
  succeed(render + "--motion square.gltf --fps 5 -o a.apng && " + render + "-o still.apng");
  EXPECT_EQ(python("print(Image.open('a.apng').n_frames, Image.open('still.apng').n_frames)"), "5 1\n");
}

TEST_F(Safety, FramesThatBrowsersWouldSlowDownAreRefused) {
  for (const std::string name : {"a.apng", "a.webp"}) fail(2, render + "--animation 0 --fps 100 -o " + name);
  succeed(render + "--frames-per-clip 20 --end 0.1 -o a.webp");
  EXPECT_EQ(python("i = Image.open('a.webp'); i.load(); print(i.info['duration'])"), "11\n");
}

TEST_F(Safety, ContradictionsAreErrorsButAJobsDefaultsGiveWay) {
  for (const std::string options :
       {"--eye 0,0,3 --azimuth 9", "--eye 0,0,3 --view top", "--camera 0 --fov 9", "--views front --elevation 9",
        "--clips all --animation 0", "--frames 2 --frames-per-clip 2", "--time 1 --start 0"})
    EXPECT_THAT(fail(2, render + "-o out/ " + options), HasSubstr("cannot go with"));
  dir.write("job.json", R"({"defaults": {"azimuth": 9, "size": 16},
    "tasks": [{"command": "render", "inputs": "square.gltf", "output": "a.png", "eye": [0, 0, 3]}]})");
  succeed("meshkiln batch job.json && " + render + "--eye 0,0,3 -o b.png && cmp a.png b.png");
}

TEST_F(Safety, AShorterRunRemovesOnlyItsOwnUnchangedFrames) {
  succeed(render + "--turntable --frames 6 -o out/ && " + render +
          "--format gif -o out/ && echo edit >> out/square_0004.png");
  EXPECT_THAT(fail(0, render + "--turntable --frames 2 -o out/"), HasSubstr("square_0004.png"));
  EXPECT_THAT(filesIn("out"), testing::ElementsAre(testing::Key("square.gif"), testing::Key("square_0000.png"),
                                                   testing::Key("square_0001.png"), testing::Key("square_0004.png")));
  succeed(render + "--views ring:4 -o views/ && " + render + "--views ring:3 -o views/");
  EXPECT_EQ(filesIn("views").size(), 3u);
}

TEST_F(Safety, RunsIntoOneFolderKeepEachOthersRecords) {
  succeed("for i in 1 2 3 4; do cp square.gltf $i.gltf; meshkiln render $i.gltf --size 16 -o out/ & done; wait; " +
          render + "-o out/");
  EXPECT_THAT(fail(0, "meshkiln render *.gltf --size 16 -o out/ --resume"), HasSubstr("0 rendered, 5 current"));
}

TEST_F(Safety, ResumeJudgesSettingsByValue) {
  succeed(render + "-o out/ --view front --background red");
  EXPECT_THAT(fail(0,
                   "meshkiln render ./square.gltf -o ./out --resume --size 16x16 --azimuth 0.0 --elevation 0 "
                   "--background '#f00' --fov 35 --samples 4 --format png"),
              HasSubstr("1 current"));
}

TEST_F(Safety, ResumeNoticesEachChangeOfValue) {
  std::string options;
  for (const char* more :
       {"", "--edges", "--studio soft", "--up gltf=z", "--color red", "--normalize", "--passes color,mask"})
    EXPECT_THAT(fail(0, render + "-o out/ --resume --cull none " + (options += std::string(" ") + more)),
                HasSubstr("1 rendered"))
        << more;
}

TEST_F(Safety, AGalleryResumesWithoutReadingItsModels) {
  succeed(render + "-o out/ --gallery");
  // Under this limit no model can be read, and it has no bearing on a picture.
  EXPECT_THAT(fail(0, render + "-o out/ --gallery --resume --limit json-values=1"), HasSubstr("1 current"));
  EXPECT_THAT(readFile(dir / "out/index.html"), Not(HasSubstr("LIMIT_EXCEEDED")));
}

TEST_F(Safety, ADryRunListsExactlyWhatARunWrites) {
  const std::string run =
      render +
      "-o out/ --views front,30/10 --clips all --frames-per-clip 2 --passes color:gif,depth:npy --write-cameras out/ ";
  const std::string listed = succeed(run + "--dry-run | sed 's/.*-> //' | sort");
  EXPECT_FALSE(exists(dir / "out"));
  EXPECT_EQ(succeed(run + "&& find out -type f | sort"), listed);
  EXPECT_THAT(listed, HasSubstr("out/square_Slide_001_depth_0001.npy"));
}

}  // namespace
}  // namespace meshkiln::test
