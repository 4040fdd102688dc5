"""Trains at each rate that the rate finder marks, and at the default, on small parts of datasets.

A part is up to 25 images of each of 6 classes. Each trial draws another part and another split.
It validates on 30 images, so each model is also tried on up to 50 other images of each class.
"""

import argparse
import random
import shlex
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

from processes import measure

MARKS = {"minimum": "Gentle", "valley": "Middle", "steep": "Strong"}


def cli(args: argparse.Namespace, *arguments: object) -> dict[str, Any]:
    return measure([args.bin / "pupil-cli", *arguments, "--json"])


def draw_part(source: Path, items: list[dict[str, Any]], seed: int, folder: Path) -> None:
    draw = random.Random(seed)
    by_class = defaultdict(list)
    for item in items:
        by_class[item["labels"][0]].append(source / item["path"])
    for name in draw.sample(sorted(by_class), 6):
        part = draw.sample(by_class[name], min(25, len(by_class[name])))
        others = [path for path in by_class[name] if path not in part][:50]
        for place, paths in (("part", part), ("others", others)):
            (folder / place / name).mkdir(parents=True)
            for path in paths:
                (folder / place / name / path.name).symlink_to(path.resolve())


def trial(args: argparse.Namespace, part: Path, seed: int) -> dict[str, list[float]]:
    flags = [part, "--seed", seed, *shlex.split(args.flags)]
    marked = cli(args, "lr-find", *flags)["suggestions"]
    rates = {"Default": []} | {title: ["--lr", marked[key]] for key, title in MARKS.items()}
    scores = {}
    for title, rate in rates.items():
        run = cli(args, "train", *flags, *rate, "--out", part.with_name(title))
        others = cli(args, "evaluate", run["model"], part.with_name("others"))
        scores[title] = [each["metrics"]["accuracy"] for each in (run, others)]
        print(f"  seed {seed}, {title}", *rate, *scores[title], file=sys.stderr, flush=True)
    return scores


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, required=True)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--trials", type=int, default=3)
    parser.add_argument("--flags", default="", help="more flags for lr-find and train")
    args = parser.parse_args()
    for folder in args.folders:
        items = cli(args, "scan", folder)["items"]
        trials = []
        for seed in range(1, args.trials + 1):
            with tempfile.TemporaryDirectory() as scratch:
                draw_part(folder, items, seed, Path(scratch))
                trials.append(trial(args, Path(scratch, "part"), seed))
        for column, images in enumerate(("validation", "other images")):
            means = {
                key: statistics.mean(each[key][column] for each in trials) for key in trials[0]
            }
            print(folder, images, *(f"{key} {mean:.1%}" for key, mean in means.items()), sep=", ")
    return 0


if __name__ == "__main__":
    sys.exit(main())
