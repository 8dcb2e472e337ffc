"""A detector's bounding boxes."""

from collections.abc import Iterable, Mapping
from itertools import chain, repeat
from typing import Any

import numpy as np

from .. import PerClass
from .items import (
    Array,
    Items,
    Paired,
    Rows,
    as_array,
    as_list,
    count_by_class,
    named_classes,
    pair_rows,
    row_of_each,
)
from .matching import Regions, find_overlaps, match

KEYS = {"actual": ("boxes", "labels"), "predicted": ("boxes", "labels", "scores")}


def count_boxes(
    actual: Rows,
    predicted: Rows,
    classes: Iterable[Any] | Mapping[Any, Any],
    *,
    min_iou: float,
    min_score: float,
    groups: Any = None,
) -> PerClass:
    """Match predicted boxes with true ones by the rules of COCO, and count them by class.

    Parameters
    ----------
    actual, predicted : list or dict
        A dict for each image, as torchvision's detectors use. Its ``"boxes"`` are the corners
        (left, top, right, bottom) of each box, and its ``"labels"`` are their classes. A
        prediction also has ``"scores"``, and the truth may have ``"iscrowd"``. Two dicts of
        images are joined by their keys.
    classes : list or dict
        Every class, or a dict from each label to the name that reports should show.
    min_iou : float
        The least intersection over union (IoU) that counts as a match. A half is usual.
    min_score : float
        The threshold. A predicted box is kept if its score is at least this.
    groups : list or dict, optional
        An ID for each image, if several come from one source, as the frames of a video do.

    Returns
    -------
    PerClass
        The counts of each class, which have no true negatives. Confidence intervals treat each
        image, or each group, as a cluster.

    Notes
    -----
    Predictions are taken in order of score. Each matches the free true box of its class with
    which it has the highest IoU, so a duplicate is a false positive. A crowd does not have to be
    found, and an unmatched prediction is ignored if a share of at least ``min_iou`` of it lies in
    a crowd of its class. Unlike pycocotools, this sets no limit on the boxes in an image.

    Examples
    --------
    >>> from fourfold.recipes import count_boxes
    >>> truth = {"boxes": [(0, 0, 10, 8)], "labels": ["car"]}
    >>> found = {
    ...     "boxes": [(0, 0, 11, 8), (1, 1, 10, 8)],
    ...     "labels": ["car", "car"],
    ...     "scores": [0.9, 0.8],
    ... }
    >>> boxes = count_boxes(
    ...     [truth], [found], ["car"], min_iou=0.5, min_score=0.5
    ... )
    >>> boxes["car"]
    Counts(tp=1, fp=1, fn=0)
    """
    if not 0 < min_iou <= 1:
        raise ValueError(f"min_iou must be above 0 and at most 1, as in 0.5, but got {min_iou}")
    if np.isnan(min_score):
        raise ValueError("min_score is nan; to keep every box, pass -math.inf")
    if any(isinstance(side, Mapping) and "boxes" in side for side in (actual, predicted)):
        raise TypeError("pass a dict for each image, in a list, as in [actual] and [predicted]")
    rows = pair_rows(actual, predicted, groups, "image")
    labels, names = named_classes(classes)
    truth, found = (_read_boxes(rows, side, labels) for side in KEYS)
    _require_same_images(rows)
    _require_same_units(truth, found)
    is_crowd = _read_crowds(rows)
    scores, is_kept = _read_scores(rows, min_score)

    objects, crowds = (truth.select(np.flatnonzero(x)) for x in (~is_crowd, is_crowd))
    found = found.select(np.flatnonzero(is_kept))
    partner = match_by_score(objects, found, scores[is_kept], min_iou)
    is_counted = np.ones(len(partner), bool)
    if is_crowd.any():
        is_counted[find_overlaps(crowds, found, min_iou, of_predicted=True).predicted] = False
    counted = np.flatnonzero(is_counted | (partner >= 0))
    true_items, items = _as_items(objects, found.select(counted), partner[counted])
    return count_by_class(
        true_items, items, len(rows.names), names, labels=names, groups=rows.groups
    )


def match_by_score(objects: Regions, found: Regions, scores: Array, min_iou: float) -> Array:
    """For each predicted box, the position of the true box that it matches, or else -1."""
    overlaps = find_overlaps(objects, found, min_iou)
    i, j = overlaps.actual, overlaps.predicted
    # As in pycocotools, equal scores go to the earlier prediction, and equal IoUs to the later box.
    return match(overlaps, (-scores[j], j, -overlaps.iou, -i), len(scores))


