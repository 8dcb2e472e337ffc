import io
import math
import re

import matplotlib.pyplot as plt
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Wedge
from sklearn.metrics import roc_curve

from fourfold import Confusion, Counts, PerClass, Sweep, compare, plot

NASTY = ["<script>alert(1)</script>", r"$\nope{$", "a\nb"]
CELLS = ("tp", "fp", "fn", "tn")
PETS = Confusion([[40, 8, 2], [5, 40, 0], [1, 3, 1]], labels=["dog", "cat", "rabbit"])
SWEEP = Sweep.from_scores([1, 0, 1, 1, 0], [5, 4, 3, 3, 1])
COUNT = st.integers(0, 100) | st.integers(0, 10**9)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def words(ax):
    return [text.get_text() for text in ax.texts]


def cases_drawn(ax, cell, where=lambda y: True):
    """What a reader counts: the dots and slices of the cell's colour, times what the key says."""
    color = to_rgba(plot.COLORS[cell])
    discs = [c for c in ax.collections if tuple(c.get_edgecolor()[0]) == color]
    slices = [p for p in ax.patches if isinstance(p, Wedge) and p.get_edgecolor() == color]
    dots = sum(where(y) for c in discs for _, y in c.get_offsets())
    dots += sum((p.theta2 - p.theta1) / 360 for p in slices if where(p.center[1]))
    [unit] = re.findall(r"each dot is (\S+)", " ".join(words(ax)))
    return dots * int(unit.replace("one", "1").replace(",", ""))


@settings(max_examples=40, deadline=None)
@given(st.fixed_dictionaries(dict.fromkeys(CELLS, COUNT)))
def test_dots_account_for_every_case(cells):
    ax = plot.dots(Counts(**cells), ax=Figure().subplots())
    cut = "".join(re.findall(r"and (\S+) more", " ".join(words(ax)))).replace(",", "")
    for cell, cases in cells.items():
        left_out = int(cut or 0) if cell == max(cells, key=cells.get) else 0
        assert cases_drawn(ax, cell) + left_out == pytest.approx(cases, abs=1e-4)
    assert sum(len(c.get_offsets()) for c in ax.collections) <= 320


def test_rare_positives_stay_visible_and_only_positives_are_filled():
    ax = plot.dots(Counts(tp=600, fp=200, fn=400, tn=998_800))
    assert {"each dot is 20 cases", "and 998,000 more"} <= set(words(ax))
    filled = {len(c.get_offsets()): len(c.get_facecolor()) > 0 for c in ax.collections}
    assert filled == {30: True, 20: True, 10: False, 40: False}


@pytest.mark.parametrize("metric", ["precision", "recall", "f1", "accuracy", "specificity", "npv"])
@pytest.mark.parametrize("scale", [1, 997])
def test_the_dots_of_a_fraction_divide_to_its_metric(metric, scale):
    counts = Counts(tp=9 * scale, fp=3 * scale, fn=5 * scale, tn=14 * scale)
    ax = plot.fraction(counts, metric)
    above = sum(cases_drawn(ax, cell, lambda y: y < 0) for cell in CELLS)
    below = sum(cases_drawn(ax, cell, lambda y: y > 0) for cell in CELLS)
    assert ax.yaxis_inverted()
    assert above / below == pytest.approx(getattr(counts, metric))


def test_a_fraction_of_nothing_is_undefined():
    assert "= undefined" in words(plot.fraction(Counts(tp=0, fp=0, fn=4, tn=9), "precision"))


def test_the_roc_curve_is_scikit_learns():
    rng = np.random.default_rng(0)
    actual = rng.random(300) < 0.3
    scores = np.round(rng.normal(actual), 1)
    drawn = plot.roc(Sweep.from_scores(actual, scores)).lines[0].get_path().vertices.T
    np.testing.assert_allclose(drawn, roc_curve(actual, scores, drop_intermediate=False)[:2])


def test_labels_stay_text():
    two = NASTY[:2]
    counts = Counts.from_labels(two, two, positive=two[0])
    sweep = Sweep.from_scores(two, [1, 0], positive=two[1])
    for ax in (
        plot.matrix(counts),
        plot.dots(counts),
        plot.matrix(Confusion.from_labels(NASTY, NASTY)),
        plot.scores(sweep, 0.5),
        plot.precision_recall(sweep, label=two[1]),
        plot.bars(dict.fromkeys(NASTY, counts)),
        plot.intervals(dict.fromkeys(NASTY, counts), "recall"),
    ):
        ax.figure.savefig(io.BytesIO())  # raises if the label is read as math
        assert any(two[1] in text.get_text() for text in ax.figure.findobj(plt.Text))


