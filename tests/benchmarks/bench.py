"""Times the package beside its peers, in one run, and writes the file that the speed page reads."""

import json
import os
import platform
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import astuple, dataclass
from importlib.metadata import version
from operator import attrgetter
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import rapidstats
from sklearn import metrics

from fourfold import Confusion, Counts, Sweep

ROOT = Path(__file__).parents[2]
RESULTS = ROOT / "docs/data/benchmark.json"
rng = np.random.default_rng(0)


@dataclass
class Job:
    """Each callable gives the same numbers. `peers` maps a name to a callable and a target."""

    name: str
    rows: int
    ours: Callable
    peers: dict
    limit: Callable | None = None
    most_bytes: float | None = None
    tolerance: float = 1e-9


def labels(rows, classes, dtype=np.int64, wrong=0.25):
    actual = rng.integers(classes, size=rows)
    predicted = np.where(rng.random(rows) < wrong, rng.integers(classes, size=rows), actual)
    return actual.astype(dtype), predicted.astype(dtype)


def one_pass(*arrays):
    return lambda: [array.view(np.uint8).max() for array in arrays]


def two_classes(name, rows, dtype, targets):
    a, p = labels(rows, 2, dtype)

    ours, rapid = attrgetter("precision", "recall", "f1"), attrgetter("precision", "tpr", "fbeta")

    return Job(
        f"Precision, recall and F1: {name}",
        rows,
        lambda: ours(Counts.from_labels(a, p)),
        {
            "scikit-learn": (
                lambda: metrics.precision_recall_fscore_support(a, p, average="binary")[:3],
                targets[0],
            ),
            "rapidstats": (lambda: rapid(rapidstats.metrics.confusion_matrix(a, p)), targets[1]),
        },
        one_pass(a, p) if rows > 1000 else None,
        32e6,
    )


def many_classes(name, a, p, target, most_bytes=None):
    def ours():
        result = Confusion.from_labels(a, p)
        return astuple(result.macro), astuple(result.weighted)

    def theirs():
        *values, support = metrics.precision_recall_fscore_support(a, p, zero_division=0)
        return np.mean(values, axis=1), np.average(values, axis=1, weights=support)

    limit = one_pass(a, p) if most_bytes else None
    peers = {"scikit-learn": (theirs, target)}
    return Job(f"Per-class values: {name}", len(a), ours, peers, limit, most_bytes)


def curve(rows, prevalence, targets):
    actual = rng.random(rows) < prevalence
    scores = rng.normal(2.0 * actual)

    def ours():
        sweep = Sweep.from_scores(actual, scores)
        assert len(sweep.precision) == len(sweep.recall)
        return sweep.average_precision

    peers = {
        "scikit-learn": (lambda: metrics.average_precision_score(actual, scores), targets[0]),
        "rapidstats": (lambda: rapidstats.metrics.average_precision(actual, scores), targets[1]),
    }
    name = f"Curve and average precision: {prevalence:.0%} positive"
    return Job(name, rows, ours, peers, lambda: np.sort(scores), 45 * rows)


def f1_interval(rows):
    a, p = labels(rows, 2, bool)

    def resampled():
        picks = (rng.integers(rows, size=rows) for _ in range(1000))
        return np.quantile([metrics.f1_score(a[i], p[i]) for i in picks], [0.025, 0.975])

    def rapid():
        return rapidstats.Bootstrap(iterations=1000, seed=0).confusion_matrix(a, p).fbeta[::2]

    return Job(
        "F1 interval, against 1,000 resamples",
        rows,
        lambda: Counts.from_labels(a, p).interval("f1"),
        {"scikit-learn": (resampled, 1000), "rapidstats": (rapid, 100)},
        tolerance=1e-3,  # a bootstrap is random
    )


def jobs():
    yield two_classes("a small batch", 100, np.int64, (50, 25))
    yield two_classes("bool", 10**7, bool, (200, 10))
    yield two_classes("int8", 10**7, np.int8, (200, 10))
    yield two_classes("int64", 10**7, np.int64, (50, 2))
    yield many_classes("10 classes", *labels(10**7, 10), 25, 32e6)
    yield many_classes("1,000 classes", *labels(10**7, 1000), 25, 32e6)
    yield many_classes("50,000 classes", *labels(10**6, 50_000), 10, 100e6)
    names = np.array([f"class {letter}" for letter in "abcdefghij"])
    strings = [names[codes] for codes in labels(10**6, 10)]
    for name, convert, target in [
        ("NumPy strings", np.asarray, 5),
        ("a list of strings", np.ndarray.tolist, 20),
        ("pandas strings", pd.Series, 100),
        ("pandas categories", lambda column: pd.Series(column, dtype="category"), 500),
    ]:
        yield many_classes(name, *map(convert, strings), target)
    yield curve(10**7, 0.01, (10, 2))
    yield curve(10**7, 0.5, (5, 1.5))
    yield f1_interval(10**5)


