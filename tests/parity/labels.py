"""Measures Pupil's suggestions, and its wrong-label list against cleanlab's on the same embeddings.

The folder's own labels count as the truth. Flags that this script does not know go to
`pupil-cli scan`.
"""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from cleanlab.filter import find_label_issues
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

SEEDS = (1, 2, 3, 4, 5)
LEAST = 0.85
Labels = NDArray[np.int64]


class Data:
    def __init__(self, args: argparse.Namespace, flags: list[str], scratch: Path) -> None:
        self.program = args.bin / "pupil-cli"
        self.common = [args.folder, "--model", args.model]
        self.table = scratch / "labels.csv"
        items = json.loads(pupil(self.program, "scan", args.folder, *flags))["items"]
        self.paths = [item["path"] for item in items]
        self.names, self.truth = np.unique([i["labels"][0] for i in items], return_inverse=True)
        pupil(self.program, "embed", *self.common, "--out", scratch / "embeddings.csv")
        with (scratch / "embeddings.csv").open(encoding="utf-8") as file:
            rows = {row[0]: row[1:] for row in csv.reader(file)}
        self.vectors = np.array([rows[path] for path in self.paths], dtype=float)

    def ask(self, command: str, labels: Labels) -> dict[str, Any]:
        """Runs a command with these labels, of which -1 stands for none."""
        with self.table.open("w", encoding="utf-8", newline="") as file:
            rows = [(p, self.names[i]) for p, i in zip(self.paths, labels, strict=True) if i >= 0]
            csv.writer(file).writerows([("path", "label"), *rows])
        table = ["--label-table", self.table, "--label-delimiter", "none"]
        return json.loads(pupil(self.program, command, *self.common, *table))


def pupil(program: Path, *arguments: str | Path) -> str:
    command = [program, *arguments, "--json"]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def suggestions(data: Data, seed: int) -> tuple[float, float, float]:
    """With five labels per class: the accuracy, the share at least 90% sure, and its accuracy."""
    random = np.random.default_rng(seed)
    labels = np.full_like(data.truth, -1)
    for kind in range(len(data.names)):
        labels[random.permutation(np.flatnonzero(data.truth == kind))[:5]] = kind
    truth = dict(zip(data.paths, data.names[data.truth], strict=True))
    answers = [a for a in data.ask("suggest", labels)["suggestions"] if a["path"] in truth]
    right = np.array([answer["labels"] == [truth[answer["path"]]] for answer in answers])
    sure = np.array([answer["confidence"] >= 0.9 for answer in answers])
    return right.mean(), sure.mean(), right[sure].mean()


def flipped(data: Data, seed: int, among: int) -> Labels:
    """A tenth of the labels, each changed to one of the `among` classes most like its own."""
    means = np.array([data.vectors[data.truth == i].mean(0) for i in range(len(data.names))])
    means /= np.linalg.norm(means, axis=1, keepdims=True)
    others = np.argsort(-means @ means.T, axis=1)[:, 1:]
    random = np.random.default_rng(seed)
    chosen = random.permutation(len(data.truth))[: len(data.truth) // 10]
    labels = data.truth.copy()
    labels[chosen] = others[labels[chosen], random.integers(among, size=len(chosen))]
    return labels


def scores(listed: NDArray[np.bool_], wrong: NDArray[np.bool_]) -> tuple[float, float, float]:
    hits = (listed & wrong).sum()
    return hits / max(1, listed.sum()), hits / wrong.sum(), 2 * hits / (listed.sum() + wrong.sum())


def cleanlab(data: Data, labels: Labels) -> tuple[float, float, float]:
    """The best F1 of nine settings, picked with hindsight."""
    results = []
    for strength in (1, 10, 100):
        model = LogisticRegression(C=strength, max_iter=1000)
        chances = cross_val_predict(model, data.vectors, labels, cv=5, method="predict_proba")
        for method in ("prune_by_noise_rate", "both", "confident_learning"):
            listed = find_label_issues(labels, chances, filter_by=method, n_jobs=1)
            results.append(scores(listed, labels != data.truth))
    return max(results, key=lambda result: result[2])


def compare(data: Data, title: str, among: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Mean precision, recall and F1 of Pupil and of cleanlab."""
    ours, theirs = [], []
    for seed in SEEDS:
        labels = flipped(data, seed, among)
        listed = {finding["path"] for finding in data.ask("health", labels)["wrong_labels"]}
        ours.append(scores(np.array([path in listed for path in data.paths]), labels != data.truth))
        theirs.append(cleanlab(data, labels))
    for name, results in (("Pupil", ours), ("cleanlab", theirs)):
        cells = zip(("precision", "recall", "F1"), np.transpose(results), strict=True)
        line = ", ".join(f"{k} {v.mean():.3f} ({v.min():.3f} to {v.max():.3f})" for k, v in cells)
        print(f"{title}, {name}: {line}", flush=True)
    return np.mean(ours, axis=0), np.mean(theirs, axis=0)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, required=True)
    parser.add_argument("--model", default="resnet18")
    parser.add_argument("folder", type=Path)
    args, flags = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as scratch:
        data = Data(args, flags, Path(scratch))
        results = np.array([suggestions(data, seed) for seed in SEEDS])
        right, sure, sure_right = results.mean(axis=0)
        print(f"Five labels per class: {right:.1%} right", end=" ")
        print(f"({results[:, 0].min():.1%} to {results[:, 0].max():.1%})")
        print(f"At least 90% sure: {sure:.1%} of them, of which {sure_right:.1%} are right")
        print("Listed with no label flipped:", len(data.ask("health", data.truth)["wrong_labels"]))
        pairs = [
            compare(data, "At random", len(data.names) - 1),
            compare(data, "To one of the three nearest classes", min(3, len(data.names) - 1)),
            compare(data, "To the nearest class", 1),
        ]
    ahead = all(ours[2] >= theirs[2] for ours, theirs in pairs)
    return 0 if ahead and min(pairs[0][0][:2]) >= LEAST else 1


if __name__ == "__main__":
    sys.exit(main())
