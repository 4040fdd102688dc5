"""Runs Pupil, fastai and a tuned PyTorch loop in turns, and prints a table of medians and ranges.

Round N uses Pupil's split for seed N on every side. Flags that this script does not know, such as
--label-regex, go to pupil-cli.
"""

import argparse
import json
import os
import shutil
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

import folders
from huggingface_hub import hf_hub_download
from processes import measure, seconds_to_first_frame

HERE = Path(__file__).parent
PARTS = ("steps", "accuracy", "loader", "predict", "passes", "sam", "launch", "tenfold", "large")
# Those that a plan can pick, by timm's names.
BACKBONES = ("resnet18", "mobilenetv3_large_100", "efficientnet_b0", "vit_small_patch14_dinov2")
CORES = len(os.sched_getaffinity(0))
BATCH_SIZE = 64  # fastai's default
TIMED_STEPS = 2  # after one that is not timed
# ResNet-18's multiply-adds at 224 pixels: forward and two gradients, but none for the image.
PRODUCTS_PER_STEP = 3 * 1.814e9 - 0.118e9
# The share of them that Pupil does: its Winograd tiles take 0.429e9 for what is 1.503e9 directly.
OWN_SHARE = 1 - 3 * (1.503e9 - 0.429e9) / PRODUCTS_PER_STEP
KEPT_PAGES = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(2**40)}

Result = dict[str, Any]


