"""Reviewing and correcting a translation on the web page, in Chromium, on a real server with the toy model."""

import io

import docx
import pytest
from playwright.sync_api import expect

import docnmt
from tests.app.servers import GERMAN, TEXT
from tests.app.web import browsing
from tests.app.web.browsing import (
    SOURCES,
    TARGETS,
    answer,
    assert_accessible,
    button,
    correct,
    doubt,
    downloaded,
    drop,
    finished,
    pick,
    press,
    segment,
    translate,
    translate_file,
)

LAMP, BRIGHT = TEXT.strip().split("\n\n")
LAMPE, HELL = GERMAN.strip().split("\n\n")
HOSTILE = "<script>window.ran = 1</script> <img src=x onerror='window.ran = 1'> &amp;"
DOUBTED = [
    segment("🎂👍 The big cake.", "🎂 Der große Keks.", doubt("Check “Keks”.", [[11, 15]], [[12, 16]])),
    segment("It is good.", "Er ist gut."),
    segment("It costs 5 euros.", "Er kostet nichts.", doubt("A number is gone.", [[9, 10]])),
]
ANCHORS = """async ([before, index, after]) => {
    const {Anchors} = await import("./web/anchors.js");
    const [old, now] = [before, after].map(text => {
        const anchors = new Anchors();
        for (const sentence of text) anchors.add(sentence);
        return anchors;
    });
    return [...now.find([old.of(index)]).keys()][0] ?? null;
}"""
COUNT_CHANGES = """() => {
    window.changed = new Set();
    const count = records => records.forEach(({target}) => changed.add(target.closest(".row")));
    new MutationObserver(count).observe(rows, {subtree: true, childList: true, attributes: true});
}"""


def review(page, segments):
    answer(page, *segments)
    translate(page, " ".join(own["source"] for own in segments))
    finished(page)


def editor(page):
    return page.get_by_label("Translation", exact=True)


def test_a_word_file_goes_from_drop_to_corrected_download(page):
    document, content = docx.Document(), io.BytesIO()
    document.add_paragraph("Lamp 7")
    paragraph = document.add_paragraph(f"{LAMP} It is by ")
    paragraph.add_run("Zeiss").bold = True
    paragraph.add_run(f". {BRIGHT}")
    for text in ("Lamp 7", "Lamp 7"):
        document.add_paragraph(text)
    document.save(content)
    translate_file(page, "offer.docx", content.getvalue())
    expect(page.locator(SOURCES)).to_have_text(["Lamp 7", LAMP, "It is by Zeiss.", BRIGHT, "Lamp 7", "Lamp 7"])
    expect(page.locator("#open-count")).to_contain_text("to check")
    button(page, "Next sentence to check").click()
    expect(page.locator(":focus .reason").first).to_be_visible()
    correct(page, 2, "Zeiss <baut> & liefert sie.")
    correct(page, 0, "Leuchte 7")
    button(page, "Use in 2 other places").click()
    correct(page, 4, "Licht 7")
    correct(page, 1, "")
    page.reload()
    finished(page)
    last = page.locator(TARGETS).nth(3).text_content()
    name, content = downloaded(page)
    paragraphs = docx.Document(io.BytesIO(content)).paragraphs
    assert name == "offer.de.docx"
    assert [own.text for own in paragraphs] == [
        "Leuchte 7",
        f"Zeiss <baut> & liefert sie. {last}",
        "Licht 7",
        "Leuchte 7",
    ]
    assert [run.text for run in paragraphs[1].runs if run.bold] == ["Zeiss"]


def test_the_download_has_the_text_on_the_screen_and_tells_what_it_could_not_keep(page):
    review(page, [segment(LAMP, "Von einem anderen Modell."), segment(BRIGHT, HELL)])
    correct(page, 1, "Hell.")
    assert downloaded(page)[1] == b"Von einem anderen Modell. Hell."
    translate_file(page, "a.md", "It is `make` bright.")
    correct(page, 0, "Hell.")
    assert downloaded(page)[1] == b"Hell."
    expect(page.locator("#notice")).to_contain_text("Sentence 1: The correction does not have “make”")


