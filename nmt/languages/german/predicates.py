"""Finding the finite verbs that agree with a subject, and the clauses that they govern."""

from collections.abc import Sequence
from typing import NamedTuple

from nmt.languages.german import verbs
from nmt.languages.german.clauses import SUBJECTS, Clause, Token
from nmt.languages.german.verbs import AUXILIARIES, Person
from nmt.languages.profile import words

FOCUS = words("auch nur selbst gerade alle beide")  # may stand between a pronoun and its verb
# These rarely depend on a modal that comes later: `wenn Sie Hilfe brauchen oder etwas ändern möchten`.
_STATES = AUXILIARIES | words("benötigen besitzen brauchen kennen sitzen wissen wohnen wünschen")
# These end as verbs do.
_NOT_VERBS = words(
    """allen anderen ansonsten außen beiden besten dagegen daneben denen deren dessen deswegen diesen draußen drinnen
    drüben eben einen einigen entgegen gegen gestern gern hingegen hinten ihnen ihren innen inzwischen jeden keinen
    liebsten meisten morgen neben oben offen seinen selten sieben sondern unseren unten vielen wegen welchen zufrieden
    zusammen zwischen äußerst bewusst einst ernst erst fast fest höchst ist jetzt längst meist möglichst selbst sonst
    zuerst zuletzt zumindest zunächst"""
)


class Finite(NamedTuple):
    token: Token
    plural: str  # its form for `Sie`
    is_known: bool  # or else only its ending says that it is a verb


class Predicate(NamedTuple):
    verbs: list[Finite]
    clauses: list[Clause]


def finite(token: Token, person: Person) -> Finite | None:
    """Too many words end in -t for an unknown one to count as a form for `ihr`."""
    if token.is_noun or token.has_zu or token.word in _NOT_VERBS:
        return None
    known = token.verb(person)
    plural = known if person == "ihr" else verbs.guessed(token.word, person)
    return Finite(token, plural, known is not None) if plural else None


def verb_second(clauses: Sequence[Clause], first: Finite, person: Person) -> Predicate:
    """`clauses` begin with a main clause, whose verb is `first`. Later ones may share its subject."""
    found = Predicate([first], [clauses[0]])
    aside = False  # the last clause had a subject of its own, so what is joined to it may have that one too
    for number, clause in enumerate(clauses[1:], 1):
        verb = finite(clause.tokens[0], person)
        if verb and not verb.is_known and person != "du":
            verb = None
        has_other_verb = any(token.is_singular_verb for token in clause.tokens[:-1])
        if clause.opener is not None or (not verb and (clause.is_infinitive or has_other_verb)):
            aside = True
            continue
        if _has_subject(clause) or not any(later.coordinated for later in clauses[number:]):
            break
        # A clause that has only verbs may hold infinitives: `Sie können es öffnen und speichern`.
        may_be_infinitive = person == "Sie" and all(token.verb("Sie") for token in clause.tokens)
        if verb and not (may_be_infinitive and (aside or found.verbs[-1].plural in AUXILIARIES)):
            found.verbs.append(verb)
            aside = False
        if not aside:
            found.clauses.append(clause)
    return found


def verb_final(clauses: Sequence[Clause], place: int, person: Person) -> Predicate:
    """`clauses` begin with a subordinate clause, whose subject is at `place`. It may be interrupted, or go on."""
    found = Predicate([], [])
    runs: list[tuple[Clause, list[Finite]]] = []
    for number, clause in enumerate(clauses):
        if number and clause.opener is not None and not runs:
            continue
        if number and not _continues(clauses[number:], person, has_verb=bool(runs)):
            break
        found.clauses.append(clause)
        if run := _final_verbs(clause, 0 if number else place + 1, person):
            runs.append((clause, run))
    for number, (_, run) in enumerate(runs):
        may_be_infinitive = person == "Sie" and len(run) == 1
        if not (may_be_infinitive and any(_governs(*later, run[0]) for later in runs[number + 1 :])):
            # The finite verb comes last, except in `weil Sie es hätten tun sollen`.
            found.verbs.append(run[0] if len(run) > 2 and run[0].plural == "hätten" else run[-1])
    return found


def _governs(clause: Clause, run: Sequence[Finite], earlier: Finite) -> bool:
    """Whether the auxiliary at the end of the run serves an earlier verb too: `öffnen und speichern möchten`."""
    before = clause.tokens[: clause.tokens.index(run[-1].token)]
    after_participle = bool(before) and "ge" in before[-1].word and not before[-1].is_noun
    if run[-1].plural not in AUXILIARIES or not (len(run) > 1 or after_participle):
        return False
    if after_participle and len(run) == 1:
        return not earlier.is_known or verbs.has_prefix(earlier.plural)
    return earlier.plural not in _STATES or len(run) == len(clause.tokens)


def _continues(clauses: Sequence[Clause], person: Person, *, has_verb: bool) -> bool:
    """After a comma a main clause is likelier, unless the verb is still to come or this is a list of verbs."""
    clause = clauses[0]
    if clause.opener is not None or _has_subject(clause):
        return False
    if clause.coordinated and not clause.after_comma:
        return True
    if len(clause.tokens) > 1 and (clause.tokens[0].verb(person) or clause.tokens[0].is_singular_verb):
        return not has_verb and all(token.verb("Sie") or token.verb(person) for token in clause.tokens[1:])
    is_list = any(later.coordinated for later in clauses) and finite(clause.tokens[-1], person) is not None
    return not has_verb or (
        is_list and not clause.is_infinitive and not any(token.is_singular_verb for token in clause.tokens[:3])
    )


def _final_verbs(clause: Clause, start: int, person: Person) -> list[Finite]:
    """The verbs at the clause's end, or before a phrase that was moved behind them: `wenn Sie mehr wissen als ich`."""
    run: list[Finite] = []
    for place, token in enumerate(clause.tokens[start:], start):
        verb, is_last = finite(token, person), place == len(clause.tokens) - 1
        has_zu = clause.words[place - 1 : place] == ["zu"]
        if verb and clause.words[place + 1 : place + 2] == [person.lower()] and run:  # the next clause has begun
            break
        if verb and (verb.is_known or is_last or run) and not has_zu and not _is_attribute(clause, place):
            run.append(verb)
        elif run and token.is_singular_verb and is_last and person == "Sie":  # `der Sie sehen möchte`
            return []
        elif run and not (clause.tokens[-1].verb(person) in AUXILIARIES and run[-1].plural not in AUXILIARIES):
            break
    return run


def _is_attribute(clause: Clause, place: int) -> bool:
    """Whether the word is an adjective before its noun, as in `die verwendeten neuen Daten`."""
    following = clause.tokens[place + 1 :]
    noun = next((token for token in following if token.is_noun or not token.word.endswith("en")), None)
    is_noun = noun is not None and noun.is_noun and not noun.text.startswith(("Sie", "Ihr", "("))
    return is_noun and clause.words[place] not in AUXILIARIES


def _has_subject(clause: Clause) -> bool:
    """Whether it has a pronoun that is, or probably is, a subject."""
    words = clause.words
    begins_with_they = words[0] == "sie" or (words[1:2] == ["sie"] and words[0] in AUXILIARIES)
    return begins_with_they or bool({*SUBJECTS, "du"} & {*words}) or any(t.text == "Sie" for t in clause.tokens[:3])
