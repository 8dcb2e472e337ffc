"""Finds the numbers and comparisons in a page's source by a plain scan.

It shares no code with the checker, so that it cannot share a blind spot.
"""

import re
from bisect import bisect_right
from itertools import accumulate, groupby

from changes import Change
from opposites import NUMBERS
from scan_words import as_seen, scan_words, why_a_name

DIGITS = re.compile(r"(?<![\w.])\d+(?:[.,_]\d+)*")
INPUT = re.compile(rf"{DIGITS.pattern}|\b(?:{'|'.join(NUMBERS)})\b", re.IGNORECASE)
FENCE = re.compile(r"\s*(`{3,}|:{3,})\s*(\S*)")
OPTION = re.compile(r"\s*:([\w-]+):( |$)")
# Directives whose body is code, and those that hold only the names of other things.
HIDDEN = ("{setup}", "{results}", "{report}")
LISTS = ("{toctree}", "{eval-rst}", "{bibliography}", "{code-block}", "{math}")
# Directives whose first line is a title that readers see.
TITLED = ("{tab-item}", "{dropdown}", "{admonition}", "{card}", "{grid-item-card}", "{answer}")
# A role, or else what readers do not see as words: an address, a comment, a label.
MARKUP = re.compile(
    r"\{lit\}``.+?``|(?P<quoted>``.+?``)"
    r"|\{(?P<role>[\w:-]+)\}`(?P<text>[^`]+?)(?:\s=\s(?P<expression>[^`]+))?`"
    r"|(?P<name>(?<=\])\([^)]*\)|[\w.]+<!-- lit -->"
    r"|<?https?://\S+|^\s*\d+\. |^\([\w-]+\)=$|^\s*[:`]{3,}\S*|^\s*:\w+:)"
    r"|<!-- = (?P<bound>.+?) -->|(?P<code>`[^`]+`|\$[^$\n]+\$)",
    re.MULTILINE,
)


def other_digit(number):
    return number[:-1] + ("8" if number[-1] == "9" else str(int(number[-1]) + 1))


def other_size(number):
    """An input changes in its first digit, since a rounded result may not feel its last."""
    first = re.search("[1-9]|0$", number)
    return number[: first.start()] + other_digit(first[0]) + number[first.end() :]


def extremes(number):
    """A much smaller and a much larger input of the same sort."""
    if number.startswith("0."):
        return "0.001", "0.99"
    return ("1", "9" + number) if number[0].isdigit() else ("one", "ninety")


def _kind_of_line(line, inside):
    """The kind of any number on a line inside these fences, or None for a line of prose."""
    fence, option = inside[-1] if inside else "", OPTION.match(line)
    drawn = "{chart}" in inside or "{live}" in inside
    if fence == "python":
        return "figure" if drawn else "code"
    if fence in ("pycon", "text"):
        return "code" if line.lstrip().startswith((">>>", "...")) else "output"
    if fence in HIDDEN or (option and option[1] in ("where", "data")):
        return "figure" if drawn else "set-up"
    if fence in LISTS or (fence and option and option[1] != "alt"):
        return "name"
    return "equation" if fence == "{equation}" else None


def _lines(text):
    """Each line's number, text, kind and unit. Fences nest, as code does in a tab."""
    fences = []  # the mark, the name and the line of each that is open
    for number, line in enumerate(text.split("\n"), 1):
        fence = FENCE.match(line)
        if fence and not fence[2] and fences and fence[1].startswith(fences[-1][0]):
            fences.pop()
            yield number, line, "name", number
        elif fence:
            fences.append((fence[1], fence[2], number))
            kind = "set-up" if fence[2] in ("{equation}", *HIDDEN) else "name"
            yield number, line, None if fence[2] in TITLED else kind, number
        else:
            kind = _kind_of_line(line, [name for _, name, _ in fences])
            yield number, line, kind, fences[-1][2] if kind == "equation" else number


def _parts(text):
    """What each character of a paragraph is part of, and where the role that holds it starts."""
    parts, starts = ["prose"] * len(text), list(range(len(text)))
    for match in MARKUP.finditer(text):
        role = match["role"]
        shown = role if role in ("num", "claim", "given") else "name"
        spans = {0: "name", "text": shown, "code": "code", "quoted": "code", "bound": "expression"}
        spans["expression"] = "name" if role == "given" else "expression"
        for group, part in spans.items():
            for index in range(*match.span(group)):
                parts[index], starts[index] = part, match.start()
    return parts, starts


def _is_general(text, start, number):
    """Whether this is a label, a setting or a call, or math with only symbols and single digits."""
    markup = MARKUP.match(text, start)[0]
    if markup.startswith("$"):
        return number == "0.05" or not re.search(r"\d[\d.]", markup)
    label, option, name = r"-?[01]|-100", r"--?[a-z].*|\w+=[^ ].*", r"\W?[A-Za-z][\w-]*\W?"
    call, version = r"[\w.]+[(\[].*", r".*[=<>]=\d+\.\d.*"
    return bool(re.fullmatch(f"`(?:{label}|{option}|{name}|{call}|{version})`", markup))


def _scan_prose(file, first, lines, page):
    text = "\n".join(lines)
    parts, starts = _parts(text)
    offsets = [0, *accumulate(len(line) + 1 for line in lines)]

    def change(index, old, new, kind, reason=""):
        row, role_row = (bisect_right(offsets, at) - 1 for at in (index, starts[index]))
        column = index - offsets[row]
        return Change(file, first + row, column, old, new, kind, first + role_row, reason)

    seen = as_seen(text, parts)
    for match in DIGITS.finditer(text):
        part, reason = parts[match.start()], ""
        if part == "given":
            continue
        if part == "prose":
            reason = why_a_name(seen, *match.span())
        elif part == "code" and _is_general(text, starts[match.start()], match[0]):
            reason = "a label, or a constant of a general formula"
        kind = "name" if reason else part if part in ("name", "expression") else "prose"
        yield change(match.start(), match[0], other_digit(match[0]), kind, reason)
    for match in MARKUP.finditer(text):
        if match["role"] == "claim" and "\n" not in match["expression"]:
            negated = f"not ({match['expression']})"
            yield change(match.start("expression"), match["expression"], negated, "comparison")
        if match["role"] == "given" and (number := INPUT.search(match["text"])):
            old, name = number[0], (match["expression"] or "").partition("<")[0].strip()
            new = other_size(old) if old[0].isdigit() else NUMBERS[old.lower()]
            is_used = name and len(re.findall(rf"\b{name}\b", page)) > 1
            yield change(
                match.start("text") + number.start(), old, new, "input" if is_used else "premise"
            )
    for found in scan_words(text, parts):
        yield change(*found)


def _paragraph(numbered):
    """A key that is the same for neighbouring lines of one paragraph."""
    number, line, kind, _ = numbered
    alone = not line.strip() or FENCE.match(line) or OPTION.match(line) or line.startswith("|")
    return kind, number if alone else 0


def scan_page(file, text):
    for (kind, _), group in groupby(_lines(text), _paragraph):
        lines = list(group)
        if not kind:
            yield from _scan_prose(file, lines[0][0], [line for _, line, _, _ in lines], text)
            continue
        for number, line, _, unit in lines:
            for match in DIGITS.finditer(line):
                new = other_digit(match[0])
                yield Change(file, number, match.start(), match[0], new, kind, unit)
