"""The web page, as a user meets it in Chromium, on real servers with the toy model."""

import re

import pytest
from playwright.sync_api import expect

from nmt.languages.codes import language_name
from tests.app.servers import GERMAN, TEXT, book, until
from tests.app.web import browsing
from tests.app.web.browsing import Feed, button, call, downloaded, drop, finished, lines, lit, pick, segment, translate

SOURCES, TARGETS = ".source .sentence", ".target .sentence"
THINGS = "I bought a lamp yesterday. It is very bright.\n\nI bought a table yesterday. It is very bright."
SUMMARY = {"translation": "", "target_lang": "de", "model": "toy", "usage": {"seconds": 0.1}}
HOSTILE = "<script>window.ran = 1</script> <img src=x onerror='window.ran = 1'> &amp;"


@pytest.fixture(scope="module")
def browser():
    """Playwright keeps an event loop running, which other modules' tests must not meet."""
    with browsing.chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def server(serve_for_module):
    return serve_for_module(max_upload_bytes=1_000_000)


@pytest.fixture
def blank(browser, server):
    with browsing.tab(browser, server.url) as page:
        yield page


@pytest.fixture
def page(blank):
    blank.goto("/")
    return blank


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
    expect(page.get_by_label("Source language")).to_have_text("English")
    expect(page.get_by_label("Target language")).to_have_text("German")
    expect(page.get_by_label("API key")).to_be_hidden()
    translate(page, TEXT)
    finished(page)
    expect(page.locator("#rows .source")).to_have_text(TEXT.strip().split("\n\n"))
    expect(page.locator("#rows .target")).to_have_text(GERMAN.strip().split("\n\n"))
    source, target = (page.locator(side).last.bounding_box() for side in (SOURCES, TARGETS))
    assert source["y"] == target["y"] and source["x"] + source["width"] < target["x"]
    assert downloaded(page) == ("translation.de.txt", GERMAN.encode())
    button(page, "Copy").click()
    expect(button(page, "Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == GERMAN
    button(page, "Edit").click()
    expect(page.get_by_label("Text to translate")).to_have_value(TEXT)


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
    content = lines(segment("One.", "Eins."), segment("It is big.", "Es ist groß.", warnings=["A number is gone."]))
    middle = content.index("ß".encode()) + 1
    feed.send(content[:middle])
    expect(page.locator(TARGETS)).to_have_text(["Eins."])
    expect(page.locator("#waiting")).to_have_text("It is big. Three.")
    feed.send(content[middle:])
    expect(page.locator(TARGETS)).to_have_text(["Eins.", "Es ist groß."])
    expect(page.get_by_role("progressbar")).to_have_attribute("value", "2")
    feed.send(ending)
    feed.close()
    expect(page.get_by_role("alert")).to_contain_text(message)
    button(page, "1 sentence to check").click()
    expect(page.locator(":focus")).to_have_text("Es ist groß.")
    expect(page.locator(":focus")).to_have_accessible_description("Check A number is gone.")


def test_pointing_and_the_keyboard_light_a_sentence_and_its_context(page, server):
    page.get_by_label("Text to translate").fill(THINGS + " It is very bright.")
    expect(button(page, "Translate")).to_be_enabled()
    page.keyboard.press("Control+Enter")
    finished(page)
    answer = server.client.post("/translate_document", json={"text": THINGS, "target_lang": "de"}).json()
    page.locator(SOURCES).nth(3).hover()
    assert lit(page, "current") == {("source", 3), ("target", 3)}
    assert page.locator(".sentence.read").all_text_contents() == answer["segments"][3]["context"] != []
    assert all(0 < abs(index - 3) <= 2 for _, index in lit(page, "read"))
    page.mouse.move(0, 0)
    assert not lit(page, "current") | lit(page, "read")
    button(page, "Download").focus()
    for key in ("Tab", "ArrowDown", "ArrowDown", "ArrowUp"):
        page.keyboard.press(key)
    assert lit(page, "current") == {("source", 1), ("target", 1)}
    page.keyboard.press("Tab")
    assert not lit(page, "current")


def test_context_is_found_among_repeated_sentences(page):
    def found(sources, index, context):
        segments = [segment(source, source + "'", context=context) for source in sources]
        return [(place["side"], place["index"]) for place in call(page, "context", "contextOf", segments, index)]

    assert found("AAAAA", 3, ["A", "A"]) == [("source", 1), ("source", 2)]
    assert found("ABXA", 2, ["B", "A"]) == [("source", 1), ("source", 3)]
    assert found("AAAA", 2, ["A", "A'"]) == [("source", 1), ("translation", 1)]
    assert found("ABC", 2, ["B", "since revised"]) == [("source", 1)]
    assert found("AB", 0, []) == []


def test_compare_marks_the_words_that_context_changed(page, server):
    def pronouns(**options):
        answer = server.client.post("/translate_document", json={"text": THINGS, "target_lang": "de"} | options).json()
        return [one["translation"].split()[0] for one in answer["segments"]]

    changes = [pair for pair in zip(pronouns(use_context=False), pronouns(), strict=True) if pair[0] != pair[1]]
    assert changes
    translate(page, THINGS)
    finished(page)
    plain = page.locator(TARGETS).all_text_contents()
    page.get_by_role("switch", name="Compare").check()
    expect(page.locator("#rows ins")).to_have_text([new for _, new in changes])
    expect(page.locator("#rows del")).to_have_text([old for old, _ in changes])
    page.get_by_role("button", name=f"Context changed {len(changes)} sentence").click()
    expect(page.locator(":focus ins")).to_have_text(changes[0][1])
    page.get_by_role("switch", name="Compare").uncheck()
    expect(page.locator(TARGETS)).to_have_text(plain)


def test_the_difference_is_by_words(page):
    pieces = call(page, "diff", "difference", "Der Arzt hat es's frei, ja.", "Die Ärztin hat heute es's frei.")
    assert [tuple(piece.values()) for piece in pieces] == [
        ("", "Der Arzt", "Die Ärztin"),
        (" hat ", "", "heute"),
        (" es's frei", ", ja", ""),
        (".", "", ""),
    ]


def test_the_example_compares_in_one_click_and_fits_a_phone(page):
    page.set_viewport_size({"width": 320, "height": 640})
    too_wide = "[...document.querySelectorAll('main *')].filter(e => e.getBoundingClientRect().right > 320).length"
    button(page, "Glossary & options").click()
    assert not page.evaluate(too_wide)
    button(page, "Show an example").click()
    expect(page.locator("#rows ins").first).to_be_visible()
    assert not page.evaluate(too_wide)


def test_reconstructions_show_and_compare_keeps_their_model(page, server):
    button(page, "Glossary & options").click()
    page.get_by_role("switch", name="Show reconstructions").check()
    page.get_by_role("switch", name="Compare").check()
    with page.expect_request(lambda request: "use_context" in (request.post_data or "")) as second:
        translate(page, TEXT)
    asked = {"text": TEXT, "target_lang": "de", "reconstruct": True}
    answer = server.client.post("/translate_document", json=asked).json()
    assert second.value.post_data_json.items() >= {"model": answer["model"], "reconstruct": False}.items()
    for row, own in zip(page.locator("#rows .row").all(), answer["segments"], strict=True):
        expect(row.locator(".reconstruction")).to_have_text(f"Reconstruction {own['reconstruction']}")


def test_a_glossary_is_used_or_its_faulty_line_is_named(page):
    button(page, "Glossary & options").click()
    glossary = page.get_by_label("Glossary", exact=True)
    for line in ("table", "table =", "a\tb\tc", "lamp = Licht", "a = " + "b" * 201):
        glossary.fill(f"lamp = Leuchte\n\n{line}")
        translate(page, TEXT)
        expect(page.get_by_role("alert")).to_contain_text("Glossary, line 3")
        expect(glossary).to_be_focused()
    glossary.fill("lamp\tLeuchte")
    translate(page, TEXT)
    expect(page.locator(TARGETS).first).to_contain_text("Leuchte")


def test_a_file_is_shown_compared_and_downloaded_and_leaves_no_job(page, server):
    pick(page, "Küche.v2.md", f"# {THINGS}\n".encode())
    page.get_by_role("switch", name="Compare").check()
    button(page, "Translate").click()
    expect(page.locator("#rows ins").first).to_be_visible()
    expect(page.locator(SOURCES)).to_have_text(re.findall(r"I.*?\.", THINGS))
    page.locator(TARGETS).nth(1).hover()
    assert 0 in {index for _, index in lit(page, "read")}
    sent = {"files": {"file": ("a.md", f"# {THINGS}\n".encode())}, "data": {"target_lang": "de"}}
    assert downloaded(page) == ("Küche.v2.de.md", server.client.post("/translate_file", **sent).content)
    until(lambda: not server.metric("docnmt_jobs", status="done"))


def test_a_file_that_comes_back_in_another_format_is_named_so(page):
    pick(page, "app.POT", b'msgid "It is very bright."\nmsgstr ""\n')
    button(page, "Translate").click()
    finished(page)
    assert downloaded(page)[0] == "app.de.po"


def test_a_dropped_file_shows_its_progress_and_can_be_cancelled(page, server):
    drop(page, "book.txt", "\n\n".join(book(20_000)["sentences"]))
    with page.expect_response("**/jobs") as accepted:
        button(page, "Translate").click()
    expect(page.locator("#count")).to_have_text(re.compile(r"^[1-9][\d,]* of 20,000 sentences"))
    page.keyboard.press("Escape")
    expect(page.locator("#editor").get_by_text("book.txt")).to_be_visible()
    path = f"/jobs/{accepted.value.json()['id']}"
    until(lambda: server.client.get(path).json()["status"] == "cancelled")


def test_a_long_document_is_drawn_as_it_is_read(page):
    segments = [segment(f"Source {n}.", f"Ziel {n}.") for n in range(2000)]
    segments[1000]["warnings"] = ["Look."]
    page.route("**/translate_document", lambda route: route.fulfill(body=lines(*segments, SUMMARY)))
    translate(page, " ".join(one["source"] for one in segments))
    finished(page)
    drawn = page.locator(TARGETS).count()
    assert drawn < 1000
    page.keyboard.press("End")
    expect(page.locator(TARGETS).nth(drawn)).to_have_text(f"Ziel {drawn}.")
    button(page, "1 sentence to check").click()
    expect(page.locator(":focus")).to_have_text("Ziel 1000.")


def test_errors_say_what_is_wrong_and_keep_the_input(page):
    alert = page.get_by_role("alert")
    translate(page, " ")
    expect(alert).to_contain_text("Paste a text")
    drop(page, "old.rtf", "{rtf")
    expect(alert).to_contain_text("old.rtf cannot be translated")
    drop(page, "big.txt", "a" * 1_000_000)
    expect(alert).to_contain_text("the limit is 1 MB")
    drop(page, "broken.docx", "not a zip")
    button(page, "Translate").click()
    expect(alert).to_contain_text(re.compile(r"This cannot be translated\. \w"))
    button(page, "Remove the file").click()
    for answer, message in [
        (lambda route: route.fulfill(status=413, body="<h1>nginx</h1>"), "The document is too large."),
        (lambda route: route.fulfill(status=429, json={"detail": "Try soon."}), "The server is busy. Try soon."),
        (lambda route: route.fulfill(status=503, json={"detail": "No model."}), "right now. No model."),
        (lambda route: route.fulfill(status=401, json={}), "needs an API key"),
        (lambda route: route.abort(), "cannot be reached"),
    ]:
        page.route("**/translate_document", answer, times=1)
        translate(page, TEXT)
        expect(alert).to_contain_text(message)
        expect(page.get_by_label("Text to translate")).to_have_value(TEXT)
    translate(page, TEXT)
    finished(page)
    expect(alert).to_be_hidden()


def test_markup_is_shown_as_text_wherever_it_comes_from(page):
    translate(page, HOSTILE)
    finished(page)
    expect(page.locator("#rows .source")).to_have_text(HOSTILE)
    expect(page.locator("#rows .target")).to_contain_text("<script>")

    def answer(route):
        translation = HOSTILE if "use_context" not in route.request.post_data else "<b>bold</b>"
        own = segment(HOSTILE, translation, context=[HOSTILE], warnings=[HOSTILE], reconstruction=HOSTILE)
        route.fulfill(body=lines(own, SUMMARY))

    page.route("**/translate_document", answer)
    page.get_by_role("switch", name="Compare").check()
    button(page, "Translate").click()
    expect(page.locator("#rows .note")).to_have_text([f"Check {HOSTILE}", f"Reconstruction {HOSTILE}"])
    expect(page.locator("#rows ins").first).to_be_visible()
    assert not page.locator("main :is(script, img)").count()
    drop(page, f"{HOSTILE}.exe", "")
    expect(page.get_by_role("alert")).to_contain_text(HOSTILE)
    assert page.evaluate("window.ran") is None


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
        translate(page, TEXT)
        finished(page)
        page.reload()
        drop(page, "note", TEXT)
        button(page, "Translate").click()
        assert downloaded(page) == ("note.de", GERMAN.encode())


def test_it_works_under_a_prefix_with_any_pairs(blank):
    def proxy(route):
        assert "/tools/nmt/" in route.request.url
        route.fulfill(response=route.fetch(url=route.request.url.replace("/tools/nmt", "")))

    page, targets = blank, {"ar": ["ja"], "de": ["en"], "en": ["de", "zh-Hant"], "ja": [], "zh-Hant": ["de", "en"]}
    languages = [{"code": code, "name": language_name(code), "targets": targets[code]} for code in targets]
    models = [{"source_lang": "en", "target_lang": "de", "architecture": "concat"}]
    page.route("**/*", proxy)
    page.route("**/tools/nmt/models", lambda route: route.fulfill(json={"models": models, "languages": languages}))
    page.goto("/tools/nmt/")
    source, target = page.get_by_label("Source language"), page.get_by_label("Target language")
    swap = button(page, "Swap the languages")
    expect(source.locator("option")).to_have_text(["Arabic", "Chinese (Traditional)", "English", "German"])
    expect(target.locator("option")).to_have_text(["Chinese (Traditional)", "German"])
    translate(page, TEXT)
    finished(page)
    swap.click()
    expect(source).to_have_value("de")
    expect(target).to_have_value("en")
    expect(page.get_by_label("Text to translate")).to_have_value(GERMAN)
    source.select_option("zh-Hant")
    target.select_option("de")
    page.reload()
    expect(source).to_have_value("zh-Hant")
    expect(target).to_have_value("de")
    source.select_option("ar")
    expect(target).to_have_value("ja")
    expect(swap).to_be_disabled()
    expect(page.locator("#reconstruct")).to_be_disabled()
    page.get_by_label("Text to translate").fill("الكلب نائم.")
    expect(page.get_by_label("Text to translate")).to_have_css("direction", "rtl")
