"""Checks the pixels and axes that Pupil reads against tifffile's and pydicom's.

The files are drawn here, come with pydicom, or are in the real test data, if that is present.
"""

import argparse
import itertools
import json
import os
import subprocess
import sys
import tempfile
import warnings
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pydicom
import tifffile
from numpy.typing import NDArray
from pydicom import pixels

Array = NDArray[Any]
# Decoders of lossy data may round differently, and smooth the colours that JPEG has halved or not.
LOSSY_MEAN = 2.0
PYDICOM_FILES = """CT_small MR_small_implicit MR_small_bigendian MR_small_RLE MR_small_padded
    MR_small_jp2klossless J2K_pixelrep_mismatch 693_J2KI JPEG2000 image_dfl rtdose rtdose_rle
    examples_palette examples_rgb_color examples_jpeg2k ExplVR_BigEnd
    SC_rgb_rle_2frame SC_rgb_rle_16bit SC_rgb_jpeg_dcmtk SC_rgb_small_odd
    SC_ybr_full_422_uncompressed""".split()
# pydicom needs plug-ins for JPEG-LS and lossless JPEG, so it reads the same image in another form.
TWINS = {"MR_small_jpeg_ls_lossless": "MR_small", "SC_rgb_jpeg_gdcm": "SC_rgb_rle"}


@dataclass
class Case:
    kind: str
    path: Path
    values: Array  # time, slice, channel, row, column
    series: int = 0
    lossy: bool = False
    names: list[str] | None = None
    pixel_size: float | None = None
    knows_time: bool = True


def in_order(values: Array, axes: str) -> Array:
    """Every axis that is not time, depth or the plane counts as channels."""
    channels = [i for i, name in enumerate(axes) if name not in "TZYX"]
    size = dict(zip(axes, values.shape, strict=True))
    order = (
        [axes.index(name) for name in "TZ" if name in axes]
        + channels
        + [axes.index(n) for n in "YX"]
    )
    return values.transpose(order).reshape(
        size.get("T", 1), size.get("Z", 1), -1, size["Y"], size["X"]
    )


def tiff_case(kind: str, path: Path, series: int = 0, **facts: object) -> Case:
    with tifffile.TiffFile(path) as tiff:
        own = tiff.series[series]
        return Case(kind, path, in_order(own.asarray(), own.axes), series, **facts)


def drawn_tiffs(folder: Path) -> Iterator[Case]:
    random = np.random.default_rng(1)
    sizes = {"T": 2, "Z": 5, "C": 2, "Y": 37, "X": 50, "S": 3}
    paths = (folder / f"{i}.tif" for i in itertools.count())

    def draw(axes: str, kind: str = "u2") -> Array:
        low, high = {"u1": (0, 256), "i1": (-128, 128), "u2": (0, 4000)}.get(kind, (-2000, 2000))
        return random.integers(low, high, [sizes[name] for name in axes]).astype(kind)

    def write(
        axes: str, kind: str = "u2", about: dict[str, Any] | None = None, **options: object
    ) -> Path:
        options.setdefault("photometric", "rgb" if "S" in axes else "minisblack")
        path = next(paths)
        tifffile.imwrite(
            path, draw(axes, kind), metadata={"axes": axes, **(about or {})}, **options
        )
        return path

    names = ["DAPI", "α-tubulin"]
    about = {"Channel": {"Name": names}, "PhysicalSizeX": 250, "PhysicalSizeXUnit": "nm"}
    for i, order in enumerate(itertools.permutations("TZC")):
        layout = {
            "byteorder": "<>"[i % 2],
            "bigtiff": i % 3 == 0,
            "tile": (16, 16) if i > 2 else None,
        }
        path = write("".join(order) + "YX", about=about, ome=True, compression="zlib", **layout)
        yield tiff_case("OME-TIFF", path, names=names, pixel_size=0.25)
    yield tiff_case("OME-TIFF", write("TZYXS", "u1", ome=True))
    yield tiff_case("OME-TIFF", write("ZSYX", "u1", ome=True, planarconfig="separate"))
    with tifffile.TiffWriter(path := next(paths), ome=True) as writer:
        writer.write(draw("CYX"), metadata={"axes": "CYX"}, subifds=1)
        writer.write(draw("CYX")[:, ::2, ::2], subfiletype=1)
        writer.write(draw("ZYX", "f4")[:, :20], metadata={"axes": "ZYX"})
    yield from (tiff_case("OME-TIFF", path, series) for series in (0, 1))

    about = {"unit": "um", "Labels": names * 10}
    path = write("TZCYX", about=about, imagej=True, resolution=(4, 4), byteorder=">")
    yield tiff_case("ImageJ", path, names=names, pixel_size=0.25)
    yield tiff_case("ImageJ", write("TZCYX", imagej=True, truncate=True))
    yield tiff_case("ImageJ", write("ZYXS", "u1", imagej=True))
    yield tiff_case("ImageJ", write("TYX", "f4", imagej=True))

    for axes, kind in [("CZYX", "i2"), ("ZYX", "i1"), ("TCYX", "f8")]:
        yield tiff_case("tifffile's axes", write(axes, kind))
    yield tiff_case("tifffile's axes", write("ZYXC", planarconfig="contig"))
    tifffile.imwrite(
        path := next(paths), random.integers(0, 256, (37, 50, 4), "u1"), photometric="rgb"
    )
    yield tiff_case("Plain TIFF", path)
    tifffile.imwrite(
        path := next(paths), draw("ZYX", "u1"), resolution=(2e4, 2e4), resolutionunit=3
    )
    yield tiff_case("Plain TIFF", path, pixel_size=0.5)

    for code, axes, kind in [(34712, "YX", "u2"), (33005, "YXS", "u1"), (34712, "YX", "i2")]:
        path = write(
            axes, kind, compression=code, compressionargs={"reversible": True}, tile=(32, 32)
        )
        yield tiff_case("JPEG 2000 in TIFF", path)


