"""Names the method behind an interval or a p-value, and links to its formula."""

from __future__ import annotations

from html import escape

from fourfold import Comparison, Interval

PAGE = "reference/methods"
ADDRESS = "<methods>"  # the way there, until a page is written; no escaped label can spell it
# A word in a method's name, and the section that gives its formula. The first match counts.
SECTIONS = {
    "McNemar": "the-same-cases",
    "Fay and Lumbard": "the-same-cases",
    "paired": "the-same-cases",
    "sign test": "the-same-cases",
    "Nadeau": "the-same-cases",
    "Fisher": "independent-samples",
    "Newcombe's method": "independent-samples",
    "DeLong": "areas",
    "Newcombe's score": "areas",
    "number of positives": "areas",
    "design effect": "groups",
    "cluster": "groups",
    "gamma": "weighted-samples",
    "MOVER": "two-classes",
    "log method": "likelihood-ratios-and-another-prevalence",
    "logit interval": "likelihood-ratios-and-another-prevalence",
    "delta method": "standard-errors-the-delta-method-and-the-jackknife",
    "jackknife": "standard-errors-the-delta-method-and-the-jackknife",
    "Wilson": "two-classes",
}
OVERVIEW = "which-method-gives-which-result"


def method_note(result: Interval | Comparison) -> str:
    method = getattr(result, "method", "")
    section = next((anchor for word, anchor in SECTIONS.items() if word in method), OVERVIEW)
    link = f'<a href="{ADDRESS}#{section}">See the formula.</a>'
    return f"Method: {escape(method, quote=False)}. {link}" if method else link
