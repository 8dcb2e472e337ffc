"""The recipe for events in time."""

import numpy as np
from cases import Case, grows, job
from scipy.optimize import linear_sum_assignment

from fourfold.recipes import count_events


@job(
    "Matching events in time",
    recordings=(20, 1_000),
    events=(5, 300),
    draws=3,
    note="SciPy solves an assignment problem on each recording's table of IoUs, with no checks.",
)
def matching(rng, recordings, events):
    def draw():
        starts = 100 * np.arange(events) + rng.uniform(0, 30, (recordings, events))
        return np.stack([starts, starts + rng.uniform(20, 60, starts.shape)], axis=2).tolist()

    actual, predicted = draw(), draw()

    def theirs():
        found = 0
        for a, p in zip(map(np.array, actual), map(np.array, predicted), strict=True):
            shared = np.minimum(a[:, 1:], p[:, 1]) - np.maximum(a[:, :1], p[:, 0])
            fits = shared >= 0.5 * (np.maximum(a[:, 1:], p[:, 1]) - np.minimum(a[:, :1], p[:, 0]))
            found += fits[linear_sum_assignment(fits, maximize=True)].sum()
        return found

    return Case(lambda: count_events(actual, predicted).tp, {"scipy": theirs})


grows("Matching events in time", matching, 10_000, per="events", recordings=1)