def test_the_whole_review_works_by_keyboard_on_a_phones_width(page):
    page.set_viewport_size({"width": 320, "height": 568})
    review(page, DOUBTED)
    expect(page.locator("mark")).to_have_text(["cake", "Keks", "5"])
    expect(page.locator("#open-count")).to_have_text("2 to check")
    press(page, "Enter", "Enter")
    page.keyboard.type("Kuchen")
    assert_accessible(page)
    press(page, "Enter", "n")
    expect(page.locator(":focus .reason")).to_have_text("A number is gone.")
    press(page, "a", "ArrowUp", "Enter")
    page.keyboard.type(" Sehr.")
    press(page, "Escape")
    expect(page.locator("#open-count")).to_have_text("All checked")
    expect(page.locator(TARGETS)).to_have_text(["🎂 Der große Kuchen.", "Er ist gut.", "Er kostet nichts."])
    press(page, "Control+z")
    expect(page.locator(":focus .translation")).to_have_text("Er ist gut. Sehr.")
    press(page, "Control+z", "Control+z", "Control+z")
    expect(page.locator("#open-count")).to_have_text("2 to check")
    press(page, "Control+Shift+z", "Tab", "Enter")  # redo, and then the row's Revert
    expect(page.locator("mark")).to_have_text(["cake", "Keks", "5"])
    press(page, "Control+z", "Shift+Tab", "Shift+Tab")
    with page.expect_download() as download:
        press(page, "Enter")
    assert download.value.path().read_text(encoding="utf-8") == "🎂 Der große Kuchen. Er ist gut. Er kostet nichts."


def test_nothing_covers_a_row_or_leaves_a_phones_screen(page):
    page.set_viewport_size({"width": 320, "height": 568})
    review(page, [segment(f"A {'long' * 20} one {n}.", f"Satz {n}.", doubt("Look.")) for n in range(120)])
    is_clear = """() => {
        const row = document.activeElement, {top, bottom} = row.getBoundingClientRect();
        return [top + 2, bottom - 2].every(y => row.contains(document.elementFromPoint(100, y)));
    }"""
    for key in ("p", "ArrowUp", "ArrowUp", "ArrowUp", "ArrowUp", "Home", "n", "n", "n", "End"):
        press(page, key)
        page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        assert page.evaluate(is_clear), key
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_a_click_puts_the_caret_there_and_an_input_method_keeps_its_keys(page):
    review(page, DOUBTED)
    page.locator(".translation mark").click(position={"x": 1, "y": 5})
    keyboard = page.context.new_cdp_session(page)
    keyboard.send("Input.imeSetComposition", {"text": "ke", "selectionStart": 2, "selectionEnd": 2})
    for key in ("Enter", "Escape"):
        editor(page).dispatch_event("keydown", {"key": key, "isComposing": True})
    keyboard.send("Input.insertText", {"text": "ケ"})
    expect(editor(page)).to_have_value("🎂 Der große ケKeks.")
    page.reload()  # with the editor still open
    expect(page.locator(":focus .translation")).to_have_text("🎂 Der große ケKeks.")


def test_a_correction_follows_its_sentence_through_edits_and_failures(page):
    translate(page, f"{BRIGHT} {LAMP} {BRIGHT}")
    finished(page)
    correct(page, 2, "Die zweite.")
    corrected = page.locator('[data-state="corrected"]')
    translate(page, f"{BRIGHT} It is old. {BRIGHT} {LAMP} {BRIGHT}")
    expect(corrected).to_have_attribute("data-index", "4")
    page.route("**/translate_document", lambda route: route.abort(), times=1)
    button(page, "Translate").click()
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    expect(corrected.locator(".translation")).to_have_text("Die zweite.")
    translate(page, LAMP)
    expect(page.get_by_role("status")).to_contain_text("Kept aside: 1 correction")
    translate(page, f"{LAMP} {BRIGHT}")
    expect(page.locator(TARGETS)).to_have_text([LAMPE, "Die zweite."])
    for before, index, after, expected in [
        ("AXBXC", 3, "NAXBXC", 4),
        ("AXBXC", 3, "AXD", None),
        ("AXBXC", 3, "BXCAX", 1),
        ("AXB", 1, "CXD", 1),
        ("XXXX", 2, "NXXXX", 3),
    ]:
        assert page.evaluate(ANCHORS, [before, index, after]) == expected


