#include "tests/support/command_test.hpp"

namespace meshkiln::test {
namespace {

class Diff : public SquareTest {
 protected:
  /// Two versions of a folder, with a model for each status.
  void writeVersions() const {
    for (const std::string side : {"base/", "head/"}) {
      for (const std::string folder : {"same/", "moved/"}) dir.write(side + folder + "square.gltf", slidingSquare());
      dir.write(side + "same/square.bin", slidingSquareData());
      dir.write(side + "moved/square.bin", slidingSquareData(side == "base/" ? 8 : 5));
      dir.write(side + "broken.obj", side == "base/" ? objSquare(0, 0, 0, 1) : "glTF");
      dir.write(side + "grown.obj", objSquare(0, 0, 0, 1) + (side == "base/" ? "" : objSquare(1500, 0, 0, 900)));
    }
    dir.write("base/gone.obj", objSquare(0, 0, 0, 1));
    dir.write("head/<b>@you|[x](y).obj", objSquare(0, 0, 0, 1));
  }

  const std::string review = "meshkiln diff base head --size 24 --angles 1 --times 1 ";
};

TEST_F(Diff, TellsSameFromDifferent) {
  EXPECT_THAT(succeed("meshkiln convert creature.glb -o c.mkb && meshkiln diff creature.glb c.mkb --exact --size 48x48 "
                      "--angles 2 --times 2"),
              HasSubstr("identical"));
  dir.write("other/square.gltf", slidingSquare());
  dir.write("other/square.bin", slidingSquareData(7));
  const RunResult moved = shell("meshkiln diff square.gltf other/square.gltf --size 48x48 --format json -o heat.png");
  EXPECT_EQ(moved.status, 1);
  EXPECT_TRUE(matchesSchema(moved.out, "diff-report"));
  EXPECT_THAT(moved.out, HasSubstr("clip Slide"));
  EXPECT_GE(image("heat.png").width, 3 * 48);

  succeed(
      "meshkiln render square.gltf --size 9x9 --frames 2 -o a/ && meshkiln render square.gltf --size 9x8 --frames 3 -o "
      "b/");
  const RunResult folders = shell("meshkiln diff a b");
  EXPECT_EQ(folders.status, 1);
  EXPECT_THAT(folders.out,
              testing::AllOf(HasSubstr("frame counts differ: 2 and 3"), HasSubstr("sizes differ: 9x9 and 9x8")));
  fail(2, "meshkiln diff a square.gltf");
}

TEST_F(Diff, ReadsEveryFrameOfAnimationsThatPillowWrote) {
  // Pillow stores only the rectangle that changes from frame to frame.
  python(R"(
def frames(last):
    for step in 0, 2, last:
        frame = Image.new('RGB', (12, 8), 'blue')
        frame.paste('red', (step, 2, step + 2, 4))
        yield frame
for name, last in ('a', 4), ('b', 6):
    for kind in 'png', 'gif', 'webp':
        first, *rest = frames(last)
        first.save(f'{name}.{kind}', save_all=True, append_images=rest, duration=50, lossless=True)
first.save('slow.webp', save_all=True, append_images=rest, duration=90, lossless=True)
)");
  succeed("meshkiln diff a.png a.gif --exact && meshkiln diff a.png a.webp --exact");
  for (const std::string pair : {"a.png b.png", "a.gif b.gif", "a.webp b.webp", "b.webp slow.webp"})
    fail(1, "meshkiln diff " + pair);
}

TEST_F(Diff, ExactSeesLowBitsVideosAndArrays) {
  python(
      "for name, value in ('a', 0x8000), ('b', 0x8001): Image.fromarray(np.full((4, 4), value, 'u2')).save(name + "
      "'.png')");
  fail(1, "meshkiln diff a.png b.png --exact");
  EXPECT_THAT(succeed("meshkiln diff a.png b.png"), HasSubstr("within the threshold"));
  for (const std::string name : {"clip.mp4", "depth.npy", "cameras.json"}) {
    succeed("rm -rf a b; mkdir a b; cp a.png a; cp a.png b; echo 1 | tee a/" + name + " > b/" + name +
            "; meshkiln diff a b --exact");
    fail(1, "echo 2 > b/" + name + "; meshkiln diff a b --exact");
  }
}

TEST_F(Diff, ComparesEveryVariantAndTheUnderside) {
  dir.write("a.gltf", squareWithVariants(1));
  dir.write("b.gltf", squareWithVariants(0.5));
  EXPECT_THAT(shell("meshkiln diff a.gltf b.gltf --size 16 --angles 1").out,
              testing::AllOf(HasSubstr("variant Leaf"), HasSubstr("different")));
  const std::string top = "v -9 0 -9\nv 0 0 9\nv 9 0 -9\nf 1 2 3\n";
  dir.write("a.obj", top);
  dir.write("b.obj", top + "v 0 -0.5 0\nv 1 -0.5 0\nv 0 -0.5 1\nf 4 5 6\n");
  fail(1, "meshkiln diff a.obj b.obj --size 64 --exact");
}

TEST_F(Diff, FoldersOfModelsPairUpByPath) {
  writeVersions();
  fail(1, review + "-o report.json");
  std::map<std::string, std::string> statuses;
  const nlohmann::json report = json("report.json");
  for (const nlohmann::json& model : report["models"]) statuses[model["path"]] = model["status"];
  EXPECT_EQ(statuses, (decltype(statuses){{"<b>@you|[x](y).obj", "added"},
                                          {"broken.obj", "failed"},
                                          {"gone.obj", "removed"},
                                          {"grown.obj", "changed"},
                                          {"moved/square.gltf", "changed"},
                                          {"same/square.gltf", "same"}}));
  EXPECT_TRUE(matchesSchema(report.dump(), "diff-report"));
  EXPECT_EQ(nlohmann::json::parse(succeed("meshkiln diff base/same head/same --format json"))["pictures"], 0);
  EXPECT_THAT(shell("mkdir empty; meshkiln diff empty head/same --size 8").out, HasSubstr("added: square.gltf"));
}

TEST_F(Diff, AReviewShowsPicturesCountsAndFindingsAndKeepsNamesAsText) {
  writeVersions();
  const std::string comment = shell(review + "--format markdown -o pictures/").out;
  EXPECT_THAT(comment,
              testing::AllOf(HasSubstr("| `<b>@you\\|[x](y).obj` | added |"), HasSubstr("2 → 4 (+2)"),
                             HasSubstr("SIZE_IMPLAUSIBLE"), HasSubstr("![heat](pictures/moved/square.gltf.heat.png)"),
                             Not(HasSubstr("same/square"))));
  EXPECT_NE(image("pictures/grown.obj.before.png"), image("pictures/grown.obj.after.png"));
  EXPECT_THAT(shell(review + "--format html").out,
              testing::AllOf(HasSubstr("type=\"range\""), HasSubstr("base64,iVBORw0KGgo"), Not(HasSubstr("<b>"))));
}

}  // namespace
}  // namespace meshkiln::test
