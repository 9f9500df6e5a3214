"""French."""

import regex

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
    if word.endswith("al"):
        return [word.removesuffix("al") + "aux", word + "s"]
    endings = [""] if word.endswith(("s", "x", "z")) else ["x", "s"] if word.endswith(("au", "eu")) else ["s", "x"]
    return [word + ending for ending in endings]


_INFLECTION = RomanceInflection(
    word_plurals=_plurals,
    links=words("à au aux avec de des du en par pour sans sur"),
    verbs=Verbs(
        proxy="installer",
        tags="base third base base base past past participle participle participle participle gerund base base",
        endings={"er": "er e ent ons ez ait aient é ée és ées ant era eront"},
        nouns=words("acier atelier cahier calendrier chantier clavier courrier dossier fichier levier loyer papier"),
        respelled={"er": ((r"g\|(?=[ao])", "ge|"), (r"c\|(?=[ao])", "ç|"))},
    ),
    determiners="le la, un une, ce cette",
    before_verb=words("je j il elle on ils elles ne se"),
)


PROFILE = Language(
    relative_length=1.17,
    splitting=Splitting(
        openers=words(
            """Ainsi Alors Après Au Aujourd Avec C Ce Cela Cependant Ces Cette Comme Dans Depuis Des Elle Elles En Enfin
            Il Ils J Je L La Le Les Lorsque Mais Merci Nous On Par Pendant Pour Quand Selon Si Toutefois Un Une Veuillez
            Vous"""
        ),
        titles=words("Dr. M. MM. Pr."),
        leading_abbreviations=words("av bd cf dr env ex M MM p.ex pr st ste vs"),
        trailing_abbreviations="(?i)art|chap|cie|etc|fig|jr|réf|tél|vol",
        dangling_words=words("à au aux avec dans de des du en et la le les ou par pour que qui sur un une"),
    ),
    numbers=NumberWords(
        phrases=(Phrase("{} et demie?", 0.5),),
        loose_phrases=(
            Phrase(r"double|paire", 2),
            Phrase("dizaine", 10),
            Phrase("douzaine", 12),
            Phrase("demie?|moitié", 0.5),
            Phrase("tiers", 0.33),
        ),
        scales=(Scale("millions?", "millions"), Scale("milliards?", "milliards"), Scale("billions?", "billions")),
        negative="moins|négati|dessous",
        labels=r"version|section|chapitre|article|paragraphe|salle|chambre|numéro|figure|tableau|\bn[°o]",
    ),
    times=TimeWords(midnight="minuit", noon="midi"),
    concepts={
        "at_most": Concept("au maximum|au plus|pas plus de", "maxim|jusqu|dépass|exc[eé]d|limit|plus", "au maximum"),
        "at_least": Concept("au moins|au minimum", "minim|moins|plus", "au moins"),
        "negation": Concept(
            "pas(?<=n[e'’].{1,40}pas)(?! seulement)|aucune?",
            r"\bn['’]|\b(?:ne|ni|pas|non|sans|rien|jamais|peu)\b|\b(?:i[nmlr]|dé)\w{4}|manqu|évit|refus|empêch",
        ),
    },
    name_titles=r"M\.|Mme|Mlle|Dr\.?",
    inflection=_INFLECTION,
    spelling=Spelling(one_letter_words=words("À"), short_negations=words("NE NON PAS SANS")),
    context=ContextWords(optional_words=words("le la l les un une")),
    writing=Writing(
        quotation_marks=(("«\u00a0", "\u00a0»"), ("“", "”")),
        after_suspended_hyphen=words("et ou"),
        inclusive_form=r"(?<!\w)\p{L}{2,}+(?:·(?:[lnt]?e|[eè]re|rice|euse|ve)s?(?:·s)?|\([lnt]?e\))(?!\w)",
        plain_form=lambda written: regex.sub(r"(?<=s)[·(].*|[·(].*?(?=s?$)", "", written, count=1),
    ),
    addressing=Addressing(
        formal=Cues("vous|votre|vos|veuillez", salutation=r"(?:(?:cher|chère|bonjour) )?(?:madame|monsieur|messieurs)"),
        informal=Cues("tu|toi|te|ta|tes|t['’]\\w+", salutation="salut|coucou"),
        plural="vous|votre|vos",
    ),
    conjunctions=words("car dont et lorsque mais ou où parce puisque quand que qui si tandis"),
)
