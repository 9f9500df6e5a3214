"""Italian."""

from nmt.languages.addressing import Addressing, Cues
from nmt.languages.concepts import Concept
from nmt.languages.profile import (
    ContextWords,
    Language,
    NumberWords,
    Phrase,
    Scale,
    Spelling,
    Splitting,
    TimeWords,
    Writing,
    words,
)
from nmt.languages.romance import RomanceInflection, Verbs


def _plurals(word: str) -> list[str]:
    endings = {"io": "i", "ca": "che", "ga": "ghe", "ema": "emi", "o": "i", "e": "i", "a": "e"}
    return [next((word.removesuffix(old) + new for old, new in endings.items() if word.endswith(old)), word)]


_INFLECTION = RomanceInflection(
    word_plurals=_plurals,
    links=words("a al con da del della di in per senza su"),
    verbs=Verbs(
        proxy="installare",
        tags="base base third base base base participle participle participle participle gerund base",
        endings={"are": "are o a ano iamo i ato ata ati ate ando erà"},
        nouns=words("affare cellulare esemplare mare titolare"),
        respelled={"are": ((r"(?<=[cg])\|(?=[ei])", "h|"), (r"i\|i", "|i"))},
    ),
    determiners="il la, i le, un una, questo questa",
    before_verb=words("io lui lei noi voi loro non si"),
)


PROFILE = Language(
    relative_length=1.12,
    splitting=Splitting(
        openers=words(
            """Al Anche Come Con Dopo Durante È Gli I Il In Infatti Inoltre Io L La Le Lo Lui Ma Mentre Nel Nella Noi
            Non Oggi Ora Per Però Poi Quando Questa Questo Quindi Se Secondo Si Tuttavia Tutti Un Una"""
        ),
        titles=words("Avv. Dott. Dr. Ing. Prof. Sig."),
        leading_abbreviations=words("avv ca cfr dott dott.ssa dr egr es gent ing on prof sig sig.ra spett vs"),
        trailing_abbreviations="(?i)art|cap|ecc|fig|jr|pagg?|tel|vol",
        dangling_words=words("a al che con da del della di e gli i il in la le lo nel o per un una"),
    ),
    numbers=NumberWords(
        phrases=(Phrase("{} e mezz[oa]", 0.5),),
        loose_phrases=(
            Phrase("entramb[ei]|doppi[oa]|paio", 2),
            Phrase("dozzina", 12),
            Phrase("mezz[oa]?|metà", 0.5),
            Phrase("terzo", 0.33),
        ),
        scales=(
            Scale(r"milion[ei]|mln\b", "milioni"),
            Scale(r"miliard[oi]|mld\b", "miliardi"),
            Scale("mila miliardi|[bt]r?ilion[ei]", "mila miliardi"),
        ),
        negative="meno|negativ|sotto",
        labels=r"versione|sezione|capitolo|articolo|paragrafo|stanza|numero|figura|tabella|\bn\.",
    ),
    times=TimeWords(midnight="mezzanotte", noon="mezzogiorno"),
    concepts={
        "at_most": Concept("al massimo|non più di", "massim|fino|super|limit", "al massimo"),
        "at_least": Concept("almeno|come minimo", "minim|meno|più", "almeno"),
        "negation": Concept(
            "non(?! solo| appena)|nessun[oa]?",
            r"\b(?:no|non|né|senza|mai|niente|nulla|poc\w+)\b|\b(?:i[nmlr]|dis)\w{4}|manc|evit|rifiut|viet|imped",
        ),
    },
    name_titles=r"(?:Sig|Dott|Avv|Ing)\.(?:ra|ssa)?",
    inflection=_INFLECTION,
    spelling=Spelling(one_letter_words=words("A E È I O"), short_negations=words("MAI NON")),
    context=ContextWords(optional_words=words("il lo la l i gli le un uno una lui lei loro esso essa essi esse")),
    writing=Writing(quotation_marks=(("«", "»"), ("“", "”")), after_suspended_hyphen=words("e o")),
    addressing=Addressing(
        formal=Cues(r"(?<=[\w,] )(?-i:Lei|Su[oa]|Suoi|Sue)", salutation="gentil[ei]|egregi[oa]|spettabile"),
        informal=Cues("tu|ti|tu[oae]|tuoi|hai|puoi|vuoi", salutation="ciao"),
        plural="voi|vostr[oaie]",
    ),
    conjunctions=words("che dove e ma mentre o perché poiché quando se sebbene"),
)
