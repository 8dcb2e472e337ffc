"""The English of quantities: numbers in words, and which way a comparison points."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction

SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6}
SCALES |= {"billion": 10**9, "trillion": 10**12}
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WHOLES = {word: i for i, word in enumerate(_SMALL.split())}
_WHOLES |= {word: 10 * i for i, word in enumerate(_TENS.split(), 2)}
_ORDINALS = "third quarter fifth sixth seventh eighth ninth tenth eleventh twelfth"
_PARTS = {word: i for i, word in enumerate(_ORDINALS.split(), 3)}
_PARTS |= {"twentieth": 20, "fiftieth": 50}
_PARTS |= {f"{word}th": size for word, size in SCALES.items() if size >= 100}
_DIVISORS = {"half": 2} | {word + s: size for word, size in _PARTS.items() for s in ("", "s")}
_FACTORS: dict[str, int | Fraction] = {"twice": 2, "thrice": 3, "halved": Fraction(1, 2)}
_FACTORS |= dict.fromkeys(["double", "doubles", "doubled"], 2)
_FACTORS |= dict.fromkeys(["triple", "triples", "tripled"], 3)
_ALONE = _FACTORS | {"no": 0, "none": 0, "once": 1}

SMALL_COUNTS = _SMALL.split()[1:11]
PART = "|".join(_PARTS)
_WHOLE, _SCALE = "|".join(_WHOLES), "|".join(SCALES)
_CARDINAL = rf"""(?:(?:a[ ])?(?:{_SCALE})|{_WHOLE})\b
    (?:[ -](?:{_WHOLE}|{_SCALE})\b|(?:(?<=hundred)|(?<=thousand))[ ]and[ ](?:{_WHOLE})\b)*"""
_QUANTITY = re.compile(
    rf"""\b(?:{_CARDINAL}(?:[ -](?:half|(?:{PART})s?)\b)?
            (?:(?:[ ]times?)?[ ](?:in|out[ ]of)[ ]{_CARDINAL})?
        | a[ ](?:quarter|(?:{PART})(?=[ ]of\b|[ ]as\b|[.,;]|$))\b
        | (?:half|{"|".join(_FACTORS)})\b)""",
    re.VERBOSE | re.IGNORECASE,
)
# "One" is mostly a pronoun. It counts things before a noun, and is a value after a verb like "is".
_PICKS_ONE = re.compile(
    r"\b(?:(?:the|this|that|each|every|which|no|any|an?)(?: (?!by|to|is|at|of)[\w'’-]+)?"
    r"|the most \w+|\w+['’]s|from) $",
    re.IGNORECASE,
)
_GIVES_ONE = re.compile(r"\b(?:is|was|equals|to|of|by|above|below|near|than) $", re.IGNORECASE)
_NO_NOUN = re.compile(
    r"['’]s| (?:of|that|which|who|whose|where|with|without|is|was|has|does|can|could|may|will"
    r"|would|and|or|but|for|to|in|on|at|by|as|from|if|when|you|we|another|after|such)\b"
    r"|[^.?!]*\b(?:the other|the next|another)\b"
)

PICKS_OUT = r"\b(?:the|these|those|all|other|first|last|top|bottom|next|its|their|our|same|an?) $"
ON_A_SCALE = (
    r"\b(?:near|around|(?:close|closer|up|down|adds?|sums?) to|towards?|above|below|from|between"
    r"|divi\w+ by|as|not|(?:in|ex)cludes?|contains?|cross(?:es)?"
    r"|(?:zero|one|0|1|0%)s? (?:and|or|to)) [-−+]?$"
)
IDIOMS = (
    r"one by one|think twice|rules? of three|powers? of (?:two|ten)|half up"
    r"|double (?:quot\w+|negatives?|count\w+|precision|spac\w+)|a (?:dozen|hundred|thousand) or so"
    r"|(?:as|counts?) (?:a |one )?half"
)


def any_of(phrases: Iterable[str]) -> str:
    """A pattern that tries the longest first, so "average precision" is not read as "precision"."""
    choices = "|".join(map(re.escape, sorted(phrases, key=len, reverse=True)))
    return rf"\b(?:{choices or '(?!)'})\b"


def find_quantities(text: str) -> Iterator[re.Match[str]]:
    """Each number in words, such as "seventeen", "twice" or "one time in ten"."""
    for match in _QUANTITY.finditer(text):
        if match[0].lower() != "one" or _is_a_count(text[: match.start()], text[match.end() :]):
            yield match


def _is_a_count(before: str, after: str) -> bool:
    if _PICKS_ONE.search(before):
        return False
    if re.match(r"[.,;:)]|$", after):
        return bool(_GIVES_ONE.search(before))
    return bool(re.match(r" \w", after)) and not _NO_NOUN.match(after)


def is_number_word(word: str) -> bool:
    return word in _WHOLES or word in SCALES or word in _DIVISORS


def read_quantity(text: str) -> tuple[Fraction, int]:
    """The value of lower-case words, and the parts it counts in. Anything else is a KeyError."""
    if text in _ALONE:
        return Fraction(_ALONE[text]), 1
    words = re.split(r"[ -]", re.sub(r"(hundred|thousand|illion) and ", r"\1 ", text))
    divisor = _DIVISORS[words.pop()] if words[-1] in _DIVISORS else 1
    total, group = 0, 0 if words else 1
    for i, word in enumerate(words):
        if word in ("dozen", "hundred"):
            group *= SCALES[word]
        elif word in SCALES:
            total, group = total + group * SCALES[word], 0
        elif i == 0 and word in ("a", "an") and (len(words) > 1 or divisor > 1):
            group = 1
        elif group % (100 if _WHOLES[word] >= 10 else 10):  # "one two" is not three
            raise KeyError(word)
        else:
            group += _WHOLES[word]
    if words and words[0] in SCALES:
        raise KeyError(text)
    return Fraction(total + group, divisor), divisor


# Comparatives, then other words that point the same way.
MORE = "higher|greater|larger|bigger|longer|dearer|stronger|wider|taller"
LESS = "lower|fewer|smaller|shorter|cheaper|weaker|narrower"
RISES = "rises?|rose|climbs?|climbed|grows?|grew|increases?|increased|(?:goes|went) up"
FALLS = "falls?|fell|drops?|dropped|shrinks?|shrank|decreases?|decreased|(?:goes|went) down"
UP = f"{MORE}|{RISES}|more|above|exceeds?|at least|highest|largest|longest"
DOWN = f"{LESS}|{FALLS}|less|below|at most|lowest|smallest|shortest|cheapest|fewest"
BETTER, WORSE = "better|best|beats?|leads?", "worse|worst|trails?"
EQUAL = "ties?|tied|equals?|same|level"
