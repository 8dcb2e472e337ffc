"""Every figure of the calculator, and the name of its method, held equal to the package's."""

import itertools
import re
from operator import attrgetter

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from fourfold import Confusion, Counts, Sweep, compare, difference, sample_size

CELLS = ("tp", "fp", "fn", "tn")
OUTCOMES = ("both", "only_a", "only_b", "neither")
LEVELS = [0.9, 0.95, 0.99]


def test_counts(hurried):
    ask, rng = hurried("counts"), np.random.default_rng(0)
    random = (10 ** rng.uniform(0, 9, (30, 4))).astype(int).tolist()
    for table in [*itertools.product([0, 1, 5], repeat=4), (2, 3, 4, 90), *random]:
        cells = dict(zip(CELLS, table, strict=True))
        confidence, percent = rng.choice(LEVELS), rng.choice([0.02, 1, 35, 99])
        answer = ask(**cells, confidence=confidence, prevalence=f"{percent}%")
        counts = Counts(**cells)
        assert len(answer.results) == (18 if counts.positives and counts.negatives else 14)
        for name in answer.results:
            place, _, metric = name.rpartition(".")
            result = counts.at_prevalence(percent / 100) if place else counts
            answer.assert_measures(name, result, metric, confidence)
        assert answer.run()["counts"] == counts


def test_a_published_test_has_intervals_only_with_the_size_of_its_study(hurried):
    ask = hurried("counts")
    answer = ask(**{"from": "published"}, sensitivity=90, specificity=95, prevalence=2)
    answer.assert_shows("precision", [0.018 / (0.018 + 0.049)])
    answer.assert_shows("npv", [0.931 / (0.931 + 0.002)])
    for metric, shown in answer.results.items():
        assert shown == pytest.approx([getattr(answer.run()["test"], metric)])
    assert len(ask.then(study_positives=31).results["precision"]) == 1

    answer = ask.then(study_negatives=200)
    expected = Counts(tp=28, fn=3, fp=10, tn=190).at_prevalence(0.02)
    for metric in answer.results:
        answer.assert_measures(metric, expected, metric)
    assert answer.run()["test"] == expected
    assert "No count out of 7 gives a sensitivity of 90%" in ask.then(study_positives=7).sentence


def test_sample_sizes(hurried):
    ask, rng = hurried("planning"), np.random.default_rng(1)
    for expected in [100, 99.9, 50, 2, *rng.uniform(5, 99, 16).round(1)]:
        confidence, power = rng.choice(LEVELS), rng.choice([0.8, 0.9, 0.95])
        margin, share = rng.choice([0.5, 3, 10]), rng.choice([100, 100, 60, 7, 0.3])
        floor = round(expected * rng.uniform(0.3, 0.95), 1)
        most = min(expected + floor, 200 - expected - floor)
        disagree = round(expected - floor + rng.random() * (most - expected + floor), 1)
        common = {"expected": expected, "confidence": confidence, "share": f"{share}%"}
        options = {"confidence": confidence, "share_of_rows": share / 100}
        for settings, goal in [
            ({"goal": "margin", "margin": f"{margin}%"}, {"margin": margin / 100}),
            (
                {"goal": "floor", "power": power, "floor": f"{floor}%"},
                {"above": floor / 100, "power": power},
            ),
            (
                {"goal": "rival", "power": power, "rival": f"{floor}%", "disagree": f"{disagree}%"},
                {"above": floor / 100, "power": power, "disagree": disagree / 100},
            ),
        ]:
            answer = ask(**common, **settings)
            size = sample_size(expected / 100, **goal, **options)
            assert answer.results["cases"] == [size] == [int(answer.run()["printed"])], answer.codes
    assert "must be higher than the floor" in ask(goal="floor", expected=90, floor=90).sentence
    assert "the limit here" in ask(goal="floor", expected=90, floor=89.99).sentence
    assert "type 35% to be safe" in ask(goal="rival", expected=85, rival=80, disagree=2).sentence
    assert ask.then(disagree="35%").state == "answer"


def assert_verdict(answer, expected):
    answer.assert_compares("difference", expected)
    assert answer.run()["result"].interval == pytest.approx(expected.interval)
    verdict = {"a": "A has", "b": "B has", None: "These cases cannot"}[expected.winner]
    assert answer.sentence.startswith(verdict)


