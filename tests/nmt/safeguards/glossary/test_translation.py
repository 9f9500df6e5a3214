"""A glossary in the pipeline. Each model is a table from what it reads to what it writes."""

from random import Random

import pytest

from nmt.results import Options
from tests import tiny
from tests.copier import copier


def translate(sentence, terms, known=None, pair="en-de", likely=""):
    """The model copies what it does not know, and gives the best score to a translation that contains `likely`."""
    asked = []

    def model(text):
        asked.append(text)
        return (known or {}).get(text, text)

    translator = copier(model, tiny.narrow_subwords(), pair, likely=likely)
    [segment] = translator.translate([sentence], Options(glossary=terms, check="rules")).segments
    return segment, asked


def test_a_translation_that_has_its_term_needs_no_second_attempt():
    segment, asked = translate(
        "We saw the customer.", {"customer": "Kunde"}, {"We saw the customer.": "Wir sahen den Kunden."}
    )
    assert (segment.translation, segment.warnings, len(asked)) == ("Wir sahen den Kunden.", [], 1)


def test_a_missing_term_is_shown_in_its_number_and_at_last_hidden():
    known = {"We saw the nuts.": "Wir sahen die Nüsse.", "We saw the Muttern.": "Wir sahen die Eltern."}
    segment, asked = translate("We saw the nuts.", {"nut": "Mutter"}, known | {"We saw the Q1Z.": "Wir sahen das Q1Z."})
    assert asked == [*known, "We saw the Q1Z."]
    assert (segment.translation, segment.warnings) == ("Wir sahen die Muttern.", [])


@pytest.mark.parametrize("draft", ["We help the clients.", "We help the company client.", "We help the clientele."])
def test_a_draft_with_another_number_or_a_longer_term_does_not_count(draft):
    known = {"Wir helfen dem Kunden.": draft, "Wir helfen dem client.": "We help the client."}
    assert (
        translate("Wir helfen dem Kunden.", {"Kunde": "client"}, known, "de-en")[0].translation == "We help the client."
    )


@pytest.mark.parametrize(("likely", "expected"), [("den Vertrag", "den Flansch"), ("der Vertrag", "der Flansch")])
def test_the_scores_choose_the_case_that_a_wrong_article_leaves_open(likely, expected):
    known = {"Here we have the Flansch.": "Hier hat man das Flansch."}
    segment, _ = translate("Here we have the flange.", {"flange": "Flansch"}, known, likely=likely)
    assert (segment.translation, segment.warnings) == (f"Hier hat man {expected}.", [])


def test_the_scores_choose_the_number_of_the_verb_after_a_plural():
    known = {"Akkus may be used.": "Akkus darf man nutzen.", "The Akkus are hot.": "Die Akkus ist warm."}
    for sentence, likely in (("Batteries may be used.", "darf"), ("The batteries are hot.", "sind")):
        assert f"Akkus {likely}" in translate(sentence, {"battery": "Akku"}, known, likely=likely)[0].translation


def test_the_model_reads_a_compound_in_parts_and_a_verb_without_its_particle():
    terms = {"Auftrag": "job", "freigeben": "approve"}
    assert "Er approves die job Nummer." in translate("Er gibt die Auftragsnummer frei.", terms, pair="de-en")[1]


def test_a_verb_takes_the_form_of_its_proxy():
    known = {"He approves the plan.": "Er billigt den Plan.", "He installs the plan.": "Er installiert den Plan."}
    segment, _ = translate("He approves the plan.", {"approve": "freigeben"}, known)
    assert (segment.translation, segment.warnings) == ("Er gibt den Plan frei.", [])


def test_a_noun_takes_the_place_of_a_proxy_of_its_gender():
    known = {"The nuts are new.": "As nozes são novas.", "The machines are new.": "As máquinas são novas."}
    translator = copier(lambda text: known.get(text, text), pair="en-pt")
    result = translator.translate(["The nuts are new."], Options(glossary={"nut": "porca"}, check="rules"))
    assert result.translation == "As porcas são novas."


