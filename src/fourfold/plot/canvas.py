"""What every figure shares: its colours, axes and labels."""

from typing import Any

try:
    import matplotlib.pyplot as plt
    from matplotlib.axes import Axes
except ModuleNotFoundError as error:
    message = f"plots need Matplotlib ({error}). To install it, run: pip install matplotlib"
    raise ModuleNotFoundError(message, name=error.name) from None
from matplotlib.text import Text

_OF_CELLS = {"tp": "#1666a8", "fp": "#c98300", "fn": "#bb3a0e", "tn": "#958f88"}
_OF_METRICS = {"precision": "#9350a8", "recall": "#0f8566", "f1": "#525c80"}
#: The colour of each cell and metric.
COLORS = _OF_CELLS | _OF_METRICS
LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}  # a label's $ is a dollar sign


def axes(ax: Axes | None) -> Axes:
    return plt.subplots(layout="constrained")[1] if ax is None else ax


def note(ax: Axes, text: str, x: float, y: float, shift: tuple[int, int], **style: Any) -> Text:
    return ax.annotate(text, (x, y), xytext=shift, textcoords="offset points", **LITERAL, **style)