@pytest.mark.parametrize("curve", [plot.precision_recall, plot.roc])
@pytest.mark.parametrize("label", ["cost_$5_vs_$10", r"a\$b$"])
@pytest.mark.parametrize("parse_math", [True, False])
def test_a_label_stays_text_in_a_legend(curve, label, parse_math):
    with plt.rc_context({"svg.fonttype": "none", "text.parse_math": parse_math}):
        legend = curve(SWEEP, label=label).legend()
        legend.figure.savefig(svg := io.StringIO(), format="svg")
    assert svg.getvalue().count(f">{label}</text>") == 2


def test_bars_take_one_metric_and_the_classes_of_one_result():
    ax = plot.bars(PETS, "recall")
    assert [bar.get_width() for bar in ax.patches] == pytest.approx([40 / 50, 40 / 45, 1 / 5])
    assert [label.get_text() for label in ax.get_yticklabels()] == ["dog", "cat", "rabbit"]
    assert words(plot.bars({"pets": PETS}, "macro.recall")) == ["macro recall 0.63"]


@pytest.mark.parametrize(
    ("draw", "advice"),
    [
        (lambda: plot.bars({"pets": PETS}), "macro.precision"),
        (lambda: plot.bars({"scores": SWEEP}), "sweep.at"),
        (lambda: plot.bars(PETS["dog"]), "a name for each"),
        (lambda: plot.dots(PETS), "one class"),
        (lambda: plot.fraction(PETS["dog"], "mcc"), "draw one of precision"),
        (lambda: plot.roc(Sweep.from_scores([1, 1], [1, 2])), "both classes"),
    ],
)
def test_what_cannot_be_drawn_is_refused_with_advice(draw, advice):
    with pytest.raises((TypeError, ValueError), match=advice):
        draw()


def test_a_score_of_minus_infinity_is_counted_and_not_placed():
    sweep = Sweep.from_scores([1, 0, 1, 0, 1], [3, 2, 1, -math.inf, -math.inf])
    assert words(plot.scores(sweep, 1.5)) == ["TP 1", "FN 2", "FP 1", "TN 1"]
    assert [text.xy for text in plot.tradeoff(sweep).texts] == [(1, 2 / 3), (1, 2 / 3)]


def test_counts_with_no_true_negatives():
    found = Counts(tp=3, fp=1, fn=2)
    assert "TN unknown" in words(plot.dots(found))
    assert "= 0.67" in words(plot.fraction(found, "f1"))
    with pytest.raises(ValueError, match="needs TN"):
        plot.fraction(found, "accuracy")


def test_the_matrix_has_actual_in_its_rows():
    ax = plot.matrix(Confusion([[0, 7], [0, 0]], labels=["a", "b"]))
    assert (ax.get_ylabel(), ax.get_xlabel()) == ("actual", "predicted")
    shown = {text.get_position(): text.get_text() for text in ax.texts}
    assert shown == {(0.5, 0.5): "0", (1.5, 0.5): "7", (0.5, 1.5): "0", (1.5, 1.5): "0"}
    with pytest.raises(ValueError, match="limit is 40"):
        plot.matrix(Confusion(np.eye(41)))


def test_drawn_steps_are_the_sweep():
    sweep = Sweep.from_scores([1, 0, 1, 1, 0], [5, 4, 3, 3, 1])
    x, y = plot.precision_recall(sweep).lines[0].get_path().vertices.T
    assert np.trapezoid(y, x) == pytest.approx(sweep.average_precision)
    corners = plot.tradeoff(sweep).lines[1].get_path().vertices
    for (right, height), (left, _) in zip(corners[::2], corners[1::2], strict=False):
        assert sweep.at((left + right) / 2).recall == height


@pytest.mark.parametrize("threshold", [-math.inf, 1, 3, 5, math.inf])
def test_the_histogram_holds_every_case_in_its_cell(threshold):
    sweep = Sweep.from_scores([1, 0, 1, 1, 0], [5, 4, 3, 3, 1])
    bars, counts = plot.scores(sweep, threshold).patches, sweep.at(threshold)
    for cell, tallest in [("tp", 2), ("fn", 2), ("fp", -1), ("tn", -1)]:
        color = to_rgba(plot.COLORS[cell])
        height = sum(bar.get_height() for bar in bars if bar.get_facecolor() == color)
        assert height * tallest == pytest.approx(getattr(counts, cell))


def test_plots_of_a_million_scores_stay_small_and_keep_their_extremes():
    rng = np.random.default_rng(0)
    actual = rng.random(1_000_000) < 0.05
    sweep = Sweep.from_scores(actual, rng.normal(2 * actual))
    cost = plot.cost(sweep, fp=1, fn=9)
    assert cost.lines[0].get_ydata().min() == sweep.cheapest(fp=1, fn=9).counts.cost(fp=1, fn=9)
    for ax in (
        cost,
        plot.tradeoff(sweep),
        plot.precision_recall(sweep),
        plot.roc(sweep),
        plot.scores(sweep, 1),
    ):
        ax.figure.savefig(svg := io.BytesIO(), format="svg")
        assert len(svg.getvalue()) < 200_000


