"""What the benchmark asks of a peer's process, and how that answers."""

import argparse
import json
import statistics
import timeit
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Job:
    folder: Path
    items: list[dict[str, Any]]  # as `pupil-cli scan --json` lists them
    model: str  # timm's name
    weights: Path  # ResNet-18's; the others' speed is timed with random ones
    size: int
    batch_size: int
    steps: int
    workers: int
    seed: int
    precision: str

    def has_several_labels(self) -> bool:
        return any(len(item["labels"]) != 1 for item in self.items)

    def timm_options(self) -> dict[str, Any]:
        return {"img_size": self.size} if self.model.startswith("vit") else {}

    def files(self, split: str) -> list[Path]:
        return [self.folder / item["path"] for item in self.items if item["split"] == split]


def rate(images: int, seconds: float) -> dict[str, float]:
    return {"images_per_second": images / seconds}


def median_rate(images: int, work: Callable[[], object]) -> dict[str, float]:
    """Of at least five calls and three seconds, after one call that is not timed."""
    work()
    seconds: list[float] = []
    while len(seconds) < 5 or sum(seconds) < 3:
        seconds.append(timeit.timeit(work, number=1))
    return rate(images, statistics.median(seconds))


def run(measures: dict[str, Callable[[Job], dict[str, float]]]) -> None:
    """Makes the measurement that the command line names, and prints it as JSON."""
    parser = argparse.ArgumentParser()
    parser.add_argument("measure", choices=measures)
    for name in ("folder", "scan", "weights"):
        parser.add_argument(f"--{name}", type=Path, required=True)
    for name in ("size", "batch-size", "steps", "workers", "seed"):
        parser.add_argument(f"--{name}", type=int, required=True)
    parser.add_argument("--model", default="resnet18")
    parser.add_argument("--precision", choices=("fp32", "bf16"), required=True)
    args = vars(parser.parse_args())
    measure = measures[args.pop("measure")]
    items = json.loads(args.pop("scan").read_text())["items"]
    print(json.dumps(measure(Job(items=items, **args))))
