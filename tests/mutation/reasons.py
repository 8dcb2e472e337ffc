"""Why a number or a comparative that no role binds is no result.

These rules are written apart from the checker's. Whatever they do not excuse has to be caught.
"""

import re

from opposites import COMPARATIVES

# Each pattern is tried on the sentence, with the word between « and ». A bound number reads as §.
_ANY = f"«(?:{'|'.join(COMPARATIVES)})»"
_HEDGE = (
    r"\b(?:if|when|whenever|whether|unless|asks?|which \w+ is|pretend"
    r"|can|cannot|could|may|might|must|will|would|usually|always|never)\b"
)
_SMALL = "«(?:one|two|three|four|five|six|seven|eight|nine|ten)»"
_END = r"«(?:zero|one|0|1|100)»"
_DATA = (
    r"(?:alarm|alert|cancer|email|error|fraud|mistake|patient|payment|positive|negative"
    r"|percentage|time)s?\b(?! (?:rate|class|type))|miss(?:es)?\b"
)
# Digits that measure nothing.
NAMES = {
    "a year or a date": (
        r"«(?:1[6-9]|20)\d\d»(?! \w+s\b(?<!was)(?<! is))|(?:In|[Tt]he) «\d{4}»"
        r"|«\d\d?» [A-Z][a-z]+ \d{4}"
    ),
    "a number in a name": (
        r"[A-Za-z][\w.]*-«|[A-Z]/«|[Tt]op «|[@#]\S*«|«\d+»-(?:fold|bit|gram|shot|way|class)"
        r"|(?:[A-Z]\w*[A-Z]|\w [A-Z][a-z]+|Python) (?:[\d.]+ )?«[1-9][\d.]*»(?!%)"
        r"|[Vv]ersion «|«[\d.]+» \d+B\b|«\d+\.\d+\.|«\d+»[BD]\b|«\d» ?× ?\d|\d ?× ?«\d»|^#+ «\d+»\."
        r"|(?:ecall|recision) at «\d+»(?!%)|«\d+»/\d+ split|/«\d+» split|«\d{3}» (?:error|status)\b"
        r"|(?i:type|class|label|digit|step|exercise|chapter|fold|week|rank|line|row|column)s? "
        r"(?:\d+(?:,| and| to| or) )*«\d\d?»"
    ),
    "part of a citation": r"\b10\.\d{4}\S*«|«10\.\d{4}|arXiv:\S*«|\(\d{4}\).*«",
    "a conventional level": (
        r"«95»% (?:\S+ ){0,2}(?:confidence|interval|level)|«5»% (?:significance|level)"
        r"|level (?:of|is) «9?5»%|«0\.05»"
    ),
    "an end of a scale, or a label": (
        rf"(?<!ecall is )(?<!recision is )(?<!F1 is )«[01]»(?! (?:{_DATA}))"
        rf"|(?i:{_HEDGE}|^an? |\b(?:from|to|near|means)\b).*«(?:0|1|100)»|«(?:0|1|100)».*{_HEDGE}"
    ),
}
NO_RESULT = {
    "a question": r"\?\W*$",
    "a heading, which announces its subject": rf"^#+ .*{_ANY}",
    "a choice in a question, which may be false": r"«.* : (?:Yes|No)\b",
    "a word that is quoted": r'"«\w+»"',
    "an instruction": rf"(?:^|, and )(?:take|pick|choose|use)\b.*{_ANY}",
    "a supposition": r"^(?:suppose|imagine)\b",
    "part of a compound word": r"«\w+»-[a-z](?!old (?:incr|rise))|[a-z]-«",
    "a count of things that the text lays out": (
        rf"{_SMALL} (?!(?:(?!of |kinds? )[\w-]+ )?(?:{_DATA})|were "
        r"|(?:in|out of) (?:\w+ )?(?:§|ten\b))"
        rf"|^(?!.*§)(?!.*\b(?:finds|misses|catches|flags) (?:only )?«).*{_SMALL}(?! \w)"
    ),
    "it picks out things already named": (
        rf"\b(?:the|these|those|all|other|first|last|each|every|this|that|its|an?|of) {_SMALL}"
        r"|\b(?:the|each|this|that|an?) \w+ «one»|«one» \w+'s"
        r"|«one» .*\b(?:each|every|per|at a time|another)\b"
    ),
    "an end of a scale, or a label": (
        rf"(?<!recall is )(?<!precision is )(?<!F1 is )«zero»|(?:above|below|near|to|or) {_END}"
    ),
    "a part, and no measure": (
        r"(?:each|one|which|(?:the|'s)(?: \w+)?|top|bottom|in|as|as a) «half»"
        r"|«half» up|«halves»(?! the)"
    ),
    "how often a step is done": r"«twice»(?! (?:as|the|that)\b)",
    "a count in a general rule": rf"(?:{_HEDGE}|^an? ).*{_SMALL}|{_SMALL}.*{_HEDGE}",
    "a word for harm or help, with no rival named": r"\bmakes? [\w ]+ «(?:better|worse)»\W*$",
    "a comparison with chance, or an end of an interval": (
        rf"{_ANY} (?:than (?:chance|random)|ends?\b|limit|bound)"
    ),
    "a place in a list": r"\ba «(?:third|fifth)» (?!of|as)\w|\bthe «(?:third|fifth|tenth)»",
    "a place on the page or in a picture": (
        r"«(?:above|below)»(?! (?:§|~|\d))(?:\W*$|[.,]| is\b| has\b| it\b| a line)"
        r"|^«below» ~|from «below»"
    ),
    "another sense of the word": (
        r"no «(?:longer|more)»|«falls?» short|«drops» (?:out|them|leading)|«lowest» terms"
        r"|«lower» (?:it|the)\b|«best» (?:read|of|on offer|match)|(?:know|say|learn|or) «more»"
    ),
    "a condition or a possibility": rf"{_HEDGE}.*{_ANY}|{_ANY}.*\b(?:if|when|whenever|unless)\b",
    "a general rule, with no figure": (
        rf"^(?=[^§]*$)(?=.*\b(?:never|always|only \w+ as|as \w+(?: \w+)? gets?)\b).*{_ANY}"
        rf"|\bthe {_ANY} [^§]*\bthe \w+er\b|\bthe (?:more|fewer) [^§]*\bthe {_ANY}"
    ),
    "it picks a thing out, and says nothing of it": (
        rf"(?<!\bis )(?<!\bhas )(?<!\bhave )(?<!\bwith )(?<!\bgives )\b(?:the|an?) {_ANY} \w"
        r"|\bwith the «\w+st» \w|(?:^|\| )«more» \w|«better» \w+s\b"
    ),
}
# Outside alt text and claims, a comparative needs an example in its sentence to be about one.
IN_PLAIN_PROSE = NO_RESULT | {
    "a comparison with no example in its sentence": (
        rf"^(?!.*(?:§|(?-i:\b[Mm]odel [AB]\b)|\| {_ANY} \|)).*{_ANY}"
    ),
    "a loose comparison beside the bound figures, with no rival named": (
        r"«(?:more|less|fewer|above|below|best|worst)»(?!.*\bthan \S)(?! (?:§|the))"
    ),
}


def why_no_result(text, start, end, reasons, flags=re.IGNORECASE):
    marked = f"{text[:start]}«{text[start:end]}»{text[end:]}"
    sentence = next(s for s in re.split(r"(?<=[.?!])\s", marked) if "«" in s)
    sentence = re.sub(r"~*§[§~]*", "§", " ".join(re.sub(r"[*\[]|\]~+", "", sentence).split()))
    sentence = re.sub("~+", "~", sentence)
    found = (why for why, pattern in reasons.items() if re.search(pattern, sentence, flags))
    return next(found, "")
