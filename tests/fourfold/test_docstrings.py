"""Each docstring's examples run by themselves, as they must when a reader copies them."""

import doctest
import importlib
import inspect
import pkgutil
import re

import matplotlib.pyplot as plt
import pytest

import fourfold
from fourfold import plot, recipes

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


def public_calls():
    for module in (fourfold, plot, recipes):
        for name in module.__all__:
            found = getattr(module, name)
            members = inspect.getmembers(found) if inspect.isclass(found) else [(name, found)]
            for member, call in members:
                is_ours = str(getattr(call, "__module__", "")).startswith("fourfold")
                if inspect.isroutine(call) and is_ours and not member.startswith("_"):
                    yield call


@pytest.mark.parametrize("call", dict.fromkeys(public_calls()), ids=lambda call: call.__qualname__)
def test_help_gives_every_parameter_and_an_example(call):
    text = inspect.getdoc(call)
    parameters = text.partition("Parameters\n---")[2].partition("\n---")[0]
    entries = re.findall(r"^[\w*, ]+(?= :|$)", parameters.replace("\n ", "\n#"), re.MULTILINE)
    described = set(re.findall(r"\w+", " ".join(entries)))
    named = [p.name for p in inspect.signature(call).parameters.values() if p.kind != p.VAR_KEYWORD]
    assert set(named) - {"self"} <= described
    assert ">>>" in text.partition("Examples\n---")[2]