def _as_items(actual: Regions, predicted: Regions, partner: Array) -> tuple[Items, Items]:
    """Number the boxes within each image, so that the two of a match share their number."""
    true_numbers, numbers = (
        np.arange(len(side.row)) - side.row.searchsorted(side.row) for side in (actual, predicted)
    )
    true_numbers, numbers = 2 * true_numbers, 2 * numbers + 1  # even and odd never coincide
    matched = partner >= 0
    numbers[matched] = true_numbers[partner[matched]]
    truth = Items(actual.row, true_numbers, actual.label)
    return truth, Items(predicted.row, numbers, predicted.label)


def _read_boxes(rows: Paired, side: str, classes: list[Any]) -> Regions:
    corners, labels = [np.empty((0, 4))], []
    for row, image in enumerate(getattr(rows, side)):
        if not hasattr(image, "keys") or not all(map(image.__contains__, KEYS[side])):
            raise TypeError(
                f"{rows.place(side, row)} needs the keys {KEYS[side]}; pass a dict for each image, "
                "with the true boxes as the first argument"
            )
        boxes, named = as_array(image["boxes"]), as_list(image["labels"])
        if boxes.shape == (len(named), 4):
            corners.append(boxes)
        elif boxes.size or named:
            raise ValueError(
                f"{rows.place(side, row)} has {len(named)} labels and boxes of shape "
                f"{boxes.shape}; each label needs a box of four numbers"
            )
        labels.append(named)
    row_of = row_of_each(list(map(len, labels)))
    table = np.concatenate(corners).T.astype(float, order="C")
    low, high = table[:2], table[2:]
    for k in np.flatnonzero(~((low <= high).all(axis=0) & np.isfinite(table).all(axis=0)))[:1]:
        raise ValueError(
            f"{rows.place(side, row_of[k])} has the box {table[:, k].tolist()}, which is not "
            "(left, top, right, bottom). From (x, y, width, height), make (x, y, x + width, "
            "y + height); if x and y are the centre, as in YOLO's files, subtract half the width "
            "and height from them first"
        )
    position = {label: i for i, label in enumerate(classes)}
    flat = list(chain.from_iterable(labels))
    codes = np.fromiter(map(position.get, flat, repeat(-1)), np.intp, len(flat))
    for k in np.flatnonzero(codes < 0)[:1]:
        raise ValueError(
            f"{rows.place(side, row_of[k])} has the label {flat[k]!r}, which is not in classes. "
            "Compare the model's list of classes with the data set's. If they spell or number "
            "them differently, such as from 0 and from 1, convert all the predicted labels to the "
            "data set's, and list those. Only if they agree, add this label to classes"
        )
    return Regions(row_of, codes, low, high)


def _read_crowds(rows: Paired) -> Array:
    flags = [np.zeros(0, bool)]
    for row, image in enumerate(rows.actual):
        size = len(image["labels"])
        flags.append(as_array(image["iscrowd"]) if "iscrowd" in image else np.zeros(size, bool))
        if flags[-1].shape != (size,) or flags[-1].dtype.kind not in "biuf":
            raise ValueError(f"{rows.place('actual', row)} needs an iscrowd of 0 or 1 for each box")
    return np.concatenate(flags) > 0


def _read_scores(rows: Paired, min_score: float) -> tuple[Array, Array]:
    """The score of each predicted box, and whether the threshold keeps it."""
    scores, kept = [np.zeros(0)], [np.zeros(0, bool)]
    for row, image in enumerate(rows.predicted):
        given = image["scores"]
        scores.append(own := as_array(given))
        if own.shape != (len(image["labels"]),) or own.dtype.kind not in "biuf":
            raise ValueError(f"in {rows.place('predicted', row)}, each box needs a score: {given}")
        # The scores' own library compares them, in their own precision.
        kept.append(as_array((given if hasattr(given, "dtype") else own) >= min_score))
    joined = np.concatenate(scores)
    if np.isnan(joined).any():
        row = next(row for row, own in enumerate(scores[1:]) if np.isnan(own).any())
        raise ValueError(
            f"in {rows.place('predicted', row)}, each box needs a score, but one is nan"
        )
    return joined, np.concatenate(kept) & (joined > -np.inf)


def _require_same_images(rows: Paired) -> None:
    for row, (truth, found) in enumerate(zip(rows.actual, rows.predicted, strict=True)):
        if "image_id" in found and "image_id" in truth and truth["image_id"] != found["image_id"]:
            raise ValueError(
                f"{rows.place('actual', row)} has the image_id {truth['image_id']!r}, but its "
                f"prediction has {found['image_id']!r}; to join them by ID, pass each argument as "
                "a dict from the image's ID to the image"
            )


def _require_same_units(truth: Regions, found: Regions) -> None:
    small, large = sorted(side.high.max(initial=0) for side in (truth, found))
    if 0 < small < 2 and large > 10 * small:
        raise ValueError(
            "one set of boxes is in fractions of the image, and the other is in pixels; multiply "
            "the fractions by the width and height of their image"
        )
