"""How a lost fact is repaired, with models that are functions of text."""

import pytest

from tests.nmt.safeguards.test_safeguards import swap, translate


@pytest.mark.parametrize(
    ("source", "output", "expected"),
    [
        ("Wir kommen um halb vier.", "We come at half past four.", "We come at 3:30."),
        ("Wir kommen am Freitag.", "We come on Monday.", "We come on Friday."),
        ("Es sind maximal 9 Leute.", "There are at least 9 people.", "There are at most 9 people."),
        ("Es sind 2,5 und 1.200 Teile.", "There are 2,5 and 1.200 parts.", "There are 2.5 and 1,200 parts."),
        ("Sie müssen es nicht tun.", "You must not do it.", "You need not do it."),
        ("Sie dürfen es nicht tun.", "You must not do it.", "You must not do it."),
        ("Du musst los und darfst nicht warten.", "You must go and must not wait.", "You must go and must not wait."),
        ("Es muss aus nicht rostendem Stahl sein.", "It must not be rusting steel.", "It must not be rusting steel."),
        ("Es steigt um 5 auf 45.", "It rises from 5 to 45.", "It rises by 5 to 45."),
        ("Es steigt von 5 auf 45.", "It rises from 5 to 45.", "It rises from 5 to 45."),
        ("Die Rechnung über 500 € ist da.", "The bill of over €500 is here.", "The bill for €500 is here."),
        ("Jede Rechnung über 500 € zählt.", "Each bill over €500 counts.", "Each bill over €500 counts."),
        ("Die Rechnung über 9 € ist über 30.", "The bill for €9 is over 30.", "The bill for €9 is over 30."),
        ("Es gilt ab 100 Tagen.", "It holds up to 100 days.", "It holds from 100 days."),
    ],
)
def test_what_the_model_wrote_in_a_facts_place_is_replaced_without_a_retry(source, output, expected):
    segment, asked = translate(source, lambda _: output, "de-en")
    assert (segment.translation, segment.warnings, len(asked)) == (expected, [], 1)


def test_a_lost_fact_is_shown_in_the_target_languages_form():
    model = swap("Wir liefern", "We deliver", "achtundneunzig", "many", "Kisten", "crates")
    segment, asked = translate("Wir liefern achtundneunzig Kisten.", model, "de-en")
    assert (segment.translation, segment.warnings, asked[1]) == ("We deliver 98 crates.", [], "Wir liefern 98 Kisten.")


def test_a_fact_that_is_lost_twice_is_hidden():
    model = swap("Nimm", "Take", "2 EL", "2 cups", "2 tablespoons", "2 cups", "Zucker", "of sugar")
    segment, asked = translate("Nimm 2 EL Zucker.", model, "de-en")
    assert asked == ["Nimm 2 EL Zucker.", "Nimm 2 tablespoons Zucker.", "Nimm Q1Z Zucker."]
    assert (segment.translation, segment.warnings) == ("Take 2 tablespoons of sugar.", [])


@pytest.mark.parametrize("output", ["We pay the 45.10 tomorrow.", "We pay the 45.10 dollars tomorrow."])
def test_a_unit_that_no_attempt_keeps_is_put_beside_its_number_with_a_warning(output):
    segment, _ = translate("Wir zahlen die 45,10 € morgen.", lambda _: output, "de-en")
    assert segment.translation == "We pay the 45.10 € tomorrow."
    assert [doubt.kind for doubt in segment.doubts] == ["protected"]


def test_a_lost_negation_is_looked_for_in_other_candidates_and_else_doubted():
    source = "Das Ventil nicht drehen."
    assert translate(source, lambda text: "Turn the valve." if "." in text else "Do not turn the valve", "de-en")[
        0
    ].translation == ("Do not turn the valve.")
    [doubt] = translate(source, lambda _: "Turn the valve now.", "de-en")[0].doubts
    assert (doubt.kind, source[slice(*doubt.source[0])]) == ("logic", "nicht")


@pytest.mark.parametrize(
    ("pair", "cell", "expected"),
    [
        ("de-en", "2.750", "2,750"),
        ("de-en", "3.980,40 €", "3,980.40 €"),
        ("de-en", "12,5 Stunden", "12.5 hours"),
        ("de-en", "8 Std.", "8 hours"),
        ("de-en", "Ungarn", "Hungary"),
        ("de-en", "Donnerstag", "Thursday"),
        ("de-en", "06108 Halle", "06108 Halle"),
        ("de-en", "Mühlenweg 3a", "Mühlenweg 3a"),
        ("de-en", "01.02.2027", "01.02.2027"),
        ("en-de", "$1,250.50", "$1.250,50"),
        ("en-de", "2.1", "2.1"),
        ("en-de", "Bath BA1 1LT", "Bath BA1 1LT"),
    ],
)
def test_a_cell_of_nothing_but_facts_needs_no_model(pair, cell, expected):
    segment, asked = translate(cell, pair=pair)
    assert (segment.translation, segment.warnings, asked) == (expected, [], [])


@pytest.mark.parametrize(
    ("written", "kinds"),
    [
        ("We deliver it, unless it rains.", []),
        ("We deliver it if it does not rain.", []),
        ("We deliver it if it rains then.", ["logic"]),
        ("We deliver it, because unless it rains.", ["logic"]),
    ],
)
def test_an_exception_must_not_become_a_condition_or_a_reason(written, kinds):
    segment, _ = translate("Wir liefern es, es sei denn, es regnet.", lambda _: written, "de-en")
    assert [doubt.kind for doubt in segment.doubts] == kinds


def test_neither_is_a_negation():
    segment, _ = translate("Es ist weder neu noch alt.", lambda _: "It is both new and old.", "de-en")
    assert [doubt.kind for doubt in segment.doubts] == ["logic"]
