"""Turns what the pickles of earlier releases hold into today's attributes."""

from dataclasses import replace
from typing import Any

import numpy as np

from .comparison import Comparison
from .counts import Counts, Origin
from .formulas import Cells
from .perclass import PerClass
from .ranking import Ranking
from .read.values import plain
from .sample import Batches, Sample
from .stats.exact import Interval
from .sweep import Sweep
from .tally import Marks, Tally

State = dict[str, Any]


def upgraded(owner: object, state: State) -> State:
    """The attributes for an object that is being unpickled. Today's layout passes unchanged."""
    match owner:
        case Counts():
            return _counts(state)
        case Comparison() if type(state["interval"]) is tuple:
            return state | {"interval": Interval(*state["interval"])}
        case Sweep():
            return _sweep(state)
        case PerClass():
            return _per_class(state)
        case Tally():
            return _tally(state)
    return state


def _counts(state: State) -> State:
    if rows := state.pop("_sample", None):
        state["_origin"] = Origin(Counts(**state), rows)
    return state


def _sweep(state: State) -> State:
    names = ("thresholds", "tp", "fp", "stored", "threshold_type")  # 0.1 has the first three alone
    ranking = Ranking(*(state[name] for name in names if name in state))
    return dict(vars(Sweep(Batches(ranking), state["positive"], state["negative"])))


def _per_class(state: State) -> State:
    if "_batches" in state:
        return state
    tally = state["tally"] if "tally" in state else _first_tally(state)
    return {"_batches": Batches(tally), "labels": state["labels"]}


def _tally(state: State) -> State:
    if "stored" in state:
        state["explicit_marks"] = state.pop("stored")
    # A later release that opened label sets of 0.1, and stored them again, kept their total here.
    if (total := state.pop("lost_total", None)) is not None:
        state |= {"sample": _padded(state["sample"], total), "has_rows": False}
    return state


def _first_tally(state: State) -> Tally:
    """Release 0.1 kept NumPy's dates as labels, and of label sets only each class's counts."""
    labels = list(map(plain, state["labels"]))
    if "_cells" in state:
        return Tally(labels, Sample(state["_cells"].codes, state["_cells"].counts))
    # One line carries the counts of every class.
    cells, zeros = state["_counts"], np.zeros(len(labels), dtype=int)
    marks = Marks(zeros, np.arange(len(labels)), Cells(cells.tp, cells.fp, cells.fn, zeros))
    sample = _padded(Sample((), np.ones(1, cells.tp.dtype)), state["total"])
    return Tally(labels, sample, marks, has_rows=False)


def _padded(sample: Sample, total: float) -> Sample:
    """With one more line, which marks no class and brings the sample to this many rows."""
    rest = total - sample.amounts.sum()
    squares = None if sample.squares is None else np.append(sample.squares, rest)
    return replace(sample, amounts=np.append(sample.amounts, rest), squares=squares)
