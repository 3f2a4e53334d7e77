"""The Python module against the program. CTest runs it with the program's path and the module on PYTHONPATH."""

import json
import pickle
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path

import numpy as np

import meshkiln

PROGRAM = sys.argv.pop(1)
CREATURE = Path(__file__).resolve().parents[2] / "samples/creature.glb"


class ModuleTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def test_keywords_mean_what_flags_do(self) -> None:
        flags = "--views random:2 --seed 4 --distance 2..3 --normalize --size 24x16 --world-up z --shadows off".split()
        files = ["--passes", "depth,normal,position", "-o", "{view}-{pass}.npy", "--write-cameras", "t.json"]
        subprocess.run([PROGRAM, "render", CREATURE, *flags, *files], cwd=self.folder, check=True)
        drawn = meshkiln.load(CREATURE).render(
            passes=["depth", "normal", "position"], views="random:2", seed=4, distance=(2, 3), normalize=True,
            size=(24, 16), world_up="z", shadows=False,
        )
        for name, array in drawn.items():
            self.assertTrue(array.any() and np.array_equal(array[1], np.load(self.folder / f"1-{name}.npy")), name)
        cameras = json.loads((self.folder / "t.json").read_text())
        self.assertEqual(drawn.pictures[1].world_from_camera.tolist(), cameras["frames"][1]["transform_matrix"])

    def test_bytes_draw_into_the_callers_array(self) -> None:
        ours = np.zeros((8, 16, 16, 4), np.uint8)
        drawn = meshkiln.load(CREATURE.read_bytes()).render(views="ring:8", size=16, out={"color": ours})
        self.assertTrue(drawn["color"] is ours and ours[7].any())
        with self.assertRaises(ValueError):
            meshkiln.load(CREATURE).render(views="ring:8", size=16, out={"color": ours[:, ::-1]})

    def test_other_threads_run_while_it_draws(self) -> None:
        # With the GIL held throughout, the array could only be seen untouched or finished.
        model, mask = meshkiln.load(CREATURE), np.ones((300, 32, 32), np.uint8)
        for _ in range(50):  # A busy machine may not run this thread in time.
            mask.fill(1)
            drawing = threading.Thread(
                target=lambda: model.render(passes="mask", views="ring:300", size=32, threads=1, out={"mask": mask})
            )
            drawing.start()
            finished_counts = set()
            while drawing.is_alive():
                finished_counts.add(mask[:, 0, 0].tolist().count(0))
            if finished_counts - {0, 300}:
                return
        self.fail("the drawing was never seen half done")

    def test_faults_are_exceptions_that_cross_processes(self) -> None:
        with self.assertRaises(meshkiln.AssetError) as caught:
            meshkiln.load(b"glTF", name="cut.glb")
        self.assertEqual(pickle.loads(pickle.dumps(caught.exception)).finding.file, "cut.glb")
        with self.assertRaisesRegex(meshkiln.CallError, "views"):
            meshkiln.load(CREATURE).render(vews="front")
        with self.assertWarnsRegex(meshkiln.ModelWarning, "RENDER_CROPPED"):
            meshkiln.load(CREATURE).render(size=8, pixels_per_metre=900)

    def test_validates_and_converts(self) -> None:
        (self.folder / "tight.json").write_text('{"limits": {"triangles": 1}}')
        meshkiln.convert(CREATURE, self.folder / "a.mkb", no_clips=True)
        findings = meshkiln.validate(self.folder / "a.mkb", profile=self.folder / "tight.json")
        self.assertEqual([finding.code for finding in findings if finding.severity == "error"], ["BUDGET_TRIANGLES"])
        self.assertEqual(meshkiln.load(self.folder / "a.mkb").clips, [])

    def test_the_stub_names_the_options(self) -> None:
        self.assertIn("pixels_per_metre: float | None", Path(meshkiln.__file__).with_suffix(".pyi").read_text())


if __name__ == "__main__":
    unittest.main()
