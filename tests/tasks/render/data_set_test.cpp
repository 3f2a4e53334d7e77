// Views, passes and cameras, checked with NumPy against the posed mesh.
#include <array>

#include "tests/support/command_test.hpp"

namespace meshkiln::test {
namespace {

using DataSet = SquareTest;

/// `unproject` gives the world's point at each covered pixel.
constexpr const char* kUnproject = R"(
cameras = json.load(open('out/t.json'))
def unproject(frame, depth):
    rows, columns = np.nonzero(depth)
    z = depth[rows, columns].astype(float)
    spread = 1 if 'ortho_width' in frame else z
    x, y = (columns + 0.5 - cameras['cx']) / cameras['fl_x'], (cameras['cy'] - rows - 0.5) / cameras['fl_y']
    return (np.stack([x * spread, y * spread, -z, np.ones_like(z)], 1) @ np.array(frame['transform_matrix']).T)[:, :3]
)";

TEST_F(DataSet, UnprojectedDepthLiesOnThePosedMesh) {
  succeed(
      "meshkiln render creature.glb --time 0.3 --views random:2 --distance 2..3 --normalize --world-up z --size 28x20 "
      "--passes color,depth:npy,position:npy,mask -o out/ --write-cameras out/t.json && "
      "meshkiln convert creature.glb --time 0.3 -o posed.obj");
  EXPECT_EQ(python(kUnproject + std::string(R"(
lines = [line.split() for line in open('posed.obj')]
vertices = np.array([line[1:4] for line in lines if line[:1] == ['v']], float)[:, [0, 2, 1]] * [1, -1, 1]
vertices = (vertices + cameras['offset']) * cameras['scale']
a, b, c = vertices[np.array([[int(i.split('/')[0]) - 1 for i in line[1:]] for line in lines if line[:1] == ['f']]).T]
normal = np.cross(b - a, c - a)
normal /= np.linalg.norm(normal, axis=1, keepdims=True) + 1e-30
def distance(p):
    inside = np.all([(np.cross(v - u, p - u) * normal).sum(1) > -1e-6 for u, v in ((a, b), (b, c), (c, a))], 0)
    return np.abs(((p - a) * normal).sum(1))[inside & normal.any(1)].min()
assert np.allclose([vertices.min(0), vertices.max(0)], cameras['aabb'], atol=1e-5)
assert np.isclose(np.ptp(vertices, axis=0).max(), 1) and np.allclose(vertices.min(0), -vertices.max(0), atol=1e-5)
for frame in cameras['frames']:
    depth = np.load('out/' + frame['depth_file_path'])
    points = unproject(frame, depth)
    assert depth.dtype == np.float32 and depth.shape == (20, 28) and len(points) > 15
    assert max(map(distance, points)) < 1e-3
    assert np.allclose(np.load('out/' + frame['position_file_path'])[depth > 0], points, atol=1e-3)
    assert np.array_equal(Image.open('out/' + frame['mask_path']), np.where(depth > 0, 255, 0))
    assert 2 <= np.linalg.norm(np.array(frame['transform_matrix'])[:3, 3]) <= 3
print(len(cameras['frames']), frame['file_path'])
)")),
            "2 creature_001_color.png\n");
}

TEST_F(DataSet, EachPassOfASquareIsWhatGeometrySays) {
  dir.write(
      "square.gltf",
      slidingSquare(
          R"({"name": "Glass", "alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [0.5, 0, 1, 0.1]}})"));
  succeed(
      "meshkiln render square.gltf --views 30/0 --pixels-per-metre 16 --size 24 --write-cameras out/t.json --write-ids "
      "out/ids.json "
      "-o 'out/{pass}.{ext}' --passes depth,depth:npy,normal,camera-normal:npy,albedo,object-id,material-id:npy");
  python(kUnproject + std::string(R"(
depth, picture = np.load('out/depth.npy'), lambda name: np.array(Image.open(f'out/{name}.png'))
assert np.ptp(np.nonzero(depth)[0]) == 15 and np.abs(unproject(cameras['frames'][0], depth)[:, 2]).max() < 1e-4
assert np.abs(picture('depth') * cameras['depth_unit_scale_factor'] - depth).max() < 1e-4
assert list(picture('normal')[12, 12]) == [128, 128, 255] and list(picture('albedo')[12, 12]) == [188, 0, 255]
assert np.allclose(np.load('out/camera-normal.npy')[12, 12], [-0.5, 0, 0.75 ** 0.5], atol=1e-3)
assert cameras['object_ids'][str(picture('object-id')[12, 12])] == 'Square' and picture('object-id')[0, 0] == 0
assert json.load(open('out/ids.json'))['material_ids'][str(np.load('out/material-id.npy')[12, 12])] == 'Glass'
)"));
  EXPECT_TRUE(matchesSchema(readFile(dir / "out/t.json"), "cameras"));
}

TEST_F(DataSet, FfmpegReadsTheFloatsOfAnExr) {
  if (shell("command -v ffmpeg").status != 0) GTEST_SKIP() << "no ffmpeg";
  succeed(
      "meshkiln render windmill.glb --size 33x20 --passes position:exr,position:npy -o 'p.{ext}' && "
      "ffmpeg -v error -i p.exr -f rawvideo -pix_fmt gbrpf32le p.raw");
  python(
      "assert np.array_equal(np.fromfile('p.raw', 'f4').reshape(3, 20, 33).transpose(1, 2, 0)[..., [2, 0, 1]], "
      "np.load('p.npy'))");
}

TEST_F(DataSet, ACameraFileReplaysThePictures) {
  for (const std::string camera :
       {"--views sphere:3 --random-lights --normalize --world-up z", "--views ring:2 --orthographic"}) {
    succeed("rm -rf a b; meshkiln render windmill.glb --size 40x30 -o a/ --write-cameras t.json " + camera +
            " && meshkiln render windmill.glb -o b/ --views t.json");
    EXPECT_EQ(filesIn("a"), filesIn("b")) << camera;
  }
}

TEST_F(DataSet, StoredAndForeignCameraFilesStillMeanTheSame) {
  // Each looks at the square from 1 m, with a right angle across 40 pixels.
  dir.write(
      "nerf.json",
      R"({"camera_angle_x": 1.5707963, "frames": [{"transform_matrix": [[1,0,0,0], [0,0,-1,-1], [0,1,0,0], [0,0,0,1]]}]})");
  for (const std::string& views : {std::string("nerf.json --world-up z --size 40"),
                                   (sourceDir() / "tests/fixtures/jobs/cameras-v1.json").string()}) {
    succeed("meshkiln render square.gltf -o a.png --views " + views);
    const Covered covered = Covered().add(image("a.png"));
    EXPECT_THAT((std::array{covered.left, covered.top, covered.right, covered.bottom}),
                testing::ElementsAre(10, 10, 29, 29));
  }
}

TEST_F(DataSet, RandomViewsDependOnlyOnTheSeedAndTheName) {
  const std::string render = "meshkiln render --size 24 --cull none --distance 3 --random-lights ";
  succeed("cp square.gltf twin.gltf; " + render + "square.gltf twin.gltf -o a/ --views random:3 && " + render +
          "square.gltf -o b/ --views random:2 && " + render + "square.gltf -o c/ --views random:2 --seed 1");
  EXPECT_EQ(filesIn("a")["square_001.png"], filesIn("b")["square_001.png"]);
  EXPECT_NE(filesIn("a")["square_001.png"], filesIn("a")["twin_001.png"]);
  EXPECT_NE(filesIn("b")["square_001.png"], filesIn("c")["square_001.png"]);
}

TEST_F(DataSet, APassNeedsNoTextureThatItDoesNotUse) {
  dir.write("box.mtl", "newmtl m\nmap_Kd gone.png\n");
  dir.write("box.obj", "mtllib box.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
  EXPECT_EQ(fail(0, "meshkiln render box.obj --size 8 --passes depth,normal,mask -o out/"), "");
  fail(1, "meshkiln render box.obj --size 8 --passes albedo -o out/");
}

TEST_F(DataSet, ShardsAndResumingGiveTheFilesOfOneRun) {
  const std::string run =
      "meshkiln render square.gltf --size 12 --views front,20/20 --clips all --frames-per-clip 3 "
      "--passes color:apng,depth:npy --write-cameras $out/ --gallery -o $out/ ";
  succeed("out=one; " + run + "; out=many; for i in 2 0 1; do " + run +
          "--shard $i/3 || exit; done; meshkiln gather many");
  EXPECT_EQ(filesIn("one"), filesIn("many"));
  EXPECT_TRUE(matchesSchema(readFile(dir / "many/meshkiln-manifest.json"), "manifest"));
  const auto written = last_write_time(dir / "many/square_Slide_front_color.apng");
  succeed("out=many; rm many/*front_depth_0001.npy; " + run + "--resume");
  EXPECT_EQ(filesIn("one"), filesIn("many"));
  EXPECT_EQ(last_write_time(dir / "many/square_Slide_front_color.apng"), written);
}

TEST_F(DataSet, APatternMustTellItsPicturesApart) {
  for (const std::string options : {"--views ring:2", "--passes color,mask", "--variants all", "--clips all --time 0",
                                    "--passes depth:npy", "--passes depht"})
    fail(2, "meshkiln render square.gltf -o a.png " + options);
}

}  // namespace
}  // namespace meshkiln::test
