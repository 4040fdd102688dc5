"""Folders made from a scanned one. Each keeps its split in `train` and `valid`, and has a table."""

import csv
import random
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from PIL import Image, ImageChops

Items = list[dict[str, Any]]


def lay_out(
    source: Path, items: Items, folder: Path, put: Callable[[Path, Path], None]
) -> list[str]:
    """Gives the arguments with which pupil-cli reads the new folder."""
    paths = [
        Path(item["split"], f"{number}{Path(item['path']).suffix}")
        for number, item in enumerate(items)
    ]
    for path in paths:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor() as pool:
        list(pool.map(put, [source / item["path"] for item in items], [folder / p for p in paths]))
    table = folder.with_suffix(".csv")
    with table.open("w", newline="", encoding="utf-8") as file:
        rows = [
            (p.as_posix(), ";".join(item["labels"])) for p, item in zip(paths, items, strict=True)
        ]
        csv.writer(file).writerows([("image", "labels"), *rows])
    return [str(folder), "--label-table", str(table), "--label-delimiter", ";", "--split-folders"]


def relabelled(source: Path, items: Items, folder: Path) -> list[str]:
    """The same files, with every fiftieth training image given another image's labels."""
    draw = random.Random(1)
    changed = [
        item | {"labels": draw.choice(items)["labels"]}
        if item["split"] == "train" and number % 50 == 0
        else item
        for number, item in enumerate(items)
    ]
    return lay_out(source, changed, folder, lambda old, new: new.symlink_to(old.resolve()))


def tenfold(source: Path, items: Items, folder: Path) -> list[str]:
    """Ten crops of each image, so that no cache can serve one with another."""

    def crop(old: Path, new: Path) -> None:
        draw = random.Random(new.name)
        with Image.open(old) as image:
            width, height = image.size
            left, top = (draw.uniform(0, 0.15) * side for side in image.size)
            part = image.convert("RGB").crop((left, top, left + 0.85 * width, top + 0.85 * height))
            part.save(new, quality=90)

    return lay_out(source, items * 10, folder, crop)


def twelve_megapixels(source: Path, items: Items, folder: Path) -> list[str]:
    """Every tenth image of each split at 4000 x 3000, with grain for a camera's file size."""
    size = (4000, 3000)
    grain = Image.effect_noise(size, 5).convert("RGB")

    def enlarge(old: Path, new: Path) -> None:
        with Image.open(old) as image:
            large = image.convert("RGB").resize(size, Image.Resampling.BILINEAR)
            ImageChops.add(large, grain, offset=-128).save(new, quality=92)

    few = sorted(items, key=lambda item: (item["split"], item["labels"]))[::10]
    return lay_out(source, few, folder, enlarge)
