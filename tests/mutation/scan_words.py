"""Finds number words and comparatives, bound or not, and says why any of them is no result."""

import re

from opposites import COMPARATIVES, NUMBERS
from reasons import IN_PLAIN_PROSE, NAMES, NO_RESULT, why_no_result

WORD = re.compile(rf"\b(?:{'|'.join([*NUMBERS, *COMPARATIVES])})\b", re.IGNORECASE)


def as_seen(text, parts):
    marks = {"num": "§", "given": "§", "expression": "~", "name": "~", "code": "~"}
    seen = "".join(marks.get(part, char) for char, part in zip(text, parts, strict=True))
    return seen.replace("\n", " ")


def why_a_name(seen, start, end):
    return why_no_result(seen, start, end, NAMES, re.NOFLAG)


def scan_words(text, parts):
    """The index, old and new words, kind and reason of each change to a paragraph."""
    seen = as_seen(text, parts)
    for match in WORD.finditer(text):
        old, part = match[0], parts[match.start()]
        if part in ("expression", "code", "name", "given"):
            continue
        new = (NUMBERS | COMPARATIVES)[old.lower()]
        new = new.capitalize() if old.istitle() else new
        is_plain = part == "prose" and not text.lstrip().startswith(":alt:")
        reasons = IN_PLAIN_PROSE if is_plain else NO_RESULT
        reason = "" if part == "num" else why_no_result(seen, *match.span(), reasons)
        kind = "words" if old.lower() in NUMBERS else "comparative"
        kind = "wording" if reason else "unbound" if part == "prose" else kind
        yield match.start(), old, new, kind, reason