def test_corrections_saved_as_tmx_load_in_the_page_and_as_a_memory(browser, server, page, exported, tmp_path):
    written = "Sie ist <sehr> hell & „warm“ ]]> 🎂"
    translate(page, TEXT)
    finished(page)
    correct(page, 1, written)
    name, content = downloaded(page, "Save 1 correction as TMX")
    assert name == "corrections.en-de.tmx"
    (tmp_path / name).write_bytes(content)
    assert docnmt.ModelPool([exported], memory=tmp_path / name).translate(BRIGHT, "de").translation == written
    with browsing.tab(browser, server.url) as other:
        other.goto("/")
        translate(other, TEXT)
        finished(other)
        drop(other, name, content)
        button(other, "Translate again with it").click()
        expect(other.locator(TARGETS)).to_have_text([LAMPE, written])
        expect(other.locator(".aside")).to_have_text("From a translation memory")


def test_a_selection_copies_one_side_as_running_text(page):
    translate(page, f"{LAMP} {BRIGHT}\n\n{LAMP}")
    finished(page)
    correct(page, 1, "Hell.")
    for side, expected in {TARGETS: f"{LAMPE} Hell.\n\n{LAMPE}", SOURCES: f"{LAMP} {BRIGHT}\n\n{LAMP}"}.items():
        first, last = (page.locator(side).nth(index).bounding_box() for index in (0, 2))
        page.mouse.move(first["x"] + 3, first["y"] + 15)
        page.mouse.down()
        page.mouse.move(last["x"] + last["width"] - 5, last["y"] + 15, steps=3)
        page.mouse.up()
        press(page, "Control+c")
        assert page.evaluate("navigator.clipboard.readText()") == expected
        assert (LAMP in page.evaluate("String(getSelection())")) == (side == SOURCES)


def test_two_tabs_on_one_document_lose_nothing(page):
    translate(page, TEXT)
    finished(page)
    other = page.context.new_page()
    other.goto("/")
    button(other, "Recent").click()
    other.locator("dialog li button").first.click()
    correct(other, 0, "Hier.")
    correct(page, 1, "Dort.")
    for tab, expected in ((other, ["Hier.", HELL]), (page, [LAMPE, "Dort."])):
        tab.reload()
        expect(tab.locator(TARGETS)).to_have_text(expected)


@pytest.mark.parametrize(
    "fault",
    [
        "['indexedDB', 'localStorage', 'sessionStorage'].map(name => Object.defineProperty(window, name, {get: fail}))",
        "IDBObjectStore.prototype.put = Storage.prototype.setItem = fail",
    ],
    ids=["blocked", "full"],
)
def test_without_storage_it_works_and_warns(blank, fault):
    page = blank
    page.add_init_script(f"const fail = () => {{ throw new DOMException(); }}; {fault}")
    page.goto("/")
    translate(page, TEXT)
    expect(page.locator("#unsaved")).to_contain_text("full or blocked")
    finished(page)
    correct(page, 0, "Neu.")
    button(page, "New").click()
    button(page, "Go back to it").click()
    assert downloaded(page)[1] == f"Neu.\n\n{HELL}\n".encode()
    with page.expect_event("dialog", lambda dialog: dialog.type == "beforeunload"):
        page.reload()


