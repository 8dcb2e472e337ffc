"""The recipe for events in time, against the definition."""

from datetime import UTC, date, datetime, timedelta, timezone
from fractions import Fraction
from itertools import groupby

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fourfold import Counts
from fourfold.recipes import count_events, matching

FAULTS, ALARMS = [(10, 20), (40, 50), (80, 90)], [(12, 22), (41, 49), (60, 65)]
TWO_OF_THREE = Counts(tp=2, fp=1, fn=1)
MIDNIGHT = datetime(2024, 3, 1)

periods = st.lists(st.tuples(st.integers(-5, 15), st.integers(1, 9)).map(lambda p: (p[0], sum(p))))


def matches(events, alarms, min_iou):
    """Try every pair, in exact fractions."""
    pairs = [
        (-Fraction(shared, max(e[1], a[1]) - min(e[0], a[0])), e, a, i, j)
        for i, e in enumerate(events)
        for j, a in enumerate(alarms)
        if (shared := min(e[1], a[1]) - max(e[0], a[0])) > 0
    ]
    taken = {}
    for iou, _, _, i, j in sorted(pairs):
        if -iou >= min_iou and i not in taken and j not in taken.values():
            taken[i] = j
    return len(taken)


@given(st.lists(st.tuples(periods, periods), min_size=1, max_size=3), st.integers(0, 10))
def test_the_best_overlaps_are_matched_first(rows, tenths):
    actual, predicted = zip(*rows, strict=True)
    tp = sum(matches(*row, Fraction(tenths, 10)) for row in rows)
    fp, fn = sum(map(len, predicted)) - tp, sum(map(len, actual)) - tp
    assert count_events(actual, predicted, tenths / 10) == Counts(tp=tp, fp=fp, fn=fn)


def test_pairs_are_the_same_when_they_are_found_in_blocks(monkeypatch):
    monkeypatch.setattr(matching, "MOST_PAIRS", 7)
    starts = np.random.default_rng(0).integers(60, size=(2, 40)).tolist()
    events, alarms = ([(start, start + 8) for start in side] for side in starts)
    assert count_events([events], [alarms]).tp == matches(events, alarms, 0.5)


def test_one_long_recording_does_not_try_every_pair():
    events = np.arange(100_000)[:, None] * 10 + [0, 5]
    alarms = np.vstack([events + 1, [0, 10**6]])
    assert count_events([events], [alarms], 0) == Counts(tp=100_000, fp=1, fn=0)


@pytest.mark.parametrize(
    "as_time",
    [
        int,
        lambda t: t / 10,
        np.float32,
        lambda t: MIDNIGHT + timedelta(minutes=t),
        lambda t: date(2024, 3, 1) + timedelta(t),
        lambda t: pd.Timestamp("2024-03-01", tz="Asia/Tokyo") + pd.Timedelta(milliseconds=t),
        lambda t: np.datetime64("2024-03-01", "ns") + np.timedelta64(t, "s"),
        lambda t: np.timedelta64(t, "s"),
        timedelta,
    ],
)
@pytest.mark.parametrize("row", [list, np.array, pd.DataFrame])
def test_any_kind_of_time_gives_the_same_counts(as_time, row):
    sides = ([row([(as_time(a), as_time(b)) for a, b in side])] for side in (FAULTS, ALARMS))
    assert count_events(*sides) == TWO_OF_THREE


def test_a_polars_frame_is_a_row():
    assert count_events([pl.DataFrame(FAULTS, orient="row")], [ALARMS]) == TWO_OF_THREE


def test_time_zones_and_units_are_allowed_for():
    noon = datetime(2024, 3, 1, 12, tzinfo=UTC)
    event = noon, noon + timedelta(minutes=5)
    alarm = [time.astimezone(timezone(timedelta(hours=9))) for time in event]
    assert count_events([[event]], [[alarm]], 1).f1 == 1
    days = np.array([["2024-03-01", "2024-03-02"]], "datetime64[D]")
    assert count_events([days], [days.astype("datetime64[ns]")], 1).f1 == 1


