"""Rewriting a German translation so that it addresses its reader as `Sie`, `du` or `ihr`."""

import regex

from nmt.languages.addressing import Addressing, Clues, Cues, Register, Rewriting, Role
from nmt.languages.german.clauses import Token
from nmt.languages.german.mentions import may_have_mentions, mentions
from nmt.languages.german.verbs import Person

_READER: tuple[Role, ...] = ("subject", "object", "owner", "order")
_SEVERAL = regex.compile(
    r"\b(?:Sie (?:beide(?! \p{Lu})|alle(?=[,.!?]| sind| haben| wissen))|Ihnen (?:allen|beiden)(?! \p{Lu})"
    r"|(?i:einer|einige|jeder?|viele|wer) von Ihnen)\b"
)
# With another polite pronoun in its clause, as in `Sie werden Ihnen schreiben`, the subject is someone else.
_OPEN_START = (
    r"(?!.*\b(?:sie|ihr|ihre[mnrs]?|ihnen)\b)"
    r"(?:(?P<word>Ihr(?:e[mnrs]?)?)(?P<owned> (?:\w+ )?\p{Lu})"
    r"|(?P<word>Sie)(?= (?:sind|\w+n)\b)(?![^,]*\b(?:Sie|Ihnen|beide|alle)\b)"
    r"(?P<of_people> (?:erhalten|bekommen|finden|erreichen|sagten|möchten|wünschen|sind verpflichtet)\b"
    r"| (?:können|könnten|müssen|müssten|sollten|dürfen)\b(?![^,]*\b(?:werden|sein)\b))?+"
    r"(?P<of_things> (?:sind|waren|werden|wurden|können|müssen)\b)?)"
)


def rewrite(text: str, register: Register, clues: Clues) -> Rewriting:
    """Where the model has written `ihr` and `du` would do, it may have had a reason, so that stays."""
    lacks_they = clues.has("other_subject") and not regex.search(r"\bsie\b", text)
    if register == "informal" and lacks_they and not any(map(clues.has, _READER)):
        return Rewriting([], [])  # a capital `Sie` is the model's slip for `sie`
    several = clues.has("group") or _SEVERAL.search(text) is not None
    person: Person = "Sie" if register == "formal" else "ihr" if several else "du"
    edits, stuck = [], []
    for token, written, forms in mentions(text, clues):
        is_right = written == person or (written, person) == ("ihr", "du")
        if forms and (not is_right or forms.of(written) == token.word):  # `Dein` and `dein` become one spelling
            edits.append((token.start, token.end, _cased(forms.of(written if is_right else person), token)))
        elif not is_right:
            stuck.append((token.start, token.end))
    return Rewriting([] if stuck else [(a, b, new) for a, b, new in edits if new != text[a:b]], stuck)


def _cased(word: str, old: Token) -> str:
    """The capital of a polite pronoun is passed on only at a sentence's start."""
    if old.text.isupper():
        return word.upper()
    return word[:1].upper() + word[1:] if old.text.istitle() and old.initial else word


ADDRESSING = Addressing(
    formal=Cues(r"(?<=[\w,] )(?-i:Sie|Ihnen|Ihr(?:e[mnrs]?)?)", salutation="sehr geehrte[rs]?"),
    informal=Cues(
        "du|dich|dir|dein(?:e[mnrs]?)?|euch|euer|eure[mnrs]?",
        salutation=r"(?:liebe[rs]?|hallo) (?P<name>\w+)(?= ?[,!])",
    ),
    open_start=_OPEN_START,
    rewrite=rewrite,
    may_address=may_have_mentions,
)
