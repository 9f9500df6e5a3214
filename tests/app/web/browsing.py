"""The web page in Chromium, and a stream of lines that a test feeds by hand."""

import json
import shutil
from base64 import b64encode
from contextlib import contextmanager

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from app.http.schemas import LanguageFeatures
from nmt.languages.codes import language_name

FLAGS = "gpu quic background-networking component-update sync"
PATIENCE = 60_000  # ms; it only keeps a broken test from hanging
SOURCES, TARGETS = ".row .source", ".row .translation"
SUMMARY = {"translation": "", "target_lang": "de", "model": "toy", "usage": {"seconds": 0.1}}
FED_STREAM = """count => {
    const real = window.fetch;
    window.fetch = async (url, request) => {
        if (url !== "translate_document") return real(url, request);
        const body = new ReadableStream({start: controller => { window.feed = controller; }});
        return new Response(body, {headers: {"X-Docnmt-Segments": count}});
    };
}"""


@contextmanager
def chromium(*more_flags):
    if not (path := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        flags = ["--no-first-run", *(f"--disable-{flag}" for flag in FLAGS.split()), *more_flags]
        yield playwright.chromium.launch(executable_path=path, args=flags)


@contextmanager
def tab(browser, url):
    """It fails the test if a script does, if the page breaks its own policy, or if it asks another server."""
    with browser.new_context(base_url=url, permissions=["clipboard-read", "clipboard-write"]) as context:
        context.set_default_timeout(PATIENCE)
        page, faults = context.new_page(), []
        page.on("dialog", lambda dialog: dialog.accept())
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(url) or faults.append(request.url))
        yield page
        assert not faults


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def translate(page, text):
    button(page, "Source").click()
    page.get_by_label("Text to translate").fill(text)
    button(page, "Translate").click()


def finished(page):
    expect(button(page, "Download")).to_be_enabled()
    expect(button(page, "Stop")).to_be_hidden()


def pick(page, name, content, control="Open a file"):
    with page.expect_file_chooser() as chooser:
        button(page, control).click()
    chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})


def drop(page, name, content):
    script = """([name, content]) => {
        const data = new DataTransfer();
        data.items.add(new File([Uint8Array.from(atob(content), sign => sign.charCodeAt(0))], name));
        return data;
    }"""
    encoded = b64encode(content if isinstance(content, bytes) else content.encode()).decode()
    page.dispatch_event("main", "drop", {"dataTransfer": page.evaluate_handle(script, [name, encoded])})


def translate_file(page, name, content):
    drop(page, name, content)
    expect(page.locator("#file-name")).to_have_text(name)
    button(page, "Translate").click()


def downloaded(page, control="Download"):
    with page.expect_download() as download:
        button(page, control).click()
    return download.value.suggested_filename, download.value.path().read_bytes()


def language(page, side):
    return page.get_by_role("combobox", name=f"{side} language")


def choose(page, side, typed):
    language(page, side).fill(typed)
    page.keyboard.press("Enter")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def correct(page, index, text):
    page.locator(".target").nth(index).click()
    page.get_by_label("Translation", exact=True).fill(text)
    page.keyboard.press("Enter")


def offer(page, targets, models=(), downloads=()):
    """Opens the page as if the server had these targets for each source. `downloads` may be changed later."""
    rows = [{"source_lang": "en", "target_lang": "de", "architecture": "concat", "name": "toy"}, *models]
    listing = {
        "models": rows,
        "languages": [{"code": code, "name": language_name(code), "targets": targets[code]} for code in targets],
        "features": {code: LanguageFeatures.of(code).model_dump() for code in targets},
    }
    page.route("**/models", lambda route: route.fulfill(json=listing | {"downloads": list(downloads)}))
    page.goto("/")


def answer(page, *segments):
    """The next translation of a text has these segments."""
    page.route("**/translate_document", lambda route: route.fulfill(body=lines(*segments, SUMMARY)), times=1)


def assert_accessible(page):
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        options = {"resultTypes": ["violations"]} | ({"runOnly": ["color-contrast"]} if scheme == "dark" else {})
        found = Axe().run(page, options=options).response["violations"]
        assert not [(own["id"], [node["html"] for node in own["nodes"]]) for own in found]


def call(page, module, function, *arguments):
    """A function of one of the page's modules."""
    script = "async ([module, name, all]) => (await import(`./web/${module}.js`))[name](...all)"
    return page.evaluate(script, [module, function, list(arguments)])


def segment(source, translation, *doubts, **more):
    texts = {"source": source, "translation": translation, "context": [], "reconstruction": None}
    return texts | {"warnings": [own["message"] for own in doubts], "doubts": doubts} | more


def doubt(message, source=(), translation=()):
    return {"kind": "meaning", "message": message, "source": source, "translation": translation}


def lines(*objects):
    return "".join(json.dumps(one, ensure_ascii=False) + "\n" for one in objects).encode()


class Feed:
    """Takes the server's place for translations, since Playwright's own routes cannot answer bit by bit."""

    def __init__(self, page, text, count):
        self._page = page
        page.evaluate(FED_STREAM, count)
        translate(page, text)
        expect(button(page, "Stop")).to_be_visible()
        while not page.evaluate("Boolean(window.feed)"):
            page.wait_for_timeout(10)

    def send(self, content):
        self._page.evaluate("bytes => feed.enqueue(new Uint8Array(bytes))", list(content))

    def close(self):
        self._page.evaluate("feed.close()")
