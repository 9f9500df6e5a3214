"""Which words of a sentence are terms, and in which form."""

from random import Random

import pytest

from nmt.languages.pair import LanguagePair
from nmt.languages.profile import words
from nmt.safeguards.glossary.matching import Glossary

ENGLISH = {"order": "Bestellung", "work order": "Auftrag", "IT": "EDV", "offer": "Angebot", "to offer": "anbieten"}
ENGLISH |= {"seal": "Dichtung", "criterion": "Kriterium", "bill of lading": "Frachtbrief", "withdraw": "abheben"}
ENGLISH |= {"good": "gut", "goods": "Ware", "baker": "Bäcker"}
GERMAN = {"Auftrag": "job", "Druck": "pressure", "Kunde": "client", "Lager": "bearing", "rotes Licht": "alarm"}
GERMAN |= {"Schraube": "screw", "Mutter": "nut", "Ventil": "valve", "Forderung": "claim", "anziehen": "tighten"}
GERMAN |= {"stellen": "put", "Kosten": "cost", "Ölabscheider": "separator"}
PORTUGUESE = {"nota fiscal": "invoice", "ordem de compra": "order", "entrega": "delivery", "apertar": "tighten"}


def marked(sentence, terms, pair):
    """The sentence with each term as `[target tag]`."""
    for found in reversed(list(Glossary(terms, LanguagePair.of(*pair.split("-"))).find(sentence))):
        tag = f" {found.tags[0]}" * (found.tags[0] != "base")
        sentence = f"{sentence[: found.start]}[{found.entry.target}{tag}]{sentence[found.end :]}"
    return sentence


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The Work Order is here.", "The [Auftrag] is here."),
        ("Two work-orders and an order", "Two [Auftrag plural] and an [Bestellung]"),
        ("The border of IT, it is.", "The border of [EDV], it is."),
        ("These criteria apply to bills of lading.", "These [Kriterium plural] apply to [Frachtbrief plural]."),
        ("Please order the goods.", "Please order the [Ware]."),
        ("Seal the box, and check the seal.", "Seal the box, and check the [Dichtung]."),
        ("The shop offers a better offer.", "The shop [anbieten third] a better [Angebot]."),
        ("The money was withdrawn.", "The money was [abheben participle]."),
        ("Sign in order to send the order.", "Sign in order to send the [Bestellung]."),
        ("Order", "[Bestellung]"),
        ("Mr Baker has sent order.pdf.", "Mr Baker has sent order.pdf."),
    ],
)
def test_english_terms(sentence, expected):
    assert marked(sentence, ENGLISH, "en-de") == expected


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Die Aufträge sind wegen des Auftrags da.", "Die [job plural] sind wegen des [job] da."),
        ("Sag es dem neuen Kunden.", "Sag es dem neuen [client]."),
        ("Sprich mit den Kunden.", "Sprich mit den [client plural]."),
        ("Das Lager und die Lager", "Das [bearing] und die [bearing plural]"),
        ("Bei rotem Licht steigen die Kosten.", "Bei [alarm] steigen die [cost]."),
        ("Wir prüfen zwei Ölabscheider.", "Wir prüfen zwei [separator plural]."),
        ("Schrauben Sie es mit Schrauben fest.", "Schrauben Sie es mit [screw plural] fest."),
        ("Wir schrauben, und beim Schrauben knarrt es.", "Wir schrauben, und beim Schrauben knarrt es."),
        ("Er zieht die Muttern an.", "Er [tighten third] die [nut plural] an."),
        ("Er zieht den Wagen, den er angezogen hat.", "Er zieht den Wagen, den er [tighten participle] hat."),
        ("Wir stellen es hin und stellen es ein.", "Wir stellen es hin und stellen es ein."),
        ("Neue Lager sind da.", "Neue [bearing plural] sind da."),
        ("Die Kundenaufträge", "Die [client][job plural]"),
        ("Auftragsnummer und Betriebsdruck", "[job]nummer und Betriebs[pressure]"),
        ("Die Sechskantmuttern am Druckventil", "Die Sechskant[nut plural] am [pressure][valve]"),
    ],
)
def test_german_terms(sentence, expected):
    assert marked(sentence, GERMAN, "de-en") == expected


@pytest.mark.parametrize(
    "word",
    sorted(
        words(
            """Drucker Eindruck Unterdruck Sekunde Verlagerung Ventilator Auftraggeber Muttersprache Mutterschaft
            Zollanforderung"""
        )
    ),
)
def test_a_word_that_only_contains_a_term_is_not_split(word):
    assert marked(f"Hier ist {word}.", GERMAN, "de-en") == f"Hier ist {word}."


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("As notas fiscais e as ordens de compra", "As [invoice plural] e as [order plural]"),
        ("Ele entrega tudo antes da entrega.", "Ele entrega tudo antes da [delivery]."),
        ("Aperte os que foram apertados.", "[tighten] os que foram [tighten participle]."),
    ],
)
def test_portuguese_terms(sentence, expected):
    assert marked(sentence, PORTUGUESE, "pt-en") == expected


def test_a_language_without_a_profile_has_its_terms_as_they_are_written():
    assert marked("Umowa i umowy", {"umowa": "contract"}, "pl-en") == "[contract] i umowy"


@pytest.mark.parametrize("pair", ["en-de", "de-en", "pt-en", "en-fr", "it-en", "en-es", "nl-en", "ja-en"])
def test_any_term_is_accepted_and_found_within_the_text(pair):
    random = Random(0)
    parts = [*"- ( , . ' % 3 İ ß a A to of de sich zu en er ar Öl the der Die 東京".split(), "to be", "e-mail"]  # noqa: SIM905
    for _ in range(300):
        source, target = (random.choice(["", " "]).join(random.choices(parts, k=random.randint(1, 3))) for _ in "st")
        text = f"Das {source} an, {source}"
        found = list(Glossary({source: target}, LanguagePair.of(*pair.split("-"))).find(text))
        assert all(0 <= start < end <= len(text) for start, end, *_ in found)
