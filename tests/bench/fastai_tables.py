"""fastai's side of tables.py: tabular_learner and collab_learner, each trained with one cycle.

It is timed from reading the file to the last validation, without Python's start and the imports.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import pandas as pd
from fastai import collab
from fastai.tabular import all as tabular


def on_table(path: str, scan: dict[str, Any]) -> dict[str, float]:
    def named(kind: str) -> list[str]:
        names = [column["name"] for column in scan["columns"] if column["kind"] == kind]
        return [name for name in names if name != scan["target"]]

    data = tabular.TabularPandas(
        pd.read_csv(path, na_values="?"),
        procs=[tabular.Categorify, tabular.FillMissing, tabular.Normalize],
        cat_names=named("category"),
        cont_names=named("number"),
        y_names=scan["target"],
        y_block=tabular.CategoryBlock(),
        splits=(scan["train_rows"], scan["valid_rows"]),
    )
    learner = tabular.tabular_learner(data.dataloaders(), metrics=tabular.accuracy)
    with learner.no_bar(), learner.no_logging():
        learner.fit_one_cycle(2)
    return {"accuracy": float(learner.recorder.values[-1][-1])}


def on_ratings(path: str, scan: dict[str, Any]) -> dict[str, float]:
    frame = pd.read_csv(path)
    data = collab.TabularCollab(
        frame,
        [tabular.Categorify],
        list(frame.columns[:2]),
        y_names=[scan["target"]],
        y_block=tabular.TransformBlock(),
        splits=(scan["train_rows"], scan["valid_rows"]),
    )
    learner = collab.collab_learner(
        data.dataloaders(), n_factors=50, y_range=(0, 5.5), metrics=tabular.rmse
    )
    with learner.no_bar(), learner.no_logging():
        learner.fit_one_cycle(5, 5e-3, wd=0.1)
    return {"rmse": float(learner.recorder.values[-1][-1])}


def main() -> None:
    path, scan_file, seed = sys.argv[1:]
    scan = json.loads(Path(scan_file).read_text())
    tabular.set_seed(int(seed))
    started = time.perf_counter()
    metrics = (on_table if scan["task"] == "table" else on_ratings)(path, scan)
    print(json.dumps({"metrics": metrics, "seconds": time.perf_counter() - started}))


if __name__ == "__main__":
    main()
