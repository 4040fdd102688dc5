"""Compares Pupil's default training with fastai's fine_tune on the same weights, split and epochs.

Flags that this script does not know, such as --label-regex, go to pupil-cli.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from huggingface_hub import hf_hub_download

SEEDS = (1, 2, 3)
TOLERANCE = 0.01


def pupil(program: Path, *arguments: str | Path) -> str:
    command = [program, *arguments, "--json"]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def compare(args: argparse.Namespace, flags: list[str], seed: int) -> tuple[float, float]:
    """Pupil's and fastai's validation accuracy on one seed's split."""
    program = args.bin / "pupil-cli"
    data = [args.folder, *flags, "--seed", str(seed)]
    with tempfile.TemporaryDirectory() as run:
        ours = json.loads(pupil(program, "train", *data, "--out", run))
        epochs = json.loads(Path(run, "config.json").read_text())["epochs"]

    scan = args.keep / f"scan-{seed}.json"
    result = args.keep / f"fastai-{seed}-{epochs}.json"
    split = pupil(program, "scan", *data)
    if not scan.exists() or json.loads(scan.read_text())["items"] != json.loads(split)["items"]:
        for stale in args.keep.glob(f"fastai-{seed}-*.json"):
            stale.unlink()
        scan.write_text(split)
    if not result.exists():
        weights = hf_hub_download("timm/resnet18.a1_in1k", "model.safetensors")
        peer = [sys.executable, Path(__file__).with_name("fastai_fine_tune.py"), args.folder]
        settings = ["--weights", weights, "--epochs", str(epochs), "--seed", str(seed)]
        subprocess.run([*peer, *settings, "--scan", scan, "--out", result], check=True)
    return ours["metrics"]["accuracy"], json.loads(result.read_text())["accuracy"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, required=True)
    parser.add_argument("--keep", type=Path, help="where fastai's results are kept for reuse")
    parser.add_argument("folder", type=Path)
    args, flags = parser.parse_known_args()
    args.keep = args.keep or args.bin.parent / "parity"
    args.keep.mkdir(exist_ok=True)

    pairs = []
    for seed in SEEDS:
        pairs.append(compare(args, flags, seed))
        print(f"seed {seed}: Pupil {pairs[-1][0]:.2%}, fastai {pairs[-1][1]:.2%}", flush=True)
    ours, theirs = (statistics.mean(side) for side in zip(*pairs, strict=True))
    print(f"mean: Pupil {ours:.2%}, fastai {theirs:.2%}")
    return 0 if ours >= theirs - TOLERANCE else 1


if __name__ == "__main__":
    sys.exit(main())
