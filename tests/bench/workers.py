"""Trains FOLDER with 1, 2 and 4 workers. Without one, works out how far workers would scale.

Flags that this script does not know, such as --augment, go to the runs on FOLDER.
"""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

SHARE = 32  # images per worker in the timed step
BUCKET_BYTES = 4 << 20
LINKS = {
    "1 Gbit/s": (1e9 / 8, 100e-6),
    "10 Gbit/s": (10e9 / 8, 30e-6),
    "100 Gbit/s": (100e9 / 8, 5e-6),
}

Result = dict[str, Any]


def cli(program: Path, *arguments: object) -> Result:
    """With an empty cache, so that no run is spared any work."""
    with tempfile.TemporaryDirectory() as scratch:
        line = [program, *arguments, "--json"]
        if arguments[0] == "train":
            line += ["--out", f"{scratch}/run", "--precision", "fp32", "--keep", "last"]
            line += ["--model", "resnet18"]
        done = subprocess.run(
            [str(part) for part in line],
            env={**os.environ, "PUPIL_CACHE_DIR": scratch},
            stdout=subprocess.PIPE,
            check=True,
        )
    result: Result = json.loads(done.stdout)
    return result


def compare_workers(program: Path, folder: Path, flags: list[str]) -> None:
    print("| Workers | Accuracy | Validation loss | Seconds | Waiting for other workers |")
    print("|---|---|---|---|---|")
    for workers in (1, 2, 4):
        run = cli(program, "train", folder, "--workers", workers, *flags)
        seconds = run["profile"]["seconds"]
        total = sum(seconds.values()) - seconds["decode"] - seconds["augment"]
        print(
            f"| {workers} | {run['metrics']['accuracy']:.1%} | {run['metrics']['valid_loss']:.4f} "
            f"| {run['seconds']:.0f} | {seconds['exchange'] / total:.0%} |",
            flush=True,
        )


def time_step(program: Path) -> tuple[float, float]:
    """The seconds of a step, and of its backward pass."""
    random = np.random.default_rng(1)
    with tempfile.TemporaryDirectory() as data:
        for number in range(5 * SHARE):
            path = Path(data, "ab"[number % 2], f"{number}.jpg")
            path.parent.mkdir(exist_ok=True)
            Image.fromarray(random.integers(0, 256, (256, 256, 3), dtype=np.uint8)).save(path)
        flags = [
            "--weights",
            "none",
            "--head",
            "plain",
            "--size",
            224,
            "--batch-size",
            SHARE,
            "--epochs",
            2,
        ]
        profile = cli(program, "train", data, *flags)["profile"]
    seconds = profile["seconds"]
    step = sum(seconds[part] for part in ("wait", "transfer", "forward", "backward", "optimiser"))
    return step / profile["steps"], seconds["backward"] / profile["steps"]


def speed_up(
    workers: int, step: float, backward: float, size: int, link: tuple[float, float]
) -> float:
    """A ring all-reduce of each bucket. All but the last can hide behind the backward pass."""
    bandwidth, latency = link
    per_bucket = 2 * (workers - 1) * (BUCKET_BYTES / workers / bandwidth + latency)
    exposed = max(per_bucket, per_bucket * size / BUCKET_BYTES - backward)
    return workers * step / (step + exposed)


def predict_scaling(program: Path) -> None:
    size = 4 * sum(
        stage["parameters"] for stage in cli(program, "summary", "--head", "plain")["stages"]
    )
    step, backward = time_step(program)
    print(f"\nStep of {SHARE} images: {step:.2f} s, of which backward {backward:.2f} s.")
    print(f"Gradients: {size / 1e6:.1f} MB.\n")
    print("| Device | Link | 8 workers | 64 workers |\n|---|---|---|---|")
    for device, faster in (("As measured", 1), ("100 times as fast", 100)):
        for name, link in LINKS.items():
            cells = [
                f"{speed_up(n, step / faster, backward / faster, size, link):.1f}" for n in (8, 64)
            ]
            print(f"| {device} | {name} | {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, required=True)
    parser.add_argument("folder", type=Path, nargs="?", help="without it, only the step is timed")
    args, flags = parser.parse_known_args()
    if args.folder:
        compare_workers(args.bin / "pupil-cli", args.folder, flags)
    else:
        predict_scaling(args.bin / "pupil-cli")


if __name__ == "__main__":
    main()
