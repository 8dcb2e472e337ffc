"""Named entities, from spans or from tags."""

from collections.abc import Iterable
from itertools import chain
from numbers import Integral
from operator import itemgetter
from typing import Any

import numpy as np

from .. import PerClass
from .items import Items, Paired, Rows, as_list, count_by_class, pair_rows
from .tags import Tags, decode


def count_spans(
    actual: Rows, predicted: Rows, groups: Any = None, *, labels: Any = None
) -> PerClass:
    """Count named entities that are given as spans, by type.

    Parameters
    ----------
    actual, predicted : list or dict
        A list of ``(start, end, type)`` for each sentence, which may be empty. The offsets may
        count tokens or characters, as long as both arguments count them in the same way. Two
        dicts of sentences are joined by their keys.
    groups : list or dict, optional
        The ID of each sentence's document.
    labels : list, optional
        Every type, in the order that reports should show them.

    Returns
    -------
    PerClass
        The counts of each type. An entity is a true positive only if its start, its end and its
        type are all right, and ``micro.f1`` is what papers call entity F1. Confidence intervals
        treat each sentence, or each group, as a cluster.

    Examples
    --------
    >>> from fourfold.recipes import count_spans
    >>> gold = [[(0, 12, "PER"), (23, 31, "LOC")]]
    >>> found = [[(0, 8, "PER"), (23, 31, "LOC")]]
    >>> count_spans(gold, found)["PER"]
    Counts(tp=0, fp=1, fn=1)
    """
    rows = pair_rows(actual, predicted, groups, "sentence")
    truth, found = _read_spans(rows, "actual"), _read_spans(rows, "predicted")
    return PerClass.from_items(truth, found, label=itemgetter(2), labels=labels, groups=rows.groups)


def _read_spans(rows: Paired, side: str) -> list[list[tuple[int, int, str]]]:
    sentences = []
    for row, spans in enumerate(getattr(rows, side)):
        try:
            sentences.append(list(map(_as_span, spans)))
        except (TypeError, ValueError):
            raise ValueError(
                f"{rows.place(side, row)} is {spans!r:.200}, which is not a list of (start, end, "
                "name of the type); give each sentence such a list, which may be empty"
            ) from None
        if len(set(sentences[-1])) < len(sentences[-1]):
            raise ValueError(
                f"{rows.place(side, row)} has the same span twice; to count each span once, pass "
                "set(map(tuple, spans)) for each sentence"
            )
    return sentences


def _as_span(span: Any) -> tuple[int, int, str]:
    start, end, kind = span
    if type(start) is not int or type(end) is not int:  # asking for Integral is much slower
        if not (isinstance(start, Integral) and isinstance(end, Integral)):
            raise TypeError
        start, end = int(start), int(end)
    if start > end or not isinstance(kind, str):
        raise ValueError
    return start, end, kind


def count_entities(
    actual: Rows, predicted: Rows, scheme: str = "BIO", groups: Any = None, *, labels: Any = None
) -> PerClass:
    """Count named entities that are given as a tag for each token, by type.

    Parameters
    ----------
    actual, predicted : list or dict
        A list of tags for each sentence, such as ``["B-PER", "I-PER", "O"]``. Two dicts of
        sentences are joined by their keys.
    scheme : str, optional
        ``"BIO"`` (or ``"IOB2"``), ``"IOB1"``, ``"IO"``, ``"BIOES"`` (or ``"IOBES"``), ``"BILOU"``
        (or ``"BILUO"``), ``"BMES"`` or ``"BMEOW"``. If no tag has a prefix, as in
        ``["PER", "PER", "O"]``, the tags are read as IO.
    groups : list or dict, optional
        The ID of each sentence's document.
    labels : list, optional
        Every type, in the order that reports should show them.

    Returns
    -------
    PerClass
        As from :func:`count_spans`.

    Notes
    -----
    With BIO and IOB1, an ``I-`` tag that continues nothing starts an entity, as in conlleval and
    in seqeval's default mode. With the schemes that mark an entity's end, a malformed predicted
    entity is discarded, as in seqeval's strict mode, and a malformed actual one is refused.

    Examples
    --------
    >>> from fourfold.recipes import count_entities
    >>> gold = [["B-PER", "I-PER", "O", "B-LOC"]]
    >>> found = [["B-PER", "O", "O", "B-LOC"]]
    >>> count_entities(gold, found).micro.f1
    0.5
    """
    rows = pair_rows(actual, predicted, groups, "sentence")
    truth, found = _read_tags(rows, "actual"), _read_tags(rows, "predicted")
    for row in np.flatnonzero(truth.sizes != found.sizes)[:1]:
        raise ValueError(
            f"{rows.place('actual', row)} and its prediction differ in length, with "
            f"{truth.sizes[row]} and {found.sizes[row]} tags; give each word one tag. Drop padding "
            "and the later pieces of split words, and tag as O any words that the model never saw"
        )
    return count_tags(truth, found, scheme, rows.groups, labels)


def _read_tags(rows: Paired, side: str) -> Tags:
    sentences = getattr(rows, side)
    if not set(map(type, sentences)) <= {list, tuple}:
        for row, tags in enumerate(sentences):
            if isinstance(tags, str) or not isinstance(tags, Iterable):
                raise TypeError(
                    f"{rows.place(side, row)} is {tags!r:.80}; give each sentence a list of tags, "
                    "and for a single sentence, pass [actual] and [predicted]"
                )
        sentences = list(map(as_list, sentences))
    sizes = np.fromiter(map(len, sentences), np.intp, len(sentences))
    tags = chain.from_iterable(sentences)
    return Tags.of(tags, sizes, lambda row, token: f"{rows.place(side, row)}[{token}]")


def count_tags(truth: Tags, found: Tags, scheme: str, groups: Any, labels: Any) -> PerClass:
    """Count the entities in two sets of tags, whose sentences have the same lengths."""
    types, sides = decode(truth, found, scheme)
    longest = 1 + int(truth.sizes.max(initial=0))
    true_items, items = (Items(x.row, x.start * longest + x.end, x.type) for x in sides)
    return count_by_class(true_items, items, len(truth.sizes), types, labels=labels, groups=groups)
