"""Precision, recall and F1, as arithmetic on four counts."""

from .averages import Average
from .comparison import Comparison, compare
from .confusion import Confusion
from .counts import Counts
from .perclass import PerClass
from .planning import sample_size
from .stats.exact import Interval
from .sweep import Choice, Sweep
from .unpaired import difference

__version__ = "0.4.0"

__all__ = ["Confusion", "Counts", "PerClass", "Sweep"]  # the results that users make
__all__ += ["compare", "difference", "sample_size"]
__all__ += ["Average", "Choice", "Comparison", "Interval"]  # what the others return
