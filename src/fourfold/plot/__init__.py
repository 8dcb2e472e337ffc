"""Each function draws a result on a Matplotlib ``Axes``, or on a new one, and returns it.

To see the figure, call ``matplotlib.pyplot.show()`` afterwards, or save it with
``ax.figure.savefig``. Text and lines take the colours of the current style, so light and dark
styles both work.
"""

from .canvas import COLORS
from .cases import dots, fraction, matrix
from .curves import cost, precision_recall, roc, scores, tradeoff
from .metrics import bars, intervals

__all__ = ["COLORS", "dots", "fraction", "matrix"]
__all__ += ["cost", "precision_recall", "roc", "scores", "tradeoff"]
__all__ += ["bars", "intervals"]
