"""German terms in their sentences. Brackets mark the term as a model wrote it."""

import re

import pytest

from nmt.languages.inflection import Place, Usage
from nmt.languages.profile import profile

GERMAN = profile("de").inflection
ONE, SEVERAL = Usage(), Usage(plural=True)


def place(marked):
    return Place(*re.split(r"[][]", marked))


@pytest.mark.parametrize(
    ("term", "plural"),
    [
        ("Sechskantmutter", "Sechskantmuttern"),
        ("Großmutter", "Großmütter"),
        ("Kühlwasserschlauch", "Kühlwasserschläuche"),
        ("Prüfkriterium", "Prüfkriterien"),
        ("Zuständigkeit", "Zuständigkeiten"),
        ("Kugellager", "Kugellager"),
        ("Betriebskosten", "Betriebskosten"),
        ("juristische Person", "juristische Personen"),
        ("elektrischer Antrieb", "elektrische Antriebe"),
        ("Antrag auf Zulassung", "Anträge auf Zulassung"),
        ("Amt", "Ämter"),
    ],
)
def test_plurals(term, plural):
    assert GERMAN.plurals(term)[0] == plural


@pytest.mark.parametrize(
    ("written", "term", "usage", "expected"),
    [
        ("Der [Ventil] klemmt.", "Ventil", ONE, "Das Ventil klemmt."),
        ("Ein neuer [Ventil], der klemmt", "Ventil", ONE, "Ein neues Ventil, das klemmt"),
        ("Es geht zum neu gelieferten [Welle].", "Welle", ONE, "Es geht zur neu gelieferten Welle."),
        ("Es liegt im [Düse].", "Düse", ONE, "Es liegt in der Düse."),
        ("Wegen der [Flansch] leckt es.", "Flansch", ONE, "Wegen des Flansches leckt es."),
        ("Der Inhaber des [Patentes]", "Patent", SEVERAL, "Der Inhaber der Patente"),
        ("Der Brief an den [Lieferant]", "Lieferant", ONE, "Der Brief an den Lieferanten"),
        ("Es geht mit zwei [Ventile].", "Ventil", SEVERAL, "Es geht mit zwei Ventilen."),
        ("Es geht mit Rohren und [Ventile].", "Ventil", SEVERAL, "Es geht mit Rohren und Ventilen."),
        ("Es ist für Ihre Stahl[flansch].", "Flansch", ONE, "Es ist für Ihren Stahlflansch."),
        ("Es geht mit einem [rotes Licht].", "rotes Licht", ONE, "Es geht mit einem roten Licht."),
        ("Sprich mit dem [Angestellter].", "Angestellter", ONE, "Sprich mit dem Angestellten."),
        ("Die [zulässig] Last", "zulässig", Usage(before_noun=True), "Die zulässige Last"),
    ],
)
def test_a_phrase_is_made_to_agree(written, term, usage, expected):
    assert {wording.sentence for wording in GERMAN.agreeing(place(written), term, usage)} == {expected}


@pytest.mark.parametrize(
    ("written", "term", "usage"),
    [
        ("Dieser [Gefahr] müssen wir begegnen.", "Gefahr", ONE),
        ("Wir danken den [Müttern].", "Mutter", SEVERAL),
        ("Wir erwarten vor allem [Aufträge].", "Auftrag", SEVERAL),
        ("Wer Kunden hat, die [Rabatt] wollen", "Rabatt", Usage(bare=True)),
        ("Das Ende des [Vertrages]", "Vertrag", ONE),
        ("Die [Auftrag]snummer", "Auftrag", ONE),
        ("Es liegt an der [ECU].", "ECU", ONE),
    ],
)
def test_a_right_phrase_stays_the_first_choice(written, term, usage):
    sentence = "".join(place(written))
    assert [wording.sentence for wording in GERMAN.agreeing(place(written), term, usage)][:1] in ([], [sentence])


@pytest.mark.parametrize(
    ("written", "usage", "expected"),
    [
        ("Die [Auftrag] Nummer fehlt.", Usage(before_noun=True), "Die Auftragsnummer fehlt."),
        ("Ein Wartung [Auftrag] fehlt.", Usage(after_noun=True), "Ein Wartungsauftrag fehlt."),
        ("Er gab dem Kunden [Aufträge].", Usage(plural=True, after_noun=True), "Er gab dem Kunden Aufträge."),
        ("Der [Auftrag] Nummer 5", Usage(before_noun=True), "Der Auftrag Nummer 5"),
    ],
)
def test_an_open_compound_is_closed(written, usage, expected):
    assert GERMAN.compounded(place(written), "Auftrag", usage) == expected


@pytest.mark.parametrize(
    ("sentence", "term", "expected"),
    [
        ("Installieren Sie Rohr und Ring und warten Sie.", "anziehen", "Ziehen Sie Rohr und Ring an und warten Sie."),
        ("Er installiert es, wenn es geht.", "freigeben", "Er gibt es frei, wenn es geht."),
        ("Es geht, wenn er es installiert.", "freigeben", "Es geht, wenn er es freigibt."),
        ("Es muss installiert werden.", "freigeben", "Es muss freigegeben werden."),
        ("Wir bitten Sie, es zu installieren.", "ausschalten", "Wir bitten Sie, es auszuschalten."),
        ("Die installierten Teile", "bearbeiten", "Die bearbeiteten Teile"),
        ("Wir installierten Teile.", "übernehmen", "Wir übernahmen Teile."),
        ("Es wurde installiert.", "beantragen", "Es wurde beantragt."),
        ("Es wurde installiert.", "schmieren", "Es wurde geschmiert."),
        ("Du installierst es.", "zur Verfügung stellen", "Du stellst es zur Verfügung."),
    ],
)
def test_a_verb_takes_the_place_of_the_proxy(sentence, term, expected):
    assert GERMAN.with_verb(sentence, term) == expected
