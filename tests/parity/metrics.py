"""Checks Pupil's metrics against scikit-learn's on the same predictions.

The seeded cases have ties, classes with no images and classes that are never answered.
"""

import argparse
import json
import subprocess
import sys
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import minimize_scalar
from scipy.special import log_expit, log_softmax
from scipy.stats import binomtest
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.dummy import DummyClassifier

CASES = 240
TOLERANCE = 1e-6
Json = dict[str, Any]
Matrix = NDArray[np.float64]
Pairs = Iterator[tuple[str, ArrayLike, ArrayLike]]


def draw(seed: int) -> Json:
    random = np.random.default_rng(seed)
    count, classes = random.choice([1, 2, 7, 60, 300]), random.choice([2, 3, 8])
    multi = seed % 3 == 0
    shares = random.dirichlet(np.ones(classes)) * (random.random(classes) > 0.25) + 1e-12
    if multi:
        truth = random.random((count, classes)) < shares
    else:
        truth = np.eye(classes, dtype=bool)[random.choice(classes, count, p=shares / shares.sum())]
    logits = random.normal(0, 1.5, truth.shape) + (truth - 0.4) * random.uniform(0, 3)
    if seed % 2:
        logits = logits.round()
    if seed % 5 == 0:
        logits[:, -1] = -6
    return {
        "labels": [np.flatnonzero(row).tolist() for row in truth],
        "logits": logits.astype(np.float32).tolist(),
        "threshold": float(random.choice([0.5, 0.3])) if multi else None,
    }


def class_pairs(truth: Matrix, chances: Matrix, answers: Matrix, ours: Json) -> Pairs:
    rows = []
    for i, (y, p, said) in enumerate(zip(truth.T, chances.T, answers.T, strict=True)):
        shares = metrics.precision_recall_fscore_support(y, said, average="binary")[:3]
        precision = metrics.average_precision_score(y, p) if y.any() else np.nan
        rows.append([*shares, metrics.roc_auc_score(y, p), precision])
        if y.any() and not y.all():
            curve = metrics.roc_curve(y, p, drop_intermediate=False)[:2]
            yield "ROC curve", ours["roc"][i], np.transpose(curve)
        if y.any():
            precisions, recalls, _ = metrics.precision_recall_curve(y, p)
            rises = np.flatnonzero(recalls[:-1] > recalls[1:])[::-1]
            corners = np.transpose([recalls[rises], precisions[rises]])
            yield "precision-recall curve", ours["precision_recall"][i][1::2], corners
    yield "per-class precision, recall, F1, AUC and AP", ours["classes"], rows
    yield "mean AUC and AP", ours["macro"][3:], np.nanmean(rows, 0)[3:]
    if truth.any() and not truth.all():
        y, p = truth.ravel(), chances.ravel()
        pooled = [metrics.roc_auc_score(y, p), metrics.average_precision_score(y, p)]
        yield "pooled AUC and AP", ours["pooled"], pooled


def pairs(case: Json, ours: Json) -> Pairs:
    chances, logits = np.array(ours["probabilities"]), np.array(case["logits"])
    count, classes = chances.shape
    truth = np.array([np.isin(range(classes), labels) for labels in case["labels"]], dtype=float)
    multi = case["threshold"] is not None
    if multi:
        y, said = truth, (chances >= case["threshold"]).astype(float)
        yield from class_pairs(truth, chances, said, ours)
        yield "accuracy", ours["accuracy"], 1 - metrics.hamming_loss(y, said)
        yield "loss", ours["loss"], metrics.log_loss(y.ravel(), chances.ravel(), labels=[0, 1])
        right, sure = y.ravel(), chances.ravel()
    else:
        y, said = truth.argmax(1), chances.argmax(1)
        yield from class_pairs(truth, chances, np.eye(classes)[said], ours)
        yield "accuracy", ours["accuracy"], metrics.accuracy_score(y, said)
        yield "loss", ours["loss"], metrics.log_loss(y, chances, labels=range(classes))
        confusion = metrics.confusion_matrix(y, said, labels=range(classes))
        yield "confusion matrix", ours["confusion"], confusion.ravel()
        method = "exact" if count < 10 else "wilson"
        interval = binomtest(int((y == said).sum()), count).proportion_ci(method=method)
        yield "confidence interval (SciPy)", ours["interval"], interval
        right, sure = y == said, chances.max(1)
    yield "exact matches", ours["exact"], metrics.accuracy_score(y, said, normalize=False)
    yield "overall F1", ours["micro_f1"], metrics.f1_score(y, said, average="micro")
    macro = metrics.precision_recall_fscore_support(y, said, average="macro")[:3]
    yield "mean precision, recall and F1", ours["macro"][:3], macro
    guesses = DummyClassifier().fit(logits, y).predict(logits)
    yield "baseline", ours["baseline"], np.mean(guesses == y)
    bands = calibration_curve(right, sure, n_bins=10, pos_label=1)
    yield "calibration curve", ours["bands"], np.transpose(bands)

    def loss(log_sharpness: float) -> float:
        scaled = logits * np.exp(log_sharpness)
        if multi:
            return float(-log_expit(scaled * (2 * truth - 1)).mean())
        return float(-(log_softmax(scaled, 1) * truth).sum(1).mean())

    if ours["exact"] < count:
        best = minimize_scalar(loss, bounds=np.log([1e-4, 100]), options={"xatol": 1e-9})
        yield "loss at the best temperature (SciPy)", loss(-np.log(ours["temperature"])), best.fun


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, required=True)
    cases = [draw(seed) for seed in range(CASES)]
    output = subprocess.check_output(
        [parser.parse_args().bin / "pupil-metrics"], input=json.dumps(cases), text=True
    )
    warnings.simplefilter("ignore")  # of the empty classes
    largest: dict[str, float] = {}
    counts: Counter[str] = Counter()
    for seed, (case, ours) in enumerate(zip(cases, json.loads(output), strict=True)):
        for name, mine, theirs in pairs(case, ours):
            a, b = np.array(mine, dtype=float), np.array(theirs, dtype=float)
            if a.shape != b.shape or not np.allclose(a, b, 0, TOLERANCE, equal_nan=True):
                print(f"Case {seed}, {name}: Pupil has {a}, and its peer {b}")
                return 1
            largest[name] = max(largest.get(name, 0), np.nan_to_num(abs(a - b)).max(initial=0))
            counts[name] += 1
    for name, difference in largest.items():
        print(f"{name}: largest difference {difference:.1e} in {counts[name]} comparisons")
    return 0


if __name__ == "__main__":
    sys.exit(main())
