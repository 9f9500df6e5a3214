"""Getting a translation on the web page, as a user does in Chromium, on real servers with the toy model."""

import re

import pytest
from playwright.sync_api import expect

from tests.app.servers import GERMAN, TEXT, book, until
from tests.app.web import browsing
from tests.app.web.browsing import (
    SOURCES,
    TARGETS,
    Feed,
    answer,
    assert_accessible,
    button,
    call,
    choose,
    correct,
    doubt,
    downloaded,
    drop,
    finished,
    language,
    lines,
    offer,
    pick,
    press,
    segment,
    translate,
    translate_file,
)

THINGS = "I bought a lamp yesterday. It is very bright.\n\nI bought a table yesterday. It is very bright."
BOTH_WAYS = {"de": ["en"], "en": ["de"]}
MANY = {"ar": ["ja"], "de": ["en"], "en": ["ar", "de", "fr", "zh-Hant"], "fr": [], "ja": [], "zh-Hant": ["de", "en"]}


def text_box(page):
    return page.get_by_label("Text to translate")


def show_options(page):
    page.get_by_role("button", name="Glossary & options").click()


def test_the_page_is_served_under_a_strict_policy_and_is_no_part_of_the_api(server):
    for path, media_type in {"/": "text/html", "/web/page.js": "text/javascript", "/web/page.css": "text/css"}.items():
        headers = server.client.get(path).headers
        assert headers["content-type"].startswith(media_type)
        assert headers["x-content-type-options"] == "nosniff"
        assert "default-src 'none'" in headers["content-security-policy"]
        assert "unsafe" not in headers["content-security-policy"]
    assert {server.client.get(f"/web/{name}").status_code for name in ("index.html", "..%2Fstate.py")} == {404}
    assert not [path for path in server.client.get("/openapi.json").json()["paths"] if re.match("/$|/web", path)]


