"""Compares Pupil's defaults with fastai on a table of classes and on ratings, on the same splits.

Pupil is timed as a whole process, and keeps its last epoch, as fastai does.
"""

import argparse
import json
import statistics
import sys
import tempfile
from pathlib import Path

from processes import measure


def compare(program: Path, data: list[object], key: str, seeds: int) -> None:
    rows = []
    for seed in range(1, seeds + 1):
        with tempfile.TemporaryDirectory() as scratch:
            flags = [*data, "--seed", seed, "--json"]
            scan = Path(scratch, "scan.json")
            scan.write_text(json.dumps(measure([program, "scan", *flags])))
            ours = measure([program, "train", *flags, "--keep", "last", "--out", f"{scratch}/run"])
            script = Path(__file__).with_name("fastai_tables.py")
            theirs = measure([sys.executable, script, data[0], scan, seed])
        row = (
            ours["metrics"][key],
            theirs["metrics"][key],
            ours["wall_seconds"],
            theirs["seconds"],
        )
        rows.append(row)
        print(describe(f"seed {seed}", key, *row), flush=True)
    print(describe("mean", key, *(statistics.fmean(column) for column in zip(*rows, strict=True))))


def describe(title: str, key: str, *figures: float) -> str:
    ours, theirs, our_seconds, their_seconds = figures
    return (
        f"{title}: {key} {ours:.4f} against fastai's {theirs:.4f}, in {our_seconds:.1f} s against "
        f"{their_seconds:.1f} s ({our_seconds / their_seconds:.2f} of its time)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, required=True)
    parser.add_argument("--table", type=Path)
    parser.add_argument("--target")
    parser.add_argument("--ratings", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    args = parser.parse_args()
    if not (args.ratings or (args.table and args.target)):
        parser.error("give --table with --target, or --ratings")
    program = args.bin / "pupil-cli"
    if args.table:
        table = [args.table, "--task", "table", "--target", args.target]
        compare(program, table, "accuracy", args.seeds)
    if args.ratings:
        compare(program, [args.ratings, "--task", "ratings"], "rmse", args.seeds)


if __name__ == "__main__":
    main()
