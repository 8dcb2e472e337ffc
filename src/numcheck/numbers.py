"""Finds numbers in text, reads them, and says whether one truly shows a value."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import Any

from .words import SCALES, is_number_word, read_quantity


class CheckError(Exception):
    """A claim is wrong or cannot be read. `offset` is the place in its text.

    `correction` is the digits that stand there and the right ones, if no more has to change.
    """

    def __init__(
        self, message: str, offset: int = 0, correction: tuple[str, str] | None = None
    ) -> None:
        super().__init__(message)
        self.offset, self.correction = offset, correction


_NUMERAL = r"\d²³¹⁰⁴-⁹₀-₉¼-¾⅐-⅞①-⑳"
_LETTER = r"A-Za-zÀ-ÖØ-öø-ɏͰ-ӿ"
_UNIT = r"x|USD|EUR|GBP|JPY|CNY|INR|CHF|CAD|AUD|Rs"  # letters that a number may follow
_TOKEN = re.compile(
    rf"""(?:https?|file)://\S+                                        # an address
      | (?:between[ ]0[ ]and|from[ ]0[ ]to)[ ]1(?![\w%]|[.,/]\d)      # the range of any share
      | (?!(?:{_UNIT})\d)
        [{_LETTER}](?:[{_LETTER}_{_NUMERAL}]|(?<=\d)\.\d)*            # a name, such as F1 or F0.5
      | (?P<number>(?:{_UNIT})?\.?[{_NUMERAL}](?:[{_LETTER}{_NUMERAL}]|[.,/]\d)*%?)""",
    re.VERBOSE,
)


def find_numbers(text: str) -> list[re.Match[str]]:
    return [match for match in _TOKEN.finditer(text) if match["number"]]


def exact(value: Any) -> Fraction | None:
    """A result as a fraction, or None if it is undefined."""
    value = value.item() if getattr(value, "ndim", None) == 0 else value
    if isinstance(value, bool) or not isinstance(value, Real | Decimal):
        raise CheckError(f"it gives {type(value).__name__}, not a number")
    if isinstance(value, Rational):
        return Fraction(value)
    if math.isnan(value):
        return None
    if math.isinf(value):
        raise CheckError(f"it gives {value}, not a number")
    # Thirteen digits drop binary noise, so that 0.145 rounds up though it is stored just below.
    number = float(value)
    return Fraction(number) if number.is_integer() else Fraction(f"{number:.13g}")


def same(a: Fraction | None, b: Fraction | None) -> bool:
    """Equal, but for the noise of floating point."""
    if a is None or b is None or a.denominator == b.denominator == 1:
        return a == b
    return abs(a - b) <= max(abs(a), abs(b)) / 10**11


def describe(value: Fraction | None) -> str:
    if value is None:
        return "undefined"
    return str(value) if value.denominator == 1 else f"{float(value):.10g}"


@dataclass(frozen=True)
class Written:
    """A number as an author wrote it. Only one in digits has `decimals`, and may be rounded."""

    text: str
    value: Fraction | None
    decimals: int | None = None
    scale: Fraction = Fraction(1)
    prefix: str = ""
    suffix: str = ""
    hedge: str = ""  # such as "about"
    parts: int = 1  # ten, in "three in ten"
    unit: str = ""  # such as " ms", which leaves the value as it is

    def shows(self, value: Fraction | None) -> bool:
        if self.hedge and value and self.value:
            return replace(self, hedge="").shows(value) or self._is_roughly(value, self.value)
        if value is None or self.value is None or self.decimals is None:
            return same(self.value, value)
        return self._rounded(value, self.decimals) == self.value

    def _is_roughly(self, value: Fraction, written: Fraction) -> bool:
        """It rounds to this at the last digit that is not zero, and is within a tenth of it."""
        step = Fraction(1, self.parts) if self.decimals is None else self.scale / 10**self.decimals
        while self.parts == 1 and written % (step * 10) == 0:
            step *= 10
        if self.hedge.lower() in ("nearly ", "almost ") and abs(value) > abs(written):
            return False
        return abs(value - written) < min(step / 2, abs(written) / 10)

    def _rounded(self, value: Fraction, decimals: int) -> Fraction | None:
        """Half up, away from zero; None if that would pass for all or nothing."""
        step = self.scale / 10**decimals
        size: Fraction = math.floor(abs(value) / step + Fraction(1, 2)) * step
        absolute = size == 0 or (size == 1 and (abs(value) < 1 or "%" in self.suffix))
        return None if absolute and size != abs(value) else size if value >= 0 else -size

    def corrected(self, value: Fraction | None) -> str:
        """What to write for this value, in the same style where there is one."""
        if value is None:
            return "undefined"
        if self.decimals is None:
            simple = value.limit_denominator(1000)
            return str(simple) if same(simple, value) else f"{float(value):.4g}"
        decimals = self.decimals
        while (shown := self._rounded(value, decimals)) is None:
            decimals += 1
        whole, rest = divmod(int(abs(shown) / self.scale * 10**decimals), 10**decimals)
        separator = next((mark for mark in _SEPARATORS if mark in self.text), "")
        digits = f"{whole:,}".replace(",", separator) + (f".{rest:0{decimals}}" if decimals else "")
        sign = "" if shown >= 0 else "-" if self.text.startswith("-") else "−"
        return self.hedge + sign + self.prefix + digits + self.suffix + self.unit


_SEPARATORS = ",_\u2009\u202f\u00a0"
_DIGITS = re.compile(
    rf"""(?P<prefix>(?:[$£€×]|{_UNIT})?)
    (?P<whole>[1-9]\d{{0,2}}(?:[{_SEPARATORS}]\d{{3}})+|\d+|(?=\.\d))(?:\.(?P<decimals>\d+))?
    (?P<suffix>e(?P<power>[-+−]?\d{{1,3}}) | [ {_SEPARATORS[2:]}]?% | [x×] | \ times | \ per\ ?cent
        | \ (?P<scale>{"|".join(SCALES)}))?""",
    re.VERBOSE | re.ASCII,
)


def read_number(text: str) -> Written:
    """Read digits, a fraction, words such as "three in four", or "undefined"."""
    if len(text) <= 80:
        with suppress(KeyError, ZeroDivisionError):
            return _read(text)
        for unit in _units(text):
            with suppress(KeyError, ZeroDivisionError):
                return replace(_read(text.removesuffix(unit)), text=text, unit=unit)
    raise CheckError(
        f"cannot read {text!r} as a number; write it like 1,000, -0.75, 75%, 3/4, "
        "three in four, about 9,000 or undefined"
    )


def _units(text: str) -> Iterator[str]:
    """The endings that may be a unit, shortest first. One that scales the number is no unit."""
    for start in reversed([*re.finditer(r"\s|(?<=\d)(?=[^\W\d]|[°/-])", text)]):
        unit = text[start.start() :]
        parts = re.findall(r"[^\W\d]+", unit)
        if re.search(r"[\d%]", unit) or re.fullmatch(r"m\b.*|\s?(?:[kKMBT]|[bmt]n)\b.*", unit):
            return
        if any(is_number_word(word) or word[:-1] in SCALES for word in map(str.lower, parts)):
            return
        if parts or "°" in unit:
            yield unit


def _read(text: str) -> Written:
    if text.lower() == "undefined":
        return Written(text, None)
    if hedge := re.match(r"(about|roughly|around|nearly|almost) ", text, re.IGNORECASE):
        return replace(_read(text[hedge.end() :]), text=text, hedge=hedge[0])
    body = text[1:] if text.startswith(("-", "−", "–", "+")) else text
    sign = -1 if body != text and text[0] != "+" else 1
    if match := _DIGITS.fullmatch(body):
        decimals, suffix = match["decimals"] or "", match["suffix"] or ""
        percent = suffix.endswith(("%", "cent"))
        scale = Fraction(1, 100) if percent else Fraction(SCALES.get(match["scale"], 1))
        scale *= Fraction(10) ** int((match["power"] or "0").replace("−", "-"))
        size = Fraction(int(re.sub(r"\D", "", match["whole"]) + decimals), 10 ** len(decimals))
        return Written(text, sign * size * scale, len(decimals), scale, match["prefix"], suffix)
    body = re.sub(r" per ?cent$", " in 100", body.lower().removesuffix(" times"))
    top, *bottom = re.split(r"/| (?:in|out of) (?:every )?", body, maxsplit=1)
    counted, _, noun = top.rpartition(" ")
    if bottom and counted and noun.isalpha() and not is_number_word(noun):  # "one night in ten"
        top = counted
    size, parts = _quantity(top)
    whole = _quantity(bottom[0])[0] if bottom else Fraction(1)
    return Written(text, sign * size / whole, parts=parts * math.ceil(whole))


def _quantity(text: str) -> tuple[Fraction, int]:
    if _DIGITS.fullmatch(text):
        return _read(text).value or Fraction(0), 1
    return read_quantity(text)