def test_a_text_is_translated_beside_its_source_and_can_be_taken_away(page):
    expect(language(page, "Source")).to_have_value("English")
    expect(language(page, "Target")).to_have_value("German")
    expect(page.get_by_label("API key")).to_be_hidden()
    show_options(page)
    assert_accessible(page)
    translate(page, TEXT)
    finished(page)
    expect(page.locator(SOURCES)).to_have_text(TEXT.strip().split("\n\n"))
    expect(page.locator(TARGETS)).to_have_text(GERMAN.strip().split("\n\n"))
    assert downloaded(page) == ("translation.de.txt", GERMAN.encode())
    correct(page, 1, "Sie leuchtet.")
    button(page, "Copy").click()
    expect(button(page, "Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == GERMAN.replace("Sie ist sehr hell", "Sie leuchtet")


def test_sentences_show_as_they_come_and_stop_calls_the_work_off(page, server):
    translated = server.metric("docnmt_segments_total")
    translate(page, " ".join(book(20_000)["sentences"]))
    expect(page.locator(TARGETS).first).to_contain_text("ge")
    expect(page.locator("#count")).to_contain_text("of 20,000 sentences")
    button(page, "Stop").click()
    expect(page.get_by_role("status")).to_contain_text("Stopped after")
    expect(page.get_by_role("alert")).to_be_hidden()
    expect(button(page, "Download")).to_be_disabled()
    until(lambda: not server.metric("docnmt_requests_in_flight"))
    assert server.metric("docnmt_segments_total") == translated


@pytest.mark.parametrize(
    ("ending", "message"),
    [(b'{"sour', "connection broke"), (lines({"status": 503, "detail": "The model is gone."}), "The model is gone.")],
)
def test_a_stream_may_be_cut_anywhere_and_one_that_fails_keeps_what_came(page, ending, message):
    feed = Feed(page, "One.\nIt is\nbig. Three.", 3)
    content = lines(segment("One.", "Eins."), segment("It is big.", "Es ist groß.", doubt("A number is gone.")))
    middle = content.index("ß".encode()) + 1
    feed.send(content[:middle])
    correct(page, 0, "Erstens.")
    feed.send(content[middle:])
    expect(page.locator(TARGETS)).to_have_text(["Erstens.", "Es ist groß."])
    expect(page.get_by_role("progressbar")).to_have_attribute("value", "2")
    feed.send(ending)
    feed.close()
    expect(page.get_by_role("alert")).to_contain_text(message)
    button(page, "Next sentence to check").click()
    expect(page.locator(":focus .reason")).to_have_text("A number is gone.")


def test_context_is_found_among_repeated_sentences(page):
    def found(sources, index, context):
        segments = [segment(source, source + "'", context=context) for source in sources]
        return [(place["side"], place["index"]) for place in call(page, "context", "contextOf", segments, index)]

    assert found("AAAAA", 3, ["A", "A"]) == [("source", 1), ("source", 2)]
    assert found("ABXA", 2, ["B", "A"]) == [("source", 1), ("source", 3)]
    assert found("AAAA", 2, ["A", "A'"]) == [("source", 1), ("translation", 1)]
    assert found("ABC", 2, ["B", "since revised"]) == [("source", 1)]
    assert found("AB", 0, []) == []


def test_the_difference_is_by_words(page):
    pieces = call(page, "diff", "difference", "Der Arzt hat es's frei, ja.", "Die Ärztin hat heute es's frei.")
    assert [tuple(piece.values()) for piece in pieces] == [
        ("", "Der Arzt", "Die Ärztin"),
        (" hat ", "", "heute"),
        (" es's frei", ", ja", ""),
        (".", "", ""),
    ]


def test_the_example_shows_the_words_that_context_changed_and_what_it_read(page, server):
    page.set_viewport_size({"width": 320, "height": 640})
    button(page, "Show an example").click()
    expect(page.locator("#rows ins").first).to_be_visible()
    request = {"text": page.locator("#text").input_value(), "target_lang": "de"}
    plain, read = (
        server.client.post("/translate_document", json=request | {"use_context": use}).json()["segments"]
        for use in (False, True)
    )
    changed = [n for n, (a, b) in enumerate(zip(plain, read, strict=True)) if a["translation"] != b["translation"]]
    page.get_by_role("button", name=f"Context changed {len(changed)} sentence").click()
    expect(page.locator(":focus")).to_have_attribute("data-index", str(changed[0]))
    assert page.locator(":focus del").first.text_content() in plain[changed[0]]["translation"]
    assert page.locator("#rows .read").all_text_contents() == read[changed[0]]["context"] != []
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    page.get_by_role("switch", name="Show what context changed").uncheck()
    expect(page.locator(TARGETS)).to_have_text([own["translation"] for own in read])


def test_reconstructions_show_and_a_comparison_keeps_their_model(page, server):
    show_options(page)
    page.get_by_role("switch", name="Show reconstructions").check()
    translate(page, TEXT)
    with page.expect_request(lambda request: "use_context" in (request.post_data or "")) as second:
        page.get_by_role("switch", name="Show what context changed").check()
    asked = {"text": TEXT, "target_lang": "de", "reconstruct": True}
    result = server.client.post("/translate_document", json=asked).json()
    assert second.value.post_data_json.items() >= {"model": result["model"], "reconstruct": False}.items()
    expect(page.locator(".aside")).to_have_text([f"Reconstruction: {s['reconstruction']}" for s in result["segments"]])


def test_a_glossary_is_typed_or_loaded_and_belongs_to_its_direction(blank):
    page, glossary = blank, blank.get_by_label("Glossary", exact=True)
    offer(page, BOTH_WAYS)
    show_options(page)
    glossary.fill("lamp = Leuchte\n\ntable")
    translate(page, TEXT)
    expect(page.get_by_role("alert")).to_contain_text("Glossary, line 3")
    expect(glossary).to_be_focused()
    glossary.fill("lamp\tLeuchte")
    pick(page, "terms.csv", "DE;EN\r\nLicht;lamp\r\nTafel;table\r\n".encode("utf-16"), "Load a glossary file")
    expect(page.locator("#glossary-files")).to_contain_text("2 terms: lamp → Licht")
    button(page, "Swap the languages").click()
    expect(glossary).to_have_value("")
    answer(page, segment("Hallo.", "Hello."))
    with page.expect_request("**/translate_document") as request:
        button(page, "Translate").click()
    assert request.value.post_data_json.items() >= {"source_lang": "de", "glossary": {}}.items()
    finished(page)
    button(page, "Swap the languages").click()
    page.reload()
    translate(page, THINGS)
    expect(page.locator(TARGETS)).to_contain_text(["Leuchte", "Tafel"])


def test_a_glossary_that_is_loaded_before_the_languages_have_come_waits_for_them(blank):
    page, held = blank, []
    page.route("**/models", lambda route: held.append(route), times=1)
    with page.expect_request("**/models"):
        page.goto("/")
    show_options(page)
    pick(page, "terms.tsv", b"lamp\tLeuchte", "Load a glossary file")
    held[0].continue_()
    expect(page.locator("#glossary-files")).to_contain_text("lamp → Leuchte")


def test_a_text_in_the_target_language_gets_a_note_and_an_offer_to_turn_the_direction(blank):
    page, text = blank, "Wir haben gestern auch einen schönen Tisch gefunden."
    offer(page, BOTH_WAYS)
    translate(page, text)
    expect(page.locator("#notice")).to_contain_text("This text is in German already.")
    expect(page.locator(TARGETS)).to_have_text(text)
    answer(page, segment(text, "We found a table."))
    button(page, "Translate from German into English").click()
    expect(page.locator(TARGETS)).to_have_text("We found a table.")
    expect(page.locator(".heads h2")).to_have_text(["German", "English"])


def test_typed_text_is_never_lost_and_a_result_keeps_its_languages(blank):
    page = blank
    offer(page, BOTH_WAYS)
    text_box(page).fill(TEXT)
    page.reload()
    button(page, "Translate").click()
    finished(page)
    button(page, "Swap the languages").click()
    expect(language(page, "Source")).to_have_value("German")
    expect(page.locator(".heads h2")).to_have_text(["English", "German"])
    expect(page.get_by_role("status")).to_contain_text("earlier translation, from English into German")
    button(page, "Source").dblclick()
    expect(text_box(page)).to_have_value(TEXT)
    button(page, "Use the translation as the source").click()
    expect(text_box(page)).to_have_value(GERMAN)
    button(page, "New").dblclick()
    expect(text_box(page)).to_have_value("")
    button(page, "Go back to it").click()
    expect(text_box(page)).to_have_value(GERMAN)
    page.reload()
    button(page, "Recent").click()
    expect(page.locator("dialog li")).to_have_count(2)
    assert_accessible(page)
    page.get_by_role("button", name=re.compile("^I bought")).click()
    expect(page.locator(TARGETS)).to_have_text(GERMAN.strip().split("\n\n"))
    button(page, "Recent").click()
    button(page, "Delete all").click()
    expect(page.locator("dialog li")).to_have_count(0)
    assert call(page, "storage", "readAll", "") == []


def test_a_file_is_downloaded_under_its_name_and_leaves_no_job(page, server):
    pick(page, "Küche.v2.md", f"# {THINGS}\n".encode())
    button(page, "Translate").click()
    expect(page.locator(SOURCES)).to_have_text(re.findall(r"I.*?\.", THINGS))
    sent = {"files": {"file": ("a.md", f"# {THINGS}\n".encode())}, "data": {"target_lang": "de"}}
    assert downloaded(page) == ("Küche.v2.de.md", server.client.post("/translate_file", **sent).content)
    translate_file(page, "app.POT", 'msgid "It is very bright."\nmsgstr ""\n')
    assert downloaded(page)[0] == "app.de.po"
    until(lambda: not server.metric("docnmt_jobs", status="done"))


def test_an_encoding_is_for_one_file_and_its_error_names_the_control(page):
    encoding = page.get_by_label("Encoding")
    translate_file(page, "old.txt", "The café is bright.".encode("cp1252"))
    message = "The file is not UTF-8 text. Choose how it was saved under Encoding, and translate again."
    expect(page.get_by_role("alert").locator("p")).to_have_text(message)
    expect(encoding).to_be_focused()
    encoding.select_option("cp1252")
    button(page, "Translate").click()
    expect(page.locator(SOURCES)).to_have_text("The café is bright.")
    translate_file(page, "new.txt", "The café is old.")
    expect(page.locator(SOURCES)).to_have_text("The café is old.")
    for name in encoding.locator("option").evaluate_all("all => all.slice(1).map(option => option.value)"):
        assert "a".encode(name)


def test_a_long_file_shows_its_progress_and_a_reload_cancels_its_job(page, server):
    with page.expect_response("**/jobs") as accepted:
        translate_file(page, "book.txt", "\n\n".join(book(20_000)["sentences"]))
    expect(page.locator("#count")).to_have_text(re.compile(r"^[1-9][\d,]* of 20,000 sentences"))
    path = f"/jobs/{accepted.value.json()['id']}"
    page.reload()
    expect(page.locator("#file-name")).to_have_text("book.txt")
    expect(button(page, "Start it again")).to_be_visible()
    until(lambda: server.client.get(path).json()["status"] == "cancelled")


def test_errors_say_what_is_wrong_and_keep_the_input(page):
    alert = page.get_by_role("alert")
    translate(page, " ")
    expect(alert).to_contain_text("Paste a text")
    drop(page, "old.rtf", "{rtf")
    expect(alert).to_contain_text("old.rtf cannot be translated")
    drop(page, "big.txt", "a" * 1_000_000)
    expect(alert).to_contain_text("the limit is 1 MB")
    translate_file(page, "broken.docx", "not a zip")
    expect(alert).to_contain_text(".docx")
    button(page, "Remove the file").click()
    translate(page, "Nous allons au parc demain avec les enfants et le chien.")
    expect(alert).to_contain_text("French, which is not supported into German. This server has no model for that.")
    for respond, message in [
        (lambda route: route.fulfill(status=413, body="<h1>nginx</h1>"), "This is too large."),
        (lambda route: route.fulfill(status=429, json={"detail": "Try soon."}), "The server is busy. Try soon."),
        (lambda route: route.fulfill(status=503, json={"detail": "Run `docnmt pull a`."}), "Whoever runs it"),
        (lambda route: route.fulfill(status=401, json={}), "needs an API key"),
        (lambda route: route.abort(), "cannot be reached"),
    ]:
        page.route("**/translate_document", respond, times=1)
        translate(page, TEXT)
        expect(alert).to_contain_text(message)
        expect(text_box(page)).to_have_value(TEXT)
    translate(page, TEXT)
    finished(page)
    expect(alert).to_be_empty()


def test_a_key_is_asked_for_and_outlives_a_reload(browser, serve):
    with browsing.tab(browser, serve(api_keys="sesame").url) as page:
        page.goto("/")
        key = page.get_by_label("API key")
        for typed, message in {"": "needs an API key", "wrong": "does not accept", "sésame": "only ASCII"}.items():
            key.fill(typed)
            translate(page, TEXT)
            expect(page.get_by_role("alert")).to_contain_text(message)
            expect(key).to_be_focused()
        key.fill(" sesame ")
        page.reload()
        translate_file(page, "note", TEXT)
        correct(page, 0, "Neu.")
        assert downloaded(page) == ("note.de", b"Neu.\n\nSie ist sehr hell.\n")


def test_it_works_under_a_prefix(blank):
    def proxy(route):
        assert "/tools/nmt/" in route.request.url
        route.fulfill(response=route.fetch(url=route.request.url.replace("/tools/nmt", "")))

    blank.route("**/*", proxy)
    blank.goto("/tools/nmt/")
    translate(blank, TEXT)
    finished(blank)


def test_languages_are_searched_and_recent_ones_come_first(blank):
    page, options = blank, blank.get_by_role("listbox").get_by_role("option")
    offer(page, MANY)
    tone = page.get_by_label("Form of address")
    tone.select_option("informal")
    language(page, "Target").click()
    expect(options).to_contain_text(["Arabic", "Chinese (Traditional)", "English", "French", "German"])
    assert_accessible(page)
    page.keyboard.type("FRANCA")
    expect(options).to_have_text(["French français"])
    press(page, "Tab")
    expect(tone).to_be_hidden()
    answer(page, segment("Hi.", "Salut."))
    with page.expect_request("**/translate_document") as request:
        translate(page, "Hi.")
    assert request.value.post_data_json.items() >= {"target_lang": "fr", "formality": "auto"}.items()
    finished(page)
    page.reload()
    expect(language(page, "Target")).to_be_enabled()  # unlike a click, the focus does not wait for this
    language(page, "Target").press("ArrowDown")
    expect(options).to_contain_text(["French", "Arabic", "Chinese (Traditional)", "German"])
    page.keyboard.type("japa")
    expect(options).to_have_text("This server has no model from English into “japa”.")
    press(page, "Enter", "Escape")
    expect(language(page, "Target")).to_have_value("French")
    choose(page, "Target", "de")
    expect(tone).to_have_value("informal")
    choose(page, "Source", "arab")
    expect(language(page, "Target")).to_have_value("Japanese")
    expect(button(page, "Swap the languages")).to_be_disabled()


def test_a_models_download_shows_and_only_its_side_runs_from_the_right(blank):
    page, row = blank, {"name": "en-ar-firefox", "source_lang": "en", "target_lang": "ar", "default": True}
    offer(page, MANY, [row], [{"model": "en-ar-firefox", "done": 12_000_000, "total": 31_000_000}])
    choose(page, "Target", "arabic")
    feed = Feed(page, "Linux is free.", 1)
    expect(page.locator("#status-line p")).to_contain_text(re.compile("downloading a model.* 12 MB of 31 MB"))
    feed.send(lines(segment("Linux is free.", "Linux مجاني."), browsing.SUMMARY))
    finished(page)
    page.reload()
    expect(page.locator(SOURCES)).to_have_css("direction", "ltr")
    page.locator(".target").click()
    for own in (page.locator(TARGETS), page.get_by_label("Translation", exact=True)):
        expect(own).to_have_css("direction", "rtl")
