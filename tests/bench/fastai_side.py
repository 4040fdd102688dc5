"""fastai's side of the benchmark: the recipe of its Pets tutorial, with its own weights."""

import time
from unittest import mock

from fastai.vision import all as vision
from job import Job, rate, run
from safetensors.torch import load_file


def loaders(job: Job) -> vision.DataLoaders:
    items = {job.folder / item["path"]: item for item in job.items}
    several = job.has_several_labels()
    block = vision.DataBlock(
        blocks=(vision.ImageBlock, vision.MultiCategoryBlock if several else vision.CategoryBlock),
        get_y=lambda path: items[path]["labels"] if several else items[path]["labels"][0],
        splitter=vision.FuncSplitter(lambda path: items[path]["split"] == "valid"),
        item_tfms=vision.Resize(job.size * 460 // 224),
        batch_tfms=vision.aug_transforms(size=job.size, min_scale=0.75),
    )
    return block.dataloaders(sorted(items), bs=job.batch_size, num_workers=job.workers)


def learner(job: Job, data: vision.DataLoaders) -> vision.Learner:
    metric = vision.accuracy_multi if job.has_several_labels() else vision.accuracy
    if job.model != "resnet18":
        options = job.timm_options()
        made = vision.vision_learner(data, job.model, pretrained=False, metrics=metric, **options)
        return made.remove_cb(vision.ProgressCallback)
    # torchvision's own weights, from their copy on Hugging Face.
    with mock.patch(
        "torchvision.models._api.load_state_dict_from_url", return_value=load_file(job.weights)
    ):
        made = vision.vision_learner(data, vision.resnet18, metrics=metric)
    return made.remove_cb(vision.ProgressCallback)


def fine_tune(job: Job) -> dict[str, float]:
    vision.set_seed(job.seed)
    started = time.perf_counter()
    model = learner(job, loaders(job))
    with model.no_logging():
        model.fine_tune(3)
    return {
        "accuracy": float(model.recorder.values[-1][-1]),
        "seconds": time.perf_counter() - started,
    }


class Stopwatch(vision.Callback):
    """Notes when each step ends, and ends the fit after enough of them."""

    def __init__(self, steps: int) -> None:
        self.steps = steps
        self.ends: list[float] = []

    def after_batch(self) -> None:
        self.ends.append(time.perf_counter())
        if len(self.ends) > self.steps:
            raise vision.CancelFitException


def steps(job: Job) -> dict[str, float]:
    model = learner(job, loaders(job))
    model.unfreeze()
    watch = Stopwatch(job.steps)
    with model.no_logging():
        model.fit_one_cycle(1, 1e-3, cbs=watch)
    return rate(job.steps * job.batch_size, watch.ends[-1] - watch.ends[0])


def loader(job: Job) -> dict[str, float]:
    """fastai keeps nothing between epochs, so any epoch is like the first."""
    vision.torch.set_num_threads(1)
    batches = iter(loaders(job).train)
    next(batches)
    started = time.perf_counter()
    count = sum(len(next(batches)[0]) for _ in range(job.steps))
    return rate(count, time.perf_counter() - started)


def predict(job: Job) -> dict[str, float]:
    model = learner(job, loaders(job))
    files = job.files("valid")
    started = time.perf_counter()
    model.get_preds(dl=model.dls.test_dl(files, num_workers=job.workers))
    return rate(len(files), time.perf_counter() - started)


if __name__ == "__main__":
    run({"fine-tune": fine_tune, "steps": steps, "loader": loader, "predict": predict})
