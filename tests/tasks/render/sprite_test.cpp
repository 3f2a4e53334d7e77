// Sprite sheets, variants and stills for shops.
#include "tests/support/command_test.hpp"

namespace meshkiln::test {
namespace {

using Sprites = SquareTest;

TEST_F(Sprites, OneSheetHoldsEveryClipAndDirectionUncroppedOnOneFootPoint) {
  const std::string render =
      "meshkiln render creature.glb --clips all --views ring:3 --frames-per-clip 2 --size 40x32 ";
  succeed(render + "--format sheet --passes color,normal -o '{pass}.png' && " + render +
          "-o frames/ && "
          "meshkiln inspect creature.glb --format json > facts.json");
  EXPECT_TRUE(matchesSchema(readFile(dir / "color.json"), "atlas"));
  python(R"(
atlas, clips, sheet = json.load(open('color.json')), json.load(open('facts.json'))['clips'], Image.open('color.png')
assert len(clips) > 1 and sheet.size == Image.open('normal.png').size == (80, 32 * 3 * len(clips))
assert len({(round(f['pivot']['x'], 3), round(f['pivot']['y'], 3)) for f in atlas['frames']}) == 1
assert atlas['frames'][0]['pivot']['x'] == 0.5 < atlas['frames'][0]['pivot']['y'] < 1
for tag, (clip, view) in zip(atlas['meta']['frameTags'], [(c, v) for c in clips for v in range(3)], strict=True):
    assert tag['name'] == f"{clip['name']}_{view}"
    for number, frame in enumerate(atlas['frames'][tag['from']:tag['to'] + 1]):
        x, y = frame['frame']['x'], frame['frame']['y']
        cell = np.array(sheet.crop((x, y, x + 40, y + 32)))
        assert np.array_equal(cell, Image.open(f"frames/creature_{clip['name']}_{view:03}_{number:04}.png"))
        assert 0 < cell[..., 3].sum() == cell[1:-1, 1:-1, 3].sum()
        assert abs(frame['duration'] - 500 * clip['duration']) <= 0.51
)");
}

TEST_F(Sprites, ThePivotIsWhereTheFeetAre) {
  dir.write("post.obj", objSquare(-0.25, 0, 0, 1));
  succeed(
      "meshkiln render post.obj --format sheet --views front,back --cull none --clips all --pixels-per-metre 16 --size "
      "32 --columns 1 -o a.png");
  const nlohmann::json pivot = json("a.json")["frames"][0]["pivot"];
  EXPECT_EQ(image("a.png").height, 64);
  EXPECT_EQ(pivot, (nlohmann::json{{"x", 0.5}, {"y", 0.75}}));
  EXPECT_EQ(python("print(Image.open('a.png').crop((0, 0, 32, 32)).getbbox())"), "(12, 8, 28, 24)\n");
  EXPECT_THAT(fail(0, "meshkiln render post.obj --pixels-per-metre 64 --size 32 -o b.png"),
              HasSubstr("RENDER_CROPPED"));
}

TEST_F(Sprites, EachVariantHasItsOwnMaterials) {
  dir.write("square.gltf", squareWithVariants());
  const std::string render = "meshkiln render square.gltf --size 9 --shading unlit --tone-map none ";
  succeed(render + "--variants all -o out/ && " + render + "--variant Leaf -o leaf.png && " + render + "-o usual.png");
  EXPECT_EQ(image("out/square_Sea_Blue.png").at(4, 4), (Rgba8{0, 0, 255, 255}));
  EXPECT_EQ(image("out/square_Leaf.png").at(4, 4), (Rgba8{0, 255, 0, 255}));
  EXPECT_EQ(image("leaf.png").at(4, 4), (Rgba8{0, 255, 0, 255}));
  EXPECT_EQ(image("usual.png").at(4, 4), (Rgba8{255, 0, 0, 255}));
  EXPECT_THAT(fail(2, render + "--variants Leaf,Sky -o out/"), HasSubstr("Sky"));
}

TEST_F(Sprites, PillowReadsJpegTgaAndBmp) {
  succeed(
      "for kind in png jpg tga bmp; do meshkiln render windmill.glb --size 45x31 --quality 100 -o a.$kind || exit; "
      "done");
  python(R"(
png = Image.open('a.png')
for kind in 'tga', 'bmp':
    assert np.array_equal(Image.open('a.' + kind), png), kind
white = Image.alpha_composite(Image.new('RGBA', png.size, 'white'), png).convert('RGB')
assert np.abs(np.array(Image.open('a.jpg'), int) - white).max() <= 4
)");
}

TEST_F(Sprites, ColorPaintsOnlyWhatHasNone) {
  dir.write("bare.obj", objSquare(0, 0, 0, 1));
  dir.write("square.gltf", squareWithVariants());
  succeed("meshkiln render bare.obj square.gltf --size 9 --shading unlit --tone-map none --color '#ff8000' -o out/");
  EXPECT_EQ(image("out/bare.png").at(4, 4), (Rgba8{255, 128, 0, 255}));
  EXPECT_EQ(image("out/square.png").at(4, 4), (Rgba8{255, 0, 0, 255}));
}

}  // namespace
}  // namespace meshkiln::test
