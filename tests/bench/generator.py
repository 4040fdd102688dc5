"""Trains a generator and a classifier on a folder, and counts the classes among the samples.

Flags that this script does not know go to the classifier's training.
"""

import argparse
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from processes import measure

SAMPLES = 1000
SURE = 0.9


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, required=True)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--grid", type=Path, help="a new PNG for the first 64 samples")
    args, flags = parser.parse_known_args()

    def cli(*arguments: object) -> dict[str, Any]:
        return measure([args.bin / "pupil-cli", *arguments, "--json"])

    with tempfile.TemporaryDirectory() as scratch:
        flags += ["--model", "resnet18"]
        judge = cli("train", args.folder, *flags, "--out", f"{scratch}/classifier")
        print(f"The classifier is right on {judge['metrics']['accuracy']:.1%} of real images.")
        made = cli("train", args.folder, "--task", "generate", "--out", f"{scratch}/generator")
        print(f"The generator took {made['wall_seconds']:.0f} s, and is of epoch {made['epoch']}.")
        cli("generate", made["model"], "--count", SAMPLES, "--out", f"{scratch}/samples")
        if args.grid:
            cli("generate", made["model"], "--grid", args.grid)
        answers = cli("predict", judge["model"], f"{scratch}/samples")["predictions"]
    every = Counter(answer["label"] for answer in answers)
    sure = Counter(a["label"] for a in answers if a["probabilities"][a["label"]] >= SURE)
    for name in judge["classes"]:
        print(f"{name}: {every[name]} of {SAMPLES}, {sure[name]} of them at least {SURE:.0%} sure")
    return 0 if all(sure[name] for name in judge["classes"]) else 1


if __name__ == "__main__":
    sys.exit(main())
