"""What Pupil makes of deep pixels, tiny marks, grouped data, a goal for misses, and anomalies.

`decision` and `anomaly` need a folder with a subfolder of photos for each class, and `defects` one
in MVTec AD's layout. The other parts draw their own images.
"""

import argparse
import csv
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import tifffile
from numpy.typing import NDArray
from processes import measure
from sklearn.metrics import roc_auc_score

Json = dict[str, Any]


class Bench:
    def __init__(self, args: argparse.Namespace, scratch: Path) -> None:
        self.args, self.scratch = args, scratch
        self.random = np.random.default_rng(args.seed)
        self.runs = 0

    def cli(self, *arguments: object) -> Json:
        return measure(
            [self.args.bin / "pupil-cli", *arguments, "--json"],
            PUPIL_CACHE_DIR=str(self.scratch / "cache"),
        )

    def train(self, *arguments: object) -> Json:
        self.runs += 1
        return self.cli("train", *arguments, "--out", self.scratch / f"run{self.runs}")

    def path(self, name: str) -> Path:
        (self.scratch / name).parent.mkdir(parents=True, exist_ok=True)
        return self.scratch / name

    def train_and_test(self, name: str, *flags: object) -> Json:
        """Trains on NAME/known, and prints the accuracy on NAME/fresh, which chose nothing."""
        run = self.train(self.scratch / name / "known", *flags)
        result = self.cli("evaluate", run["model"], self.scratch / name / "fresh")
        count = sum(each["support"] for each in result["per_class"].values())
        setting = " ".join(map(str, flags)) or "default settings"
        print(
            f"{name}, {setting}: {result['metrics']['accuracy']:.1%} of {count} fresh images, "
            f"trained in {run['wall_seconds']:.0f} s"
        )
        return run

    def blotches(self, side: int, cells: int, channels: int = 1) -> NDArray[np.float32]:
        coarse = self.random.normal(size=(cells, cells, channels)).astype(np.float32)
        return np.asarray(cv2.resize(coarse, (side, side), interpolation=cv2.INTER_CUBIC))


