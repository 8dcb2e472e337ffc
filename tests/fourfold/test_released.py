"""What earlier releases stored still opens, and means what it meant."""

import json
import pickle
import runpy
from pathlib import Path

import pytest

from fourfold import Average, Choice, Comparison, Confusion, Counts, Interval, PerClass, Sweep


def release(version):
    """Its pickles, its records, today's twin of each result, and the function that records one."""
    folder = Path(__file__).parent / "released" / version
    make = runpy.run_path(str(folder / "make.py"))
    records = json.loads((folder / "records.json").read_bytes())
    return (folder / "results.pickle").read_bytes(), records, make["results"](), make["record"]


PICKLES, RECORDS, TWINS, _ = release("0.1")
PICKLES_2, RECORDS_2, TWINS_2, record = release("0.2")
PICKLES_3, RECORDS_3, TWINS_3, _ = release("0.3")


@pytest.fixture(params=["fresh", "used"])
def stored(request):
    return pickle.loads(PICKLES)[request.param]


@pytest.fixture(params=["fresh", "used"], scope="module")
def stored_2(request):
    return pickle.loads(PICKLES_2)[request.param]


@pytest.fixture(params=["fresh", "used"], scope="module")
def stored_3(request):
    return pickle.loads(PICKLES_3)[request.param]


def assert_keeps(new, old, but=()):
    """Every key of the old record is in the new one, with its value."""
    if isinstance(old, dict):
        for key in old.keys() - but:
            assert_keeps(new[key], old[key])
        assert old.keys() <= new.keys()
    elif isinstance(old, list):
        for pair in zip(new, old, strict=True):
            assert_keeps(*pair)
    else:
        assert (new, type(new)) == (pytest.approx(old, abs=1e-12), type(old))


@pytest.mark.parametrize("name", RECORDS)
def test_a_stored_result_opens_whole(stored, name):
    result = stored[name]
    for same in (result, pickle.loads(pickle.dumps(result))):
        assert_keeps(record(same), RECORDS[name])
        assert str(same) == str(result)
    if not isinstance(result, Average):
        assert "<table" in result._repr_html_()
        json.dumps(record(result), allow_nan=False)


# The p-value and the interval, which have changed since the first release.
PAIRED_JACKKNIFE = {
    "f1 comparison": (0.012773576349, 0.024686547577, 0.207251055050),
    "mcc comparison": (0.003845387931, 0.060385440812, 0.314741759972),
    "macro.f1 comparison": (0.002722598229, 0.042263751101, 0.201950608922),
}


@pytest.mark.parametrize("name", RECORDS)
def test_the_same_call_gives_the_same_record(name):
    changed = ()
    if name == "pooled":  # each row was counted once for each class, so these meant nothing
        changed = {key for key, value in record(TWINS[name]).items() if value is None}
        assert "accuracy" in changed
        assert not changed & {"tp", "fp", "fn", "precision", "recall", "f1"}
    if name in PAIRED_JACKKNIFE:
        changed = ("p_value", "low", "high")
        found = [record(TWINS[name])[key] for key in changed]
        assert found == pytest.approx(PAIRED_JACKKNIFE[name], abs=1e-9)
    if name == "NumPy moments":  # now Python's, whose text has a space in place of the T
        assert [label.isoformat() for label in TWINS[name]] == [
            row["label"][:19] for row in RECORDS[name]["classes"]
        ]
        changed = {"classes", "confusions"}
    assert_keeps(record(TWINS[name]), RECORDS[name], but=changed)


@pytest.mark.parametrize(
    "name", [n for n, twin in TWINS.items() if not isinstance(twin, Average | Choice | Comparison)]
)
def test_a_stored_result_adds_to_a_new_one(stored, name):
    old, new = stored[name], TWINS[name]
    assert old + new == new + old == old + old == new + new
    assert str(old + new)


@pytest.mark.parametrize("kind", ["counts", "swapped", "matrix", "class", "sweep", "choice"])
def test_stored_cases_keep_their_intervals_and_stored_weights_gain_none(stored, kind):
    assert record(stored[f"times {kind}"]) == record(TWINS[f"times {kind}"])
    assert "no confidence intervals" in " ".join(str(stored[f"weighted {kind}"]).split())


def test_stored_classes_can_be_indexed_and_picked(stored):
    for name, old in stored.items():
        if isinstance(old, PerClass) and len(old):
            new, some = TWINS[name], list(old)[1:]
            assert [old[label] for label in old] == [new[label] for label in old]
            assert old.only(some).micro == new.only(some).micro
            if isinstance(old, Confusion):
                assert old.matrix.tolist() == new.matrix.tolist()


def test_stored_label_sets_have_no_rows_to_average_over(stored):
    old, new = stored["times label sets"], TWINS["times label sets"]
    assert old["a"].interval("f1") == new["a"].interval("f1")
    assert (old + new)["a"].interval("f1") == (new + new)["a"].interval("f1")
    for result in (old, old + new, old.only(["a"])):
        with pytest.raises(ValueError, match="count them again"):
            result.interval("macro.f1")
        with pytest.raises(ValueError, match="count them again"):
            _ = result.by_row


def test_a_stored_sweep_flags_the_same_rows(stored):
    for name in ("plain sweep", "weighted sweep", "narrow sweep"):
        assert stored[name] == TWINS[name]
        assert stored[name].at(0.7) == TWINS[name].at(0.7)
        assert stored[name].best_f1() == TWINS[name].best_f1()


