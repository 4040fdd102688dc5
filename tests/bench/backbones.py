"""Times Quick with each pretrained backbone on folders of photos, from an empty cache.

A set is a folder with its label flags, as one argument. A model is a key, or KEY:SIZE.
"""

import argparse
import shlex
import tempfile
from pathlib import Path

from processes import measure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, required=True)
    parser.add_argument("--models", nargs="+", default=["resnet18", "resnet50", "dinov2-small"])
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--also-fp32", action="store_true", help="again, with PUPIL_INT8=0")
    parser.add_argument("--set", action="append", required=True, dest="sets")
    args = parser.parse_args()
    for data in args.sets:
        for model in args.models:
            key, _, size = model.partition(":")
            with tempfile.TemporaryDirectory() as scratch:
                command = [args.bin / "pupil-cli", "train", *shlex.split(data), "--json"]
                command += ["--search", "off"]
                command += ["--preset", "quick", "--model", key, *(["--size", size] * bool(size))]
                for int8 in ("1", "0") if args.also_fp32 else ("1",):
                    # The first fills the cache, so other splits cost less.
                    runs = [
                        measure(
                            [*command, "--seed", seed, "--out", f"{scratch}/{int8}-{seed}"],
                            PUPIL_CACHE_DIR=scratch,
                            PUPIL_INT8=int8,
                        )
                        for seed in range(args.seeds)
                    ]
                    accuracy = sum(run["metrics"]["accuracy"] for run in runs) / len(runs)
                    how = f"{runs[0]['wall_seconds']:.0f} s" if int8 == "1" else "with no int8"
                    print(f"{data} | {model} | {accuracy:.2%} | {how}", flush=True)


if __name__ == "__main__":
    main()
