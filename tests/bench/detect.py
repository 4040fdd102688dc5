"""Measures object detection with default settings and empty caches, beside YOLO at equal time.

DATA holds bccd, nuclei and coco128. BCCD's `trainval` is trained on, and its `test` is scored.
"""

import argparse
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from cold_runs import ColdRuns, Json
from processes import measure


class Bench(ColdRuns):
    def bccd(self, count: int | None = None) -> Path:
        """With the first images of `trainval` for training, and `test` to be scored on."""
        source, folder = self.args.data / "bccd", self.fresh()
        for split, listed, most in (("train", "trainval", count), ("val", "test", None)):
            (folder / split).mkdir()
            for name in (source / f"ImageSets/Main/{listed}.txt").read_text().split()[:most]:
                shutil.copy(source / f"JPEGImages/{name}.jpg", folder / split)
                shutil.copy(source / f"Annotations/{name}.xml", folder / split)
        return folder

    def train(self, title: str, folder: Path, *flags: object, peer: bool = False) -> Json:
        run = self.cli("train", folder, "--task", "detect", *flags, "--out", self.fresh())
        own = run["metrics"]
        print(
            f"{title}: AP50 {own['ap50']:.3f} ({own['ap50_low']:.3f} to {own['ap50_high']:.3f}), "
            f"AP {own['ap']:.3f}, median count off by {own['count_median_error']:.1%}, "
            f"{run['wall_seconds']:.0f} s, {run['peak_mb']:.0f} MB",
            flush=True,
        )
        if peer and self.args.peer:
            copy = self.fresh()
            self.cli("export-labels", folder, "--yolo", copy)
            side = Path(__file__).with_name("yolo_side.py")
            theirs = measure([self.args.yolo, side, copy / "data.yaml", run["wall_seconds"]])
            print(
                f"  YOLO11n from random weights: AP50 {theirs['ap50']:.3f}, "
                f"AP {theirs['ap']:.3f}, {theirs['seconds']:.0f} s",
                flush=True,
            )
        return run

    def quick(self) -> None:
        model = self.train("BCCD, Quick", self.bccd(), "--preset", "quick", peer=True)["model"]
        done = self.cli("predict", model, self.args.data / "bccd/JPEGImages")
        rate = len(done["predictions"]) / done["wall_seconds"]
        print(f"Prediction from files of 640 x 480: {rate:.1f} images a second", flush=True)

    def balanced(self) -> None:
        self.train("BCCD, Balanced", self.bccd())

    def best(self) -> None:
        self.train("BCCD, Best", self.bccd(), "--preset", "best", peer=True)

    def few(self) -> None:
        self.train("BCCD from 10 images", self.bccd(10))
        own = measure([self.args.bin / "pupil-bench-boxes", self.bccd(11)])
        print(
            f"Proposals: first fit {own['first_fit_seconds']:.1f} s, refit after one more image "
            f"{own['refit_seconds']:.1f} s, precision {own['proposals_precision']:.2f}, "
            f"recall {own['proposals_recall']:.2f}\n"
            f"Dragging among {own['editor_boxes']} boxes: median frame "
            f"{own['median_frame_ms']:.1f} ms, longest {own['longest_frame_ms']:.1f} ms, "
            f"saved in {own['saving_seconds']:.2f} s",
            flush=True,
        )

    def nuclei(self) -> None:
        self.train("Nuclei, as boxes", self.args.data / "nuclei")

    def coco(self) -> None:
        self.train("coco128", self.args.data / "coco128")


PARTS: dict[str, Callable[[Bench], None]] = {
    part.__name__: part
    for part in (Bench.quick, Bench.balanced, Bench.best, Bench.few, Bench.nuclei, Bench.coco)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, required=True)
    parser.add_argument("--yolo", type=Path, required=True, help="a Python that has Ultralytics")
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--peer", action=argparse.BooleanOptionalAction, default=True)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for part in args.only:
            PARTS[part](Bench(args, Path(scratch)))


if __name__ == "__main__":
    main()
