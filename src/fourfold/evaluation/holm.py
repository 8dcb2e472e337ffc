"""Holm's adjustment of p-values for the number of tests."""

import numpy as np

from ..read.values import Array


def holm(p_values: Array, weights: Array) -> Array:
    """The weighted step-down method of Holm (1979). Equal weights give the usual one.

    A test that could not be made has a p-value of `nan`, and does not count against the others.
    """
    made = np.flatnonzero(~np.isnan(p_values))
    per_weight = p_values[made] / weights[made]
    order = np.argsort(per_weight, kind="stable")
    weight_left = np.cumsum(weights[made][order][::-1])[::-1]
    adjusted = np.full(len(p_values), np.nan)
    adjusted[made[order]] = np.minimum(np.maximum.accumulate(per_weight[order] * weight_left), 1)
    return adjusted
