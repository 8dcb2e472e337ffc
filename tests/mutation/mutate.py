"""Changes each number, comparison, declared input and formula, and expects a check to fail."""

import argparse
import functools
import json
import math
import os
import random
import shutil
import sys
import tempfile
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import accumulate, zip_longest
from pathlib import Path

from changes import ALONE, REASONS, RESULTS
from scan import extremes, scan_page
from scan_package import scan_docstrings, scan_formulas
from trials import (
    ROOT,
    check,
    covered_by,
    in_a_process,
    is_noticed,
    with_package_changed,
    with_page_changed,
)


def files(*patterns):
    paths = (path for pattern in patterns for path in sorted(ROOT.glob(pattern)))
    return list(dict.fromkeys(path.relative_to(ROOT).as_posix() for path in paths))


# The modules that hold the arithmetic of the metrics and their statistics.
MODULES = "formulas averages planning comparison tally sweep stats/*"
FORMULAS = files(*(f"src/fourfold/{module}.py" for module in MODULES.split()))
PAGES = files("docs/**/*.md")
API = files("docs/reference/api/*.md")  # which show the docstrings
# What may notice a broken formula, in rounds. The quick ones come first, as a failure ends a trial.
ROUNDS = [files("docs/reference/formulas.md"), files("tests/fourfold/**/test_*.py")]
ROUNDS.append([page for page in PAGES if not any(page in some for some in ROUNDS)])
RECORD = ROOT / "docs/data/mutation.json"
KINDS = (*RESULTS, *REASONS)
ADVICE = "bind it with {num} or {claim}, or mark it {lit} if it is no result"


def all_changes():
    yield from formulas()  # first, since a test that fails with no change stops the run
    for file in [*PAGES, "README.md"]:
        yield from scanned(file)
    for file in files("src/fourfold/**/*.py"):
        yield from scan_docstrings(file, (ROOT / file).read_text("utf-8"))


@functools.cache
def formulas():
    found = (c for file in FORMULAS for c in scan_formulas(file, (ROOT / file).read_text("utf-8")))
    return list(dict.fromkeys(found))  # a function inside another is found twice


def batches(changes):
    """Changes that cannot disturb one another are made together, one from each line."""
    units = defaultdict(list)
    for change in changes:
        units[change.file, change.unit].append(change)
    return [[change for change in turn if change] for turn in zip_longest(*units.values())]


def jobs(changes):
    """Lists of batches that can share a process. A change to the package needs a new import."""
    by_file = defaultdict(list)
    for change in changes:
        by_file["package" if change.file.endswith(".py") else change.file].append(change)
    for file, some in by_file.items():
        alone = [[change] for change in some if change.kind in (*ALONE, "formula")]
        together = batches(change for change in some if change.kind not in (*ALONE, "formula"))
        if file == "package":
            yield from ([batch] for batch in [*together, *alone])
        else:
            yield [*together, *alone]


LOCKS = {checks: threading.Lock() for some in ROUNDS for checks in some}


def coverage(checks):
    with LOCKS[checks]:  # or each thread would measure it
        return _coverage(checks)


@functools.cache
def _coverage(checks):
    return in_a_process(covered_by, checks, formulas())


def is_caught(change, seconds):
    """Only a page or a test that runs the changed line can notice, and the quickest goes first."""
    for some in ROUNDS:
        order = random.sample(some, len(some))  # so that threads seldom wait for the same lock
        line = change.file, change.line
        users = sorted(user for checks in order for user in coverage(checks).get(line, []))
        starts = accumulate((taken for taken, _ in users), initial=0)
        users = [user for user, start in zip(users, starts, strict=False) if start < seconds]
        if users and in_a_process(is_noticed, change, users):
            return True
    return False


@functools.cache
def failures_of_docstrings():
    return in_a_process(check, ROOT, API)


def refuse_failures(failures):
    if failures:
        sys.exit(f"the guide fails before any change: {sorted(failures)}")


def unnoticed(job, seconds):
    first = job[0][0]
    if first.kind == "formula":
        return [] if is_caught(first, seconds) else job[0]
    if first.file.endswith(".py"):
        refuse_failures(failures_of_docstrings())
        found = [in_a_process(with_package_changed, API, *job)]
    else:  # last, to show that the failures came from the changes and not from repeated runs
        *found, with_no_change = in_a_process(with_page_changed, first.file, [*job, []])
        refuse_failures(with_no_change)
    return [
        change
        for batch, failures in zip(job, found, strict=True)
        for change in batch
        if not (failures if change.kind in ALONE else places(change) & failures)
    ]


