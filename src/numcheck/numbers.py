"""Finds numbers in text, reads them, and says whether one truly shows a value."""

from __future__ import annotations

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import Any


class CheckError(Exception):
    """A claim is wrong or cannot be read. `offset` is the place in its text."""

    def __init__(self, message: str, offset: int = 0) -> None:
        super().__init__(message)
        self.offset = offset


_NUMERAL = r"\d²³¹⁰⁴-⁹₀-₉¼-¾⅐-⅞①-⑳"
_LETTER = r"A-Za-zÀ-ÖØ-öø-ɏͰ-ӿ"
_TOKEN = re.compile(
    rf"""(?:https?|file)://\S+                                        # an address
      | [{_LETTER}](?:[{_LETTER}_{_NUMERAL}]|(?<=\d)\.\d)*            # a name, such as F1 or F0.5
      | (?P<number>\.?[{_NUMERAL}](?:[{_LETTER}{_NUMERAL}]|[.,/]\d)*%?)""",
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

    def shows(self, value: Fraction | None) -> bool:
        if value is None or self.value is None or self.decimals is None:
            return same(self.value, value)
        return self._rounded(value, self.decimals) == self.value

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
        return sign + self.prefix + digits + self.suffix


_SEPARATORS = ",_\u2009\u202f\u00a0"
_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_DIGITS = re.compile(
    rf"""(?P<prefix>[$£€]?)
    (?P<whole>[1-9]\d{{0,2}}(?:[{_SEPARATORS}]\d{{3}})+|\d+|(?=\.\d))(?:\.(?P<decimals>\d+))?
    (?P<suffix>e(?P<power>[-+−]?\d{{1,3}}) | [ {_SEPARATORS[2:]}]?% | [x×]
        | \ (?P<scale>{"|".join(_SCALES)}))?""",
    re.VERBOSE | re.ASCII,
)
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_PARTS = "half third quarter fifth sixth seventh eighth ninth tenth"
_WORDS = {word: i for i, word in enumerate(_SMALL.split())}
_WORDS |= {word: 10 * i for i, word in enumerate(_TENS.split(), 2)}
_ALONE = {"no": 0, "none": 0, "twice": 2, "double": 2, "a dozen": 12}
_DIVISORS = {word + s: i for i, word in enumerate(_PARTS.split(), 2) for s in ("", "s")}


def read_number(text: str) -> Written:
    """Read digits, a fraction, words such as "three in four", or "undefined"."""
    if len(text) <= 80:
        with suppress(KeyError, ZeroDivisionError):
            return _read(text)
    raise CheckError(
        f"cannot read {text!r} as a number; write it like 1,000, -0.75, 75%, 3/4, "
        "three in four or undefined"
    )


def _read(text: str) -> Written:
    if text.lower() == "undefined":
        return Written(text, None)
    body = text[1:] if text.startswith(("-", "−", "–", "+")) else text
    sign = -1 if body != text and text[0] != "+" else 1
    if match := _DIGITS.fullmatch(body):
        decimals, suffix = match["decimals"] or "", match["suffix"] or ""
        scale = Fraction(1, 100) if "%" in suffix else Fraction(_SCALES.get(match["scale"], 1))
        scale *= Fraction(10) ** int((match["power"] or "0").replace("−", "-"))
        size = Fraction(int(re.sub(r"\D", "", match["whole"]) + decimals), 10 ** len(decimals))
        return Written(text, sign * size * scale, len(decimals), scale, match["prefix"], suffix)
    sides = re.split(r"/| in | out of ", body.lower(), maxsplit=1)
    return Written(text, sign * _quantity(sides[0]) / (_quantity(sides[1]) if sides[1:] else 1))


def _quantity(text: str) -> Fraction:
    """Digits or words, exactly. Anything else is a KeyError."""
    if _DIGITS.fullmatch(text):
        return _read(text).value or Fraction(0)
    if text in _ALONE:
        return Fraction(_ALONE[text])
    words = re.split(r"[ -]", text)
    divisor = _DIVISORS[words.pop()] if words[-1] in _DIVISORS else 1
    total, group = 0, 0 if words else 1
    for i, word in enumerate(words):
        if word == "hundred":
            group *= 100
        elif word in _SCALES:
            total, group = total + group * _SCALES[word], 0
        elif i == 0 and word == "a" and (len(words) > 1 or divisor > 1):
            group = 1
        elif group % (100 if _WORDS[word] >= 10 else 10):  # "one two" is not three
            raise KeyError(word)
        else:
            group += _WORDS[word]
    if words and words[0] in _SCALES:
        raise KeyError(text)
    return Fraction(total + group, divisor)
