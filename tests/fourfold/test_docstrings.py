"""Each docstring's examples run by themselves, as they must when a reader copies them."""

import doctest
import importlib
import pkgutil

import matplotlib.pyplot as plt
import pytest

import fourfold

MODULES = [found.name for found in pkgutil.walk_packages(fourfold.__path__, "fourfold.")]
DOCSTRINGS = [
    docstring
    for module in map(importlib.import_module, MODULES)
    for docstring in doctest.DocTestFinder().find(module, globs={})
    if docstring.examples
]


@pytest.mark.parametrize("docstring", DOCSTRINGS, ids=lambda docstring: docstring.name)
def test_the_examples_run_with_no_names_but_their_own(docstring, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # an example may write a small file
    plt.switch_backend("agg")
    report = []
    failed, _ = doctest.DocTestRunner(verbose=False).run(docstring, out=report.append)
    plt.close("all")
    assert not failed, "".join(report)
