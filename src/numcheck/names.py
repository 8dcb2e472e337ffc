"""Digits that measure nothing, such as a year, "Type 1" or a conventional confidence level."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from .words import any_of

_MONTH = "January|February|March|April|May|June|July|August|September|October|November|December"
# A number before a plural counts things, as in "in 2000 cases".
_NO_COUNT = r"(?![ ](?!(?:was|is|has|its|as|this|analysis|uses|shows|gives)\b)(?:\w+s|people)\b)"
_YEAR = r"(?:1[6-9]|20)\d\d(?:[a-z]|[–-]\d{2,4})?\b"
_NUMBERED = (
    "type|chapter|section|part|figure|table|equation|exercise|question|solution|step|rule|stage"
    "|phase|version|volume|page|fold|round|week|month|day|stratum|seed|rank|position|place"
    "|line|row|column|item|appendix|algorithm|listing|article|epoch|layer"
)
_NAME = re.compile(
    rf"""\b(?:\d\d?(?:[ ](?:and|to)[ ]\d\d?)?[ ])?(?:{_MONTH})(?:[ ]\d\d?,)?[ ]{_YEAR}
    | \b\d\d?[ ](?:{_MONTH})\b
    | (?:\b(?:In|Since|By|Until)[ ]|\b(?:a|A|the|The|their|his|her)[ ]){_YEAR}(?![ ]\w+s\b[.,])
    | (?:\b(?:in|since|until|before|after|during|late|early|[A-Z][\w'’]+|al\.)[ ]|\(|,[ ])
        {_YEAR}{_NO_COUNT}
    | \b(?i:from|between)[ ]{_YEAR}[ ](?:to|and)[ ]{_YEAR}{_NO_COUNT}
    | \b(?:paper|book|study|report|article|edition)[ ](?:of|from)[ ]{_YEAR}{_NO_COUNT}
    | \b(?i:{_NUMBERED})s?[ ]\d\d?(?:(?:,|[ ]and|[ ]or|[ ]to)[ ]\d\d?)*(?![\d%]|[.,/]\d){_NO_COUNT}
    | \b(?i:type)[ ][12]\b | \b(?i:class|label|digit)[ ]\d\b(?![.,/]\d|%){_NO_COUNT}
    | \b(?:[Vv]ersion|Python|BY|BY-SA|Apache)[ ]\d+(?:\.\d+)+
    | ^\d\d?[.:)](?=[ ]\D|$)                                       # a numbered heading
    | \b[A-Za-z]\w*(?:\.\d+)*(?:(?:-|(?<=[A-Z])/)\w+(?:\.\d\w*)*)+(?![\w%]|[.,]\d)  # ResNet-50
    | \b(?i:section|chapter|figure|table|equation)s?[ ]\d+\.\d+\b(?!%) | \#\d+\b
    | \b(?i:port|code|status|issue|seed)[ ]\d+\b(?![%.,]\d|%){_NO_COUNT}
    | \b[1-5]\d\d[ ](?:error|status|response|page)\b | \b\d\d(?:/\d\d)+[ ]split\b | \b24/7\b
    | \b\d{{4}}-\d\d-\d\d\b | \b\d\d?:[0-5]\d\b | \bfrom[ ]\d{{4}}[–-]\d{{4}}\b{_NO_COUNT}
    | \b[Tt]op[ ]\d+\b(?![%.,]\d|%) | \w@\[?[\d.:]*\d\b
    | \b\d+(?:\.\d+){{2,}} | \w(?:==|[<>~]=)(?:[1-9]\d*\.\d+|0\.\d+\.\d+)[\d.]*
    | \binstall[ ].*[=<>]\d[\d.]*   # versions
    | \b\d+-(?:bit|gram|shot|way|class|dimensional)s?\b | \b[1-4]D\b
    | \b\d*(?:1st|2nd|3rd|\dth)[ ](?:percentile|century|edition)
    | \b\d[ ]?(?:×|x|-by-)[ ]?\d(?=[ ](?:\w+[ ])?(?:table|matri|grid)) | \b2[ ]?×[ ]?2\b(?![.,]\d)
    | \b\d\d?-fold(?![ ](?:increase|rise|gain|drop|fall))
    | \b10\.\d{{4,}}/\S+ | \barXiv:[ ]?\S+ | \bpp?\.[ ]\d+(?:–\d+)?
    | \b\d+(?:\(\d+(?:–\d+)?\))?[,:][ ]?\d+–\d+                    # a journal's volume and pages
    """,
    re.VERBOSE,
)
_CONVENTION = re.compile(
    r"\b95% (?:[\w'’–-]+ ){0,2}(?:confidence|intervals?|level)|confidence level (?:of|is) 95%"
    r"|\b5% (?:significance|level)|significance level (?:of|is) (?:5%|0\.05\b)"
    r"|\bp(?:-values?)?(?: is| falls)? (?:below|under|above|<|>) 0\.05\b",
    re.IGNORECASE,
)


# A capitalised word and its number, as in "HTTP 404" or "Llama 3.1 8B". No share or total is one.
_PROPER = re.compile(
    r"\b(?P<word>[a-z]*[A-Z][\w-]*[A-Za-z])[ \xa0](?!0)\d+(?:[.:-]\d+)*[a-zB]?"
    r"(?P<size>(?: [A-Z][a-z]+)? \d+(?:[.x]\d+)?[A-Z]\b)?(?![\w%]|[.,/]\d| ?(?:%|per ?cent))"
)
_FUNCTION_WORD = re.compile(
    r"the|an?|all|another|only|just|about|around|almost|over|under|some|these|those|its|their|our"
    r"|and|but|or|so|yet|then|now|here|there|still|even|also|of|in|on|at|by|for|from|to|with|if|when"
    r"|while|since|because|after|before|that|this|\w+ly",
    re.IGNORECASE,
)
_COUNTS = r" (?:of|were|are|people|(?!(?:was|is|has|as)\b)\w+s)\b"
_VERB = r" (?:is|was|has|had|does|did|can|gave|gives|got|gets|\w+ed)\b| [A-Z]"


def _proper_names(text: str, terms: Collection[str], page: str) -> Iterator[re.Match[str]]:
    for name in _PROPER.finditer(text):
        word, before, after = name["word"], text[: name.start()], text[name.end() :]
        if word.lower() in terms or _FUNCTION_WORD.fullmatch(word):
            continue
        opens_a_sentence = word.istitle() and re.search(r"(?:^|[.?!:] )\W*$", before)
        is_known = re.search(rf"[a-z,] {re.escape(word)}\b", page)  # as a name, within a sentence
        # "In Cardiff 300 people" counts people, and so does "Label 300 cases".
        ends_a_phrase = re.search(r"\b(?:in|at|by|across|gave|sent|asked) (?:the )?$", before, re.I)
        if name["size"] or name[0].endswith("B"):
            yield name
        elif opens_a_sentence and not is_known:
            yield from [name] if re.match(_VERB, after) else []
        elif not (ends_a_phrase and re.match(_COUNTS, after)):
            yield name


def is_a_name(
    text: str, span: tuple[int, int], terms: Collection[str] = (), page: str = ""
) -> bool:
    """`terms` are the project's measures, in lower case. A number after one is its value.

    `page` is all the text of the page, whose capitals tell a name from the start of a sentence.
    """
    if not re.search(r"\d", text[slice(*span)]):
        return False
    found = (*_NAME.finditer(text), *_CONVENTION.finditer(text), *_proper_names(text, terms, page))
    cut_off = re.finditer(rf"{any_of(terms)} at \d+\b(?![.,]\d|%)", text, re.IGNORECASE)
    return any(name.start() <= span[0] and span[1] <= name.end() for name in (*found, *cut_off))
