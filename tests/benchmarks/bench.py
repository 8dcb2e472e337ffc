"""Times the package beside its peers, in one run, and writes the file that the speed page reads."""

import os

# Every library runs on one thread. They read these as they are imported.
os.environ.update(OMP_NUM_THREADS="1", POLARS_MAX_THREADS="1", RAYON_NUM_THREADS="1")

import argparse
import json
import pkgutil
import platform
import subprocess
import sys
import tempfile
import time
import tracemalloc
import warnings
from contextlib import suppress
from importlib import import_module
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import duckdb
import jobs
import numpy as np
from cases import GOAL, GROWTH, JOBS
from verdict import failures

ROOT = Path(__file__).parents[2]
RESULTS = ROOT / "docs/data/benchmark.json"
REJECTED = ROOT / "build/benchmark.json"


def timed(call, patience=1):
    """The least CPU time of several runs, and the answer. The first run pays for fresh memory."""
    times = []
    while sum(times) < 0.05 or (len(times) < 3 and sum(times) < patience):
        start = time.process_time()
        answer = call()
        times.append(time.process_time() - start)
    return min(times), answer


def peak_bytes(call):
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def measure(job, rng, setting):
    """How many times faster than each peer the package is in one setting, and its memory."""
    case = job.case(rng, setting)
    seconds, answer = timed(case.ours)
    ratios = {}
    for peer, call in case.peers.items():
        theirs, expected = timed(call)
        np.testing.assert_allclose(answer, expected, 0, case.tolerance, err_msg=job.name)
        ratios[peer] = round(theirs / seconds, 2)
    size = peak_bytes(case.ours)
    print(f"  {setting}: {1000 * seconds:.3g} ms, {size / 1e6:.1f} MB, {ratios}")
    return {"setting": setting, "ratios": ratios, "bytes": size, "most_bytes": case.most_bytes}


def run(job, seed):
    print(job.name)
    start = time.process_time()
    rng = np.random.default_rng([seed, *job.name.encode()])  # the same draws if it runs alone
    draws = [measure(job, rng, setting) for setting in job.settings(rng)]
    print(f"  took {time.process_time() - start:.0f} s")
    ranges = {name: list(allowed) for name, allowed in job.ranges.items()}
    return {"job": job.name, "goal": job.goal, "note": job.note, "ranges": ranges, "draws": draws}


def growth(name):
    """How much longer the larger input takes."""
    small, large = (timed(make(np.random.default_rng(0)).ours, 15)[0] for make in GROWTH[name])
    print(f"{name}: {large / small:.2f} times as long, at {large:.2g} s")
    return round(large / small, 2)


def python(code, *args):
    command = [sys.executable, "-c", code, *args]
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout


def import_ratio():
    clock = "import time; t = time.process_time(); import {}; print(time.process_time() - t)"
    runs = [[float(python(clock.format(m))) for m in ("fourfold", "numpy")] for _ in range(15)]
    ours, numpy = np.min(runs, axis=0)
    return round(ours / numpy, 2)


def csv_memory():
    """The peak memory of a process that counts a large CSV file."""
    # Linux's own figure: getrusage would count this process's memory too, inherited at the fork.
    report = (
        "import sys; total = count_csv(sys.argv[1], labels=[f'c{i}' for i in range(10)]).total\n"
        "print(total, open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    code, peaks = "from fourfold.recipes import count_csv", {}
    for rows in (300_000, 3_000_000):
        with tempfile.TemporaryDirectory() as folder:
            path = f"{folder}/predictions.csv"
            columns = "'c' || hash(i) % 10 AS actual, 'c' || hash(i // 2) % 10 AS predicted"
            duckdb.sql(f"COPY (SELECT {columns} FROM range({rows}) t(i)) TO '{path}'")
            total, kibibytes = map(int, python(f"{code}\n{report}", path).split()[-2:])
        assert total == rows
        peaks[rows] = kibibytes * 1024
    return peaks


def versions(results):
    """Of Python, the package, and each peer that is named after its distribution."""
    peers = {peer for job in results for draw in job["draws"] for peer in draw["ratios"]}
    found = {"Python": platform.python_version()}
    for name in ["fourfold", "numpy", *sorted(peers)]:
        with suppress(PackageNotFoundError):
            found[name] = version(name)
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", help="run only jobs with these words, and write nothing")
    parser.add_argument("--seed", type=int, default=0, help="draws the settings and the data")
    parser.add_argument("--accept", action="store_true", help="store a whole run even if it fails")
    options = parser.parse_args()
    warnings.filterwarnings("ignore", module="sklearn")  # it warns when there are many classes
    for module in pkgutil.iter_modules(jobs.__path__):
        import_module(f"jobs.{module.name}")

    def chosen(name):
        return any(words.lower() in name.lower() for words in options.jobs or [""])

    results = {
        "jobs": [run(job, options.seed) for job in JOBS if chosen(job.name)],
        "growth": {name: growth(name) for name in GROWTH if chosen(name)},
    }
    if not any(results.values()):
        parser.error("no job has those words. The jobs: " + "; ".join(job.name for job in JOBS))
    if not options.jobs:
        results |= {
            "import": import_ratio(),
            "csv": csv_memory(),
            "machine": f"{os.cpu_count()} cores, {platform.machine()} {platform.system()}",
            "versions": versions(results["jobs"]),
            "seed": options.seed,
            "goal": GOAL,
        }
    failed = list(failures(results, json.loads(RESULTS.read_bytes())))
    for failure in failed:
        print("FAILED:", failure)
    if not options.jobs:
        # Storing a failed run would make its figures the standard, and let the next run pass.
        path = REJECTED if failed and not options.accept else RESULTS
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(results, indent=1) + "\n", "utf-8")
        print("Wrote", path)
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
