"""Precision, recall and F1, as arithmetic on four counts."""

from . import report as report  # gives every result its printed form
from .averages import Average
from .comparison import Comparison, compare
from .confusion import Confusion
from .counts import Counts
from .intervals import sample_size
from .perclass import PerClass
from .sweep import Choice, Sweep

__all__ = [
    "Average",
    "Choice",
    "Comparison",
    "Confusion",
    "Counts",
    "PerClass",
    "Sweep",
    "compare",
    "sample_size",
]
