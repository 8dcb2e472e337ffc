"""COCO's JSON files of annotations and results."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain, pairwise
from operator import itemgetter
from os import PathLike
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from .boxes import match_by_score
from .items import Array
from .matching import Regions

Record: TypeAlias = dict[str, Any]

MOST_OUTSIDE = 0.02  # a detector may put the odd box beyond the edge of an image
FEWEST_RENUMBERED = 5  # boxes that it takes to suspect that a number means another class


class Boxes(NamedTuple):
    """The boxes of one file, in the order of their images."""

    regions: Regions
    values: Array  # the scores of results, or the iscrowd of annotations


def read_coco(
    annotations_path: str | PathLike[str],
    results_path: str | PathLike[str],
    *,
    categories: Sequence[Any] | Mapping[Any, Any] | None = None,
) -> tuple[list[Record], list[Record], list[Any]]:
    """Read the true and the predicted boxes from files in COCO's format.

    Parameters
    ----------
    annotations_path : str or path
        A JSON file with ``images``, ``annotations`` and ``categories``.
    results_path : str or path
        A JSON file with a list of results, each of which has an ``image_id``, a ``category_id``,
        a ``bbox`` and a ``score``. It may also be laid out like a file of annotations.
    categories : dict or list, optional
        The name of each ``category_id`` in the results, if the model numbers its classes in its
        own way. A list gives the names in order, for a model that counts from 0.

    Returns
    -------
    actual, predicted : list of dict
        The boxes of each image in the annotations, as corners.
    classes : list
        The names of the classes. These three are the first arguments of :func:`count_boxes`.

    Notes
    -----
    Classes are joined by their names, and images by their file names, wherever the results give
    them. Otherwise the results must use the annotations' IDs. Results that give no names are
    refused if the boxes of one class keep landing on the objects of another, since the files then
    seem to number their classes differently. Pass ``categories`` to say what the numbers mean.

    Examples
    --------
    >>> import json, tempfile
    >>> from pathlib import Path
    >>> from fourfold.recipes import count_boxes, read_coco
    >>> box = {"image_id": 1, "category_id": 3, "bbox": [2, 2, 8, 6]}
    >>> data = {
    ...     "images": [{"id": 1}],
    ...     "annotations": [box],
    ...     "categories": [{"id": 3, "name": "car"}],
    ... }
    >>> folder = Path(tempfile.mkdtemp())
    >>> paths = folder / "truth.json", folder / "results.json"
    >>> _ = paths[0].write_text(json.dumps(data))
    >>> _ = paths[1].write_text(json.dumps([box | {"score": 0.9}]))
    >>> inputs = read_coco(*paths)
    >>> count_boxes(*inputs, min_iou=0.5, min_score=0.5)["car"]
    Counts(tp=1, fp=0, fn=0)
    """
    data, results = _load(annotations_path), _load(results_path)
    if not {"images", "annotations", "categories"} <= data.keys():
        raise ValueError(
            f"{annotations_path} needs images, annotations and categories; pass the file of true "
            "boxes first, and the results second"
        )
    try:
        images, names = data["images"], _class_names(data)
        classes = list(dict.fromkeys(names.values()))
        annotations = data["annotations"]
        truth = _read_boxes(
            annotations_path,
            annotations,
            images,
            _image_rows(annotations_path, _field(annotations, "image_id"), _rows_by_id(images)),
            _class_codes(annotations_path, _field(annotations, "category_id"), names, classes),
            [record.get("iscrowd") or 0 for record in annotations],
        )
    except KeyError as key:
        raise ValueError(f"{annotations_path} has an entry with no {key}") from None
    try:
        records = results["annotations"]
        can_join = categories is not None or _has_names(data)
        own_names = _result_names(results, categories) if can_join else None
        found = _read_boxes(
            results_path,
            records,
            images,
            _result_rows(results_path, results, images),
            _class_codes(results_path, _field(records, "category_id"), own_names or names, classes),
            _field(records, "score"),
        )
    except KeyError as key:
        fix = "; if the boxes have no scores, give each a score of 1" * (key.args == ("score",))
        raise ValueError(f"{results_path} has an entry with no {key}{fix}") from None
    if not own_names:
        _require_same_numbering(truth, found, classes)
    actual = _by_image(truth, "iscrowd", images, classes)
    return actual, _by_image(found, "scores", images, classes), classes


def _load(path: str | PathLike[str]) -> Record:
    try:
        content = json.loads(Path(path).read_bytes())
    except ValueError as error:
        raise ValueError(f"{path} is not a single JSON document: {error}") from None
    return content if isinstance(content, dict) else {"annotations": content}


def _field(records: list[Record], key: str) -> list[Any]:
    return list(map(itemgetter(key), records))


def _has_names(data: Record) -> bool:
    return any(entry.get("name") for entry in data.get("categories", []))


def _class_names(data: Record) -> dict[Any, Any]:
    """The name of each category. Categories that are in use and share a name stay apart."""
    if not _has_names(data):
        return {entry["id"]: entry["id"] for entry in data["categories"]}
    names = {entry["id"]: entry.get("name") or str(entry["id"]) for entry in data["categories"]}
    used = set(_field(data["annotations"], "category_id"))
    uses = Counter(name for number, name in names.items() if number in used)
    return {n: f"{name} ({n})" if uses[name] > 1 else name for n, name in names.items()}


def _result_names(results: Record, categories: Any) -> dict[Any, Any] | None:
    """What the results' numbers mean, if the user or the file says so."""
    if categories is not None:
        return dict(categories if isinstance(categories, Mapping) else enumerate(categories))
    if _has_names(results):
        return _class_names(results)
    records = results["annotations"]
    if records and "category_name" in records[0]:
        return {record["category_id"]: record["category_name"] for record in records}
    return None


