"""Segmentation masks."""

from collections.abc import Iterable, Mapping
from secrets import randbits
from typing import Any

import numpy as np

from .. import Confusion
from .items import Array, Rows, as_array, as_list, named_classes, pair_rows

# These mark the object in a black and white image, and unlabelled pixels in many data sets.
WHITES = (255, 65535)


def count_masks(
    actual: Rows,
    predicted: Rows,
    classes: Iterable[Any] | Mapping[Any, Any],
    ignore: float | Iterable[float] = (),
    dimensions: int = 2,
) -> list[Confusion]:
    """Count the pixels of segmentation masks, image by image.

    Parameters
    ----------
    actual, predicted : list or dict
        A label map for each image: an array with the class number of each pixel, and no axis for
        channels. Two dicts of masks are joined by their keys.
    classes : list or dict
        Every class number, including the background's, or a dict from each number to the name
        that reports should show.
    ignore : int or list of int, optional
        The values that mark unlabelled pixels in the actual masks. Those pixels are dropped.
    dimensions : int, optional
        The number of axes in one mask. Set it for scans that are volumes.

    Returns
    -------
    list of Confusion
        A result for each image, in the order of ``actual``, in which a case is a pixel. Their
        ``sum`` pools the pixels, and its confidence intervals treat each image as a cluster. A
        class's ``f1`` is its Dice coefficient, and its ``jaccard`` is its IoU.

    Examples
    --------
    >>> from fourfold.recipes import count_masks
    >>> truth = [[0, 1, 1], [0, 1, 1]]
    >>> found = [[0, 0, 1], [0, 1, 1]]
    >>> images = count_masks([truth], [found], classes=[0, 1])
    >>> sum(images)[1].jaccard
    0.75
    """
    values, names = named_classes(classes)
    ignored = set(as_list(ignore) if np.iterable(ignore) else [ignore])
    ignores_nan = any(value != value for value in ignored)
    for value in ignored.intersection(values):
        raise ValueError(
            f"{value} is in both classes and ignore, and ignoring a class would hide the false "
            "positives on its pixels. If it marks the background or an object, leave it out of "
            "ignore. If it marks pixels that nobody labelled, leave it out of classes"
        )
    rows = pair_rows(actual, predicted, None, "image")
    name_of = dict(zip(values, names, strict=True))
    images = []
    true_values: set[Any] = set()
    predicted_values: set[Any] = set()
    for row, pair in enumerate(zip(rows.actual, rows.predicted, strict=True)):
        truth, found = map(as_array, pair)
        if truth.shape != found.shape or truth.ndim != dimensions:
            raise ValueError(
                f"{rows.place('actual', row)} has the shape {truth.shape} and its prediction has "
                f"{found.shape}; pass lists of label maps of matching sizes, each with "
                f"dimensions={dimensions} axes and none for channels"
            )
        cells = _count_pairs(truth.ravel(), found.ravel())
        true_values.update(real for real, _, _ in cells)
        predicted_values.update(given for _, given, _ in cells)
        cells = [c for c in cells if not (c[0] in ignored or (ignores_nan and c[0] != c[0]))]
        try:
            real, given = ([name_of[cell[side]] for cell in cells] for side in (0, 1))
        except KeyError as value:
            side = "predicted" if all(cell[0] in name_of for cell in cells) else "actual"
            raise ValueError(
                f"{rows.place(side, row)} has the value {value}, which is not in classes. Turn "
                "probabilities into classes first. If the masks have one kind of object and this "
                "value marks it, pass mask > 0 for each mask. If it marks true pixels that nobody "
                "labelled, give it as ignore=. If it is the background or another class, list it"
            ) from None
        pixels = np.array([cell[2] for cell in cells], np.int64)
        image = np.full(len(cells), randbits(52))  # keeps apart the images of separate calls
        images.append(Confusion.from_labels(real, given, labels=names, times=pixels, groups=image))
    _require_visible_objects(true_values, predicted_values, ignored)
    return images


def _require_visible_objects(actual: set[Any], predicted: set[Any], ignored: set[Any]) -> None:
    """Refuse black and white masks whose object could never be found, given the values seen."""
    for white in WHITES:
        if white in ignored and actual == {0, white}:
            raise ValueError(
                f"the actual masks hold only 0 and {white}, so ignoring {white} leaves no object "
                "to find. If it marks the object, pass mask > 0 for each mask, and leave out "
                "ignore=. If these images really have no object, pass "
                f"np.where(mask == {white}, 254, mask) with ignore=254"
            )
        if actual ^ predicted == {1, white} and len(actual) == len(predicted) == 2:
            raise ValueError(
                f"one set of masks marks the object with 1, and the other with {white}; pass "
                "mask > 0 for each mask, with the classes 0 and 1"
            )


def _count_pairs(truth: Array, found: Array) -> list[tuple[Any, Any, int]]:
    """Each pair of an actual and a predicted value that occurs, with its number of pixels."""
    if not len(truth):
        return []
    # Neighbouring pixels mostly agree, so runs of them are far fewer than the pixels themselves.
    is_start = np.ones(len(truth) + 1, bool)
    np.not_equal(truth[1:], truth[:-1], out=is_start[1:-1])
    is_start[1:-1] |= found[1:] != found[:-1]
    bounds = np.flatnonzero(is_start)
    starts, lengths = bounds[:-1], bounds[1:] - bounds[:-1]
    (real, rows), (given, columns) = _as_codes(truth[starts]), _as_codes(found[starts])
    keys, cells = _as_codes(rows * len(given) + columns)
    pixels = np.bincount(cells, lengths)
    occur = np.flatnonzero(pixels)
    rows, columns = np.divmod(keys[occur], len(given))
    counts = pixels[occur].astype(int).tolist()
    return list(zip(real[rows].tolist(), given[columns].tolist(), counts, strict=True))


def _as_codes(values: Array) -> tuple[Array, Array]:
    """Sorted values that include all of these, and the position of each of these among them."""
    if values.dtype.kind in "biu":
        low, high = int(values.min()), int(values.max())
        if high - low < 1 << 16:  # small integers need no sorting
            return np.arange(low, high + 1), values.astype(np.intp) - low
    return np.unique(values, return_inverse=True)
