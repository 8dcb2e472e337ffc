"""The recipes for images."""

import io
import json
from contextlib import redirect_stdout

import numpy as np
from cases import Case, grows, job
from faster_coco_eval import COCO as FasterCOCO
from faster_coco_eval import COCOeval_faster
from inputs import saved
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval
from sklearn.metrics import confusion_matrix

from fourfold.recipes import count_boxes, count_masks, read_coco

SIZES = {"images": (30, 1_000), "boxes": (5, 40), "classes": (2, 20), "draws": 3}
COCO_TOOLS = {"pycocotools": (COCO, COCOeval), "faster-coco-eval": (FasterCOCO, COCOeval_faster)}


def detections(rng, images, boxes, classes):
    """The paths of a file of annotations and a file of results, with about as many boxes."""
    size = images * boxes
    true_boxes = np.c_[rng.uniform(0, 500, (size, 2)), rng.uniform(20, 120, (size, 2))]
    image, label = (
        rng.integers(images, size=size).tolist(),
        rng.integers(classes, size=size).tolist(),
    )
    annotations = [
        {"id": i + 1, "image_id": image[i], "category_id": label[i], "bbox": box}
        | {"area": 1, "iscrowd": 0}
        for i, box in enumerate(true_boxes.round(2).tolist())
    ]
    results = [
        {"image_id": image[i], "category_id": label[i], "score": round(rng.random(), 5)}
        | {"bbox": (true_boxes[i] + rng.uniform(-12, 12, 4)).round(2).tolist()}
        for i in rng.integers(size, size=size)
    ]
    data = {
        "images": [{"id": i, "width": 640, "height": 640} for i in range(images)],
        "categories": [{"id": i, "name": f"class {i}"} for i in range(classes)],
        "annotations": annotations,
    }
    return saved(json.dumps(data)), saved(json.dumps(results))


def loaded(tool, paths):
    with redirect_stdout(io.StringIO()):
        truth = COCO_TOOLS[tool][0](str(paths[0]))
        return truth, truth.loadRes(str(paths[1]))


def their_recall(tool, truth, found):
    """At one IoU, one range of areas and one limit on boxes, which is the least work they do."""
    with redirect_stdout(io.StringIO()):
        evaluation = COCO_TOOLS[tool][1](truth, found, "bbox")
        settings = evaluation.params
        settings.iouThrs, settings.maxDets = np.array([0.5]), [1000]
        settings.areaRng, settings.areaRngLbl = [[0, 1e10]], ["all"]
        evaluation.evaluate()
        evaluation.accumulate()
    recalls = evaluation.eval["recall"]
    return recalls[recalls >= 0].mean()


def our_recall(inputs):
    return count_boxes(*inputs, min_iou=0.5, min_score=0).macro.recall


@job(
    "Matching boxes", **SIZES, note="The peers match at one IoU, and also trace each class's curve."
)
def matching(rng, images, boxes, classes):
    paths = detections(rng, images, boxes, classes)
    inputs, theirs = read_coco(*paths), {tool: loaded(tool, paths) for tool in COCO_TOOLS}
    peers = {tool: lambda tool=tool: their_recall(tool, *theirs[tool]) for tool in COCO_TOOLS}
    return Case(lambda: our_recall(inputs), peers)


grows("Matching boxes", matching, 200, per="images", boxes=10, classes=10)


@job("Matching boxes, from COCO files", **SIZES)
def matching_from_files(rng, images, boxes, classes):
    paths = detections(rng, images, boxes, classes)
    peers = {
        tool: lambda tool=tool: their_recall(tool, *loaded(tool, paths)) for tool in COCO_TOOLS
    }
    return Case(lambda: our_recall(read_coco(*paths)), peers)


@job(
    "The confusion matrix of masks",
    images=(5, 30),
    side=(128, 1_024),
    classes=(2, 20),
    draws=3,
    note="NumPy is one bincount for each image, with no checks. The masks are made of patches.",
)
def masks(rng, images, side, classes):
    def draw(values):
        """Patches of twelve by twelve, with wavy edges."""
        y, x = np.indices((side, side)) * 11 / side
        rows, columns = (y + np.sin(x) ** 2).astype(int), (x + np.sin(y) ** 2).astype(int)
        return rng.choice(values, (images, 12, 12)).astype(np.uint8)[:, rows, columns].copy()

    actual, predicted = draw([*range(classes), 255]), draw(classes)[:, ::-1, ::-1].copy()

    def pooled(count):
        each = zip(actual, predicted, actual != 255, strict=True)
        return sum(count(a[keep], p[keep]) for a, p, keep in each).reshape(classes, classes)

    peers = {
        "numpy": lambda: pooled(
            lambda a, p: np.bincount(a.astype(int) * classes + p, None, classes**2)
        ),
        "scikit-learn": lambda: pooled(lambda a, p: confusion_matrix(a, p, labels=range(classes))),
    }
    return Case(lambda: sum(count_masks(actual, predicted, range(classes), 255)).matrix, peers)
