"""The mutation scan finds what it has to change, and excuses no result."""

from pathlib import Path

import pytest


@pytest.fixture
def scan(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "mutation")
    from scan import scan_page

    return lambda text: [(change.old, change.kind) for change in scan_page("page.md", text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It sends one patient home.", [("one", "unbound")]),
        ("The model misses one patient.", [("one", "unbound")]),
        ("It is wrong half the time.", [("half", "unbound")]),
        ("Model A has the higher recall.", [("higher", "unbound")]),
        ("| A | lower |", [("lower", "unbound")]),
        (":::{chart}\n:alt: The line falls.\n:::", [("falls", "unbound")]),
        ("{num}`two\ndogs = n[0]`", [("0", "expression"), ("two", "words")]),
        ("{claim}`It is lower = a < b`", [("a < b", "comparison"), ("lower", "comparative")]),
        ("Is it better? Take this one.", [("better", "wording"), ("one", "wording")]),
        ("Recall is 1.", [("1", "prose")]),
        ("In 2021, GPT-4 gave two reasons.", [("2021", "name"), ("4", "name"), ("two", "wording")]),
        ("At {num}`a = b`, it is lower than before.", [("lower", "unbound")]),
        (
            "{given}`2,470 = n <Metro, 2018>` and {num}`a = n`",
            [("2018", "name"), ("2,470", "input")],
        ),
        ("{given}`ten` or {given}`5 = n`", [("ten", "premise"), ("5", "premise")]),
        ("The HTTP 404 from Llama 3.1 8B.", [("404", "name"), ("3.1", "name"), ("8", "name")]),
        ("See `two` and [this](half.md).", []),
    ],
)
def test_words(scan, text, expected):
    assert scan(text) == expected


def test_fences_nest(scan):
    text = (
        "::::{grid} 1\n`````{tab-set}\n````{tab-item} All 2\n:sync: 3\n"
        "```pycon\n>>> f(4)\n5\n```\n6 cats\n````\n`````\n::::\n"
        ":::{dropdown} Code\n```python\nx = 7\n```\n:::\n8 dogs"
    )
    kinds = ["name", "prose", "name", "code", "output", "prose", "code", "prose"]
    assert scan(text) == list(zip("12345678", kinds, strict=True))