def dicom_case(kind: str, path: Path) -> Case:
    data = pydicom.dcmread(path)
    values = data.pixel_array.reshape(
        int(data.get("NumberOfFrames", 1)), data.Rows, data.Columns, -1
    )
    if data.PhotometricInterpretation == "PALETTE COLOR":
        colours = pixels.apply_color_lut(values[..., 0], data)
        values = (colours / (257 if colours.itemsize == 2 else 1)).round().astype("u1")
    elif data.SamplesPerPixel == 1 and (data.BitsStored > 8 or "RescaleSlope" in data):
        values = pixels.apply_modality_lut(values, data).astype("f8")
    syntax = data.file_meta.TransferSyntaxUID
    lossy = syntax.is_compressed and not any(word in syntax.name for word in ("Lossless", "RLE"))
    return Case(kind, path, in_order(values, "ZYXS"), lossy=lossy, knows_time=False)


def found_files() -> Iterator[Case]:
    examples = Path(pydicom.__file__).parent / "data/test_files"
    for name in [*PYDICOM_FILES, *TWINS]:
        case = dicom_case("pydicom's files", examples / f"{TWINS.get(name, name)}.dcm")
        yield replace(case, path=examples / f"{name}.dcm")
    real = (
        Path(os.environ.get("PUPIL_TEST_DATA", Path(__file__).parents[3] / "shared/data"))
        / "instruments"
    )
    if not real.is_dir():
        print("The real test data is absent. Set PUPIL_TEST_DATA to its folder.")
    yield from (dicom_case("Real DICOM", path) for path in sorted(real.glob("*.dcm")))
    yield from (tiff_case("Real TIFF", path) for path in sorted(real.glob("*.tif")))
    yield from (tiff_case("Real slide", path, lossy=True) for path in real.glob("*.svs"))


def answers(tools: Path, requests: list[list[Any]]) -> list[dict[str, Any]]:
    lines = "".join(json.dumps(request) + "\n" for request in requests)
    output = subprocess.run(
        [tools / "pupil-pixels"], input=lines, stdout=subprocess.PIPE, text=True, check=True
    )
    return [json.loads(line) for line in output.stdout.splitlines()]


def compare(case: Case, tools: Path, out: Path) -> tuple[int, float, list[str]]:
    """Gives the number of planes compared, their largest mean difference, and what is wrong."""
    [first] = answers(tools, [[str(case.path), case.series, 0, 0, str(out)]])
    if "error" in first:
        return 0, 0, [first["error"]]
    values = case.values
    if not case.knows_time and first["sizes"][0] > 1:
        values = values.swapaxes(0, 1)
    if first["sizes"] != list(values.shape):
        return 0, 0, [f"axes {first['sizes']} for {values.shape}"]
    wrong = []
    if case.names is not None and first["channel_names"] != case.names:
        wrong.append(f"channel names {first['channel_names']}")
    if case.pixel_size is not None and not np.isclose(first["pixel_size"] or 0, case.pixel_size):
        wrong.append(f"pixel size {first['pixel_size']}")
    views = [(t, z) for t in range(values.shape[0]) for z in range(-1, values.shape[1])]
    requests = [[str(case.path), case.series, z, t, f"{out}.{t}.{z}"] for t, z in views]
    worst = 0.0
    for (t, z), answer in zip(views, answers(tools, requests), strict=True):
        if "error" in answer:
            return 0, 0, [answer["error"]]
        wanted = (values[t].max(axis=0) if z < 0 else values[t, z]).astype("f4")
        read = np.fromfile(f"{out}.{t}.{z}", "f4").reshape(wanted.shape)
        difference = np.abs(
            (read.round() if wanted.max() < 256 and values.itemsize == 1 else read) - wanted
        )
        worst = max(worst, float(difference.mean()))
        if not (difference.mean() <= LOSSY_MEAN if case.lossy else difference.max() == 0):
            wrong.append(f"time {t}, slice {z}: off by {difference.mean():.3g} on average")
    return len(views) * values.shape[2], worst, wrong


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, required=True)
    tools = parser.parse_args().bin
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor(2) as pool:
        folder = Path(name)
        cases = [*drawn_tiffs(folder), *found_files()]
        results = list(
            pool.map(lambda i: compare(cases[i], tools, folder / f"out{i}"), range(len(cases)))
        )
    print(f"{'':20}{'images':>7}{'planes':>7}{'exact':>7}  largest mean difference")
    for kind, count in Counter(case.kind for case in cases).items():
        own = [result for case, result in zip(cases, results, strict=True) if case.kind == kind]
        exact = sum(worst == 0 and not wrong for _, worst, wrong in own)
        print(
            f"{kind:20}{count:7}{sum(r[0] for r in own):7}{exact:7}  {max(r[1] for r in own):.3g}"
        )
    for case, (_, _, wrong) in zip(cases, results, strict=True):
        for problem in wrong[:2]:
            print(f"{case.kind}, {case.path.name}: {problem}")
    sys.exit(any(wrong for _, _, wrong in results))


if __name__ == "__main__":
    main()
