import pytest

from nmt.document.split import Split
from nmt.formats.registry import parse
from nmt.pipeline.document_pass import Pass
from nmt.pipeline.pivot import Pivot
from nmt.results import Options
from tests.copier import copier

MEMORY = {
    "The lamp is new.": "Die “Leuchte” ist neu.",
    "Run make test now.": "Starte jetzt make test.",
    "1.\tTurn it off.\n2.\tWait 6 seconds. Turn it on.": "1.\tAusschalten.\n2.\t6 Sekunden warten. Einschalten.",
    "Stop. Look. Listen.": "Anhalten und schauen. Hören.",
    "Cancel": "Stornieren",
}


def translated(text, pair="en-de", rewrite=lambda text: text, **options):
    return copier(rewrite, pair=pair).translate(text, Options(**options))


def test_a_remembered_sentence_comes_back_as_it_was_written_without_the_model():
    read = []
    result = translated("The  lamp is new. The desk is old.", rewrite=lambda t: read.append(t) or t, memory=MEMORY)
    assert result.translation.startswith("Die “Leuchte” ist neu. ")
    assert [segment.origin for segment in result.segments] == ["memory", "model"]
    assert not result.segments[0].warnings
    assert not any("lamp" in text for text in read)


def test_it_is_the_context_of_the_next():
    translator = copier(joined_by="")
    prefixes, search = [], translator.engine.search
    translator.engine.search = lambda inputs, *rest: prefixes.extend(i.prefix for i in inputs) or search(inputs, *rest)
    translator.translate("The lamp is new. It is bright.", Options(memory={"The lamp is new.": "Die Lampe ist neu."}))
    assert "Die Lampe ist neu." in map(translator.engine.subwords.target.decode, prefixes)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Turn it on.", "Einschalten."),
        ("Wait 20 seconds.", "20 Sekunden warten."),
        ("7. Turn it off.", "7. Ausschalten."),
        ("- The lamp is new. 🙂", "- Die “Leuchte” ist neu. 🙂"),
        ("Cancel", "Stornieren"),
    ],
)
def test_a_sentence_is_found_in_a_paragraph_and_behind_a_list_marker(text, expected):
    [segment] = translated([text], memory=MEMORY).segments
    assert (segment.source, segment.translation, segment.origin) == (text, expected, "memory")


def test_sentences_that_the_translator_merged_are_not_paired_by_guess():
    assert translated("Stop.", memory=MEMORY).segments[0].origin != "memory"


def test_markup_and_code_are_placed():
    source = parse("Run `make test` now. **The lamp is new.**", "markdown")
    content, result = copier().translate_parsed(source, Options(memory=MEMORY))
    assert content == "Starte jetzt `make test`. **Die “Leuchte” ist neu.**"
    assert result.segments[0].translation == "Starte jetzt make test."


@pytest.mark.parametrize("sizes", [(), (1, 1, 1, 1), (2, 1)])
def test_a_pivot_and_a_resumed_pass_remember_too(sizes):
    pivot = Pivot("pivot", copier(pair="de-en"), copier(pair="en-fr"))
    sentences = ["Sehr geehrte Frau Roth, das ist neu.", "", "Die Tür klemmt.", "Das ist alt.", "Das Tor klemmt."]
    options = Options(memory={"Die Tür klemmt.": "La porte coince.", "Das Tor klemmt.": "Le portail coince."})
    first, second = (Pass(pivot, [Split(sentences, "de", safeguards=True)], options, None) for _ in range(2))
    sections = list(first.sections(sizes))
    assert len(list(second.sections(sizes[1:], sections[:1]))) == len(sections) - 1
    for segments in (first.result()[1].segments, second.result()[1].segments):
        assert [segment.source for segment in segments] == sentences
        assert [segment.translation for segment in segments[2::2]] == ["La porte coince.", "Le portail coince."]
        assert segments[0].translation.startswith("Chère Madame Roth, ")


@pytest.mark.parametrize(
    ("pair", "text", "expected"),
    [
        ("de-en", "Sehr geehrter Herr von der Heide,", "Dear Mr von der Heide,"),
        ("de-en", "Sehr geehrte Frau Dr. Yilmaz-Koch,", "Dear Dr Yilmaz-Koch,"),
        ("de-en", "Sehr geehrte Frau Roth, sehr geehrter Herr Li,", "Dear Ms Roth, dear Mr Li,"),
        ("de-en", "Mit freundlichen Grüssen", "Kind regards,"),
        ("de-en", "Liebe Grüße, Anna", "Best wishes, Anna"),
        ("en-de", "Dear Mr. J. O'Neill:", "Sehr geehrter Herr J. O'Neill,"),
        ("en-de", "Dear Mr and Mrs Lee,", "Sehr geehrte Frau Lee, sehr geehrter Herr Lee,"),
        ("en-de", "Dear Susan,\n\nThe door is old.\n\nRegards,", "Liebe Susan,\n\nThe door is old.\n\nViele Grüße"),
        ("en-de", "Dear Peter Lee,\n\nYours sincerely,", "Guten Tag Peter Lee,\n\nMit freundlichen Grüßen"),
        ("pt-en", "Prezada Sra. Costa,", "Dear Ms Costa,"),
        ("de-en", "Speichern unter …", "Save as …"),
        ("de-en", "§ 1\n\nZWISCHENSUMME:", "§ 1\n\nSUBTOTAL:"),
        ("de-en", "Rechnungs-Nr.: 2026-17", "Invoice number: 2026-17"),
        ("en-de", "Save _as...", "_Speichern unter..."),
        ("en-de", "Pre&view", "&Vorschau"),
        ("en-de", "Pas~sword", "Pa~sswort"),
    ],
)
def test_a_set_phrase_gets_its_usual_translation(pair, text, expected):
    result = translated(text, pair)
    assert result.translation == expected
    assert "\n\n".join(segment.source for segment in result.segments) == text


