"""Another site's page, and `/docs`, in Chromium. Both servers are on loopback, to which every `.test` name leads."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.app.servers import GERMAN, TEXT, until
from tests.app.web import browsing

# Each way in which a page can send a request without the server's consent. It gives their number.
UNASKED_REQUESTS = """async api => {
    const fields = {text: "Hello.", q: "Hello.", source: "en", target: "de", target_lang: "de"};
    const upload = new FormData(), query = `${api}/v2/translate?${new URLSearchParams(fields)}`;
    upload.set("file", new File(["Hello."], "a.txt"));
    upload.set("target_lang", "de");
    const post = (path, body) => fetch(api + path, {method: "POST", mode: "no-cors", body});
    const form = `<form method=post action="${query}"></form><script>document.forms[0].submit()</script>`;
    const add = (tag, attributes) => document.body.append(Object.assign(document.createElement(tag), attributes));
    const sent = [
        post("/jobs", upload),
        post("/v2/document", upload),
        post("/libretranslate/translate_file?source=en&target=de", upload),
        post("/libretranslate/translate", new URLSearchParams(fields)),
        fetch(`${api}/v2/glossaries`),
        fetch(`${api}/jobs/1`, {method: "DELETE"}),
        fetch(`${query}&n=1`, {mode: "no-cors", referrerPolicy: "no-referrer"}),
        add("img", {src: `${query}&n=2`}),
        add("iframe", {srcdoc: form}),
        add("iframe", {sandbox: "allow-forms allow-scripts", srcdoc: form}),  // its origin is null
    ];
    return (await Promise.allSettled(sent)).length;
}"""
JOB = """async ([api, text]) => {
    const headers = {"Content-Type": "application/json", Authorization: "Bearer any"};
    const body = JSON.stringify({text, target_lang: "de"});
    const url = new URL((await fetch(`${api}/jobs`, {method: "POST", headers, body})).headers.get("Location"), api);
    while ((await (await fetch(url)).json()).status !== "done");
    const result = await (await fetch(`${url}/result`)).json();
    return [result.translation, (await fetch(url, {method: "DELETE"})).status, (await fetch(url)).status];
}"""


class EmptyPage(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(b"<body></body>")


@pytest.fixture(scope="module")
def site():
    """The other site's port."""
    with ThreadingHTTPServer(("127.0.0.1", 0), EmptyPage) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.server_port
        server.shutdown()


@pytest.fixture(scope="module")
def server(serve_for_module, site):
    return serve_for_module(allowed_hosts="lan.test", allowed_origins=f"http://friend.test:{site}")


@pytest.fixture(scope="module")
def browser():
    with browsing.chromium("--no-proxy-server", "--host-resolver-rules=MAP *.test 127.0.0.1") as browser:
        yield browser


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        context.set_default_timeout(browsing.PATIENCE)
        yield context.new_page()


# To a name other than localhost, over plain HTTP, a browser sends no Sec-Fetch-Site.
@pytest.mark.parametrize(("sender", "host"), [("127.0.0.1",) * 2, ("other.test", "127.0.0.1"), ("lan.test",) * 2])
def test_another_site_can_start_nothing(page, server, site, sender, host):
    earlier = len(server.events("Request"))
    page.goto(f"http://{sender}:{site}")
    count = page.evaluate(UNASKED_REQUESTS, f"http://{host}:{server.address[1]}")
    until(lambda: len(server.events("Request")) >= earlier + count)
    assert [event["status"] for event in server.events("Request")[earlier:]] == [403] * count
    assert f"http://{sender}:{site}" in server.log


def test_a_name_that_points_at_the_server_reads_nothing(page, server):
    response = page.goto(f"http://other.test:{server.address[1]}/v2/glossaries")
    assert response.status == 403 and "DOCNMT_ALLOWED_HOSTS" in response.text()


def test_an_allowed_origin_can_use_the_api(page, server, site):
    page.goto(f"http://friend.test:{site}")
    assert page.evaluate(JOB, [server.url, TEXT]) == [GERMAN, 200, 404]


@pytest.mark.parametrize("host", ["127.0.0.1", "lan.test"])
def test_our_page_works_after_a_link_from_another_site(page, server, site, host):
    page.goto(f"http://other.test:{site}")
    page.set_content(f'<a href="http://{host}:{server.address[1]}/">Translator</a>')
    page.get_by_role("link").click()
    expect(browsing.language(page, "Target")).to_have_value("German")
    browsing.translate(page, TEXT)
    expect(page.locator(browsing.TARGETS)).to_have_text(GERMAN.strip().split("\n\n"))


@pytest.mark.parametrize("path", ["/docs", "/docs/"])
def test_the_apis_page_works_without_another_server(browser, server, path):
    with browsing.tab(browser, server.url) as page:
        page.goto(path)
        page.get_by_role("button", name="Readyz").first.click()
        browsing.button(page, "Try it out").click()
        browsing.button(page, "Execute").click()
        expect(page.locator(".live-responses-table")).to_contain_text('"ready"')
