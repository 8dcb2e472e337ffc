"""Checks pages and runs tests with one thing changed, each time in a process of its own."""

import _thread
import builtins
import io
import multiprocessing
import os
import re
import shutil
import sys
import tempfile
import threading
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from importlib.machinery import SourceFileLoader
from pathlib import Path

from changes import apply
from sphinx.application import Sphinx
from sphinx.errors import SphinxError
from sphinx.util.console import nocolor
from sphinx.util.docutils import docutils_namespace

from numcheck.build import collect, failures

ROOT = Path(__file__).resolve().parents[2]
MOST_SECONDS = 60  # of processor time, since a broken formula can loop for ever
# Refusing the new word as unbound shows nothing about whether the old one was checked.
UNBOUND = r'nothing checks the (?:number|comparison) (?:"|\S+; bind it)'
# Imported once, before forking. The package is not, since a trial brings its own.
WARM = """numcheck.publish furo sphinx_copybutton sphinx.ext.autodoc myst_parser.parsers.sphinx_
sphinx_design pandas scipy.stats sklearn.metrics sklearn.datasets bs4 nbformat pytest
sklearn.linear_model sklearn.tree matplotlib.pyplot"""
# Windows cannot fork, and on macOS it is not safe. Both start each process afresh, which is slower.
PROCESSES = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
if sys.platform == "linux":
    PROCESSES.set_forkserver_preload(WARM.split())
sys.path.insert(0, str(ROOT / "src"))
nocolor()


def in_a_process(function, *arguments):
    with ProcessPoolExecutor(1, PROCESSES) as process:
        return process.submit(function, *arguments).result()


@contextmanager
def time_limit(seconds=MOST_SECONDS):
    """Interrupt the code inside, as the keyboard would, once it has had this long."""
    end, finished = time.process_time() + seconds, threading.Event()

    def watch():
        while not finished.wait(0.5):
            if time.process_time() > end:
                return _thread.interrupt_main()

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        finished.set()


def check(root, files):
    """Check pages without rendering them, and return the places reported as wrong."""
    names = [file.removeprefix("docs/") for file in files if file.startswith("docs/")]
    names = names or ["cite.md"]  # Sphinx needs a page
    settings = {
        "include_patterns": names,
        "root_doc": names[0].removesuffix(".md"),
        "numcheck_files": [str(root / file) for file in files if file == "README.md"],
        "numcheck_chart_styles": {},
        "numcheck_project": "",
        "numcheck_download_pages": [],
    }
    log = io.StringIO()
    with tempfile.TemporaryDirectory() as out, docutils_namespace():
        folders = root / "docs", ROOT / "conf", out, out
        app = Sphinx(*folders, "dummy", settings, status=None, warning=log, freshenv=True)
        app.builder.read()  # which checks them
        found = failures(collect(app))
    return {
        (Path(place.file).resolve().relative_to(root).as_posix(), place.line)
        for place, message in found
        if not re.match(UNBOUND, message)
    }


def check_in_time(root, *pages):
    """A change can also stop the build before it reports, or keep it from ever ending."""
    try:
        with time_limit():
            return check(root, pages)
    except (SphinxError, KeyboardInterrupt):
        return {(pages[0], 0)}


def with_page_changed(page, batches):
    """The page's failures under each batch of changes to it in turn."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        for part in ("docs", "tests/simulations"):
            shutil.copytree(ROOT / part, root / part)
        original, found = (ROOT / page).read_text("utf-8"), []
        for batch in batches:
            (root / page).write_text(apply(original, batch), "utf-8")
            found.append(check_in_time(root, page))
        return found


def change_on_import(changes):
    """Make this process import changed modules, and leave the files as they are."""
    get_code = SourceFileLoader.get_code

    def changed_code(loader, name):
        path = Path(loader.path)
        if own := [change for change in changes if ROOT / change.file == path]:
            return compile(apply(path.read_text("utf-8"), own), path, "exec", dont_inherit=True)
        return get_code(loader, name)

    SourceFileLoader.get_code = changed_code


def with_package_changed(pages, changes):
    change_on_import(changes)
    return check_in_time(ROOT, *pages)


def failure_of_tests(tests, *plugins):
    """The report of the first of these tests to fail, if any does."""
    import pytest

    os.chdir(ROOT)
    options = ["-x", "--assert=plain", "-p", "no:cacheprovider", "-p", "no:xdist"]
    with redirect_stdout(io.StringIO()) as report:
        status = pytest.main([*options, *tests], list(plugins))
    passed = status in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED)
    return "" if passed else report.getvalue() or str(status)


class Selection:
    """Runs these tests, in this order. A name that pytest cannot find must not pass for a catch."""

    def __init__(self, names):
        self.names = names

    def pytest_collection_modifyitems(self, items):
        found = {item.nodeid: item for item in items}
        whole_files = [
            item for name, item in found.items() if name.partition("::")[0] in self.names
        ]
        items[:] = dict.fromkeys(
            [found[name] for name in self.names if name in found] + whole_files
        )


def is_noticed(change, users):
    """Whether any of these pages, or of these tests, fails or hangs when the package is changed."""
    change_on_import([change])
    checks = [name for _, name in users]
    seconds = 3 * sum(taken for taken, _ in users) + 20  # so that no slow survivor seems to hang
    if checks[0].endswith(".md"):
        return any(check_in_time(ROOT, page) for page in checks)
    try:
        with time_limit(seconds):
            files = dict.fromkeys(name.partition("::")[0] for name in checks)
            return bool(failure_of_tests(files, Selection(checks)))
    except KeyboardInterrupt:
        return True


class Coverage:
    """Records which pages or tests work out each formula, and how long each one takes."""

    def __init__(self, formulas):
        self.users, self.seconds, self.current = defaultdict(set), {}, None
        # A call before each formula costs far less than tracing every function of every library.
        builtins._reached = lambda *line: self.users[line].add(self.current)
        lines = {(c.file, c.line): c for c in formulas}
        change_on_import(
            [replace(c, new=f"(_reached{at} or ({c.old}))") for at, c in lines.items()]
        )

    def pytest_runtest_logstart(self, nodeid):
        self.current, self.seconds[nodeid] = nodeid, time.process_time()

    def pytest_runtest_logfinish(self, nodeid):
        self.seconds[nodeid] = time.process_time() - self.seconds[nodeid]


def covered_by(checks, formulas):
    """For each formula's line, the pages or tests that reach it, with the seconds of each."""
    coverage = Coverage(formulas)
    if checks.endswith(".md"):
        coverage.pytest_runtest_logstart(checks)
        failure = check(ROOT, [checks])
        coverage.pytest_runtest_logfinish(checks)
    else:
        failure = failure_of_tests([checks], coverage)
    if failure:
        sys.exit(f"{checks} fails before any change: {failure}")
    # What is reached while a file of tests is imported belongs to the whole file.
    return {
        line: [(coverage.seconds.get(name, 0), name or checks) for name in names]
        for line, names in coverage.users.items()
    }
