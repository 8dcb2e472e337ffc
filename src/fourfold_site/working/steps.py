"""One step of a working as HTML: the formula in words, and then with the numbers."""

from __future__ import annotations

import math
from collections.abc import Sequence

from fourfold_site.working.tracing import Leaf, Term, leaves, write

CELL_WORDS = {
    "tp": "true positives",
    "fp": "false positives",
    "fn": "false negatives",
    "tn": "true negatives",
}
FORMS = {
    "+": "{} + {}",
    "-": "{} − {}",
    "*": "{} × {}",
    "/": "{} / {}",
    "**": "{}<sup>{}</sup>",
    "root": "√({})",
}


def figure(value: float) -> str:
    """Four significant digits, counted from 0 or from 1, whichever is nearer."""
    if math.isnan(value):
        return "undefined"
    value = float(f"{value:.12g}")  # drops binary noise
    if math.isinf(value):
        text = f"{value}".replace("inf", "∞")
    elif 0 < abs(value) < 1e-7:
        digits, power = f"{value:.3e}".split("e")
        text = f"{float(digits):g} × 10<sup>{int(power)}</sup>"
    elif value.is_integer():
        text = f"{int(value):,}"
    else:
        places = 3 - math.floor(math.log10(min(abs(value), abs(1 - abs(value)), 1)))
        text = f"{value:,.{places}f}".rstrip("0").rstrip(".")
    return text.replace("-", "−")


def outcome(value: float) -> str:
    text = figure(value)
    if math.isnan(value):
        return f"is <b>{text}</b>"
    exact = math.isinf(value) or (
        "×" not in text
        and math.isclose(float(text.replace(",", "").replace("−", "-")), value, rel_tol=1e-11)
    )
    return f"{'=' if exact else '≈'} <b>{text}</b>"


def _coloured(leaf: Leaf, text: str) -> str:
    return f"<span class={leaf.name}>{text}</span>" if leaf.name else text


def in_words(term: Term) -> str:
    def words(leaf: Leaf) -> str:
        return _coloured(leaf, leaf.words or CELL_WORDS.get(leaf.name) or figure(leaf.value))

    return write(term, words, FORMS)


def in_numbers(term: Term) -> str:
    return write(term, lambda leaf: _coloured(leaf, leaf.sum or figure(leaf.value)), FORMS)


def applied(form: str, value: float, *parts: Term) -> Leaf:
    """A function of some terms, such as "the larger of {}", as a term of its own."""
    return Leaf(value, sum=form.format(listed([in_numbers(part) for part in parts])))


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def has_arithmetic(term: Term) -> bool:
    return not isinstance(term, Leaf) or bool(term.sum)


def can_be_put_in_words(term: Term) -> bool:
    """Every number has a name, or is a small constant, and no two numbers share a name."""
    names = {(in_words(leaf), leaf.value) for leaf in leaves(term)}
    named = [bool(leaf.words or leaf.name) for leaf in leaves(term) if leaf.value not in (1, 2)]
    return bool(named) and all(named) and len(dict(names)) == len(names)


def line(name: str, term: Term, note: str = "") -> str:
    """A formula has a name. Other arithmetic is put into words only if that is plain."""
    words = in_words(term) if name or can_be_put_in_words(term) else ""
    numbers = in_numbers(term)
    if isinstance(term, Leaf) and numbers.startswith("("):  # alone, it needs no brackets
        numbers = numbers[1:-1]
    text = f"{numbers} {outcome(term.value)}"
    if not has_arithmetic(term):
        text = f"{name} {outcome(term.value)}"
    elif words and words != in_numbers(term):
        text = f"{' = '.join(filter(None, [name, words]))}<br>= {text}"
    return f"{text}<small>{note}</small>" if note else text