@pytest.mark.parametrize(
    "draw",
    [
        plot.matrix,
        plot.dots,
        lambda result: plot.fraction(result, "f1"),
        lambda result: plot.bars({"best": result}),
        lambda result: plot.intervals({"best": result}, "recall"),
    ],
)
def test_a_choice_is_drawn_as_its_counts(draw):
    choice = SWEEP.best_f1()
    assert words(draw(choice)) == words(draw(choice.counts)) != []


@pytest.mark.parametrize("result", [SWEEP, PETS.matrix])
def test_what_has_no_confusion_matrix_is_told_what_to_draw(result):
    with pytest.raises(TypeError, match=r"result\[label\].*sweep.at"):
        plot.matrix(result)


@pytest.mark.parametrize("draw", [plot.tradeoff, plot.precision_recall, plot.roc])
@pytest.mark.parametrize("result", [PETS, SWEEP.at(3), SWEEP.best_f1()])
def test_a_curve_needs_a_sweep(draw, result):
    with pytest.raises(TypeError, match=r"Sweep\.from_scores"):
        draw(result)


@pytest.mark.parametrize("weights", [None, [0.5] * 6])
def test_a_matrix_of_picked_classes_keeps_their_mistakes_with_the_others(weights):
    whole = Confusion.from_labels(list("aabbcd"), list("acbadd"), weights=weights)
    picked = whole.only(["b", "a"])
    for result, times in ((picked, 1), (picked + picked, 2)):
        ax = plot.matrix(result)
        assert [name.get_text() for name in ax.get_yticklabels()] == ["b", "a", "(others)"]
        each = times * (0.5 if weights else 1)
        assert [float(text) / each for text in words(ax)] == [1, 1, 0, 0, 1, 1, 0, 0, 2]
    assert len(words(plot.matrix(whole.only(list("dcba"))))) == 16


def test_a_matrix_that_cannot_be_drawn_leads_to_one_that_can():
    many = Confusion.from_labels(range(50), [0, *range(49)])
    with pytest.raises(ValueError, match=r"result.only\(result.weakest\(\)\)"):
        plot.matrix(many)
    assert len(plot.matrix(many.only(many.weakest())).get_yticklabels()) == 11
    sets = PerClass.from_label_sets([{"a", "b"}], [{"a"}])
    with pytest.raises(TypeError, match=r"result\[label\].*plot.bars"):
        plot.matrix(sets)
    assert "TP\n1" in words(plot.matrix(sets["a"]))
    assert "recall 0.00" in words(plot.bars(sets))


@pytest.mark.parametrize("curve", [plot.precision_recall, plot.roc])
@pytest.mark.parametrize("names", [("old", "new"), (None, "new"), ("old", None)])
def test_the_names_of_several_curves_go_in_a_legend(curve, names):
    ax, colours = None, {}
    for name in names:
        drawn = len(ax.lines) if ax else 0
        ax = curve(SWEEP, label=name, ax=ax)
        colours |= {name: ax.lines[drawn].get_color()} if name else {}
    assert words(ax) == ["no skill"]
    entries = zip(ax.get_legend().get_texts(), ax.get_legend().get_lines(), strict=True)
    assert {text.get_text(): line.get_color() for text, line in entries} == colours


def test_intervals_of_a_cost():
    models = {"a": Counts(tp=12, fp=2, fn=8, tn=28)}
    for draw in (plot.intervals, plot.bars):
        with pytest.raises(TypeError, match=r"plot.intervals\(results, 'cost', fp=1, fn=5\)"):
            draw(models, "cost")
    ax = plot.intervals(models, "cost", fp=1, fn=5)
    assert words(ax) == ["42"]
    assert tuple(ax.lines[0].get_xdata()) == models["a"].interval("cost", fp=1, fn=5)


def test_an_interval_with_no_upper_end_is_an_arrow():
    models = {"a": Counts(tp=12, fp=2, fn=8, tn=28), "b": Counts(tp=9, fp=0, fn=11, tn=30)}
    ax = plot.intervals(models, "positive_likelihood_ratio")
    assert words(ax) == ["9.00", "infinity"]
    assert [line.get_marker() for line in ax.lines].count(">") == 1


def test_intervals_of_comparisons_are_their_differences():
    rows = [1, 1, 1], [1, 1, 0], [1, 0, 1]
    result = compare(*rows, metric="recall", times=[139, 16, 6], confidence=0.9)
    for ax in (plot.intervals(result), plot.intervals({"new - old": result}, "recall")):
        interval, dot, zero = (list(line.get_xdata()) for line in ax.lines)
        assert (interval, dot, zero) == (list(result.interval), [result.difference], [0, 0])
        assert ax.get_xlabel() == "difference in recall, with its 90% confidence interval"
    with pytest.raises(ValueError, match="leave metric out"):
        plot.intervals(result, "precision")
    with pytest.raises(TypeError, match="no other kind of result"):
        plot.intervals({"gap": result, "a": Counts(tp=1, fn=1)}, "recall")