def test_a_term_that_could_not_be_used_is_doubted():
    translator = copier(lambda _: "Er billigt den Plan.", tiny.narrow_subwords())
    for terms, word in (({"approve": "freigeben"}, "approves"), ({"plan": "Entwurf"}, "plan")):
        [segment] = translator.translate(["He approves the plan."], Options(glossary=terms, check="rules")).segments
        [doubt] = segment.doubts
        assert (doubt.kind, [segment.source[start:end] for start, end in doubt.source]) == ("protected", [word])
        assert ("Entwurf" in segment.translation, "freigeben" in segment.translation) == (word == "plan", False)


def test_a_language_without_a_profile_keeps_the_ending_that_the_model_chose():
    known = {"We saw the umowa.": "Nie ma tej umowy."}
    segment, _ = translate("We saw the deal.", {"deal": "umowa"}, known, "en-pl")
    assert (segment.translation, segment.warnings) == ("Nie ma tej umowy.", [])


def test_two_terms_are_found_in_one_compound():
    terms, known = {"warranty": "Garantie", "claim": "Fall"}, {"We saw warranty claims.": "Wir sahen Garantiefälle."}
    segment, asked = translate("We saw warranty claims.", terms, known)
    assert (segment.translation, segment.warnings, len(asked)) == ("Wir sahen Garantiefälle.", [], 1)


def test_a_verb_in_the_translation_is_not_taken_for_the_term():
    known = {"We saw the report.": "Wir sahen den Bericht und berichten."}
    assert translate("We saw the report.", {"report": "Bericht"}, known)[0].translation == known["We saw the report."]


@pytest.mark.parametrize(
    ("terms", "sentence", "read", "written"),
    [
        ({"Lumine": "Lumine"}, "We saw the Lumines.", "We saw the Lumines.", "Wir sahen die Lumines."),
        ({"Lumine": "Lumine"}, "We saw the Lumine.", "We saw the Lumine.", "Wir sahen das Lumine."),
        ({"tool": "Gadget"}, "We saw the tools.", "We saw the Gadgets.", "Wir sahen die Gadgets."),
        ({"tools": "Gadgets"}, "We go with the tools.", "We go with the Gadgets.", "Wir gehen mit den Gadgets."),
        ({"bearings": "Lager"}, "We saw the bearings.", "We saw the bearings.", "Wir sahen die Lager."),
    ],
)
def test_names_loanwords_and_entries_in_the_plural_stay_as_the_model_wrote_them(terms, sentence, read, written):
    assert translate(sentence, terms, {read: written})[0].translation == written


def test_terms_alone_need_no_model():
    terms = {"valve": "Ventil", "housing": "Gehäuse", "ECU": "Steuergerät"}
    for label, expected in (("ECU", "Steuergerät"), ("Valves", "Ventile"), ("Valve housings", "Ventilgehäuse")):
        segment, asked = translate(label, terms)
        assert (segment.translation, asked) == (expected, [])


def test_an_address_is_neither_matched_nor_inflected():
    sentence, known = "See www.a.org/Ventil for the valves.", {"See Q1Z for the Ventile.": "Siehe Q1Z zu den Ventile."}
    assert translate(sentence, {"valve": "Ventil"}, known)[0].translation == "Siehe www.a.org/Ventil zu den Ventilen."


@pytest.mark.parametrize("pair", ["en-de", "de-en", "en-pt", "pt-en", "en-pl"])
def test_odd_terms_never_break_a_translation(pair):
    random = Random(0)
    words = [*"- ( , . % 3 a A to of de sich zu en er ar Öl the der Die Ventil order".split(), "to be", "{n}"]  # noqa: SIM905
    translator = copier(pair=pair)
    for _ in range(40):
        source, target = (random.choice(["", " "]).join(random.choices(words, k=random.randint(1, 3))) for _ in "st")
        options = Options(glossary={source: target}, check="rules")
        assert "www.a.org" in translator.translate([f"We see das {source} at www.a.org"], options).translation
