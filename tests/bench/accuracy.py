"""Pupil's presets beside the peers' defaults on five public sets, in one table.

Every side gets Pupil's splits for seeds 1, 2 and so on; a set with its own split has only that.
The time is that of the first split, from empty caches. The peers are slow, so their results are
read from peer_results.json, and measured again only for those that --peers names.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download
from processes import measure

HERE = Path(__file__).parent
RESULTS = HERE / "peer_results.json"
PACKAGES = {
    "fastai": ["fastai", "torch"],
    "dinov2": ["transformers", "scikit-learn", "torch"],
    "autogluon": ["autogluon.multimodal", "torch"],
}
Result = dict[str, Any]


@dataclass(frozen=True)
class Data:
    folder: str
    size: int  # for fastai, which has no default: what Pupil begins with
    has_own_split: bool = False
    flags: tuple[str, ...] = ()


SETS = {
    "signs": Data("signs", 64, has_own_split=True),
    "digits": Data("digits", 64, has_own_split=True),
    "eurosat": Data("eurosat", 128),
    "plankton": Data("plankton", 224),
    "pets": Data("pets/images", 224, flags=("--label-regex", r"/([^/]+)_\d+.jpg$")),
}


def machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    name = next(line for line in lines if "model name" in line).partition(": ")[2]
    return f"{name}, {len(os.sched_getaffinity(0))} cores"


class Bench:
    def __init__(self, args: argparse.Namespace, data: Data, scratch: Path) -> None:
        self.args, self.data, self.scratch = args, data, scratch
        self.folder = args.data / data.folder
        self.seeds = range(1, 2 if data.has_own_split else args.splits + 1)

    def cli(self, command: str, seed: int, cache: str, *flags: object) -> Result:
        line = [self.args.bin / "pupil-cli", command, self.folder, *self.data.flags, *flags]
        return measure([*line, "--seed", seed, "--json"], PUPIL_CACHE_DIR=str(self.scratch / cache))

    def pupil(self, preset: str) -> Result:
        runs = [
            self.cli("train", seed, preset, "--preset", preset, "--out", out)
            for seed in self.seeds
            for out in [self.scratch / f"{preset}{seed}"]
        ]
        accuracies = [run["metrics"]["accuracy"] for run in runs]
        return {"accuracies": accuracies, "seconds": runs[0]["wall_seconds"]}

    def peer(self, name: str) -> Result:
        scans = [self.scratch / f"{seed}.json" for seed in self.seeds]
        for seed, scan in zip(self.seeds, scans, strict=True):
            scan.write_text(json.dumps(self.cli("scan", seed, "scan")))
        python = os.environ["AUTOGLUON_PYTHON"] if name == "autogluon" else sys.executable
        if name == "fastai":
            weights = hf_hub_download("timm/resnet18.tv_in1k", "model.safetensors")
            flags = f"--size={self.data.size} --batch-size=64 --steps=0 --workers=0 --seed=1"
            files = [f"--folder={self.folder}", f"--scan={scans[0]}", f"--weights={weights}"]
            side = [python, HERE / "fastai_side.py", "fine-tune", "--precision=fp32"]
            result = measure([*side, *flags.split(), *files])
            result["accuracies"] = [result["accuracy"]]
        else:
            result = measure([python, HERE / f"{name}_side.py", self.folder, *scans])
        asking = "import sys, importlib.metadata as m; print(*map(m.version, sys.argv[1:]))"
        versions = subprocess.check_output([python, "-c", asking, *PACKAGES[name]], text=True)
        return {
            "accuracies": [round(accuracy, 4) for accuracy in result["accuracies"]],
            "seconds": round(result["seconds"], 1),
            "versions": dict(zip(PACKAGES[name], versions.split(), strict=True)),
            "machine": machine(),
        }


def cell(result: Result | None) -> str:
    if result is None:
        return "Not run"
    each = result["accuracies"]
    splits = f" ({', '.join(f'{100 * one:.1f}' for one in each)})" if len(each) > 1 else ""
    elsewhere = "" if result.get("machine", machine()) == machine() else " on another machine"
    return f"{statistics.mean(each):.1%}{splits}, {result['seconds']:.0f} s{elsewhere}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, required=True)
    parser.add_argument("data", type=Path, help="the folder that holds the sets")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    parser.add_argument("--presets", nargs="*", default=["balanced", "best"])
    parser.add_argument("--peers", nargs="+", choices=PACKAGES, default=[])
    parser.add_argument("--splits", type=int, default=3)
    args = parser.parse_args()

    known = json.loads(RESULTS.read_text()) if RESULTS.exists() else {}
    columns = ["Set", *args.presets, *PACKAGES]
    print(f"{machine()}\n\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|", flush=True)
    for name in args.sets:
        with tempfile.TemporaryDirectory() as scratch:
            bench = Bench(args, SETS[name], Path(scratch))
            for peer in args.peers:
                known.setdefault(name, {})[peer] = bench.peer(peer)
                RESULTS.write_text(json.dumps(known, indent=2) + "\n")
            results = [bench.pupil(preset) for preset in args.presets]
            cells = map(cell, [*results, *map(known.get(name, {}).get, PACKAGES)])
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