def without_ends(old):
    """The record without the intervals that are worked out afresh, whose methods may improve."""
    if isinstance(old, dict):
        return {k: without_ends(v) for k, v in old.items() if not k.endswith(("_low", "_high"))}
    return list(map(without_ends, old)) if isinstance(old, list) else old


def paths(found, start=()):
    """The path to every value of a record that is not None."""
    if not isinstance(found, dict | list):
        return set() if found is None else {start}
    entries = found.items() if isinstance(found, dict) else enumerate(found)
    return set().union(*(paths(value, (*start, key)) for key, value in entries))


@pytest.mark.parametrize("name", RECORDS_2)
def test_a_result_of_the_second_release_opens_whole(stored_2, name):
    old, twin, then = stored_2[name], TWINS_2[name], RECORDS_2[name]
    now = record(old)
    assert_keeps(now, without_ends(then))
    assert paths(then) <= paths(now)
    assert pickle.loads(pickle.dumps(old)) == old
    if not isinstance(old, Average | Interval):
        assert "<table" in old._repr_html_()
    if not isinstance(old, Comparison | Interval):  # which store their answers, and not the rows
        assert old == twin
        # The same intervals show that the weights and groups have survived. Rescaled counts were
        # stored without the sample that today gives them intervals.
        kept = {key: now[key] for key in then}
        assert_keeps(record(twin), without_ends(kept) if name == "rescaled" else kept)


@pytest.mark.parametrize("name", ["plain counts", "typed counts", "no negatives", "times cut"])
def test_independent_cases_of_the_second_release_keep_their_intervals(stored_2, name):
    assert_keeps(record(stored_2[name]), RECORDS_2[name])


def test_a_comparison_has_lost_no_key_since_the_second_release():
    for name, twin in TWINS_2.items():
        if isinstance(twin, Comparison):
            assert_keeps(record(twin), RECORDS_2[name], but={"p_value", "low", "high", "winner"})


def test_results_of_the_second_release_add_to_new_ones(stored_2):
    for name, old in stored_2.items():
        if isinstance(old, Counts | PerClass | Sweep):
            new = TWINS_2[name]
            assert old + new == new + old == new + new, name
            assert (old + new).sampling == (new + new).sampling, name


@pytest.mark.parametrize("how", ["weighted", "grouped", "weighted and grouped"])
def test_parts_of_a_result_of_the_second_release_keep_their_intervals(stored_2, how):
    for kind, part, metric in [
        ("counts", Counts.swapped, "recall"),
        ("matrix", lambda matrix: matrix["c"], "recall"),
        ("label sets", lambda sets: sets.only(["a", "c"]), "by_row.f1"),
        ("items by class", lambda spans: spans["b"], "f1"),
        ("sweep", lambda sweep: sweep.at(0.35), "precision"),
    ]:
        old, new = (part(results[f"{how} {kind}"]) for results in (stored_2, TWINS_2))
        assert old.interval(metric) == pytest.approx(new.interval(metric))


def with_unscored_never_flagged(old):
    """A sweep's record without the row at minus infinity, or that row's part of the area."""
    last_step = (old["recall"][-1] - old["recall"][-2]) * old["precision"][-1]
    unscored = old["fn"][-2] + old["tn"][-2]
    rest = {key: value[:-1] if isinstance(value, list) else value for key, value in old.items()}
    return rest | {"average_precision": old["average_precision"] - last_step, "unscored": unscored}


@pytest.mark.parametrize("name", RECORDS_3)
def test_a_result_of_the_third_release_opens_whole(stored_3, name):
    old, twin, then = stored_3[name], TWINS_3[name], RECORDS_3[name]
    now = record(old)
    if "-inf" in then.get("thresholds", ()):
        then = with_unscored_never_flagged(then)
    assert_keeps(now, without_ends(then))
    assert paths(then) <= paths(now)
    assert record(pickle.loads(pickle.dumps(old))) == now
    if not isinstance(old, Average | Interval):
        assert "<table" in old._repr_html_()
    if name == "choice that flags unscored cases":  # a choice too is an answer
        assert (old.counts.recall, twin.counts.recall) == (1, 0.5)
    elif not isinstance(old, Comparison | Interval):  # which store their answers, and not the rows
        assert old == twin
        assert_keeps(record(twin), now)  # the same intervals, so the same weights and groups


def test_a_comparison_has_lost_no_key_since_the_third_release():
    for name, twin in TWINS_3.items():
        if isinstance(twin, Comparison):
            assert_keeps(record(twin), RECORDS_3[name], but={"p_value", "low", "high", "winner"})


def test_a_stored_comparison_still_names_its_tiny_classes(stored_3):
    assert stored_3["tiny class"].tiny_classes == ("rare",)
    assert "'rare'" in str(stored_3["tiny class"])


def test_results_of_the_third_release_add_to_new_ones(stored_3):
    for name, old in stored_3.items():
        if isinstance(old, Counts | PerClass | Sweep):
            new = TWINS_3[name]
            assert old + new == new + old == new + new, name
            assert (old + new).sampling == (new + new).sampling, name


def test_label_sets_of_the_first_release_that_the_third_stored_again(stored):
    path = Path(__file__).parent / "released/0.3/stored_again.pickle"
    again = pickle.loads(path.read_bytes())
    assert again
    for name, result in again.items():
        assert (result.total, result.to_dict()) == (stored[name].total, stored[name].to_dict())
        assert result + TWINS[name] == TWINS[name] + TWINS[name]
        with pytest.raises(ValueError, match="count them again"):
            _ = result.by_row
