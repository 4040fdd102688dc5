"""timm's networks in ONNX Runtime and OpenVINO, on ready tensors.

Each runtime has its default settings, and the batch that suits it best of 1, 4 and 16. OpenVINO
takes bf16 where the processor has it, so it is timed in fp32 too.
"""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import openvino
import timm
import torch
from job import Job, median_rate, run
from onnxruntime.quantization import quantize_dynamic

IMAGES = 16


def exported(job: Job, folder: str) -> Path:
    model = timm.create_model(job.model, num_classes=0, **job.timm_options()).eval()
    path = Path(folder) / "model.onnx"
    example = (torch.zeros(1, 3, job.size, job.size),)
    axes = {"input": {0: "batch"}}
    torch.onnx.export(model, example, path, input_names=["input"], dynamic_axes=axes, dynamo=False)
    return path


def at_its_best(job: Job, prepare: Callable[[int], Callable[[Any], object]]) -> dict[str, float]:
    def rate_with(batch: int) -> dict[str, float]:
        infer = prepare(batch)
        pixels = np.random.default_rng(0).random((batch, 3, job.size, job.size), np.float32)
        return median_rate(IMAGES, lambda: [infer(pixels) for _ in range(IMAGES // batch)])

    return max(map(rate_with, (1, 4, 16)), key=lambda result: result["images_per_second"])


def in_onnx_runtime(job: Job, int8: bool) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        path = exported(job, folder)
        if int8:
            quantize_dynamic(path, path, op_types_to_quantize=["MatMul"])
        session = onnxruntime.InferenceSession(path)
    return at_its_best(job, lambda _: lambda pixels: session.run(None, {"input": pixels}))


def in_openvino(job: Job, settings: dict[str, str]) -> dict[str, float]:
    core = openvino.Core()
    with tempfile.TemporaryDirectory() as folder:
        model = core.read_model(exported(job, folder))

    def compiled(batch: int) -> openvino.CompiledModel:
        model.reshape([batch, 3, job.size, job.size])
        return core.compile_model(model, "CPU", settings)

    return at_its_best(job, compiled)


if __name__ == "__main__":
    run(
        {
            "ONNX Runtime, fp32": partial(in_onnx_runtime, int8=False),
            "ONNX Runtime, int8": partial(in_onnx_runtime, int8=True),
            "OpenVINO, fp32": partial(in_openvino, settings={"INFERENCE_PRECISION_HINT": "f32"}),
            "OpenVINO, its default": partial(in_openvino, settings={}),
        }
    )