@functools.cache
def scanned(file):
    return list(scan_page(file, (ROOT / file).read_text("utf-8")))


def places(change):
    """A role is reported where it starts, and an equation at the step that no longer follows."""
    lines = {change.line, change.unit}
    if change.kind == "equation":
        lines |= {other.line for other in scanned(change.file) if other.unit == change.unit}
    return {(change.file, line) for line in lines}


def unnoticed_of(changes, seconds=math.inf):
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        found = threads.map(functools.partial(unnoticed, seconds=seconds), jobs(changes))
        return [change for some in found for change in some]


def already_reported(change):
    """Whether the last whole run lists it as a survivor, at whatever line."""
    listed = json.loads(RECORD.read_text("utf-8"))["survivors"]
    edit = f": {change.old} -> {change.new}"
    return any(text.startswith(change.file) and text.endswith(edit) for text in listed)


def survivors(changes, seconds):
    """A page can stay true when an input moves a little, so such an input is also moved a lot."""
    escaped = unnoticed_of(changes, seconds)
    inputs = [change for change in escaped if change.kind == "input"]
    further = {replace(c, new=new): c for c in inputs for new in extremes(c.old) if new != c.old}
    caught = {further[change] for change in further.keys() - set(unnoticed_of(further))}
    return [change for change in escaped if change not in caught]


def a_few(changes, kinds, most):
    by_kind = [[change for change in changes if change.kind == kind] for kind in kinds]
    return [c for some in by_kind for c in random.Random(0).sample(some, min(len(some), most))]


def seconds_to_check(copies):
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        shutil.copytree(ROOT / "docs/data", root / "docs/data")
        for copy in range(copies):
            shutil.copytree(ROOT / "docs/guide", root / f"docs/guide{copy}")
        files = [path.relative_to(root).as_posix() for path in root.glob("docs/*/*.md")]
        start = time.perf_counter()
        assert not check(root, files)
        return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", action="store_true", help="try a seeded few of each kind")
    parser.add_argument("--all", action="store_true", help="try all that is no result too; slow")
    parser.add_argument("--kind", action="append", choices=KINDS, help="try only this kind")
    parser.add_argument(
        "--seconds", type=float, default=4, help="of tests, and of pages, to try on each formula"
    )
    parser.add_argument("--growth", action="store_true", help="time ten times the chapters")
    parser.add_argument("only", nargs="?", default="", help="try only files whose path has this")
    options = parser.parse_args()
    if options.growth:
        one, ten = (in_a_process(seconds_to_check, copies) for copies in (1, 10))
        print(f"ten times the chapters take {ten / one:.1f} times as long to check")
        return
    changes = [change for change in all_changes() if options.only in change.file]
    changes = [change for change in changes if change.kind in (options.kind or KINDS)]
    if options.sample:  # with every unbound word, so that no edit passes by the luck of the draw
        changes = [c for c in changes if not (c.kind == "formula" and already_reported(c))]
        unbound = [change for change in changes if change.kind == "unbound"]
        changes = list(dict.fromkeys(a_few(changes, RESULTS, 10) + unbound))
    elif not options.all:  # these are no results, and trying them all would take most of the time
        changes = [c for c in changes if c.kind not in REASONS] + a_few(changes, REASONS, 25)
    escaped = survivors(changes, math.inf if options.sample else options.seconds)
    for change in sorted(escaped, key=lambda change: (change.kind not in REASONS, change.kind)):
        why = change.reason or REASONS.get(change.kind, f"NOT NOTICED ({change.kind})")
        print(f"{change}: {why}" + f"; {ADVICE}" * (change.kind == "unbound"))
    results = [change for change in escaped if change.kind in RESULTS]
    tried, missed = (Counter(change.kind for change in some) for some in (changes, escaped))
    kinds = [kind for kind in KINDS if tried[kind]]
    figures = {kind: (tried[kind], tried[kind] - missed[kind]) for kind in kinds}
    for kind, (count, caught) in figures.items():
        print(f"{kind}: {caught} of {count} caught")
    if not (options.sample or options.only or options.kind):
        record = {"kinds": figures, "survivors": [str(change) for change in results]}
        RECORD.write_text(json.dumps(record, indent=1) + "\n", "utf-8")
    sys.exit(not changes or bool(results))


if __name__ == "__main__":
    main()