def test_a_share_of_the_same_cases(hurried):
    ask, rng = hurried("comparing"), np.random.default_rng(2)
    edges = [t for t in itertools.product([0, 3], [0, 1, 9], [0, 8], [0, 1]) if any(t)]
    prefixes = {"accuracy": "", "recall": "positive_", "specificity": "negative_"}
    for times in [*edges, *(10 ** rng.uniform(0, 6, (10, 4))).astype(int).tolist()]:
        confidence, metric = rng.choice(LEVELS), rng.choice(list(prefixes))
        boxes = {prefixes[metric] + name: n for name, n in zip(OUTCOMES, times, strict=True)}
        rows = [1, 1, 1, 1], [1, 1, 0, 0], [1, 0, 1, 0]
        expected = compare(*rows, metric="recall", times=times, confidence=confidence)
        assert_verdict(ask(metric=metric, confidence=confidence, **boxes), expected)


def test_the_disagreements_alone_give_the_verdict(hurried):
    answer = hurried("comparing")(only_a=12, only_b=25)
    assert answer.sentence.startswith("B has the better accuracy")
    assert "(p = 0.047)" in answer.sentence
    answer.assert_shows("difference", [answer.run()["result"].p_value], "exact McNemar test")


def test_precision_and_f1_on_the_same_cases(hurried):
    ask, rng = hurried("comparing"), np.random.default_rng(3)
    names = [f"{side}_{outcome}" for side in ("positive", "negative") for outcome in OUTCOMES]
    rows = [1] * 4 + [0] * 4, [1, 1, 0, 0, 0, 0, 1, 1], [1, 0, 1, 0, 0, 1, 0, 1]
    methods = set()
    for most in [2] * 25 + [4] * 15 + [10] * 25 + [40] * 10 + [100_000] * 5:
        times = rng.integers(most, size=8) * (rng.random(8) < 0.8)
        confidence, metric = rng.choice(LEVELS), rng.choice(["precision", "f1"])
        boxes = dict(zip(names, times.tolist(), strict=True))
        answer = ask(metric=metric, confidence=confidence, **boxes)
        try:
            expected = compare(*rows, metric=metric, times=times, confidence=confidence)
        except ValueError:
            assert answer.state == "problem"
        else:
            assert_verdict(answer, expected)
            methods.add(expected.method)
    assert len(methods) > 1


def test_different_cases(hurried):
    ask, rng = hurried("comparing"), np.random.default_rng(4)
    edges = itertools.product(
        [(0, 1), (1, 0), (0, 20), (20, 0), (7, 7), (9, 1), (1990, 10)], repeat=2
    )
    for a, b in [*edges, *(10 ** rng.uniform(0, 6, (25, 2, 2))).astype(int).tolist()]:
        metric = rng.choice(["accuracy", "recall", "specificity", "precision"])
        confidence = rng.choice(LEVELS)
        boxes = {"a_right": a[0], "a_cases": sum(a), "b_right": b[0], "b_cases": sum(b)}
        sides = (Counts(tp=right, fn=wrong, fp=0) for right, wrong in (a, b))
        expected = difference(*sides, metric="recall", confidence=confidence)
        answer = ask(cases="different", metric=metric, confidence=confidence, **boxes)
        assert_verdict(answer, expected)
    answer = ask(a_right=9, a_cases=5, b_right=1, b_cases=2)
    assert "cannot have 9 right out of 5" in answer.sentence


def keep_every_class(sheet, answer):
    while answer.state == "question":
        answer = sheet.then(
            next(c for c in answer.choices if re.search("keep|class|case$|labels", c))
        )
    return answer


def test_many_classes(sheet, pasted):
    rng = np.random.default_rng(5)
    for classes, size in (3, 40), (5, 30), (14, 60), (40, 3000):
        actual = rng.integers(classes - 1, size=size)  # the last class is only ever predicted
        predicted = np.where(rng.random(size) < 0.6, actual, rng.integers(1, classes, size=size))
        matrix = Confusion.from_labels(actual, predicted)
        answer = keep_every_class(sheet, sheet.paste(pasted(actual=actual, predicted=predicted)))
        assert len(answer.results) == 7 + 3 * len(matrix)
        for name, found in answer.results.items():
            place, _, metric = name.rpartition(".")
            if len(found) == 1:
                answer.assert_shows(name, [attrgetter(name)(matrix)])
            else:
                answer.assert_measures(
                    name, matrix[matrix.labels[int(place)]] if place else matrix, metric
                )
        assert answer.run()["result"].matrix.tolist() == matrix.matrix.tolist()


def scores_for(rng, actual, separation, digits):
    return (separation * actual + rng.normal(size=len(actual))).round(digits)


