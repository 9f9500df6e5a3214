"""The web page in Chromium, and a stream of lines that a test feeds by hand."""

import json
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

FLAGS = "gpu quic background-networking component-update sync"
PATIENCE = 60_000  # ms; it only keeps a broken test from hanging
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
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(url) or faults.append(request.url))
        yield page
        assert not faults


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def translate(page, text):
    page.get_by_label("Text to translate").fill(text)
    button(page, "Translate").click()


def finished(page):
    expect(button(page, "Download")).to_be_enabled()


def pick(page, name, content):
    with page.expect_file_chooser() as chooser:
        button(page, "Open a file").click()
    chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})


def drop(page, name, text):
    script = "([name, text]) => { const d = new DataTransfer(); d.items.add(new File([text], name)); return d; }"
    page.dispatch_event("main", "drop", {"dataTransfer": page.evaluate_handle(script, [name, text])})


def downloaded(page):
    with page.expect_download() as download:
        button(page, "Download").click()
    return download.value.suggested_filename, download.value.path().read_bytes()


def lit(page, kind):
    """Each sentence with this highlight, as its side and number."""
    script = "all => all.map(one => [one.closest('.source') ? 'source' : 'target', Number(one.dataset.index)])"
    return {tuple(place) for place in page.locator(f".sentence.{kind}").evaluate_all(script)}


def call(page, module, function, *arguments):
    """A function of one of the page's modules."""
    script = "async ([module, name, all]) => (await import(`./web/${module}.js`))[name](...all)"
    return page.evaluate(script, [module, function, list(arguments)])


def segment(source, translation, **more):
    return {"source": source, "translation": translation, "context": [], "warnings": [], "reconstruction": None} | more


def lines(*objects):
    return "".join(json.dumps(one, ensure_ascii=False) + "\n" for one in objects).encode()


class Feed:
    """Takes the server's place for translations, since Playwright's own routes cannot answer bit by bit."""

    def __init__(self, page, text, count):
        self._page = page
        page.evaluate(FED_STREAM, count)
        translate(page, text)

    def send(self, content):
        self._page.evaluate("bytes => feed.enqueue(new Uint8Array(bytes))", list(content))

    def close(self):
        self._page.evaluate("feed.close()")
