"""Whole builds: totals, reruns, other files and publishing."""

import json
import os
import subprocess
import sys

import pytest

PUBLISH = 'extensions += ["numcheck.publish"]\nhtml_math_renderer = "mathml"\n'


def sphinx(folder, *options):
    command = [sys.executable, "-B", "-m", "sphinx", "-q", "-b", "dummy", ".", "_out", *options]
    environment = os.environ | {"PYTHONPATH": str(folder / "src"), "NO_COLOR": "1"}
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, encoding="utf-8"
    )


def test_totals_and_the_list_of_exemptions(build):
    log = build("{num}`600 = c.tp` in\n{lit}`1927`", "numcheck_list_literals = True").log
    assert "index.md:9: {lit} 1927" in log
    assert (
        "numcheck: 2 doctests, 1 prose number, 0 comparisons, 0 equations, 0 figures, "
        "0 declared inputs, 1 {lit} exemption; 0 failures"
    ) in log


def test_checking_nothing_fails(build):
    result = build("Only {lit}`1927`.", opening="# Page\n")
    assert result.status == 1
    assert "nothing to check" in result.log


@pytest.mark.parametrize("setting", ["", 'numcheck_reuse_unless_changed = ["src", "n.txt"]'])
@pytest.mark.parametrize(("file", "wrong"), [("src/lib.py", "n = 9"), ("n.txt", "9")])
def test_a_rebuild_is_never_stale_and_a_failure_stays(tmp_path, setting, file, wrong):
    (tmp_path / "src").mkdir()
    for name, text in {
        "conf.py": f'extensions = ["myst_parser", "numcheck"]\n{setting}',
        "index.md": "# A\n```\n>>> import lib\n>>> lib.n + int(open('n.txt').read())\n3\n```",
        "src/lib.py": "n = 1",
        "n.txt": "2",
    }.items():
        (tmp_path / name).write_text(text, "utf-8")
    assert sphinx(tmp_path).returncode == 0
    (tmp_path / file).write_text(wrong, "utf-8")
    for _ in range(2):
        again = sphinx(tmp_path)
        assert (again.returncode, again.stderr[:19]) == (1, "index.md:5: ERROR: ")


def test_parallel_builds_say_the_same(tmp_path):
    (tmp_path / "conf.py").write_text('extensions = ["myst_parser", "numcheck"]', "utf-8")
    (tmp_path / "index.md").write_text("# A\n```{toctree}\n:glob:\n*\n```", "utf-8")
    for n in range(12):
        (tmp_path / f"p{n}.md").write_text(
            f"# P\n```\n>>> x = {n}\n```\n{{num}}`0 = x % 3`", "utf-8"
        )
    serial, parallel = sphinx(tmp_path, "-E"), sphinx(tmp_path, "-E", "-j2")
    assert (parallel.returncode, parallel.stderr) == (1, serial.stderr)
    assert serial.stderr.count("ERROR") == 8


def test_a_readme(build, tmp_path):
    text = "# R\n\nPython 3.11<!-- lit -->\n\n"
    text += "```pycon\n>>> x = 0.5\n>>> x\n0.5\n```\n\nIt is\n50%<!-- = x -->."
    conf = 'numcheck_files = ["README.txt"]'
    for old, new, lines in [
        ("", "", []),
        ("50%", "51%", [12]),
        ("x\n0.5", "x\n0.6", [8]),
        ("It", "9", [11]),
    ]:
        (tmp_path / "README.txt").write_text(text.replace(old, new), "utf-8")
        assert build("", conf).lines == lines


def test_docstrings_are_reported_in_their_own_file(build, tmp_path, monkeypatch):
    (tmp_path / "documented.py").write_text(
        'class A:\n    """Fine."""\n\n    @property\n    def b(self):\n'
        '        """Two.\n\n        About\n        75% of it.\n\n'
        '        >>> 1 + 1\n        3\n        """\n',
        "utf-8",
    )
    monkeypatch.syspath_prepend(tmp_path)
    result = build("```{eval-rst}\n.. autoclass:: documented.A\n   :members:\n```")
    assert [failure[:2] for failure in result.failures] == [
        ("documented.py", 9),
        ("documented.py", 12),
    ]


def test_an_included_file_is_reported_under_its_own_name(build, tmp_path):
    (tmp_path / "part.txt").write_text("a\n\nb\n75%\n", "utf-8")
    assert [f[:2] for f in build("```{include} part.txt\n```").failures] == [("part.txt", 4)]


def test_computed_tables_hold_text(build):
    html = build("```{results}\n[['n'], [c.tp], ['<i>']]\n```", builder="html").html
    assert "<p>600</p>" in html
    assert "<p>&lt;i&gt;</p>" in html


def test_questions_and_answers_are_checked(build):
    question = (
        ":::{question}\nWhich?\n\n{num}`600 = c.tp`\n: Yes. So.\n\nOther\n: No. It is\n  7.\n:::"
    )
    assert build(question, PUBLISH).lines == [9]
    assert build(question.replace("Yes", "No").replace("7", "x"), PUBLISH).lines == [1]
    assert build(":::{answer}\na\n7\n:::", PUBLISH).lines == [3]


def test_math_needs_no_script_and_refuses_a_misspelling(build):
    result = build("```{equation} c\nTP = 600\n```", PUBLISH, builder="html")
    assert result.html.count("<math ") == 2
    assert "mathjax@" not in result.html
    assert "cannot write" in build("$\\bteta$", PUBLISH, builder="html").log


