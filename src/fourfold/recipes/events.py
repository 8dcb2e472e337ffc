"""Alarms and events in time."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from itertools import chain
from numbers import Real
from typing import Any

import numpy as np

from .. import Counts
from .items import Array, Paired, Rows, as_list, count_sizes, pair_rows, row_of_each
from .matching import Regions, find_overlaps, match

EPOCH = datetime(1970, 1, 1)
MICROSECOND = timedelta(microseconds=1)
NUMBERS = "numbers"


def count_events(
    actual: Rows, predicted: Rows, min_iou: float = 0.5, *, groups: Any = None
) -> Counts:
    """Match alarms with events in time, one to one, and count them.

    Parameters
    ----------
    actual, predicted : list or dict
        A row for each recording, such as a machine or a patient. Each row is a list of
        ``(start, end)``, which may be empty. The times are numbers, dates, datetimes or
        durations, and an event lasts from its start up to, but not including, its end. Two
        dicts of rows are joined by their keys.
    min_iou : float, optional
        The least overlap that counts as a match, as intersection over union (IoU): the time
        that an event and an alarm share, divided by the time that either covers. With 0, any
        overlap is enough.
    groups : list or dict, optional
        An ID for each row, if several rows come from one source.

    Returns
    -------
    Counts
        Matched events are true positives, the other alarms are false positives, and the other
        events are false negatives. There are no true negatives. Confidence intervals treat each
        row, or each group, as a cluster.

    Notes
    -----
    Pairs are matched in order of their IoU, highest first, and ties go to the earlier event and
    then to the earlier alarm. A second alarm for one event is a false positive, and a long alarm
    finds at most one event.

    Examples
    --------
    >>> from fourfold.recipes import count_events
    >>> faults = [(10, 20), (40, 50), (80, 90)]
    >>> alarms = [(12, 22), (41, 49), (60, 65)]
    >>> count_events([faults], [alarms])
    Counts(tp=2, fp=1, fn=1)
    """
    if not 0 <= min_iou <= 1:
        raise ValueError(f"min_iou must be from 0 to 1, as in 0.5 for 50%, but got {min_iou}")
    rows = pair_rows(actual, predicted, groups, "recording")
    events, true_kinds = _read_periods(rows, "actual")
    alarms, kinds = _read_periods(rows, "predicted")
    if len(kinds := true_kinds | kinds) > 1:
        raise TypeError(f"the times mix {' and '.join(sorted(kinds))}; convert them to one kind")
    overlaps = find_overlaps(events, alarms, min_iou)
    i, j = overlaps.actual, overlaps.predicted
    times = events.low[0][i], events.high[0][i], alarms.low[0][j], alarms.high[0][j]
    partner = match(overlaps, (-overlaps.iou, *times), len(alarms.row))
    matched = alarms.row[partner >= 0]
    there, flagged, hits = (
        np.bincount(row, minlength=len(rows.names)).tolist()
        for row in (events.row, alarms.row, matched)
    )
    return count_sizes(there, flagged, hits, rows.groups)


def _read_periods(rows: Paired, side: str) -> tuple[Regions, set[str]]:
    """The periods of one side, and the kinds of time that they use."""
    recordings = getattr(rows, side)
    if set(map(type, recordings)) != {list}:
        recordings = [_periods_of(rows, side, row) for row in range(len(recordings))]
    row = row_of_each(list(map(len, recordings)))
    periods = list(chain.from_iterable(recordings))

    def refuse(bad: Any, problem: str) -> None:
        for k in np.flatnonzero(bad)[:1]:
            raise ValueError(f"{rows.place(side, row[k])} has {periods[k]!r}, which {problem}")

    if not (set(map(type, periods)) <= {tuple, list} and set(map(len, periods)) <= {2}):
        refuse(
            [not isinstance(p, tuple | list | np.ndarray) or len(p) != 2 for p in periods],
            "is not (start, end); give each recording a list of such pairs, and for a single "
            "recording, pass [actual] and [predicted]",
        )
    times, kinds = _as_numbers(list(chain.from_iterable(periods)))
    start, end = times.reshape(-1, 2).T
    refuse(
        ~np.isfinite(end - start),
        "is not a pair of times; convert text to numbers or datetimes, and end an unfinished "
        "event where its recording ends",
    )
    refuse(end < start, "ends before it starts; from (start, length), make (start, start + length)")
    refuse(
        end == start,
        "has no length, so nothing can overlap it. If an end is the last step of its event, add "
        "one step to every end. If these are instants, give each a window in which an alarm counts",
    )
    return Regions(row, np.zeros_like(row), start[None], end[None]), kinds


def _periods_of(rows: Paired, side: str, row: int) -> list[Any]:
    periods = getattr(rows, side)[row]
    if hasattr(periods, "columns"):
        return list(zip(*(as_list(periods[name]) for name in periods.columns), strict=True))
    if not isinstance(periods, Iterable):
        raise TypeError(
            f"{rows.place(side, row)} is {periods!r}; give each recording a list of (start, end), "
            "which may be empty"
        )
    return as_list(periods)


def _as_numbers(times: list[Any]) -> tuple[Array, set[str]]:
    """The times on one scale, with nan for whatever is not a time, and their kinds."""
    types = set(map(type, times))
    if np.timedelta64 not in types and all(issubclass(each, Real) for each in types):
        numbers = np.fromiter(times, float, len(times))
        return np.where(np.isinf(numbers), np.nan, numbers), {NUMBERS} if times else set()
    read = list(map(_read_time, times))
    return np.array([number for number, _ in read], float), {kind for _, kind in read}


def _read_time(time: Any) -> tuple[float, str]:
    if isinstance(time, np.datetime64 | np.timedelta64):
        time = time.astype(f"{time.dtype.kind}8[us]").item()
    if isinstance(time, datetime) and time.tzinfo:
        return (time - EPOCH.replace(tzinfo=UTC)) / MICROSECOND, "datetimes with a time zone"
    if isinstance(time, date) and time == time:  # pandas' NaT is a date that equals nothing
        moment = time if isinstance(time, datetime) else datetime(time.year, time.month, time.day)
        return (moment - EPOCH) / MICROSECOND, "datetimes with no time zone"
    if isinstance(time, timedelta):
        return time / MICROSECOND, "durations"
    return float(time) if isinstance(time, Real) else np.nan, NUMBERS
