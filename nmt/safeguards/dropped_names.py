"""Finding the names that a model with a lexicon has dropped, since it has learnt to pass over words beside a hint.

No rule tells `Valio` from `Chancellor`, and both may be absent from a translation. But a translation that has dropped
a word is as likely without it in the source, and one that has translated it is not (Vamvas and Sennrich 2022).
"""

from collections.abc import Generator
from itertools import groupby

import regex

from nmt.safeguards import fragments
from nmt.safeguards.masking import Mask
from nmt.safeguards.probing import Probes
from nmt.safeguards.setting import Setting

MARGIN = 2.5  # nats; on newstest2017, leaving out a dropped name costs at most 1.2, and a translated one at least 4.2
MAX_NAMES = 4  # that are tried in a sentence
# The long word in small letters before them shows that this is no heading.
_CAPITALISED = regex.compile(r"(?<=\b\p{Ll}{4}[^.:!?\"“]{0,80} )\p{Lu}\p{Ll}{2,}+(?: \p{Lu}\p{Ll}++)*(?![-\w])")


def dropped_names(translation: str, mask: Mask, setting: Setting) -> Generator[Probes, list[float], tuple[str, ...]]:
    if not (absent := _absent(translation, mask, setting)[:MAX_NAMES]):
        return ()
    shown = fragments.translation_as_shown(mask, setting, translation)
    rests = (regex.sub(rf" {name}\b", "", mask.text) for name in absent)
    whole, *without = yield [(source, shown) for source in (mask.text, *rests)]
    return tuple(name for name, score in zip(absent, without, strict=True) if whole and score > whole - MARGIN)


def _absent(translation: str, mask: Mask, setting: Setting) -> list[str]:
    """The runs of capitalised words that the translation lacks, if they have a rare word that got no hint."""
    vocabulary = setting.model.source
    if not (lexicon := vocabulary.lexicon) or setting.languages.source.spelling.capitalises_nouns:
        return []

    def is_rare(word: str) -> bool:
        return all(vocabulary.rarity(form)[0] > 1 and not lexicon.knows(form) for form in (word, word.lower()))

    written, known = translation.casefold(), " ".join(mask.sentence[slice(*fact.span)] for fact in mask.facts.facts)
    runs = (
        list(run)
        for capitalised in _CAPITALISED.findall(mask.text)
        for lacking, run in groupby(capitalised.split(), lambda word: not (word.casefold() in written or word in known))
        if lacking
    )
    return [*dict.fromkeys(" ".join(run) for run in runs if any(map(is_rare, run)))]