def test_an_iou_of_exactly_the_minimum_survives_rounding():
    assert count_events([[(0.2, 0.8)]], [[(0.2, 0.5)]]).tp == 1


def test_recordings_are_joined_by_name():
    actual, predicted = {"pump": FAULTS, "fan": []}, {"fan": [], "pump": ALARMS}
    assert count_events(actual, predicted) == TWO_OF_THREE
    with pytest.raises(ValueError, match=r"predicted lacks the key 'fan'.*with nothing in it"):
        count_events(actual, {"pump": ALARMS})
    with pytest.raises(TypeError, match="two dicts"):
        count_events(actual, list(predicted.values()))


def test_groups_are_joined_by_name_too():
    actual = dict.fromkeys(range(24), FAULTS)
    predicted = {n: ALARMS * (n % 3) for n in actual}
    sites = {n: n // 2 for n in [*range(1, 24), 0]}
    by_position = count_events(actual.values(), predicted.values(), groups=np.arange(24) // 2)
    by_name = count_events(actual, predicted, groups=sites)
    assert by_name.sampling.groups == 12
    assert by_name.interval("recall") == by_position.interval("recall")


def test_one_recording_gives_the_values_and_the_reason_for_no_interval():
    counts = count_events([FAULTS], [ALARMS])
    assert "0.67" in str(counts)
    with pytest.raises(ValueError, match="row"):
        counts.interval("recall")


@pytest.mark.parametrize(
    ("faulty", "advice", "follow"),
    [
        (FAULTS, r"pass \[actual\]", lambda rows: [rows]),
        ([[(10, 10), (40, 10), (80, 10)]], r"start \+ length", lambda r: [np.cumsum(r[0], 1)]),
        ([[(10, 19), (40, 49), (80, 80)]], "add one step", lambda r: [np.add(r[0], (0, 1))]),
        ([np.array(FAULTS, str)], "convert text", lambda rows: [rows[0].astype(int)]),
        ([[*FAULTS[:2], (80, None)]], "where its recording ends", lambda rows: [FAULTS]),
    ],
)
def test_following_the_advice_gives_the_right_counts(faulty, advice, follow):
    with pytest.raises(ValueError, match=advice):
        count_events(faulty, [ALARMS] * len(faulty))
    assert count_events(follow(faulty), [ALARMS]) == TWO_OF_THREE


@pytest.mark.parametrize(
    ("event", "alarm", "cause"),
    [
        ((1, 2), (MIDNIGHT, datetime.max), "mix datetimes with no time zone and numbers"),
        (
            (MIDNIGHT, datetime.max),
            pd.date_range("2024", periods=2, tz=UTC).tolist(),
            "a time zone",
        ),
        ((MIDNIGHT, pd.NaT), (1, 2), "not a pair of times"),
        ((1, np.inf), (1, 2), "not a pair of times"),
        ((1, 2, "stall"), (1, 2), r"not \(start, end\)"),
    ],
)
def test_times_that_cannot_be_compared_are_refused(event, alarm, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        count_events([[event]], [[alarm]])


def test_a_percentage_is_not_an_iou():
    with pytest.raises(ValueError, match="min_iou"):
        count_events([FAULTS], [ALARMS], 50)


@given(st.lists(st.booleans()))
def test_the_page_turns_each_run_of_flags_into_a_period(recipe, flags):
    found = recipe("events").as_periods(flags).tolist()
    assert [step for period in found for step in range(*period)] == np.flatnonzero(flags).tolist()
    assert len(found) == sum(flag for flag, _ in groupby(flags))


def test_the_page_counts_the_faults_of_a_machine_with_no_alarms(paste):
    columns = ["machine", "start", "end"]
    logs = {
        "fault_log": pd.DataFrame([("a", 0, 5), ("b", 0, 5), ("b", 7, 9)], columns=columns),
        "alarm_log": pd.DataFrame([("c", 7, 9), ("a", 1, 5)], columns=columns),
    }
    page = paste("events#From a table of start and end times", machines=list("abcd"), **logs)
    assert page.events == Counts(tp=1, fp=1, fn=2)