@pytest.mark.parametrize(
    "text",
    ["Sehr geehrter Herr Bürgermeister,", "Liebe Sportfreunde,", "Liebe macht blind.", "Schließen.", "Haftung und Co"],
)
def test_what_only_begins_like_a_set_phrase_is_left_to_the_model(text):
    assert translated(text, "de-en").translation == text


def test_a_glossary_overrules_a_set_phrase():
    assert translated("Checkout", glossary={"checkout": "Bezahlen"}).translation == "Bezahlen"


@pytest.mark.parametrize(
    ("text", "read"),
    [("_Open the door", "Open the door"), ("E&xamine all", "Examine all"), ("R&D costs",) * 2, ("A &amp; B", None)],
)
def test_the_model_does_not_see_a_shortcut_mark(text, read):
    seen = []
    assert translated(text, rewrite=lambda text: seen.append(text) or text).translation == text
    assert read is None or seen[0] == read.replace("&", "Ä") or seen[0] == read


def test_the_sentence_after_a_salutation_begins_as_the_target_wants():
    assert translated("Dear Mr Lee,\n\nWe agree.", rewrite=lambda _: "Wir sagen ja.").translation.endswith(
        "\nwir sagen ja."
    )
    assert translated("Dear Mr Lee,\n\nYou won.", rewrite=lambda _: "Sie siegen.").translation.endswith("\nSie siegen.")
    assert translated("Hallo Anna,\n\nes geht.", "de-en", lambda _: "it works.").translation == "Hi Anna,\n\nIt works."


@pytest.mark.parametrize(
    ("pair", "text", "read", "written", "expected"),
    [
        ("en-de", "Add new user…", "New user", "Neuer Benutzer", "Neuen Benutzer hinzufügen…"),
        ("en-de", "_Delete lamp", "Lamp", "Die Lampe.", "_Lampe löschen"),
        ("de-en", "2. Lampe einschalten.", "Lampe", "The lamp", "2. Switch on lamp."),
        ("en-de", "Delete profile", None, "", "Profil löschen"),
        ("en-de", "Delete copy", "Copy", "Kopie", "Kopie löschen"),
        ("de-en", "Benutzer bearbeiten", None, "", "Edit user"),
    ],
)
def test_the_model_gets_only_the_object_of_a_command(pair, text, read, written, expected):
    seen = []
    [segment] = translated(text, pair, lambda text: seen.append(text) or written).segments
    assert (segment.source, segment.translation) == (text, expected)
    assert seen[:1] == [read] * bool(read)


@pytest.mark.parametrize(
    ("pair", "text"),
    [
        *(("en-de", text) for text in ["Open positions", "Delete the lamp", "Add it now", "Remove lamp from desk"]),
        *(("de-en", text) for text in ["Wir speichern", "Bitte speichern", "Sie können Bilder speichern."]),
    ],
)
def test_a_sentence_or_a_noun_phrase_is_no_command(pair, text):
    assert translated(text, pair).translation == text


def test_a_heading_gets_no_full_stop_but_an_abbreviation_keeps_its_own():
    assert translated("The new lamps", rewrite=lambda _: "Die neuen Lampen.").translation == "Die neuen Lampen"
    assert translated("Lamps and so on", rewrite=lambda _: "Lampen usw.").translation == "Lampen usw."


@pytest.mark.parametrize("street", ["Am Sägewerk 12", "An der Alten Ziegelei 3a", "Große Bleiche 21"])
def test_a_street_of_ordinary_words_stays_only_above_its_town(street):
    def first_line(second):
        return translated(f"{street}\n\n{second}", "de-en", lambda text: text.replace(" ", " the ", 1)).segments[0]

    assert first_line("55116 Mainz").translation == street
    assert first_line("Es ist neu.").translation != street


@pytest.mark.parametrize("line", ["01310-100 São Paulo", "1100-148 Vila Nova de Gaia"])
def test_a_town_after_a_portuguese_postcode_stays(line):
    assert translated(line, "pt-en", lambda _: "London").translation == line


def test_a_signature_does_not_continue_the_closing():
    segments = translated("Mit freundlichen Grüßen\nppa. Dr. Eva Roth", "de-en").segments
    assert [segment.source for segment in segments] == ["Mit freundlichen Grüßen", "ppa. Dr. Eva Roth"]
