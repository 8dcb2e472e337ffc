"""The rules that the build hands to the calculator's scripts, so that each is written only once."""

from __future__ import annotations

import json

from fourfold.read import suspects
from fourfold.stats import guarantees, methods, significance
from fourfold_site.look import PALETTE


def rules_script() -> str:
    named = {name: value for name, value in vars(methods).items() if name.isupper()}
    constants = {
        "LABEL_RULES": {
            "blanks": sorted(suspects.BLANKS),
            "maybeBlanks": sorted(suspects.MAYBE_BLANKS),
            "synonyms": suspects.SYNONYMS,
            "footer": suspects.FOOTER.pattern,
        },
        "METHODS": {
            **named,
            "DELONG_TEST": methods.paired(methods.DELONG),
            "PAIRED_JACKKNIFE": methods.paired(methods.JACKKNIFE),
            "FIRST_BLOCK": guarantees.FIRST_BLOCK,
            "LEAST_DISAGREEMENTS": significance.LEAST_DISAGREEMENTS,
        },
        "LIGHT_THEME": {name: light for name, (light, _) in PALETTE.items()},
    }
    return "".join(f"const {name} = {json.dumps(value)};\n" for name, value in constants.items())