def test_downloads_carry_their_data_and_run_in_order(build, tmp_path):
    (tmp_path / "d.csv").write_text('a,"b\\"\n', "utf-8")
    body = (
        ":::{chart}\n:alt: a\n```python\nax.plot([len(text)])\n```\nCaption.\n:::\n"
        "```{dataset} text d.csv\n```\n```pycon\n>>> len(text)\n7\n```"
    )
    out = build(body, PUBLISH + 'numcheck_download_pages = ["*"]', builder="html").out
    [script], [notebook] = out.glob("_downloads/*/*.py"), out.glob("_downloads/*/*.ipynb")
    assert script.read_text("utf-8").startswith("# pip install matplotlib\n")
    ran = subprocess.run(
        [sys.executable, script], cwd=script.parent, capture_output=True, encoding="utf-8"
    )
    assert ran.stdout == "7\n"
    assert json.loads(notebook.read_text("utf-8"))["cells"][-1]["source"][-1] == "len(text)"


@pytest.mark.parametrize(
    ("tex", "pieces"),
    [
        (r"\begin{aligned} TP &= 3 FP \\ &= 600 \end{aligned}", 3),
        (r"\begin{aligned} a &= b \\ c &= d \end{aligned}", 4),
        (r"\left( a = b \right)", 1),
    ],
)
def test_aligned_and_bracketed_math_is_drawn(build, tex, pieces):
    result = build(f"```{{math}}\n:class: lit\n{tex}\n```", PUBLISH, builder="html")
    assert (result.status, result.html.count("<math ")) == (0, pieces)
    assert "cannot write" not in result.log


def test_a_symbol_and_its_value_share_a_class(build):
    body = "```{equation} c\n\\frac{TP}{TP + FP} = \\frac{600}{800}\n```"
    html = build(body, PUBLISH + 'numcheck_math_classes = {"TP": "hit"}', builder="html").html
    assert html.count('class="hit"') == 3
    assert '<mrow class="hit"><mn>600</mn>' in html


EXTENSION = """
from docutils import nodes
from numcheck.markup import Block, computed
import sys, types
sys.modules["mine"] = mine = types.ModuleType("mine")

class doubled(computed):
    __module__ = "mine"
    def fill(self, evaluate):
        self += nodes.paragraph("", f"doubled {2 * evaluate(self['expression'])}")
mine.doubled = doubled

class Doubled(Block):
    required_arguments = 1
    def run(self):
        body = self.parse_content_to_nodes()
        return self.located(doubled("", *body, expression=self.arguments[0]))

def setup(app):
    app.add_directive("doubled", Doubled)
    app.connect("numcheck-evaluated", lambda app, node, text, names: node["classes"].append(
        f"was-{eval(text, names)}"))
"""


def test_other_extensions_see_the_names_at_their_place(build):
    body = ":::{doubled} n\n{num}`7 = n`\n:::\n```\n>>> n = 7\n```\n```\n>>> n = 8\n```"
    html = build(body, EXTENSION, builder="html").html
    assert "doubled 14" in html
    assert "was-7" in html
    assert build(":::{doubled} c.tp\n\n7\n:::", EXTENSION).lines == [3]


@pytest.mark.parametrize(
    ("module", "setting", "use"),
    [
        ("numpy", "m.set_printoptions(precision=2)", "m.ones(1) / 3"),
        ("os", "m.environ['LEAK'] = 'x'", "'LEAK' in m.environ"),
        ("pandas", "m.set_option('display.precision', 2)", "m.Series([1 / 3])"),
        ("sklearn", "m.set_config(assume_finite=True)", "m.get_config()"),
    ],
)
def test_a_page_cannot_lean_on_an_earlier_one(build, tmp_path, module, setting, use):
    opening = f">>> import {module} as m\n>>> "

    def printed():
        return [message for *_, message in build(f"```\n{opening}{use}\n```").failures]

    alone = printed()
    (tmp_path / "earlier.md").write_text(f"# A\n```\n{opening}{setting}\n```", "utf-8")
    assert "the code prints" in alone[0]
    assert printed() == alone


def test_a_running_example_is_held_and_reported_once(build, tmp_path, monkeypatch):
    (tmp_path / "running.py").write_text("sizes = [1, 2]", "utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    page = "{{num}}`3 = sum(sizes)`\n```\n>>> sizes = {}\n>>> sum(sizes)\n3\n```"
    conf = 'numcheck_examples = "running"'
    assert build(page.format("[1, 2]"), conf).status == 0
    assert build(page.format("{3}"), conf).status == 0  # another type is another thing
    assert build(page.format("[2, 1]"), conf).lines == [3]
    [(_, _, message)] = build(page.format("[2, 2]"), conf).failures
    assert message.startswith(
        "sizes is [2, 2] here, but the running example in running.py is [1, 2]"
    )


UNMARKED = "It was 83% faster, or $p = 0.03$, with `0.75`.\n\n```text\n0.75\n```\n"


def test_a_project_can_check_only_what_it_marks(build, tmp_path):
    conf = "numcheck_marked_only = ['**']"
    (tmp_path / "old.md").write_text("# Old\n```python\nconnect(...)  # 42\n```", "utf-8")
    result = build(UNMARKED + "{num}`75% = c.precision`", conf, builder="html")
    assert (result.status, result.failures) == (0, [])
    assert "only at those that the author marked" in result.html
    assert build(UNMARKED + "{num}`76% = c.precision`", conf).lines == [6]


def test_pages_outside_the_pattern_stay_strict(build, tmp_path):
    (tmp_path / "old.md").write_text("# Old\n" + UNMARKED, "utf-8")
    result = build(UNMARKED, "numcheck_marked_only = ['old']")
    assert {file for file, _, _ in result.failures} == {"index.md"}
