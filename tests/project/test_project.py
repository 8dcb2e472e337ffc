"""The installed package, the checks on the real guide, and rules for all source."""

import ast
import doctest
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[2]


def test_the_wheel_runs_the_readme_and_imports_numpy_alone(tmp_path):
    wheel = next(WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"]))
    zipfile.ZipFile(wheel).extractall(tmp_path)
    assert (tmp_path / "fourfold/py.typed").exists()
    session = (ROOT / "README.md").read_text("utf-8").split("```pycon\n")[1].split("```")[0]
    examples = doctest.DocTestParser().get_examples(session)
    example = "".join(e.source for e in examples)
    code = (
        "import sys, numpy\nbefore = set(sys.modules)\nimport fourfold\n"
        "print(fourfold.Counts.from_labels([1, 0], [1, 1]), file=sys.stderr)\n"
        "loaded = {m.split('.')[0] for m in set(sys.modules) - before}\n"
        f"{example}"
        "assert report.to_html()\n"  # its templates are in the wheel
        "print(fourfold.__file__)\n"
        "print(loaded - sys.stdlib_module_names - {'numpy'})"
    )
    command = [sys.executable, "-X", "utf8", "-c", code]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    *report, file, loaded = ran.stdout.splitlines()
    assert "\n".join(report) == session.split(examples[-1].source)[1].rstrip()
    assert Path(file).is_relative_to(tmp_path)
    assert loaded == "{'fourfold'}"


@pytest.mark.parametrize("only", ["guide/precision", "src/fourfold/formulas --kind formula"])
def test_a_changed_digit_or_formula_fails_the_real_guide(only):
    command = [sys.executable, ROOT / "tests/mutation/mutate.py", "--sample", *only.split()]
    ran = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert re.search(r"(\d+) of \1 caught", ran.stdout)


def leaves_the_encoding_open(call):
    name = getattr(call.func, "attr", None) or getattr(call.func, "id", None)
    keywords = {keyword.arg: ast.unparse(keyword.value) for keyword in call.keywords}
    arguments = [*map(ast.unparse, call.args), *keywords.values()]
    if "encoding" in keywords or any(re.fullmatch("'utf-8(-sig)?'|'[rwa]b'", a) for a in arguments):
        return False
    opens = name == "open" and ast.unparse(call.func) not in ("Image.open", "gzip.open")
    return opens or name in ("read_text", "write_text") or keywords.get("text") == "True"


def test_text_is_read_and_written_as_utf8():
    """Python's default is the locale's encoding. ruff's rule for this misses most paths."""
    files = [
        file for top in ("src", "conf", "tests", "docs") for file in ROOT.glob(f"{top}/**/*.py")
    ]
    found = [
        f"{file.relative_to(ROOT)}:{node.lineno}"
        for file in [ROOT / "noxfile.py", *files]
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Call) and leaves_the_encoding_open(node)
    ]
    found += [
        f"{page.relative_to(ROOT)}:{number}"
        for page in ROOT.glob("docs/**/*.md")
        for number, line in enumerate(page.read_text("utf-8").split("\n"), 1)
        if ".read_text()" in line
    ]
    assert not found, f'name the encoding, "utf-8", at {" ".join(found)}'