def _class_codes(path: Any, numbers: list[Any], names: dict[Any, Any], classes: list[Any]) -> Array:
    position, codes = {name: i for i, name in enumerate(classes)}, {}
    for number in dict.fromkeys(numbers):
        if number not in names:
            raise ValueError(
                f"{path} has the category_id {number!r}, which is not among the categories "
                f"{_some(list(names))}. If the model numbers its classes in its own way, such as "
                "from 0, pass its names for them, in order, as categories=[...]"
            )
        if names[number] not in position:
            raise ValueError(
                f"{path} has the class {names[number]!r}, but the annotations have "
                f"{_some(classes)}. If it is one of those, pass the annotations' name for each "
                "category_id as categories={...}. Otherwise, add it to the annotations' categories"
            )
        codes[number] = position[names[number]]
    return np.fromiter(map(codes.__getitem__, numbers), np.intp, len(numbers))


def _some(values: list[Any]) -> str:
    return ", ".join(map(repr, values[:5])) + ", ..." * (len(values) > 5)


def _rows_by_id(images: list[Record]) -> dict[Any, int]:
    rows = {image["id"]: row for row, image in enumerate(images)}
    if len(rows) < len(images):
        [(repeated, _)] = Counter(_field(images, "id")).most_common(1)
        raise ValueError(f"several images have the id {repeated!r}; give each an id of its own")
    return rows


def _result_rows(path: Any, results: Record, images: list[Record]) -> Array:
    """The position of each result's image among the annotations' images."""
    records, own_images = results["annotations"], results.get("images")
    keys = _field(records, "image_id")
    if not (records and images and "file_name" in images[0]):
        return _image_rows(path, keys, _rows_by_id(images))
    if own_images and "file_name" in own_images[0]:
        own_rows = _image_rows(path, keys, _rows_by_id(own_images))
        return _rows_by_file(path, [own_images[row]["file_name"] for row in own_rows], images)
    if "file_name" in records[0]:
        return _rows_by_file(path, _field(records, "file_name"), images)
    rows = _rows_by_id(images)
    if isinstance(keys[0], str) and keys[0] not in rows:  # some tools use the file's name as its ID
        return _rows_by_file(path, keys, images)
    return _image_rows(path, keys, rows)


def _rows_by_file(path: Any, files: list[Any], images: list[Record]) -> Array:
    """Join by the whole name or, where only one image fits, without its folder or extension."""
    rows: dict[Any, list[int]] = {}
    for row, image in enumerate(images):
        file = PureWindowsPath(image["file_name"])  # which knows both kinds of slash
        for name in {image["file_name"], file.name, file.stem}:
            rows.setdefault(name, []).append(row)
    fitting = {
        file: rows.get(file) or rows.get(PureWindowsPath(str(file)).name, []) for file in set(files)
    }
    return _image_rows(
        path, files, {file: fit[0] for file, fit in fitting.items() if len(fit) == 1}
    )