class Bench:
    def __init__(self, args: argparse.Namespace, flags: list[str], scratch: Path) -> None:
        self.args = args
        self.data = [str(args.folder), *flags]
        self.scratch = scratch
        self.weights = hf_hub_download("timm/resnet18.tv_in1k", "model.safetensors")
        self.figures: dict[str, list[float]] = defaultdict(list)
        self.best_workers: dict[str, int] = {}
        self.seed = 1

    def note(self, name: str, value: float) -> None:
        self.figures[name].append(value)
        print(f"round {self.seed}: {name}: {value:.4g}", file=sys.stderr, flush=True)

    def cli(self, command: str, data: list[str], *flags: object) -> Result:
        line = [self.args.bin / "pupil-cli", command, *data, "--seed", self.seed, *flags, "--json"]
        return measure(line, PUPIL_CACHE_DIR=str(self.scratch / "cache"))

    def train(self, data: list[str], preset: str, *flags: object, cold: bool = True) -> Result:
        for folder in ["run", "cache"] if cold else ["run"]:
            shutil.rmtree(self.scratch / folder, ignore_errors=True)
        common = ["--size", self.args.size, "--precision", self.args.precision, "--device", "cpu"]
        # As fastai does. The best epoch is chosen on the very images that it is then measured on.
        common += ["--keep", "last"]
        common += ["--model", "resnet18", "--search", "off"]

        return self.cli(
            "train", data, "--preset", preset, "--out", self.scratch / "run", *common, *flags
        )

    def scan(self, data: list[str]) -> Path:
        """The file with this round's labels and split."""
        path = self.scratch / f"{Path(data[0]).name}-{self.seed}.json"
        if not path.exists():
            path.write_text(json.dumps(self.cli("scan", data)))
        return path

    def items(self, data: list[str]) -> folders.Items:
        return list(json.loads(self.scan(data).read_text())["items"])

    def side(
        self, name: str, what: str, data: list[str], workers: int = 0, model: str = BACKBONES[0]
    ) -> Result:
        training = sum(item["split"] == "train" for item in self.items(data))
        batches = 1 if what == "fine-tune" else TIMED_STEPS + 1
        settings = {
            "folder": data[0],
            "scan": self.scan(data),
            "model": model,
            "weights": "pretrained" if name == "Pupil" and model != BACKBONES[0] else self.weights,
            "size": self.args.size,
            "batch-size": min(
                BATCH_SIZE // (4 if model.startswith("vit") else 1), training // batches
            ),
            "steps": TIMED_STEPS,
            "workers": workers,
            "seed": self.seed,
            "precision": self.args.precision,
        }
        program = {
            "Pupil": [self.args.bin / "pupil-bench-speed"],
            "fastai": [sys.executable, HERE / "fastai_side.py"],
            "tuned loop": [sys.executable, HERE / "torch_side.py"],
            "transformers": [sys.executable, HERE / "torch_side.py"],
            "runtime": [self.args.runtimes, HERE / "runtime_side.py"],
        }[name]
        return measure(
            [*program, what, *(f"--{key}={value}" for key, value in settings.items())],
            PUPIL_CACHE_DIR=str(self.scratch / "cache"),
            **(KEPT_PAGES if name == "tuned loop" else {}),
        )

    def fastai_at_its_best(self, what: str, model: str = BACKBONES[0]) -> Result:
        """The first time, tries no workers, and one for every two cores and for every core."""
        known = self.best_workers.get(what, self.args.workers)
        counts = sorted({0, CORES // 2, CORES}) if known is None else [known]
        results = {count: self.side("fastai", what, self.data, count, model) for count in counts}
        best = self.best_workers[what] = max(counts, key=lambda n: results[n]["images_per_second"])
        return results[best]

    def note_run(self, name: str, result: Result, seconds: float) -> None:
        self.note(f"{name}: seconds", seconds)
        self.note(f"{name}: accuracy, %", 100 * result.get("metrics", result)["accuracy"])
        self.note(f"{name}: peak MB", result["peak_mb"])
        if result.get("data_wait"):
            self.note(f"{name}: waiting for data, %", 100 * result["data_wait"])

    def accuracy(self) -> None:
        """Pupil is timed from outside; fastai from after its imports, as in an open notebook."""
        if "steps" not in self.best_workers and self.args.workers is None:
            self.fastai_at_its_best("steps")
        workers = self.best_workers.get("steps", self.args.workers)
        theirs = self.side("fastai", "fine-tune", self.data, workers)
        self.note_run("fastai fine_tune(3)", theirs, theirs["seconds"])
        for preset in self.args.presets:
            ours = self.train(self.data, preset)
            self.note_run(f"Pupil {preset}, cold", ours, ours["wall_seconds"])
            self.note(
                f"Pupil {preset}, cold: times sooner", theirs["seconds"] / ours["wall_seconds"]
            )
        changed = folders.relabelled(
            self.args.folder, self.items(self.data), self.scratch / f"new{self.seed}"
        )
        ours = self.train(changed, "quick", cold=False)
        self.note_run("Pupil quick, new labels", ours, ours["wall_seconds"])
        self.note("Pupil quick, new labels: times sooner", theirs["seconds"] / ours["wall_seconds"])

    def compare(self, title: str, results: dict[str, Result]) -> None:
        ours = results["Pupil"]
        for name, result in results.items():
            self.note(f"{title}, {name}: images/s", result["images_per_second"])
            self.note(f"{title}, {name}: peak MB", result["peak_mb"])
            if result is not ours:
                ratio = ours["images_per_second"] / result["images_per_second"]
                self.note(f"{title}, Pupil over {name}", ratio)
        if later := ours.get("later_images_per_second"):
            self.note(f"{title}, Pupil in later epochs: images/s", later)
            if theirs := results.get("fastai"):
                self.note(
                    f"{title}, Pupil in later epochs over fastai",
                    later / theirs["images_per_second"],
                )

    def steps(self) -> None:
        for model in self.args.models:
            results = {"fastai": self.fastai_at_its_best("steps", model)}
            for name in ("tuned loop", "Pupil"):
                results[name] = self.side(name, "steps", self.data, model=model)
            self.compare(f"Training steps, {model}", results)
            if model == BACKBONES[0]:
                self.note_shares_of_peak(results)

    def note_shares_of_peak(self, results: dict[str, Result]) -> None:
        if peak := results["Pupil"].get("peak_products_per_second"):
            self.note("Peak multiply-adds, billions/s", peak / 1e9)
            products = PRODUCTS_PER_STEP * (self.args.size / 224) ** 2
            for name, result in results.items():
                share = result["images_per_second"] * products / peak
                self.note(
                    f"Training steps, {name}: direct multiply-adds, % of the peak", 100 * share
                )
            done = results["Pupil"]["images_per_second"] * products * OWN_SHARE
            self.note("Training steps, Pupil: multiply-adds done, % of the peak", 100 * done / peak)

    def loader(self, data: list[str] | None = None, title: str = "Loader") -> None:
        self.compare(
            title,
            {name: self.side(name, "loader", data or self.data) for name in ("fastai", "Pupil")},
        )

    def predict(self) -> None:
        theirs = self.fastai_at_its_best("predict")
        self.compare(
            "Prediction", {"fastai": theirs, "Pupil": self.side("Pupil", "predict", self.data)}
        )

    def passes(self) -> None:
        """From pixels in memory to features. Only a transformer's can be in int8."""
        for model in self.args.models:
            names = ["ONNX Runtime, fp32", "OpenVINO, fp32", "OpenVINO, its default"]
            ours = {"fp32": "answers"}
            if model.startswith("vit"):
                names.append("ONNX Runtime, int8")
                ours["int8"] = "features"
            theirs = {name: self.side("runtime", name, self.data, model=model) for name in names}
            for precision, what in ours.items():
                own = self.side("Pupil", what, self.data, model=model)
                self.compare(f"Passes, {model}, Pupil in {precision}", theirs | {"Pupil": own})

    def sam(self) -> None:
        results = {name: self.side(name, "sam", self.data) for name in ("transformers", "Pupil")}
        self.compare("SAM's encoder, Pupil in int8", results)

    def launch(self) -> None:
        times = [seconds_to_first_frame(self.args.bin / "pupil", self.scratch) for _ in range(2)]
        self.note("Launch to the first frame, warm: seconds", times[-1])

    def tenfold(self) -> None:
        data = folders.tenfold(self.args.folder, self.items(self.data), self.scratch / "tenfold")
        result = self.train(data, "quick")
        self.note_run("Ten times the images, quick, cold", result, result["wall_seconds"])
        self.compare("Ten times the images, loader", {"Pupil": self.side("Pupil", "loader", data)})

    def large(self) -> None:
        data = folders.twelve_megapixels(
            self.args.folder, self.items(self.data), self.scratch / "large"
        )
        for title, result in {
            "quick, cold": self.train(data, "quick"),
            "two epochs": self.train(data, "balanced", "--epochs", 2, cold=False),
        }.items():
            self.note_run(f"12 megapixels, {title}", result, result["wall_seconds"])
        self.loader(data, "12 megapixels, loader")

    def table(self) -> str:
        cpu = next(
            line for line in Path("/proc/cpuinfo").read_text().splitlines() if "model name" in line
        )
        lines = [
            f"{cpu.partition(': ')[2]}, {CORES} cores, {self.args.precision}. "
            f"fastai's workers: {self.best_workers or self.args.workers}.",
            "",
            "| Measure | Median | Mean | Range | Rounds |",
            "|---|---|---|---|---|",
        ]
        for name, values in self.figures.items():
            middle = f"{statistics.median(values):.4g} | {statistics.mean(values):.4g}"
            lines.append(
                f"| {name} | {middle} | {min(values):.4g} to {max(values):.4g} | {len(values)} |"
            )
        return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--bin", type=Path, required=True)
    parser.add_argument("--runtimes", type=Path, required=True, help="Python with the runtimes")
    parser.add_argument("--models", nargs="+", choices=BACKBONES, default=BACKBONES)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument(
        "--presets", nargs="+", choices=("quick", "balanced", "best"), default=["quick"]
    )
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--size", type=int, default=224)
    parser.add_argument("--precision", choices=("fp32", "bf16"), default="fp32")
    parser.add_argument(
        "--workers", type=int, help="for fastai; by default the fastest that is tried"
    )
    args, flags = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args, flags, Path(scratch))
        for bench.seed in range(1, args.rounds + 1):
            for part in args.only:
                # These two show how cost grows, and once is enough for that.
                if bench.seed == args.rounds or part not in ("tenfold", "large"):
                    getattr(bench, part)()
        print(bench.table())


if __name__ == "__main__":
    main()