def test_scores_at_a_threshold(sheet, pasted):
    rng = np.random.default_rng(6)
    for digits, threshold in (1, 0.5), (3, -0.25), (9, 2):
        actual = rng.random(400) < 0.3
        scores = scores_for(rng, actual, 1, digits)
        text = pasted(actual=np.where(actual, "ill", "well"), score=scores)
        answer = sheet.paste(text, "ill", threshold=threshold, confidence=0.9)
        answer.assert_shows("average_precision", [average_precision_score(actual, scores)])
        assert answer.results["roc_auc"][0] == pytest.approx(roc_auc_score(actual, scores))
        counts = Counts.from_labels(actual, scores >= threshold)
        for metric in answer.results.keys() - {"roc_auc", "average_precision"}:
            answer.assert_measures(metric, counts, metric, 0.9)
        names = answer.run()
        assert names["counts"] == counts
        assert str(names["sweep"].interval("roc_auc", 0.9)) in names["printed"]


def test_two_models_with_scores(sheet, pasted):
    rng, methods = np.random.default_rng(7), set()
    sizes = [(2, 9), (6, 6), (29, 200), (200, 12), (30, 30), (120, 400)]
    for (positives, negatives), (of_a, of_b) in itertools.product(
        sizes, [(1, 1.5), (3, 0), (20, 30), (30, -30)]
    ):
        actual = rng.permutation(np.repeat([1, 0], [positives, negatives]))
        a, b = (
            scores_for(rng, actual, separation, rng.choice([1, 4])) for separation in (of_a, of_b)
        )
        confidence, cuts = rng.choice(LEVELS), (rng.choice(a), rng.choice(b))
        text = pasted(actual=actual, score_a=a, score_b=b)
        answer = sheet.paste(
            text, "Compare", threshold=cuts[0], threshold_b=cuts[1], confidence=confidence
        )
        tests = {"roc_auc": compare(actual, a, b, metric="roc_auc", confidence=confidence)}
        for metric in ("accuracy", "precision", "recall", "specificity", "f1"):
            tests[metric] = compare(
                actual, a >= cuts[0], b >= cuts[1], metric=metric, confidence=confidence
            )
        for metric, expected in tests.items():
            answer.assert_compares(f"difference.{metric}", expected)
        for side, scores, cut in zip("ab", (a, b), cuts, strict=True):
            sweep = Sweep.from_scores(actual, scores)
            answer.assert_measures(f"{side}.roc_auc", sweep, "roc_auc", confidence)
            answer.assert_measures(f"{side}.precision", sweep.at(cut), "precision", confidence)
        methods |= {answer.methods["a.roc_auc"], answer.methods["difference.roc_auc"]}
    for result in answer.run()["results"]:
        assert result.p_value == pytest.approx(tests[result.metric].p_value)
    assert len(methods) == 6  # three intervals and three tests


def assert_chooses(answer, choice, confidence):
    answer.assert_measures("flag_rate", choice.counts, "flag_rate", confidence)
    assert answer.run()["threshold"] == choice.threshold
    assert "optimistic" in answer.notes


def test_thresholds_for_targets_and_costs(sheet, pasted):
    rng, refused = np.random.default_rng(8), 0
    for size, digits, separation, gaps in (60, 1, 2, 0), (900, 4, 2.5, 0), (2000, 2, 1.5, 5):
        actual, times = (rng.random(size) < 0.4).astype(int), rng.integers(1, 4, size)
        scores = scores_for(rng, actual, separation, digits)
        scores[:gaps] = -np.inf
        cells = np.where(np.isfinite(scores), scores.astype(str), "")
        text = pasted(actual=actual, score=cells, count=times)
        sweep = Sweep.from_scores(actual, scores, times=times)
        answer = sheet.paste(text, "As many as", *["never flag"] * bool(gaps), confidence=0.95)
        answer.assert_measures("roc_auc", sweep, "roc_auc")
        answer.assert_shows("average_precision", [sweep.average_precision])

        for metric, target in itertools.product(["precision", "recall"], [55, 80, 95, 99.8]):
            level, choose = rng.choice(LEVELS), getattr(sweep, f"for_{metric}")
            answer = sheet.then(goal=metric, target=target, confidence=level)
            if most := re.search(r"can guarantee for it is ([\d.]+)%", answer.sentence):
                refused += 1
                with pytest.raises(ValueError, match=f"can guarantee {float(most[1]) / 100:g},"):
                    choose(target / 100, level)
                answer = sheet.then(target=most[1])
            assert_chooses(answer, choose(float(most[1] if most else target) / 100, level), level)
        for fp, fn in (1, 5), (0.3, 0.1), (1000, 1):
            answer = sheet.then(goal="cost", cost_fp=fp, cost_fn=fn)
            assert_chooses(answer, sweep.cheapest(fp=fp, fn=fn), level)
        assert_chooses(sheet.then(goal="f1"), sweep.best_f1(), level)
    assert 0 < refused < 18
