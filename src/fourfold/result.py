"""What counts, classes and sweeps have in common."""

from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import Any, Literal, Self

from .names import HasMetrics
from .sample import Sampling
from .show.layout import Reported, jsonable
from .stats.estimates import Estimate
from .stats.exact import Interval
from .stored import Stored


class Result(Reported, HasMetrics, Stored):
    """Results of batches add, and a result's metrics have confidence intervals."""

    sampling: Sampling
    interval: Callable[..., Interval]
    _plus: Callable[..., Self]  # the sum, or `NotImplemented` for another kind of result

    def __add__(self, other: Self | Literal[0]) -> Self:
        return self if other == 0 else self._plus(other)  # `sum` starts from 0

    __radd__ = __add__

    def _estimate(self, metric: str, **options: float) -> Estimate:
        """A metric, with each cluster's influence on it."""
        raise NotImplementedError

    def _interval_if_any(self, metric: str) -> Interval | None:
        return None if self.sampling.obstacle else self.interval(metric)

    def _record(self, metrics: Iterable[str], prefix: str = "") -> dict[str, Any]:
        """Each metric's value, and then the ends of each one's interval, as flat JSON."""
        record = {name: attrgetter(prefix + name)(self) for name in metrics}
        for name in list(record):
            ends = self._interval_if_any(prefix + name) or (None, None)
            record[f"{name}_low"], record[f"{name}_high"] = ends
        return {key: jsonable(value) for key, value in record.items()}


def interval_if_any(result: Result, metric: str) -> Interval | None:
    return result._interval_if_any(metric)


def estimate_of(result: Result, metric: str, **options: float) -> Estimate:
    return result._estimate(metric, **options)