def test_markup_is_shown_as_text_wherever_it_comes_from(page):
    page.get_by_role("button", name="Glossary & options").click()
    name = HOSTILE.replace("/", "")
    pick(page, f"{name}.tsv", f"{HOSTILE}\t{HOSTILE}".encode(), "Load a glossary file")
    expect(page.locator("#glossary-files bdi")).to_have_text([f"{name}.tsv", HOSTILE, HOSTILE])
    review(page, [segment(HOSTILE, HOSTILE, doubt(HOSTILE, [[3, 30]], [[1, 9]]), reconstruction=HOSTILE)])
    expect(page.locator(".row p")).to_have_text([HOSTILE, HOSTILE, HOSTILE, f"Reconstruction: {HOSTILE}"])
    correct(page, 0, f"{HOSTILE}!")
    pick(page, f"{name}.tmx", downloaded(page, "Save 1 correction as TMX")[1], "Load a TMX file")
    expect(page.locator("#memory-files bdi")).to_have_text([f"{name}.tmx", HOSTILE, f"{HOSTILE}!"])
    drop(page, f"{name}.exe", "")
    expect(page.get_by_role("alert")).to_contain_text(name)
    translate_file(page, f"{name}.txt", TEXT)
    button(page, "Recent").click()
    expect(page.locator("dialog li bdi")).to_have_text([f"{name}.txt", HOSTILE])
    assert not page.locator("body script, img:not(.masthead img)").count()
    assert page.evaluate("window.ran") is None


def test_in_a_long_document_only_what_is_near_is_laid_out_and_only_one_row_is_drawn_again(page):
    segments = [segment(f"Source {n}.", f"Ziel {n}.", *[doubt("Look.")] * (n in (4000, 10_500))) for n in range(11_000)]
    answer(page, *segments)
    translate(page, "Source.")
    expect(page.locator("#open-count")).to_have_text("2 to check")
    page.locator("#next").click()
    expect(page.locator(":focus")).to_be_in_viewport()
    shown = (
        "[...rows.querySelectorAll('.row')].filter(row => row.checkVisibility({contentVisibilityAuto: true})).length"
    )
    assert page.evaluate(shown) <= 300
    assert page.evaluate("rows.querySelectorAll('.row').length") == 10_000
    page.evaluate(COUNT_CHANGES)
    press(page, "Enter", "a", "b", "Enter")
    assert page.evaluate("[...changed].map(row => row.dataset.index)") == ["4000"]
    press(page, "n")
    expect(page.locator(":focus .translation")).to_have_text("Ziel 10500.")
    expect(page.locator(":focus")).to_be_in_viewport()


def test_tabbing_through_the_bar_keeps_the_place_in_the_document(page):
    review(page, [segment(f"Sentence {n}.", f"Satz {n}.", doubt("Look.")) for n in range(40)])
    press(page, "p")
    place = page.evaluate("scrollY")
    button(page, "Download").evaluate("button => button.focus({preventScroll: true})")
    press(page, "Shift+Tab", "Shift+Tab")
    assert page.evaluate("scrollY") == place > 0


def test_a_phone_shows_a_glossarys_fault_beside_it(page):
    page.set_viewport_size({"width": 320, "height": 568})
    page.locator("#show-options").click()
    page.locator("#glossary").fill("lamp = Leuchte\ntable")
    translate(page, LAMP)
    fault = page.locator("#options").get_by_text("Glossary, line 2")
    expect(fault).to_be_in_viewport(ratio=1)
    assert_accessible(page)
    page.keyboard.type(" = Tisch")
    expect(fault).to_be_hidden()


def test_a_phone_shows_all_details_of_a_recent_document(page):
    page.set_viewport_size({"width": 320, "height": 568})
    review(page, DOUBTED)
    correct(page, 1, "Sie ist gut.")
    button(page, "Recent").click()
    assert page.locator("#recent-list .hint").evaluate("details => details.scrollWidth <= details.clientWidth")


def test_the_offer_to_use_a_memory_ends_with_its_direction(blank):
    browsing.offer(blank, {"en": ["de"], "de": ["en"]})
    review(blank, DOUBTED)
    pick(blank, "a.tmx", b"<tmx><tu><tuv lang='en'><seg>Hi</seg></tuv><tuv lang='de'><seg>Tag</seg></tuv></tu></tmx>")
    expect(button(blank, "Translate again with it")).to_be_visible()
    browsing.choose(blank, "Source", "German")
    expect(button(blank, "Translate again with it")).to_be_hidden()