def timed(call):
    """The best time of several runs, and the answer. The first run pays for fresh memory."""
    times = []
    while len(times) < 2000 and (sum(times) < 2 or (len(times) < 3 and sum(times) < 20)):
        start = time.perf_counter()
        answer = call()
        times.append(time.perf_counter() - start)
    return min(times), answer


def peak_bytes(call):
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def measure(job):
    seconds, answer = timed(job.ours)
    row = {"job": job.name, "rows": job.rows, "peers": {}, "missed": []}
    for peer, (call, target) in job.peers.items():
        theirs, expected = timed(call)
        np.testing.assert_allclose(answer, expected, atol=job.tolerance, rtol=0, err_msg=job.name)
        row["peers"][peer] = round(theirs / seconds, 2)
        if theirs / seconds < target:
            row["missed"].append(f"{target} times {peer}")
    row["over_limit"] = round(seconds / timed(job.limit)[0], 2) if job.limit else None
    row["bytes"] = peak_bytes(job.ours)
    if job.most_bytes and row["bytes"] > job.most_bytes:
        row["missed"].append(f"{job.most_bytes / 1e6:g} MB")
    ratios = ", ".join(f"{ratio:,}× {peer}" for peer, ratio in row["peers"].items())
    limit = f"; {row['over_limit']}× the limit" if job.limit else ""
    missed = f"  MISSED {row['missed']}" if row["missed"] else ""
    print(f"{job.name}, {job.rows:,} rows: {ratios}{limit}; {row['bytes'] / 1e6:.1f} MB{missed}")
    return row


def growth():
    """How much longer ten times the rows take. Both sizes are too large for the cache."""
    makers = {
        "two classes": lambda rows: two_classes("", rows, np.int64, (0, 0)),
        "many classes": lambda rows: many_classes("", *labels(rows, 1000), 0),
        "sweep": lambda rows: curve(rows, 0.01, (0, 0)),
    }
    return {
        name: round(timed(make(10**8).ours)[0] / timed(make(10**7).ours)[0], 2)
        for name, make in makers.items()
    }


def python(code, *args):
    command = [sys.executable, "-c", code, *args]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def import_ratio():
    clock = "import time; t = time.perf_counter(); import {}; print(time.perf_counter() - t)"
    runs = [[float(python(clock.format(m))) for m in ("fourfold", "numpy")] for _ in range(15)]
    ours, numpy = np.min(runs, axis=0)
    return round(ours / numpy, 2)


def duckdb_memory():
    """The peak memory of a process that runs the recipe's own function on a large CSV file."""
    page = (ROOT / "docs/recipes/csv.md").read_text()
    recipe = page.split("```python\n")[1].split("```")[0]
    # Linux's own figure: getrusage would count this process's memory too, inherited at the fork.
    report = (
        "import sys; total = count_csv(sys.argv[1]).total\n"
        "print(total, open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    peaks = {}
    for rows in (10**7, 5 * 10**7):
        with tempfile.TemporaryDirectory() as folder:
            path = f"{folder}/predictions.csv"
            columns = "'c' || hash(i) % 10 AS actual, 'c' || hash(i // 2) % 10 AS predicted"
            duckdb.sql(f"COPY (SELECT {columns} FROM range({rows}) t(i)) TO '{path}'")
            total, kibibytes = map(int, python(f"{recipe}\n{report}", path).split()[-2:])
        assert total == rows
        peaks[rows] = kibibytes * 1024
    return peaks


if __name__ == "__main__":
    results = {
        "machine": f"{os.cpu_count()} cores, {platform.machine()} {platform.system()}",
        "versions": {"Python": platform.python_version()}
        | {name: version(name) for name in ("numpy", "scikit-learn", "rapidstats", "duckdb")},
        "jobs": [measure(job) for job in jobs()],
    }
    for name, find in [("growth", growth), ("import", import_ratio), ("duckdb", duckdb_memory)]:
        results[name] = find()
        print(name, results[name])
    RESULTS.write_text(json.dumps(results, indent=1) + "\n")
    sys.exit(any(row["missed"] for row in results["jobs"]) or bool(results["import"] > 1.5))
