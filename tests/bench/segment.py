"""Measures segmentation with default settings and empty caches, beside a forest and a U-Net.

DATA holds camvid, nuclei and toothbrush. CamVid's `train` is trained on and its `test` is scored,
over the eleven classes without "unlabelled".
"""

import argparse
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from cold_runs import ColdRuns, Json
from numpy.typing import NDArray
from processes import measure
from skimage.feature import multiscale_basic_features
from sklearn.ensemble import RandomForestClassifier

Pixels = NDArray[Any]
Pair = tuple[Path, Pixels]
UNKNOWN = 255
UNLABELLED = 11


def mask_in(path: Path) -> Pixels:
    return np.asarray(cv2.imread(str(path), cv2.IMREAD_UNCHANGED))


def mean_iou(truths: list[Pixels], answers: list[Pixels]) -> float:
    truth, answer = (np.concatenate([own.ravel() for own in side]) for side in (truths, answers))
    truth, answer = truth[truth != UNKNOWN], answer[truth != UNKNOWN]
    sides = ((truth == label, answer == label) for label in np.unique(truth))
    return float(np.mean([(one & other).sum() / (one | other).sum() for one, other in sides]))


def strokes_on(mask: Pixels, random: np.random.Generator) -> Pixels:
    """Four straight ones for each class, 3 pixels wide and up to 60 long, that stay inside it."""
    painted = np.full(mask.shape, UNKNOWN, np.uint8)
    for label in np.setdiff1d(mask, [UNKNOWN]):
        places = np.argwhere(mask == label)[:, ::-1]
        for middle in places[random.integers(len(places), size=4)]:
            angle = random.uniform(0, np.pi)
            way = (30 * np.array([np.cos(angle), np.sin(angle)])).astype(int)
            line = np.zeros(mask.shape, np.uint8)
            cv2.line(line, (middle - way).tolist(), (middle + way).tolist(), 1, 2)
            parts = cv2.connectedComponents(line * (mask == label))[1]
            painted[(parts == parts[middle[1], middle[0]]) & (parts > 0)] = label
    return painted


def forest_answers(painted: list[Pair], images: list[Path]) -> list[Pixels]:
    """As ilastik does: intensity, edges and texture at several scales, and 100 trees."""

    def features(path: Path) -> Pixels:
        return np.asarray(multiscale_basic_features(cv2.imread(str(path)), channel_axis=-1))

    forest = RandomForestClassifier(n_jobs=-1, random_state=0).fit(
        np.concatenate([features(path)[mask != UNKNOWN] for path, mask in painted]),
        np.concatenate([mask[mask != UNKNOWN] for _, mask in painted]),
    )
    return [
        forest.predict(own.reshape(-1, own.shape[2])).reshape(own.shape[:2])
        for own in map(features, images)
    ]