def pixels(bench: Bench) -> None:
    for number in range(200):
        part, kind = ("known", "fresh")[number // 100], number % 2
        values = bench.random.normal((300, 600)[kind], 30, (64, 64)).astype(np.uint16)
        cv2.imwrite(str(bench.path(f"means/{part}/{kind}/{number}.png")), values)
        pages = bench.random.normal(900, 50, (5, 64, 64))
        x, y = bench.random.integers(0, 52, 2)
        pages[4, y : y + 12, x : x + 12] += 400 * kind
        file = bench.path(f"pages/{part}/{kind}/{number}.tif")
        tifffile.imwrite(file, pages.astype(np.uint16), photometric="minisblack")
        pages = bench.random.normal(5000, 800, (30, 32, 32))
        pages[29] = pages[0] + bench.random.normal(0, 20, (32, 32))
        pages[29, y // 3 : y // 3 + 10, x // 3 : x // 3 + 10] += 150 * kind
        file = bench.path(f"difference/{part}/{kind}/{number}.tif")
        tifffile.imwrite(file, pages.astype(np.uint16), photometric="minisblack")
        spots = bench.random.normal(100, 10, (96, 96))
        spots[y : y + 2, x : x + 2] += (3000, 6000)[kind]
        cv2.imwrite(str(bench.path(f"spots/{part}/{kind}/{number}.png")), spots.astype(np.uint16))
    bench.train_and_test("means")
    bench.train_and_test("pages")
    bench.train_and_test("difference")
    bench.train_and_test("spots")


def tiles(bench: Bench) -> None:
    side, mark, places = 2000, 8, {}
    for number in range(160):
        part, is_marked = "known" if number < 100 else "fresh", number % 2 == 1
        grain = bench.random.normal(0, 8, (side, side))
        values = 140 + 20 * bench.blotches(side, 12) + 10 * bench.blotches(side, 250) + grain
        file = bench.path(f"marks/{part}/{'marked' if is_marked else 'clean'}/{number}.jpg")
        if is_marked:
            x, y = places[str(file)] = bench.random.integers(0, side - mark, 2)
            values[y : y + mark, x : x + mark] -= 80
        cv2.imwrite(str(file), values.clip(0, 255).astype(np.uint8))
    bench.train_and_test("marks")
    model = bench.train_and_test("marks", "--tile", 224)["model"]
    answers = bench.cli("predict", model, bench.scratch / "marks/fresh/marked")["predictions"]
    hits = 0
    for answer in answers:
        corner, size = np.reshape(answer["tile"], (2, 2))
        place = places[answer["path"]]
        hits += bool(all(place + mark > corner) and all(place < corner + size))
    print(f"The deciding tile has the mark in {hits} of {len(answers)} marked images.")


def groups(bench: Bench) -> None:
    for group, label in enumerate(bench.random.permutation(200) % 2):
        scene = 128 + 50 * bench.blotches(72, 9, 3)
        for number in range(5):
            x, y = bench.random.integers(0, 9, 2)
            copy = scene[y : y + 64, x : x + 64] + bench.random.normal(0, 4, (64, 64, 3))
            file = bench.path(f"groups/{label}/plate{group}_{number}.png")
            cv2.imwrite(str(file), copy.clip(0, 255).astype(np.uint8))
    for flags in ([], ["--auto-groups", "off"]):
        result = bench.cli("cross-validate", bench.scratch / "groups", "--preset", "quick", *flags)
        print(
            f"{'Ungrouped' if flags else 'Grouped'} folds: {result['mean']:.1%} "
            f"± {result['deviation']:.1%}, where chance is {result['baseline']:.1%}"
        )


def decision(bench: Bench) -> None:
    photos = sorted(bench.args.photos.resolve().glob("*/*"))
    watched = [part for name in bench.args.watch for part in ("--watch", name)]
    for trial in range(5):
        for photo, draw in zip(photos, bench.random.permutation(len(photos)), strict=True):
            part = ("train", "valid", "test")[draw % 3]
            bench.path(f"split{trial}/{part}/{photo.parent.name}/{photo.name}").symlink_to(photo)
        folder = bench.scratch / f"split{trial}"
        model = bench.train(folder, "--preset", "quick")["model"]
        decided = bench.scratch / "decided.safetensors"
        goal = ["--miss-at-most", bench.args.miss_at_most, "--out", decided]
        chosen = bench.cli("decide", model, folder, *watched, *goal)
        fresh = bench.cli("evaluate", decided, folder, "--only", "test")["decision"]
        print(
            f"Stated: misses at most {chosen['miss_bound']:.1%}, false alarms "
            f"{chosen['false_alarms_low']:.1%} to {chosen['false_alarms_high']:.1%}. Fresh: "
            f"{fresh['missed']} of {fresh['watched_pictures']} missed "
            f"({fresh['missed'] / fresh['watched_pictures']:.1%}), "
            f"{fresh['false_alarms'] / fresh['other_pictures']:.1%} false alarms"
        )


def anomaly(bench: Bench) -> None:
    photos, size = bench.args.photos, ["--size", bench.args.size]
    scan = bench.cli("scan", photos)
    bench.cli("embed", photos, *size, "--out", bench.path("vectors.csv"))
    with bench.path("vectors.csv").open(encoding="utf-8-sig", newline="") as table:
        by_path = {row[0]: np.array(row[1:], float) for row in csv.reader(table)}
    vectors = np.array([by_path[item["path"]] for item in scan["items"]])
    trains = np.array([item["split"] == "train" for item in scan["items"]])
    rows = []
    print("normal class, patches, whole-image nearest neighbour, false alarms")
    for name in scan["classes"]:
        is_normal = np.array([name in item["labels"] for item in scan["items"]])
        known = is_normal & trains
        distances = 1 - (vectors[~known] @ vectors[known].T).max(1)
        own = bench.train(photos, "--task", "anomaly", "--normal", name, *size)["per_class"]
        whole = roc_auc_score(~is_normal[~known], distances)
        rows.append([own["anomaly"]["roc_auc"], whole, 1 - own["normal"]["recall"]])
        print(name, *(f"{figure:.3f}" for figure in rows[-1]), sep=", ")
    print("mean", *(f"{figure:.3f}" for figure in np.mean(rows, 0)), sep=", ")


def inspect(bench: Bench, title: str, known: Path, judged: Path, *flags: str) -> None:
    run = bench.train(known, "--task", "anomaly", *flags)
    metrics = bench.cli("evaluate", run["model"], judged / "test")["metrics"]
    print(
        f"{title}: AUROC {metrics['roc_auc']:.3f}, {metrics['caught']} caught, "
        f"{metrics['missed']} missed, {metrics['false_alarms']} false alarms, "
        f"trained in {run['wall_seconds']:.0f} s",
        flush=True,
    )


def defects(bench: Bench) -> None:
    parts = bench.args.photos
    inspect(bench, "default", parts, parts)
    inspect(bench, "best", parts, parts, "--preset", "best")
    good = sorted((parts / "train/good").iterdir())
    for draw in range(3):
        for i in bench.random.choice(len(good), 4, replace=False):
            shutil.copy(good[i], bench.path(f"few{draw}/good/{good[i].name}"))
        inspect(bench, "four images", bench.scratch / f"few{draw}", parts)


def texture(bench: Bench) -> None:
    """Cloth under uneven light, with a stain or a pulled thread."""
    y, x = np.mgrid[:224, :224]
    for number, folder in enumerate(["train/good"] * 20 + ["test/good", "test/flawed"] * 20):
        across, down = (
            np.sin((axis + 2 * bench.blotches(224, 6)) * 0.7 + bench.random.uniform(0, 7))
            for axis in (x, y)
        )
        cloth = 120 + 35 * across * down + 10 * bench.blotches(224, 3)
        left, top = bench.random.integers(20, 190, 2)
        if folder == "test/flawed" and number % 4 == 1:
            cloth -= 40 * np.exp(-((x - left) ** 2 + (y - top) ** 2) / 100)
        elif folder == "test/flawed":
            cloth[top : top + 2, left - 15 : left + 15] += 40
        cloth += bench.random.normal(0, 6, cloth.shape)
        file = bench.path(f"cloth/{folder}/{number}.png")
        cv2.imwrite(str(file), cloth.clip(0, 255).astype(np.uint8))
    inspect(bench, "cloth", bench.scratch / "cloth", bench.scratch / "cloth")


def main() -> int:
    parts: dict[str, Callable[[Bench], None]] = {
        part.__name__: part for part in (pixels, tiles, groups, decision, anomaly, defects, texture)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, required=True)
    parser.add_argument("part", choices=parts)
    parser.add_argument("photos", type=Path, nargs="?")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--watch", nargs="+", default=[], help="for decision: classes to catch")
    parser.add_argument("--miss-at-most", type=float, default=0.05, help="for decision")
    parser.add_argument("--size", type=int, default=128, help="for anomaly")
    args = parser.parse_args()
    if args.part in ("decision", "anomaly", "defects") and not args.photos:
        parser.error(f"{args.part} needs a folder of photos")
    with tempfile.TemporaryDirectory() as scratch:
        parts[args.part](Bench(args, Path(scratch)))
    return 0


if __name__ == "__main__":
    sys.exit(main())