def _image_rows(path: Any, keys: list[Any], rows: dict[Any, int]) -> Array:
    try:
        return np.fromiter(map(rows.__getitem__, keys), np.intp, len(keys))
    except KeyError as key:
        raise ValueError(
            f"{path} has a box in the unlisted image {key}; check that both files describe the "
            "same images, and identify each by the same id or by a file_name of its own"
        ) from None


def _read_boxes(
    path: Any, records: list[Record], images: list[Record], rows: Array, codes: Array, values: Any
) -> Boxes:
    def not_a_box(k: Any) -> ValueError:
        return ValueError(
            f"{path} has the bbox {boxes[k]} for the image {records[k]['image_id']!r}, which is "
            "not a box in its image; a COCO box is (x, y, width, height), in pixels, so from "
            "corners make (left, top, right - left, bottom - top)"
        )

    boxes = _field(records, "bbox")
    if not (set(map(type, boxes)) <= {list} and set(map(len, boxes)) <= {4}):
        raise not_a_box([type(box) is list and len(box) == 4 for box in boxes].index(False))
    try:
        table = np.fromiter(chain.from_iterable(boxes), float, 4 * len(boxes)).reshape(-1, 4).T
        values = np.array(values, float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{path} has a box or a score that is not numeric: {error}") from None
    low, size = table[:2], table[2:]
    if (is_faulty := ~np.isfinite(table).all(axis=0) | (size < 0).any(axis=0)).any():
        raise not_a_box(is_faulty.argmax())
    limits = [[image.get(side) or np.inf for image in images] for side in ("width", "height")]
    is_outside = (low + size / 2 > np.array(limits, float)[:, rows]).any(axis=0)
    if is_outside.sum() > MOST_OUTSIDE * len(boxes):
        raise not_a_box(is_outside.argmax())
    order = rows.argsort(kind="stable")
    regions = Regions(rows, codes, low, low + size).select(order)
    return Boxes(regions, values[order])


def _require_same_numbering(truth: Boxes, found: Boxes, classes: list[Any]) -> None:
    """Match the best boxes whatever their class, and see which class each number lands on."""
    objects = truth.regions.select(np.flatnonzero(truth.values == 0))
    best = np.sort(np.argsort(-found.values)[: len(objects.row)])
    boxes = found.regions.select(best)
    true_classless, classless = (
        Regions(x.row, 0 * x.label, x.low, x.high) for x in (objects, boxes)
    )
    partner = match_by_score(true_classless, classless, found.values[best], 0.5)
    actual, predicted = objects.label[partner[partner >= 0]], boxes.label[partner >= 0]
    size, is_right = len(classes), actual == predicted
    right, there, flagged = (
        np.bincount(x, None, size) for x in (actual[is_right], actual, predicted)
    )
    mistakes, times = np.unique((actual * size + predicted)[~is_right], return_counts=True)
    real, given = np.divmod(mistakes, size)
    # A weak model confuses two classes too, but it is often right about at least one of them.
    is_rule = 2 * times > np.maximum(there[real], flagged[given])
    is_rule &= times > 4 * (right[real] + right[given])
    is_widespread = 2 * times[is_rule].sum() > max(len(actual), FEWEST_RENUMBERED)
    for k in np.flatnonzero(is_rule & (is_widespread | (times >= FEWEST_RENUMBERED)))[:1]:
        raise ValueError(
            f"the results' boxes for {classes[given[k]]!r} mostly lie on objects of the class "
            f"{classes[real[k]]!r}, so the two files seem to number their classes differently. "
            "Look up the model's own name for each category_id, and pass those as "
            "categories={...}, or as a list if it counts from 0. That also turns this check off"
        )


def _by_image(boxes: Boxes, key: str, images: list[Record], classes: list[Any]) -> list[Record]:
    regions = boxes.regions
    corners = np.column_stack([*regions.low, *regions.high])
    labels = list(map(classes.__getitem__, regions.label.tolist()))
    bounds = regions.row.searchsorted(np.arange(len(images) + 1)).tolist()
    return [
        {
            "image_id": image["id"],
            "boxes": corners[start:end],
            "labels": labels[start:end],
            key: boxes.values[start:end],
        }
        for image, (start, end) in zip(images, pairwise(bounds), strict=True)
    ]