class Bench(ColdRuns):
    def train(self, *arguments: object) -> Json:
        return self.cli("train", *arguments, "--out", self.fresh())

    def streets(self, split: str) -> list[Pair]:
        images = sorted((self.args.data / "camvid" / split).iterdir())
        masks = (mask_in(Path(f"{image.parent}annot/{image.stem}.png")) for image in images)
        return [
            (image, np.where(mask == UNLABELLED, UNKNOWN, mask))
            for image, mask in zip(images, masks, strict=True)
        ]

    def cells(self) -> list[Pair]:
        folder = self.args.data / "nuclei"
        return [
            (image, (mask_in(folder / "labels" / image.name) > 0).astype(np.uint8))
            for image in sorted((folder / "images").iterdir())
        ]

    def folder_of(self, pairs: list[Pair]) -> list[object]:
        images, masks = self.fresh(), self.fresh()
        for image, mask in pairs:
            shutil.copy(image, images)
            cv2.imwrite(str(masks / f"{image.stem}.png"), mask)
        return [images, "--task", "segment", "--masks", masks, "--ignore-value", UNKNOWN]

    def score(self, run: Json, pairs: list[Pair]) -> float:
        out = self.fresh()
        self.cli("predict", run["model"], *(image for image, _ in pairs), "--masks", out)
        answers = [mask_in(out / f"{image.stem}.png") for image, _ in pairs]
        return mean_iou([mask for _, mask in pairs], answers)

    def strokes(self) -> None:
        for seed in range(self.args.draws):
            random = np.random.default_rng(seed)
            cells, streets = (
                [pairs[i] for i in random.permutation(len(pairs))]
                for pairs in (self.cells(), self.streets("train"))
            )
            for name, chosen, others in (
                ("nuclei", cells[:5], cells[5:30]),
                ("camvid", streets[:5], self.streets("test")[:25]),
            ):
                painted = [(image, strokes_on(mask, random)) for image, mask in chosen]
                run = self.train(*self.folder_of(painted))
                started = time.perf_counter()
                theirs = forest_answers(painted, [image for image, _ in others])
                seconds = time.perf_counter() - started
                print(
                    f"Strokes on {name}, draw {seed + 1}: mean IoU {self.score(run, others):.3f}, "
                    f"{run['wall_seconds']:.0f} s; forest "
                    f"{mean_iou([mask for _, mask in others], theirs):.3f}, {seconds:.0f} s",
                    flush=True,
                )

    def camvid(self, preset: str = "balanced") -> None:
        run = self.train(*self.folder_of(self.streets("train")), "--preset", preset)
        print(
            f"CamVid, {preset}: mean IoU {self.score(run, self.streets('test')):.3f}, "
            f"{run['wall_seconds']:.0f} s, {run['peak_mb']:.0f} MB",
            flush=True,
        )

    def best(self) -> None:
        self.camvid("best")

    def unet(self) -> None:
        out, test = self.fresh(), self.streets("test")
        side = Path(__file__).with_name("unet_side.py")
        theirs = measure([self.args.unet, side, self.args.data / "camvid", out])
        answers = [np.load(out / f"{image.stem}.npy") for image, _ in test]
        score = mean_iou([mask for _, mask in test], answers)
        print(f"CamVid, U-Net: mean IoU {score:.3f}, {theirs['seconds']:.0f} s", flush=True)

    def nuclei(self) -> None:
        run = self.train(self.args.data / "nuclei")
        own = run["metrics"]
        print(
            f"Nuclei: match50 {own['match50']:.3f} ({own['match50_low']:.3f} to "
            f"{own['match50_high']:.3f}), AP50 {own['ap50']:.3f}, median count off by "
            f"{own['count_median_error']:.1%}, {run['wall_seconds']:.0f} s",
            flush=True,
        )
        tile = np.asarray(cv2.imread(str(self.cells()[0][0])))[:250, :250]
        cv2.imwrite(str(self.scratch / "large.tif"), np.tile(tile, (40, 40, 1)))
        done = self.cli(
            "predict", run["model"], self.scratch / "large.tif", "--masks", self.fresh()
        )
        print(
            f"10,000 x 10,000 pixels: {len(done['predictions'][0]['objects'])} objects, "
            f"{done['wall_seconds']:.0f} s, {done['peak_mb']:.0f} MB",
            flush=True,
        )

    def toothbrush(self) -> None:
        run = self.train(self.args.data / "toothbrush")
        own = run["metrics"]
        print(
            f"Toothbrush: pixel AUROC {own['pixel_roc_auc']:.3f}, IoU {own['pixel_iou']:.2f}, "
            f"{run['wall_seconds']:.0f} s",
            flush=True,
        )

    def painting(self) -> None:
        random = np.random.default_rng(0)
        whole = self.streets("train")[::30]
        strokes = self.folder_of([(image, strokes_on(mask, random)) for image, mask in whole])
        folders = strokes[0], strokes[4], self.folder_of(whole)[4]
        own = measure([self.args.bin / "pupil-bench-masks", *folders])
        print(
            f"Mean IoU on the painted images {own['miou']:.3f}. "
            f"After a stroke: {own['stroke_seconds']:.2f} s at the median, and "
            f"{own['first_stroke_seconds']:.2f} s the first time. Clicks: an image takes "
            f"{own['embedding_seconds']:.1f} s ahead, and a click {own['click_ms']:.0f} ms",
            flush=True,
        )


PARTS: dict[str, Callable[[Bench], None]] = {
    name: getattr(Bench, name)
    for name in ("strokes", "camvid", "best", "unet", "nuclei", "toothbrush", "painting")
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, required=True)
    parser.add_argument("--unet", type=Path, required=True, help="a Python that has the U-Net")
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--draws", type=int, default=2, help="of five images and their strokes")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for part in args.only:
            PARTS[part](Bench(args, Path(scratch)))


if __name__ == "__main__":
    main()
