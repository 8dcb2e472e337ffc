"""Seeded data that several jobs use."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

import numpy as np
import pandas as pd
from cases import types

FOLDER = TemporaryDirectory()
BITS = types("bool", "int8", "int64", "float64")
FLOATS = types("float32", "float64")
TEXT = {
    "NumPy": np.asarray,
    "list": np.ndarray.tolist,
    "pandas": pd.Series,
    "categorical": partial(pd.Series, dtype="category"),
}


def labels(rng, rows, classes):
    actual = rng.integers(classes, size=rows)
    return actual, np.where(rng.random(rows) < 0.25, rng.integers(classes, size=rows), actual)


def flags(rng, rows, prevalence):
    actual = rng.random(rows) < prevalence
    return actual, np.where(rng.random(rows) < 0.25, rng.random(rows) < prevalence, actual)


def scored(rng, rows, prevalence, dtype=float):
    actual = rng.random(rows) < prevalence
    return actual, rng.normal(2.0 * actual).astype(dtype)


def saved(text):
    """The path of a new file, which lasts until the run ends."""
    path = Path(FOLDER.name) / uuid4().hex
    path.write_text(text, "utf-8")
    return path
